// A game's evaluation and clocks, ply by ply.

import { html, svg } from "./dom.js";

const HEIGHT = 100;

function clockText(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds % 60)];
  return parts.map((part) => String(part).padStart(2, "0")).join(":").replace(/^00:0?|^0/, "");
}

const isScored = (move) => move.eval_cp != null || move.eval_mate != null;

/** From -1 to 1, so that a decided game does not flatten the rest. */
const advantage = (move) => (move.eval_mate == null ? Math.tanh(move.eval_cp / 500) : Math.sign(move.eval_mate));

const points = (moves, height) => moves.map((move) => `${move.ply},${HEIGHT * (0.95 - 0.9 * height(move))}`).join("L");

function chart(name, plies, onChoose, describe, ...paths) {
  const cursor = svg("path", { class: "cursor" });
  const caption = html("figcaption");
  const click = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onChoose(Math.round(((event.clientX - left) / width) * plies));
  };
  const frame = { viewBox: `0 0 ${plies} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": name, click };
  return {
    node: html("figure", { class: "card" }, caption, svg("svg", frame, ...paths, cursor)),
    mark(ply) {
      cursor.setAttribute("d", `M${ply},0V${HEIGHT}`);
      caption.textContent = `${name} ${describe(ply)}`;
    },
  };
}

function evaluationChart(moves, onChoose) {
  const scored = moves.filter(isScored);
  const middle = HEIGHT / 2;
  const outline = `M${scored[0].ply},${middle}L${points(scored, (move) => (1 + advantage(move)) / 2)}V${middle}`;
  const describe = (ply) => {
    const move = moves[ply - 1];
    if (!move || !isScored(move)) return "";
    return move.eval_mate != null ? `#${move.eval_mate}` : `${move.eval_cp > 0 ? "+" : ""}${(move.eval_cp / 100).toFixed(2)}`;
  };
  const axis = svg("path", { class: "axis", d: `M0,${middle}H${moves.length}` });
  return chart("Evaluation", moves.length, onChoose, describe, axis, svg("path", { class: "area", d: outline }));
}

function clockChart(moves, onChoose) {
  const timed = moves.filter((move) => move.clock != null);
  const most = Math.max(1, ...timed.map((move) => move.clock));
  const [white, black] = ["b", "w"].map((next) => timed.filter((move) => move.fen.split(" ")[1] === next));
  const line = (kind, own) => (own.length ? svg("path", { class: kind, d: `M${points(own, (move) => move.clock / most)}` }) : null);
  const left = (own, ply) => (own.length ? clockText((own.findLast((move) => move.ply <= ply) ?? own[0]).clock) : "?");
  const describe = (ply) => `· White (solid) ${left(white, ply)} · Black (dashed) ${left(black, ply)}`;
  return chart("Clocks", moves.length, onChoose, describe, line("white", white), line("black", black));
}

/** Those that the game has data for. Each has a `node`, and `mark(ply)`. */
export function chartsFor(moves, onChoose) {
  return [
    moves.some(isScored) && evaluationChart(moves, onChoose),
    moves.some((move) => move.clock != null) && clockChart(moves, onChoose),
  ].filter(Boolean);
}
