// A game's moves, glyphs, comments and variations, in the order that its author wrote them.

import { html } from "../dom.js";
import { capitalized, moveNumber, resultText } from "../words.js";
import { keyOf } from "./tree.js";

const byPlace = (rows) => Map.groupBy(rows, (row) => keyOf(row.variation, row.ply));

function glyphNode({ sign, meaning }, kind = sign ? "glyph" : "glyph worded") {
  return html("span", { class: kind, title: capitalized(meaning), role: "img", "aria-label": meaning }, sign ?? meaning);
}

/** Only one glyph is joined to the move, or ! and ? would read as !?. */
function moveParts(numbering, san, glyphs) {
  const suffix = glyphs.find((glyph) => glyph.is_suffix);
  const before = glyphs.filter((glyph) => glyph.is_prefix).flatMap((glyph) => [glyphNode(glyph), " "]);
  const after = glyphs.filter((glyph) => !glyph.is_prefix && glyph !== suffix).flatMap((glyph) => [" ", glyphNode(glyph)]);
  return [...before, numbering + san, suffix && glyphNode(suffix, "suffix"), ...after];
}

/** Writes the score, and gives each node its `button`, `glyphs` and `comments`. */
export class Score {
  parts;
  /** How many comments and variations are engines' or programs', and so are shown only on request. */
  folded = 0;
  #game;
  #tree;
  #onChoose;
  #showsFolded;
  #comments;
  #glyphs;
  #branches;
  #stop; // the error that cut the main line short

  constructor(game, tree, onChoose, showsFolded) {
    [this.#game, this.#tree, this.#onChoose, this.#showsFolded] = [game, tree, onChoose, showsFolded];
    [this.#comments, this.#glyphs] = [byPlace(game.comments), byPlace(game.glyphs)];
    const variations = [...tree.lines.values()].filter((line) => line.parent);
    this.#branches = Map.groupBy(variations, (line) => keyOf(line.parent.variation, line.from.ply));
    this.#stop = game.complete ? null : game.problems.findLast((problem) => problem.severity === "error");
    const outcome = html("b", { class: "outcome" }, resultText(game.result));
    this.parts = [...this.#lineParts(tree.lines.get(0)), this.#stop && this.#faultNode(this.#stop), outcome];
  }

  #lineParts(line) {
    const written = new Set();
    const opening = this.#notesAt(line, line.from.ply);
    const parts = [...opening.glyphs.map((glyph) => glyphNode(glyph)), ...opening.comments.flatMap((each) => this.#commentNodes(each))];
    if (!line.parent) Object.assign(this.#tree.root, opening);
    let needsNumber = true;
    for (const node of line.nodes) {
      const { glyphs, comments } = this.#notesAt(line, node.ply);
      const isFirstOfVariation = line.parent && node === line.nodes[0];
      const attributes = { type: "button", tabindex: isFirstOfVariation ? 0 : -1, click: () => this.#onChoose(node) };
      node.button = html("button", attributes, ...moveParts(moveNumber(this.#game.start, node.ply, needsNumber), node.san, glyphs));
      Object.assign(node, { glyphs, comments: isFirstOfVariation ? [...opening.comments, ...comments] : comments });
      const after = this.#partsAfter(node, comments, written);
      parts.push(node.button, " ", ...after);
      needsNumber = after.some((part) => !part.classList.contains("folded"));
    }
    return parts;
  }

  /** A variation stands after the move that it replaces, unless a comment shows that it was written before that. */
  #partsAfter(node, comments, written) {
    const branchesFrom = (ply) => this.#branches.get(keyOf(node.line.variation, ply)) ?? [];
    const [replacing, continuing] = [branchesFrom(node.ply - 1), branchesFrom(node.ply)];
    const parts = [];
    const write = (lines) => {
      for (const line of lines.filter((each) => !written.has(each)).sort((one, other) => one.variation - other.variation)) {
        written.add(line);
        parts.push(this.#variationNode(line, comments));
      }
    };
    for (const comment of comments) {
      write([...replacing, ...continuing].filter((line) => line.variation <= comment.after));
      parts.push(...this.#commentNodes(comment));
    }
    write(node.next ? replacing : [...replacing, ...continuing]);
    return parts;
  }

  #variationNode(line, commentsOnMove) {
    const parts = this.#lineParts(line);
    const [first, last] = [line.nodes[0], line.nodes.at(-1) ?? line.from];
    const isBare = line.nodes.every((node) => !node.comments.some(({ prose }) => prose) && node.choices.length < 2);
    const isEngines = first && isBare && commentsOnMove.some(({ best }) => best === first.san);
    // A problem does not name its variation, but its message has the position.
    const isItsFault = (problem) => problem !== this.#stop && problem.severity === "error" && problem.fen === last.fen;
    const fault = this.#game.problems.find(isItsFault);
    this.folded += Boolean(isEngines);
    const kind = isEngines && !this.#showsFolded ? "variation folded" : "variation";
    return html("div", { class: kind, role: "group" }, ...parts, fault && this.#faultNode(fault));
  }

  #commentNodes({ prose, folded }) {
    this.folded += Boolean(folded);
    return [
      folded && this.#showsFolded && html("span", { class: "output" }, `${folded} `),
      prose && html("span", { class: "comment" }, `${prose} `),
    ].filter(Boolean);
  }

  #notesAt(line, ply) {
    const place = keyOf(line.variation, ply);
    return { glyphs: this.#glyphs.get(place) ?? [], comments: this.#comments.get(place) ?? [] };
  }

  #faultNode({ message, unread }) {
    const text = unread?.trim() && html("div", { class: "unread" }, unread.trim());
    return html("div", { class: "fault" }, html("b", {}, "Reading stopped here: "), `${message}.`, text && " Not read:", text || null);
  }
}
