// Draws a FEN, and turns clicks and drags into one of the legal moves that it was given. It knows no rules.

import { html, svg } from "./dom.js";

export const EMPTY_BOARD = "8/8/8/8/8/8/8/8 w";

const FILES = "abcdefgh";
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

const colorOf = (letter) => (letter < "a" ? "white" : "black");

function pieceNode(letter, place) {
  const role = letter.toLowerCase();
  const label = `${colorOf(letter)} ${NAMES[role]}${place ? ` on ${place}` : ""}`;
  const attributes = { class: `piece ${colorOf(letter)}`, role: "img", "aria-label": label };
  return svg("svg", attributes, svg("use", { href: `pieces.svg#piece-${role}` }));
}

/** A king may also castle by taking its own rook. */
function targetsOf({ uci, san }) {
  const rookFile = { e1g1: "h", e8g8: "h", e1c1: "a", e8c8: "a" }[uci];
  return [uci.slice(2, 4), ...(rookFile && san.startsWith("O") ? [rookFile + uci[1]] : [])];
}

export class Board {
  #root;
  #onMove;
  #legal = [];
  #isWhiteToMove = true;
  #picked = null;

  constructor(root, onMove) {
    this.#root = root;
    this.#onMove = onMove;
    root.addEventListener("pointerdown", (event) => this.#press(event));
  }

  show({ fen, lastMove = "", legal = [], isFlipped }) {
    const [, placement, pockets, turn] = fen.match(/^([^[ ]+)(?:\[(\w*)\])? (\w)/);
    const letters = placement.replace(/[~/]/g, "").replace(/\d/g, (count) => ".".repeat(count));
    this.#legal = legal;
    this.#isWhiteToMove = turn === "w";
    this.#picked = null;
    const squares = [...letters].map((letter, index) => this.#square(letter, index, lastMove, isFlipped));
    const parts = [this.#pocket(pockets, "black"), html("div", { class: "squares" }), this.#pocket(pockets, "white")];
    parts[1].append(...(isFlipped ? squares.reverse() : squares));
    this.#root.replaceChildren(...(isFlipped ? parts.reverse() : parts));
    this.#root.dataset.fen = fen;
  }

  #square(letter, index, lastMove, isFlipped) {
    const [file, rank] = [index % 8, 8 - Math.floor(index / 8)];
    const name = FILES[file] + rank;
    const node = html("div", {
      class: "square",
      "data-place": name,
      "data-rank": file === (isFlipped ? 7 : 0) ? rank : null,
      "data-file": rank === (isFlipped ? 8 : 1) ? FILES[file] : null,
    });
    node.classList.toggle("dark", (file + rank) % 2 === 1);
    node.classList.toggle("last", lastMove.includes(name));
    node.classList.toggle("movable", this.#movesFrom(name).length > 0);
    if (letter !== ".") node.append(pieceNode(letter, name));
    return node;
  }

  #pocket(pockets, color) {
    const own = [...(pockets ?? "")].filter((letter) => colorOf(letter) === color);
    const isTheirTurn = (color === "white") === this.#isWhiteToMove;
    // One board of bughouse does not know its pockets, and lets any piece be dropped.
    const drops = isTheirTurn ? this.#legal.filter(({ uci }) => uci[1] === "@").map(({ uci }) => uci[0]) : [];
    const droppable = drops.map((letter) => (color === "white" ? letter : letter.toLowerCase()));
    const slots = [...new Set([...own, ...droppable])].map((letter) => {
      const place = isTheirTurn ? `${letter.toUpperCase()}@` : null;
      const count = own.filter((each) => each === letter).length;
      const kind = this.#movesFrom(place).length ? "movable" : null;
      return html("div", { class: kind, "data-place": place, "data-count": count || null }, pieceNode(letter));
    });
    return html("div", { class: "pocket", hidden: pockets == null && !this.#legal.some(({ uci }) => uci[1] === "@") ? "" : null }, ...slots);
  }

  #movesFrom(place) {
    return this.#legal.filter((move) => move.uci.slice(0, 2) === place);
  }

  #pick(place) {
    this.#picked = this.#movesFrom(place).length ? place : null;
    const targets = this.#movesFrom(place).map((move) => move.uci.slice(2, 4));
    for (const node of this.#root.querySelectorAll("[data-place]")) {
      node.classList.toggle("picked", node.dataset.place === this.#picked);
      node.classList.toggle("target", targets.includes(node.dataset.place));
    }
  }

  #press(event) {
    const node = event.target.closest("[data-place]");
    if (event.button !== 0 || !node || this.#moveTo(node.dataset.place)) return;
    const wasPicked = this.#picked === node.dataset.place;
    this.#pick(node.dataset.place);
    if (this.#picked) this.#drag(event, node, wasPicked);
  }

  #drag(press, origin, wasPicked) {
    const piece = origin.querySelector(".piece");
    const size = `${this.#root.querySelector(".square").offsetWidth}px`;
    const listening = new AbortController();
    const follow = (event) => {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 4) return;
      piece.classList.add("dragged");
      Object.assign(piece.style, { width: size, height: size, left: `${event.clientX}px`, top: `${event.clientY}px` });
      document.body.append(piece);
    };
    const release = (event) => {
      listening.abort();
      piece.classList.remove("dragged");
      piece.removeAttribute("style");
      origin.append(piece);
      const place = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-place]")?.dataset.place;
      if (event.type === "pointerup" && this.#moveTo(place)) return;
      if (wasPicked || place !== this.#picked) this.#pick(null);
    };
    addEventListener("pointermove", follow, { signal: listening.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: listening.signal });
  }

  #moveTo(place) {
    const moves = this.#movesFrom(this.#picked).filter((move) => targetsOf(move).includes(place));
    if (moves.length === 1) this.#play(moves[0]);
    if (moves.length > 1) this.#askPromotion(moves);
    return moves.length > 0;
  }

  #play(move) {
    this.#legal = []; // until the next position is shown
    this.#pick(null);
    this.#onMove(move);
  }

  #askPromotion(moves) {
    const choices = [..."qnrbk"].flatMap((role) => moves.filter((move) => move.uci[4] === role));
    const buttons = choices.map((move) => {
      const letter = this.#isWhiteToMove ? move.uci[4].toUpperCase() : move.uci[4];
      return html("button", { type: "button", title: move.san, click: () => this.#play(move) }, pieceNode(letter));
    });
    // The release of the press that opened it must not count as a choice, or close it.
    const close = (event) => event.target === overlay && overlay.remove();
    const keydown = (event) => event.key === "Escape" && overlay.remove();
    const overlay = html("div", { class: "promotion", pointerdown: close, keydown }, ...buttons);
    this.#pick(null);
    this.#root.append(overlay);
    setTimeout(() => buttons[0].focus()); // after the press has moved the focus
  }
}
