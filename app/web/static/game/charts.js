// A game's evaluation and clocks, ply by ply.

import { html, svg } from "../dom.js";
import { isWhiteToMove } from "../words.js";

const HEIGHT = 100;

function clockText(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds % 60)];
  const tenths = seconds < 20 && Math.floor(Math.round(seconds * 1000) / 100) % 10; // or 0.4 would look like a fallen flag
  return parts.map((part) => String(part).padStart(2, "0")).join(":").replace(/^00:0?|^0/, "") + (tenths ? `.${tenths}` : "");
}

const isScored = (move) => move.eval_cp != null || move.eval_mate != null;

/** Scale White's advantage to between -1 and 1, so that a decided game does not flatten the rest. Mate in 0 has no sign: the side to move is mated. */
function advantage(move) {
  if (move.eval_mate == null) return Math.tanh(move.eval_cp / 500);
  return Math.sign(move.eval_mate) || (isWhiteToMove(move.fen) ? -1 : 1);
}

function scoreText(move) {
  if (move.eval_mate === 0) return `${advantage(move) > 0 ? "White" : "Black"} has mated`;
  return move.eval_mate != null ? `#${move.eval_mate}` : `${move.eval_cp > 0 ? "+" : ""}${(move.eval_cp / 100).toFixed(2)}`;
}

const points = (moves, height) => moves.map((move) => `${move.ply},${HEIGHT * (0.95 - 0.9 * height(move))}`).join("L");

/** Return a chart's element as `node`, and `mark`, which moves its cursor to a position. Variations are not charted. */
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
    mark(node) {
      cursor.setAttribute("d", node.line.parent ? "" : `M${node.ply},0V${HEIGHT}`);
      caption.textContent = `${name} · ${describe(node)}`;
    },
  };
}

function evaluationChart({ moves }, onChoose) {
  const scored = moves.filter(isScored);
  const middle = HEIGHT / 2;
  const outline = `M${scored[0].ply},${middle}L${points(scored, (move) => (1 + advantage(move)) / 2)}V${middle}`;
  const describe = (node) => (isScored(node) ? scoreText(node) : node.line.parent ? "none in this variation" : "none here");
  const axis = svg("path", { class: "axis", d: `M0,${middle}H${moves.length}` });
  return chart("Evaluation", moves.length, onChoose, describe, axis, svg("path", { class: "area", d: outline }));
}

/** Return the time control's base, or null if the side's first clock shows another, as in a berserk or an Armageddon. */
function startingTime({ base_seconds: base, increment_seconds: increment, start_fen: setUp }, first) {
  const isUsual = base && first?.clock > 0.8 * base && first.clock <= base + 2 * increment + 60;
  return isUsual && (!setUp || setUp.endsWith(" 1")) ? base : null;
}

function clockChart(game, onChoose) {
  const { moves } = game;
  const most = Math.max(1, ...moves.map((move) => move.clock ?? 0));
  const [white, black] = [false, true].map((isNext) => moves.filter((move) => isWhiteToMove(move.fen) === isNext));
  const line = (kind, own) => {
    const timed = own.filter((move) => move.clock != null);
    return timed.length > 0 && svg("path", { class: kind, d: `M${points(timed, (move) => move.clock / most)}` });
  };
  const left = (own, ply) => {
    const latest = own.findLast((move) => move.ply <= ply);
    const seconds = latest ? latest.clock : startingTime(game, own[0]);
    return seconds == null ? "–" : clockText(seconds);
  };
  const inVariation = ({ clock, fen }) =>
    clock == null ? "none in this variation" : `${isWhiteToMove(fen) ? "Black" : "White"} ${clockText(clock)} in this variation`;
  const describe = (node) =>
    node.line.parent ? inVariation(node) : `White (solid) ${left(white, node.ply)} · Black (dashed) ${left(black, node.ply)}`;
  return chart("Clocks", moves.length, onChoose, describe, line("white", white), line("black", black));
}

/** Return the charts that the game has data for. */
export function chartsFor(game, onChoose) {
  return [
    game.moves.some(isScored) && evaluationChart(game, onChoose),
    game.moves.some((move) => move.clock != null) && clockChart(game, onChoose),
  ].filter(Boolean);
}
