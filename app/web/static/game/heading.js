// What stands at a game's head: who played it and where, and what is wrong with it.

import { byId, faint, fill, html } from "../dom.js";
import { capitalized, counted, moveNumber, resultText, variantName } from "../words.js";

const MAX_OPEN_PROBLEMS = 3;

function cutShortText(game) {
  if (!game.start) return "This game could not be read.";
  const last = game.moves.at(-1);
  return `This game is cut short: it is read only ${last ? `up to ${moveNumber(game.start, last.ply, true)}${last.san}` : "up to its start"}.`;
}

/** List the problems, each with the text that it left unread unless that is shown among the moves. */
function problemNodes(game, tree) {
  const placed = new Set([...tree.lines.values()].map((line) => line.fault));
  const node = (problem) => {
    const unread = !placed.has(problem) && problem.unread?.trim();
    const text = unread ? [" Not read: ", html("span", { class: "unread" }, unread)] : [];
    return html("p", { class: problem.severity }, `${capitalized(problem.severity)}: ${problem.message}.`, ...text);
  };
  // What bears on the result or the moves is never folded away.
  const serious = game.problems.filter(({ severity, code }) => severity === "error" || code === "result_conflict");
  const open = [...new Set([...serious, ...game.problems])].map(node);
  const rest = open.splice(Math.max(MAX_OPEN_PROBLEMS, serious.length));
  return [...open, rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "more warning")), ...rest)];
}

export function drawHeading(game, tree) {
  const player = (name, elo) => [name ?? "?", faint(elo ? ` ${elo}` : "")];
  const title = game.white || game.black ? null : game.event; // as of a study
  fill("players", ...(title ? [title] : [...player(game.white, game.white_elo), " – ", ...player(game.black, game.black_elo)]));
  const kind = [game.variant !== "standard" && variantName(game.variant), game.board && `board ${game.board}`];
  fill("occasion", [game.result !== "*" && resultText(game.result), !title && game.event, game.date ?? game.year, ...kind].filter(Boolean).join(" · "));
  fill(
    "problems",
    !game.complete && html("p", { class: "error" }, html("b", {}, cutShortText(game))),
    game.is_cut && html("p", { class: "error" }, html("b", {}, "This game is too long to show whole. The download has all of it.")),
    ...problemNodes(game, tree),
  );
  const tags = game.tags.map(({ name, value }) => html("tr", {}, html("td", { class: "faint" }, name), html("td", {}, value)));
  byId("tags").tBodies[0].replaceChildren(...tags);
}
