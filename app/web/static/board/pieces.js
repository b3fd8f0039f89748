// What a FEN puts on the board and beside it.

import { svg } from "../dom.js";

const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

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
