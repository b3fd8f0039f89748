// The novelty and the blunders that the database finds in a game. They are badges, so as not to pass for the author's glyphs.

import { button, fill, html } from "../dom.js";
import { counted, moveNumber } from "../words.js";

const BLUNDER_NAG = 4;

/** Badge the moves and list them, and give each of their nodes its `marks` in words. */
export function drawMarks({ novelty, blunders }, game, tree, onChoose) {
  const numbered = (ply, san) => moveNumber(game.start, ply, true) + san;
  const link = (node) => button(() => onChoose(node), numbered(node.ply, node.san));
  const [fresh, bad] = [novelty && tree.at(0, novelty.ply), blunders.map((ply) => tree.at(0, ply)).filter(Boolean)];
  const usual = novelty?.usual_san
    ? `usual was ${numbered(novelty.ply, novelty.usual_san)}, in ${counted(novelty.usual_games, "earlier game")}`
    : "no earlier game has a move here";
  for (const node of tree.lines.get(0).nodes.filter(({ marks }) => marks)) {
    node.marks = null;
    node.button.removeAttribute("title");
    node.button.classList.remove("novelty", "blunder");
  }
  const mark = (node, kind, words) => {
    (node.marks ??= []).push(words);
    node.button.title = node.marks.join(" · ");
    if (kind) node.button.classList.add(kind);
  };
  if (fresh) mark(fresh, "novelty", `Novelty: ${usual}`);
  for (const node of bad) mark(node, !node.glyphs.some(({ nag }) => nag === BLUNDER_NAG) && "blunder", "A blunder, by the evaluations");
  fill(
    "marks",
    fresh && html("span", {}, "Novelty ", link(fresh), ` ${usual}.`),
    bad.length > 0 && html("span", {}, bad.length > 1 ? "Blunders" : "Blunder"),
    ...bad.map(link),
  );
}
