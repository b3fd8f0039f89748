// A game's moves, glyphs, comments and variations, in the order that its author wrote them.

import { html } from "../dom.js";
import { capitalized, moveNumber, resultText } from "../words.js";
import { keyOf } from "./tree.js";

const byPlace = (rows) => Map.groupBy(rows, (row) => keyOf(row.variation, row.ply));

function glyphNode({ sign, meaning }, kind = sign ? "glyph" : "glyph worded") {
  return html("span", { class: kind, title: capitalized(meaning), role: "img", "aria-label": meaning }, sign ?? meaning);
}

/** Return a move with its glyphs. Only one is joined to it, or ! and ? would read as !?. */
function moveParts(numbering, san, glyphs) {
  const suffix = glyphs.find((glyph) => glyph.is_suffix);
  const before = glyphs.filter((glyph) => glyph.is_prefix).flatMap((glyph) => [glyphNode(glyph), " "]);
  const after = glyphs.filter((glyph) => !glyph.is_prefix && glyph !== suffix).flatMap((glyph) => [" ", glyphNode(glyph)]);
  return [...before, numbering + san, suffix && glyphNode(suffix, "suffix"), ...after];
}

function faultNode({ message, unread }) {
  const text = unread?.trim() && html("div", { class: "unread" }, unread.trim());
  return html("div", { class: "fault" }, html("b", {}, "Reading stopped here: "), `${message}.`, text && " Not read:", text || null);
}

/** Lays out the movetext, and gives each node its `button`, `glyphs` and `comments`. */
export class Movetext {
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
  #drawn = new Map(); // each variation's element

  constructor(game, tree, onChoose, showsFolded) {
    [this.#game, this.#tree, this.#onChoose, this.#showsFolded] = [game, tree, onChoose, showsFolded];
    [this.#comments, this.#glyphs] = [byPlace(game.comments), byPlace(game.glyphs)];
    const variations = [...tree.lines.values()].filter((line) => line.parent);
    this.#branches = Map.groupBy(variations, (line) => keyOf(line.parent.variation, line.from.ply));
    // The innermost first, since a thousand may nest, which is too deep to recurse.
    for (const line of variations.toReversed()) this.#drawn.set(line, this.#variationNode(line));
    const outcome = html("b", { class: "outcome" }, resultText(game.result));
    this.parts = [...this.#lineParts(tree.lines.get(0)), outcome];
  }

  #lineParts(line) {
    const written = new Set();
    const opening = this.#notesAt(line, line.from.ply);
    const signs = (isPrefix) => opening.glyphs.filter((glyph) => glyph.is_prefix === isPrefix).map((glyph) => glyphNode(glyph));
    const parts = [...signs(false), ...opening.comments.flatMap((each) => this.#commentNodes(each)), ...signs(true)];
    if (!line.parent) Object.assign(this.#tree.root, opening);
    let needsNumber = true;
    for (const node of line.nodes) {
      const { glyphs, comments } = this.#notesAt(line, node.ply);
      const isFirstOfVariation = line.parent && node === line.nodes[0];
      const attributes = { type: "button", tabindex: isFirstOfVariation ? 0 : -1, click: () => this.#onChoose(node) };
      node.button = html("button", attributes, ...moveParts(moveNumber(this.#game.start, node.ply, needsNumber), node.san, glyphs));
      Object.assign(node, { glyphs, comments: isFirstOfVariation ? [...opening.comments, ...comments] : comments });
      // Only the main line's clocks and evaluations come as columns.
      if (line.parent) for (const { readings } of comments) Object.assign(node, readings);
      const after = this.#partsAfter(node, comments, written);
      for (const part of [node.button, " ", ...after]) parts.push(part);
      needsNumber = after.some((part) => !part.classList.contains("folded"));
    }
    return line.fault ? [...parts, faultNode(line.fault)] : parts;
  }

  /** Return the comments and variations after a move.
   * A variation follows the move that it replaces, unless a comment shows that it was written before that.
   */
  #partsAfter(node, comments, written) {
    const branchesFrom = (ply) => this.#branches.get(keyOf(node.line.variation, ply)) ?? [];
    const [replacing, continuing] = [branchesFrom(node.ply - 1), branchesFrom(node.ply)];
    const waiting = [...replacing, ...continuing].filter((line) => !written.has(line));
    waiting.sort((one, other) => other.variation - one.variation);
    const bestMoves = new Set(comments.map(({ best }) => best));
    const parts = [];
    const write = (line) => {
      written.add(line);
      parts.push(this.#foldedIfEngines(line, bestMoves));
    };
    for (const comment of comments) {
      while (waiting.at(-1)?.variation <= comment.after) write(waiting.pop());
      parts.push(...this.#commentNodes(comment));
    }
    for (const line of waiting.reverse()) if (!node.next || line.from !== node) write(line);
    return parts;
  }

  #variationNode(line) {
    const element = html("div", { class: "variation", role: "group" });
    for (const part of this.#lineParts(line)) element.append(part); // too many, perhaps, for one call
    return element;
  }

  /** Return a variation's element, folded if it starts with an engine's best move and a person has added nothing to it. */
  #foldedIfEngines(line, bestMoves) {
    const isBare = (node) => !node.glyphs.length && !node.comments.some(({ prose, shapes }) => prose || shapes.length);
    const element = this.#drawn.get(line);
    const isEngines = bestMoves.has(line.nodes[0]?.san) && line.nodes.every(isBare);
    if (!isEngines || element.querySelector(".variation, .fault")) return element;
    this.folded += 1;
    element.classList.toggle("folded", !this.#showsFolded);
    return element;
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
}
