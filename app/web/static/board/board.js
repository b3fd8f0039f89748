// Draws a FEN, and turns two chosen places into one of the legal moves that it was given. It knows no rules.
//
// A place is a square, or a piece in a pocket, as in N@.

import { button, html, svg } from "../dom.js";
import { capitalized } from "../words.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { SQUARES, colorOf, parseFen, pieceName, pieceNode, shapeNode } from "./pieces.js";

export const EMPTY_BOARD = "8/8/8/8/8/8/8/8 w";

const CHECKS_TO_WIN = 3;

/** Return the squares that choose a move. A king may also castle by taking its own rook. */
function targetsOf({ uci, san }) {
  const rookFile = { e1g1: "h", e8g8: "h", e1c1: "a", e8c8: "a" }[uci];
  return [uci.slice(2, 4), ...(rookFile && san.startsWith("O") ? [rookFile + uci[1]] : [])];
}

function squareNode(name, index) {
  const kind = (index + (index >> 3)) % 2 ? "square dark" : "square";
  return html("div", { class: kind, role: "button", tabindex: name === "e2" ? 0 : -1, "data-place": name });
}

export class Board {
  picked = null;
  /** Called with a legal move. */
  onMove = () => {};
  /** Called with two places, if they are chosen before the legal moves are known. */
  onEarlyMove = () => {};

  #root;
  #squares = new Map(SQUARES.map((name, index) => [name, squareNode(name, index)]));
  #grid = html("div", { class: "squares" });
  #shapes = svg("svg", { class: "shapes", viewBox: "0 0 8 8", "aria-hidden": true });
  #bars = { white: html("div", { class: "pocket" }), black: html("div", { class: "pocket" }) };
  #promotion = null;
  #isFlipped = null;
  #shown = { fen: EMPTY_BOARD, legal: [] };
  #position = parseFen(EMPTY_BOARD);

  constructor(root) {
    this.#root = root;
    listenToPointer(this, root);
    listenToKeys(this, root);
    this.flip(false);
  }

  flip(isFlipped) {
    if (isFlipped === this.#isFlipped) return;
    this.#isFlipped = isFlipped;
    const inOrder = (nodes) => (isFlipped ? nodes.reverse() : nodes);
    const squares = inOrder([...this.#squares.values()]);
    for (const [index, { dataset }] of squares.entries()) {
      dataset.rank = index % 8 ? "" : dataset.place[1];
      dataset.file = index < 56 ? "" : dataset.place[0];
    }
    this.#keepingFocus(() => {
      this.#grid.replaceChildren(...squares, this.#shapes);
      this.#root.replaceChildren(...inOrder([this.#bars.black, this.#grid, this.#bars.white]));
    });
    this.show(this.#shown);
  }

  /** Draw a position. `legal` is null until the moves are known. `waiting` are the early moves, each a pair of places. */
  show({ fen, lastMove = "", legal = [], shapes = [], waiting = [] }) {
    const [before, isSamePosition] = [this.#position, fen === this.#shown.fen];
    this.#shown = { fen, lastMove, legal, shapes, waiting };
    this.#position = parseFen(fen);
    if (!isSamePosition) this.#promotion?.remove();
    for (const [name, square] of this.#squares) {
      const letter = this.#position.pieces.get(name);
      if (letter !== before.pieces.get(name)) square.replaceChildren(...(letter ? [pieceNode(letter)] : []));
      square.ariaLabel = letter ? `${name}, ${pieceName(letter)}` : name;
      square.classList.toggle("last", lastMove.includes(name));
      square.classList.toggle("waiting", waiting.flat().includes(name));
      square.classList.toggle("movable", this.#canPick(name));
    }
    this.#keepingFocus(() => ["white", "black"].forEach((color) => this.#drawBar(color)));
    this.#shapes.replaceChildren(...shapes.map((shape) => shapeNode(shape, this.#isFlipped)));
    this.#root.dataset.fen = fen;
    this.#root.classList.toggle("playable", legal?.length !== 0);
    this.pick(before.pieces.get(this.picked) === this.#position.pieces.get(this.picked) ? this.picked : null);
  }

  /** Keep the position while another is awaited. With `waiting`, moves can be made early; else none can. */
  hold(waiting) {
    this.show({ ...this.#shown, legal: waiting ? null : [], waiting });
  }

  clear() {
    this.show({ fen: EMPTY_BOARD });
  }

  pick(place) {
    this.picked = place && this.#canPick(place) ? place : null;
    const targets = this.#movesFrom(this.picked).map((move) => move.uci.slice(2, 4));
    for (const node of this.#root.querySelectorAll("[data-place]")) {
      node.ariaPressed = node.dataset.place === this.picked;
      node.classList.toggle("target", targets.includes(node.dataset.place));
    }
  }

  /** Move the picked piece, and tell whether it could go there. */
  moveTo(place) {
    const origin = this.picked;
    if (!origin || !this.#squares.has(place) || place === origin) return false;
    if (this.#shown.legal) return this.move(origin, place);
    const [mover, victim] = [origin, place].map((square) => this.#position.pieces.get(square));
    if (mover && victim && colorOf(mover) === colorOf(victim) && !/kr/i.test(mover + victim)) return false;
    this.pick(null);
    this.onEarlyMove(origin, place);
    return true;
  }

  /** Tell whether a legal move joins the two places, and if so play it. */
  move(origin, target) {
    const moves = this.#movesFrom(origin).filter((move) => targetsOf(move).includes(target));
    if (moves.length && this.picked === origin) this.pick(null);
    if (moves.length === 1) this.onMove(moves[0]);
    if (moves.length > 1) this.#askPromotion(moves);
    return moves.length > 0;
  }

  #movesFrom(place) {
    return (this.#shown.legal ?? []).filter((move) => move.uci.slice(0, 2) === place);
  }

  #canPick(place) {
    const { legal, waiting } = this.#shown;
    if (legal) return this.#movesFrom(place).length > 0;
    return place.endsWith("@") || this.#position.pieces.has(place) || waiting.some(([, target]) => target === place);
  }

  /** Draw what a side has beside the board: its pocket, or the checks that it has given. */
  #drawBar(color) {
    const { pockets, turn, checksLeft } = this.#position;
    const held = [...(pockets ?? "")].filter((letter) => colorOf(letter) === color);
    const drops = (this.#shown.legal ?? []).filter(({ uci }) => uci[1] === "@").map(({ uci }) => uci[0]);
    const slots = [...(color === "white" ? "PNBRQ" : "pnbrq")].map((letter) => {
      const count = held.filter((each) => each === letter).length;
      const place = `${letter.toUpperCase()}@`;
      // In bughouse a piece that is not in hand may be dropped too, since the partner could send it.
      if (!count && !(color === turn && drops.includes(place[0]))) return null;
      const title = `${pieceName(letter)}, ${count || "none"} in hand`;
      const kind = `${count ? "held" : "wished"}${color === turn && this.#canPick(place) ? " movable" : ""}`;
      const choice = kind.includes("movable") ? { role: "button", tabindex: 0, "data-place": place } : { role: "img" };
      return html("div", { class: kind, title, "aria-label": title, "data-count": count || null, ...choice }, pieceNode(letter));
    });
    const checks = checksLeft && `${capitalized(color)} has given ${CHECKS_TO_WIN - checksLeft[color]} of ${CHECKS_TO_WIN} checks`;
    const bar = this.#bars[color];
    bar.replaceChildren(...(checks ? [html("span", { class: "checks" }, checks)] : slots.filter(Boolean)));
    const isUnneeded = pockets === undefined && !checks && !drops.length;
    if (this.#shown.legal || !isUnneeded) bar.hidden = isUnneeded; // so that the board does not jump between replies
  }

  #keepingFocus(redraw) {
    const place = this.#root.contains(document.activeElement) && document.activeElement.dataset.place;
    redraw();
    if (place) this.#root.querySelector(`[data-place="${place}"]`)?.focus({ preventScroll: true });
  }

  #askPromotion(moves) {
    const hadFocus = this.#root.contains(document.activeElement) ? document.activeElement : null;
    const close = () => {
      this.#promotion.remove();
      hadFocus?.focus();
    };
    const choices = [..."qnrbk"].flatMap((role) => moves.filter((move) => move.uci[4] === role));
    const buttons = choices.map((move) => {
      const letter = this.#position.turn === "white" ? move.uci[4].toUpperCase() : move.uci[4];
      const choose = () => {
        close();
        this.onMove(move);
      };
      return Object.assign(button(choose, pieceNode(letter)), { title: move.san, ariaLabel: pieceName(letter) });
    });
    // The release of the press that opened it must not count as a choice, or close it.
    const pointerdown = (event) => event.target === this.#promotion && close();
    const keydown = (event) => event.key === "Escape" && close();
    this.#promotion?.remove();
    this.#promotion = html("div", { class: "promotion", pointerdown, keydown }, ...buttons);
    this.#root.append(this.#promotion);
    setTimeout(() => buttons[0].focus()); // after the press has moved the focus
  }
}
