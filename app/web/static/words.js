// How the page writes numbers, results, variants and move numbers.

const VARIANTS = { kingofthehill: "King of the Hill", threecheck: "Three-check", racingkings: "Racing Kings" };

const ENDINGS = {
  stalemate: "Stalemate",
  insufficient_material: "Drawn: neither side can win",
  variant: "The game is over, by this variant's rule",
};

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const resultText = (result) => (result === "1/2-1/2" ? "½–½" : result.replace("-", "–"));

export const variantName = (variant) => (Object.hasOwn(VARIANTS, variant) ? VARIANTS[variant] : capitalized(variant));

export const isWhiteToMove = (fen) => fen.split(" ")[1] === "w";

/** Say whose move it is, or why it is nobody's. */
export function stateOfPlay(fen, ending) {
  const [us, them] = isWhiteToMove(fen) ? ["White", "Black"] : ["Black", "White"];
  return ending === "checkmate" ? `Checkmate: ${them} wins` : (ENDINGS[ending] ?? `${us} to move`);
}

/** Return the number, if any, that goes before the move at a ply of a game from `start`. */
export function moveNumber(start, ply, isFirst) {
  const half = 2 * (Number(start.split(" ").at(-1)) - 1) + !isWhiteToMove(start) + ply - 1;
  const move = Math.floor(half / 2) + 1;
  return half % 2 === 0 ? `${move}. ` : isFirst ? `${move}… ` : "";
}
