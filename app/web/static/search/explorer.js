// The explorer's line and board. The board never waits for a search, and asks the server only for the legal moves.

import { button, byId, faint } from "../dom.js";
import { clearError, showError } from "../messages.js";
import { LatestRequest } from "../server.js";
import { LINE, NO_POSITION, POSITION, current, go, queryOf } from "../state.js";
import { moveNumber, stateOfPlay } from "../words.js";
import { Filters } from "./filters.js";
import { Results } from "./results.js";
import { listenForStarts, showStartNumber } from "./starts.js";

export class Explorer {
  #board;
  #filters = new Filters();
  #results = new Results((move) => this.#play(move));
  #request = new LatestRequest();
  #line = null; // its `start`, its `moves`, and the `query` that means it
  #position = null; // its `query`; and, once they are known, its `legal` moves and `ending`
  #waiting = []; // moves that were made before the legal ones were known
  #isMoving = false;

  constructor(board) {
    this.#board = board;
    board.onMove = (move) => this.#play(move);
    board.onEarlyMove = (...places) => {
      this.#waiting.push(places);
      this.#position?.hasFailed ? this.show(current(), true) : this.#draw();
    };
    listenForStarts();
  }

  show(state, reload) {
    const query = queryOf(state, POSITION);
    if (query !== this.#position?.query && !this.#isMoving) this.#waiting = [];
    if (query !== this.#position?.query || (reload && !this.#position.legal)) this.#load(state, query);
    this.#draw();
    this.#filters.show(state);
    this.#results.show(state, reload);
  }

  leave() {
    this.#request.drop();
    this.#results.leave();
    this.#waiting = [];
    clearError("position");
  }

  step(direction) {
    if (!this.#knowsLine()) return;
    const [ply, last] = [this.#ply(), this.#line.moves.length];
    if (direction === "forward" && ply === last) this.#results.playMostCommon();
    else this.#goTo({ first: 0, back: Math.max(ply - 1, 0), forward: ply + 1, last }[direction], { replace: true });
  }

  async #load(state, query) {
    const position = (this.#position = { query, legal: null });
    byId("board").ariaBusy = true;
    try {
      const { start, line, legal, ending, start_number: startNumber } = await this.#request.ask("position", query);
      this.#line = { query: queryOf(state, LINE), start, moves: line, startNumber };
      Object.assign(position, { legal, ending });
      clearError("position");
    } catch (error) {
      position.hasFailed = true;
      showError("position", error);
    }
    byId("board").ariaBusy = false;
    const early = position.legal && this.#waiting.shift();
    this.#draw();
    if (early && !this.#board.move(...early)) {
      this.#waiting = [];
      this.#draw();
    }
  }

  #knowsLine() {
    return this.#line?.query === queryOf(current(), LINE);
  }

  #ply() {
    const at = Number(current().at || NaN);
    return at >= 0 && at < this.#line.moves.length ? Math.floor(at) : this.#line.moves.length;
  }

  /** Play a move. If the line already has it, the rest of the line is kept. */
  #play({ san, uci, fen, new_start: newStart }) {
    if (newStart) go({ ...NO_POSITION, fen: newStart });
    if (!fen || !this.#knowsLine()) return;
    const ply = this.#ply();
    const moves = this.#line.moves[ply]?.san === san ? this.#line.moves : [...this.#line.moves.slice(0, ply), { san, uci, fen }];
    this.#isMoving = true;
    this.#goTo(ply + 1, {}, moves);
    this.#isMoving = false;
  }

  #goTo(ply, options = {}, moves = this.#line.moves) {
    const changes = { moves: moves.map(({ san }) => san).join(" "), at: ply < moves.length ? String(ply) : "", page: "" };
    this.#line = { ...this.#line, moves, query: queryOf({ ...current(), ...changes }, LINE) };
    go(changes, options);
  }

  #draw() {
    const { legal, ending, hasFailed } = this.#position;
    if (!this.#knowsLine()) {
      // The line comes with the reply. Until then the board keeps the last position, unless the request has failed.
      if (hasFailed) this.#drawNothing();
      else this.#board.hold(this.#waiting);
      return;
    }
    const [{ start, moves, startNumber }, ply] = [this.#line, this.#ply()];
    const { fen, uci } = moves[ply - 1] ?? { fen: start };
    this.#board.show({ fen, lastMove: uci, legal, waiting: this.#waiting });
    byId("turn").textContent = legal || !moves[ply - 1]?.san.endsWith("#") ? stateOfPlay(fen, ending) : "";
    const steps = moves.map(({ san }, index) => {
      const step = button(() => this.#goTo(index + 1), moveNumber(start, index + 1, index === 0) + san);
      step.className = index + 1 === ply ? "current" : index < ply ? "" : "faint";
      return step;
    });
    const hadFocus = byId("line").contains(document.activeElement);
    byId("line").replaceChildren(...(steps.length ? steps : [faint("Move a piece, or choose a move below.")]));
    if (hadFocus) steps[ply - 1]?.focus({ preventScroll: true });
    byId("line").scrollTop = (steps[ply - 1]?.offsetTop ?? 0) - byId("line").clientHeight / 2;
    byId("spoken").textContent = steps[ply - 1]?.textContent ?? "";
    showStartNumber(current().fen ? startNumber : null);
  }

  #drawNothing() {
    this.#board.clear();
    byId("turn").textContent = "";
    byId("line").replaceChildren();
  }
}
