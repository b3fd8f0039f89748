// One game, with its comments and variations, to step through.

import { EMPTY_BOARD } from "./board.js";
import { chartsFor } from "./charts.js";
import { byId, html, moveNumber, resultText } from "./dom.js";
import { ask, go } from "./state.js";

const keyOf = (variation, ply) => `${variation}:${ply}`;
const byPlace = (rows) => Map.groupBy(rows, (row) => keyOf(row.variation, row.ply));

/** Each position by its key. One has `previous`, `next`, and `rivals`: the variations that replace its move. */
function treeOf(game) {
  const nodes = new Map([[keyOf(0, 0), { variation: 0, ply: 0, fen: game.start, rivals: [] }]]);
  for (const move of [...game.moves, ...game.variations]) {
    const node = { variation: 0, ...move, rivals: [] };
    node.previous = nodes.get(keyOf(node.variation, node.ply - 1));
    if (node.previous) {
      node.previous.next = node;
    } else {
      const replaced = nodes.get(keyOf(node.parent_variation, node.ply));
      // A variation that goes on from its line's last move is listed under that move.
      node.replaces = replaced ?? nodes.get(keyOf(node.parent_variation, node.ply - 1));
      if (!node.replaces) continue; // a very long game is cut short
      node.previous = replaced ? replaced.previous : node.replaces;
      node.replaces.rivals.push(node);
    }
    nodes.set(keyOf(node.variation, node.ply), node);
  }
  return nodes;
}

const goTo = (node) => node && go({ ply: node.ply, line: node.variation }, { replace: true });

function lineOf(first, start, comments, nags) {
  const remarks = (variation, ply) =>
    (comments.get(keyOf(variation, ply)) ?? []).map(({ text }) => html("span", { class: "comment" }, text));
  const parts = remarks(first?.variation ?? 0, first ? first.ply - 1 : 0);
  let needsNumber = true;
  for (let node = first; node; node = node.next) {
    const glyphs = (nags.get(keyOf(node.variation, node.ply)) ?? []).map(({ symbol }) => symbol.replace(/^[^!?]/, " $&"));
    const text = moveNumber(start, node.ply, needsNumber) + node.san + glyphs.join("");
    node.button = html("button", { type: "button", tabindex: -1, click: () => goTo(node) }, text);
    const rivals = node.rivals.map((rival) => html("span", { class: "variation" }, ...lineOf(rival, start, comments, nags)));
    const after = [...remarks(node.variation, node.ply), ...rivals];
    parts.push(node.button, ...after);
    needsNumber = after.length > 0;
  }
  return parts;
}

export class GameViewer {
  #game = null;
  #nodes = new Map();
  #node = null;
  #charts = [];

  /** Resolves to a function that draws the game and returns what the board is to show. */
  async load(state) {
    const isShown = String(this.#game?.game_id) === state.game;
    const game = isShown ? this.#game : await ask("game", new URLSearchParams({ game: state.game }));
    return () => {
      if (game !== this.#game) this.#draw(game);
      this.#mark(this.#nodes.get(keyOf(state.line ?? 0, state.ply ?? 0)) ?? this.#nodes.get(keyOf(0, 0)));
      return { fen: this.#node.fen ?? EMPTY_BOARD, lastMove: this.#node.uci };
    };
  }

  step(direction) {
    const node = this.#node;
    if (!node) return;
    let [opening, last] = [node, node];
    while (opening.variation && !opening.replaces) opening = opening.previous;
    while (last.next) last = last.next;
    const siblings = node.replaces?.rivals ?? [];
    const rival = node.rivals[0] ?? siblings[siblings.indexOf(node) + 1];
    const first = this.#nodes.get(keyOf(0, 0));
    goTo({ first, back: node.previous, forward: node.next, last, down: rival, up: opening.replaces }[direction]);
  }

  /** The search for the position that is shown. */
  get position() {
    const moves = [];
    for (let node = this.#node; node.previous; node = node.previous) moves.unshift(node.san);
    const { variant, start } = this.#game;
    if (variant === "bughouse") return { fen: this.#node.fen, moves: "", variant };
    return { fen: start, moves: moves.join(" "), variant: variant === "standard" ? "" : variant };
  }

  #draw(game) {
    this.#game = game;
    this.#nodes = treeOf(game);
    const player = (name, elo) => [name ?? "?", html("span", { class: "faint" }, elo ? ` ${elo}` : "")];
    const players = [...player(game.white, game.white_elo), " – ", ...player(game.black, game.black_elo)];
    const title = game.white || game.black ? null : game.event; // as of a study
    byId("players").replaceChildren(...(title ? [title] : players));
    const kind = [game.variant !== "standard" && game.variant, game.board && `board ${game.board}`];
    byId("occasion").textContent = [resultText(game.result), !title && game.event, game.date ?? game.year, ...kind].filter(Boolean).join(" · ");
    const faults = [...game.errors.map(({ message }) => message), ...(game.is_cut ? ["This game is too long to show whole."] : [])];
    byId("score").replaceChildren(
      ...lineOf(this.#nodes.get(keyOf(0, 1)), game.start, byPlace(game.comments), byPlace(game.nags)),
      html("b", {}, ` ${resultText(game.result)}`),
      ...faults.map((fault) => html("span", { class: "fault" }, fault)),
    );
    const tags = game.tags.map(({ name, value }) => html("tr", {}, html("td", { class: "faint" }, name), html("td", {}, value)));
    byId("tags").tBodies[0].replaceChildren(...tags);
    this.#charts = chartsFor(game.moves, (ply) => goTo(this.#nodes.get(keyOf(0, ply))));
    byId("charts").replaceChildren(...this.#charts.map((chart) => chart.node));
    byId("save").href = `api/pgn?game=${game.game_id}`;
    byId("explore").hidden = !game.start;
    byId("partner").hidden = !game.board;
    byId("partner").onclick = () => go({ game: game.match_id + (game.board === "A"), ply: "", line: "" });
  }

  #mark(node) {
    this.#node?.button?.classList.remove("current");
    this.#node = node;
    node.button?.classList.add("current");
    const score = byId("score");
    score.scrollTop = (node.button?.offsetTop ?? 0) - score.clientHeight / 2;
    let onMainLine = node;
    while (onMainLine.variation) onMainLine = onMainLine.previous;
    for (const chart of this.#charts) chart.mark(onMainLine.ply);
  }
}
