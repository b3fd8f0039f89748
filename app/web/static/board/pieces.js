// What is drawn on the board and beside it: a FEN's pieces, and a comment's arrows and marked squares.

import { svg } from "../dom.js";

const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const ARROW_HEAD = 0.42; // in squares

/** In a FEN's order, from a8 to h1. */
export const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));

export const colorOf = (letter) => (letter < "a" ? "white" : "black");

export const pieceName = (letter) => `${colorOf(letter)} ${NAMES[letter.toLowerCase()]}`;

export function pieceNode(letter) {
  const attributes = { class: `piece ${colorOf(letter)}`, "aria-hidden": true };
  return svg("svg", attributes, svg("use", { href: `pieces.svg#piece-${letter.toLowerCase()}` }));
}

/** Take a FEN apart. `pockets` and `checksLeft` are undefined unless it has them. */
export function parseFen(fen) {
  const [, placement, pockets, turn] = fen.match(/^([^[ ]+)(?:\[(\w*)\])? (\w)/);
  const letters = placement.replace(/[~/]/g, "").replace(/\d/g, (count) => ".".repeat(count));
  const checks = fen.match(/ (\d)\+(\d) /);
  return {
    pieces: new Map(SQUARES.map((name, index) => [name, letters[index]]).filter(([, letter]) => letter !== ".")),
    pockets,
    turn: turn === "w" ? "white" : "black",
    checksLeft: checks ? { white: Number(checks[1]), black: Number(checks[2]) } : undefined,
  };
}

function centerOf(square, isFlipped) {
  const [x, y] = [square.charCodeAt(0) - 97 + 0.5, 8.5 - Number(square[1])];
  return isFlipped ? [8 - x, 8 - y] : [x, y];
}

export function shapeNode({ color, from, to }, isFlipped) {
  const [x, y] = centerOf(from, isFlipped);
  const shared = { "data-color": color, "data-shape": from + (to ?? "") };
  if (!to || to === from) return svg("rect", { ...shared, x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9, rx: 0.08 });
  const [endX, endY] = centerOf(to, isFlipped);
  const length = Math.hypot(endX - x, endY - y) - 0.1;
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  const outline = `M0.2,-0.08H${length - ARROW_HEAD}V-0.25L${length},0L${length - ARROW_HEAD},0.25V0.08H0.2Z`;
  return svg("path", { ...shared, d: outline, transform: `translate(${x},${y}) rotate(${degrees})` });
}
