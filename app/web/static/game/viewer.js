// One game, to step through.

import { EMPTY_BOARD } from "../board/board.js";
import { byId, fill, html } from "../dom.js";
import { clearError, showError } from "../messages.js";
import { LatestRequest } from "../server.js";
import { NO_GAME, current, go } from "../state.js";
import { capitalized, moveNumber, number, stateOfPlay } from "../words.js";
import { chartsFor } from "./charts.js";
import { drawHeading } from "./heading.js";
import { drawMarks } from "./marks.js";
import { Movetext } from "./movetext.js";
import { Tree } from "./tree.js";

const MAX_PLIES_IN_URL = 1000;
const NO_MARKS = { novelty: null, blunders: [] };

const goTo = (node) => node && go({ ply: node.ply, line: node.line.variation, moment: "" }, { replace: true });

/** Return a node's FEN. In bughouse it includes the pieces that came from the partner before the next move. */
const fenOf = (node) => node.next?.fen_before ?? node.fen ?? EMPTY_BOARD;

export class GameViewer {
  #board;
  #request = new LatestRequest();
  #marksRequest = new LatestRequest();
  #marks = NO_MARKS;
  #asked = null;
  #game = null;
  #tree = null;
  #node = null;
  #ahead = null; // the first move of the URL's variation, while the position is still before it
  #charts = [];

  constructor(board) {
    this.#board = board;
    byId("partner").addEventListener("click", () => this.#toOtherBoard());
    byId("unfold").addEventListener("change", () => {
      this.#drawMovetext();
      this.#mark(current());
    });
  }

  async show(state, reload) {
    if (state.game !== this.#asked || reload) {
      if (state.game !== this.#asked) this.#forget();
      this.#asked = state.game;
      byId("game").ariaBusy = true;
      try {
        this.#draw(await this.#request.ask("game", new URLSearchParams({ game: state.game })));
        clearError("game");
        this.#loadMarks();
      } catch (error) {
        this.#forget();
        this.#board.clear();
        showError("game", error);
      }
      byId("game").ariaBusy = false;
    }
    if (this.#game) this.#mark(current());
  }

  leave() {
    this.#request.drop();
    this.#forget();
    this.#asked = null;
    byId("game").ariaBusy = false;
    clearError("game");
  }

  step(direction) {
    if (this.#ahead && direction === "forward") go({ ply: this.#node.ply + 1 }, { replace: true });
    else if (this.#node) goTo(this.#tree.stepFrom(this.#node, direction));
  }

  /** The explorer's state for the position that is shown, with its line if a URL can hold that. */
  get position() {
    if (!this.#game?.start) return {};
    const { variant, start_fen: fen } = this.#game;
    const chosen = current().implied ? null : current().variant;
    const rules = variant === chosen ? { variant } : variant === "standard" ? { variant: "", implied: "" } : { variant, implied: "1" };
    const last = this.#node.line.nodes.at(-1);
    if (variant === "bughouse" || last?.ply > MAX_PLIES_IN_URL) return { fen: fenOf(this.#node), moves: "", at: "", ...rules };
    const moves = [];
    for (let node = last; node?.previous; node = node.previous) moves.push(node.san);
    const at = this.#node.next ? String(this.#node.ply) : "";
    return { fen, moves: moves.reverse().join(" "), at, ...rules };
  }

  #forget() {
    this.#game = this.#node = this.#ahead = null;
    this.#marks = NO_MARKS;
    this.#marksRequest.drop();
    byId("marks").ariaBusy = false;
    clearError("marks");
    this.#board.hold();
    byId("game").classList.add("empty");
  }

  #draw(game) {
    if (JSON.stringify(game) === JSON.stringify(this.#game)) return; // the database has changed, but not this game
    this.#game = game;
    this.#tree = new Tree(game);
    drawHeading(game, this.#tree);
    this.#drawMovetext();
    this.#charts = chartsFor(game, (ply) => goTo(this.#tree.at(0, ply)));
    fill("charts", ...this.#charts.map((chart) => chart.node));
    byId("save").href = `api/pgn?game=${game.game_id}`;
    byId("explore").hidden = !game.start;
    byId("partner").hidden = !game.board;
    byId("game").classList.remove("empty");
  }

  /** The game does not wait for its marks. An import may change the novelty, though the game stays the same. */
  async #loadMarks() {
    byId("marks").ariaBusy = true;
    clearError("marks");
    const query = new URLSearchParams({ game: this.#game.game_id });
    this.#marks = (await this.#marksRequest.ask("marks", query).catch((error) => showError("marks", error))) ?? NO_MARKS;
    drawMarks(this.#marks, this.#game, this.#tree, goTo);
    this.#explain(this.#node);
    byId("marks").ariaBusy = false;
  }

  #drawMovetext() {
    const { parts, folded } = new Movetext(this.#game, this.#tree, goTo, byId("unfold").checked);
    byId("score").replaceChildren();
    for (const part of parts.filter(Boolean)) byId("score").append(part); // too many, perhaps, for one call
    byId("folded").textContent = `Show what engines and programs wrote (${number(folded)})`;
    byId("unfold").closest("label").hidden = !folded;
    drawMarks(this.#marks, this.#game, this.#tree, goTo);
  }

  /** Return the node that the URL names. A `moment` of a match stands for this board's last move by then. */
  #nodeFor({ line, ply, moment }) {
    const byThen = moment && this.#tree.lines.get(0).nodes.findLast((node) => node.match_ply <= Number(moment));
    return (moment ? byThen : this.#tree.along(Number(line ?? 0), Number(ply ?? 0))) ?? this.#tree.root;
  }

  #toOtherBoard() {
    let onMainLine = this.#node;
    while (onMainLine.line.parent) onMainLine = onMainLine.previous;
    const { match_id: match, board } = this.#game;
    go({ ...NO_GAME, game: match + (board === "A"), moment: current().moment ?? onMainLine.match_ply });
  }

  #mark(state) {
    const node = this.#nodeFor(state);
    const hadFocus = byId("score").contains(document.activeElement);
    this.#node?.button?.classList.remove("current");
    this.#node = node;
    node.button?.classList.add("current");
    this.#ahead?.button.classList.remove("ahead");
    const line = this.#tree.lines.get(Number(state.line));
    this.#ahead = line?.parent && node.ply <= line.from.ply ? line.nodes[0] : null;
    this.#ahead?.button.classList.add("ahead");
    if (hadFocus) node.button?.focus({ preventScroll: true });
    byId("score").scrollTop = (node.button?.offsetTop ?? 0) - byId("score").clientHeight / 2;
    this.#board.show({ fen: fenOf(node), lastMove: node.uci, shapes: node.comments.flatMap(({ shapes }) => shapes) });
    for (const chart of this.#charts) chart.mark(node);
    this.#explain(node);
    byId("spoken").textContent = node.button?.textContent ?? "";
  }

  /** Show what a phone cannot show on hovering: the glyphs in words, and what was folded away. */
  #explain(node) {
    const isEnd = !node.line.parent && !node.next && !this.#game.is_cut;
    const ending = isEnd && ["checkmate", "stalemate", "insufficient_material", "variant"].includes(this.#game.ending);
    const ahead = this.#ahead && `Forward leads into the variation ${moveNumber(this.#game.start, this.#ahead.ply, true)}${this.#ahead.san}`;
    const glyphs = node.glyphs.map(({ meaning }) => capitalized(meaning));
    const words = [ending && stateOfPlay(node.fen, this.#game.ending), ...glyphs, ...(node.marks ?? []), ahead];
    const output = node.comments.map(({ folded }) => folded).join(" ").trim();
    byId("remark").replaceChildren(words.filter(Boolean).join(" · "), " ", html("span", { class: "output" }, output));
  }
}
