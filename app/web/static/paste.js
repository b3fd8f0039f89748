// Pasted text as a position: a FEN, a game's PGN, or moves from the start or else from the position that is shown.

import { ask, queryOf } from "./state.js";

const FEN = /^\S+(\/\S+){7}(\s|$)/;
const NOT_NEEDED = /\{[^}]*\}|\[(?!FEN |Variant )\w+ "(?:[^"\\]|\\.)*"\]/g; // comments and most tags

async function resolved(position) {
  const { start, line, variant } = await ask("search", queryOf(position));
  const hasOwnStart = position.fen || position.moves.includes("[FEN");
  return { fen: hasOwnStart ? start : "", moves: line.map(({ san }) => san).join(" "), variant: variant === "standard" ? "" : variant };
}

export function positionIn(text, { fen, moves, variant, game }) {
  if (FEN.test(text)) return resolved({ fen: text, moves: "", variant });
  const pasted = text.replace(NOT_NEEDED, " ");
  return resolved({ moves: pasted, variant }).catch((error) => {
    if (game || !(fen || moves) || text.startsWith("[")) throw error;
    return resolved({ fen, moves: `${moves ?? ""} ${pasted}`, variant }).catch(() => Promise.reject(error));
  });
}
