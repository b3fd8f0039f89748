// The URL holds the whole state, so any view can be bookmarked, and the browser's Back button works.
//
// `moves` is the explorer's whole line, and `at` says how much of it has been played, if not all. `implied` marks a
// variant that came with a paste or a game, which the next paste does not keep.

export const FILTERS = [
  "player", "opponent", "color", "speed", "min_elo", "max_elo", "min_year", "max_year",
  "material", "pattern", "for", "either_color",
];
export const LINE = ["fen", "moves", "variant"];
export const POSITION = [...LINE, "at"];
export const SEARCH = [...POSITION, ...FILTERS];

export const NO_GAME = { game: "", ply: "", line: "", moment: "" };
export const NO_POSITION = { fen: "", moves: "", at: "", page: "" };

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

export function queryOf(state, names = Object.keys(state)) {
  return new URLSearchParams(names.filter((name) => state[name]).map((name) => [name, state[name]])).toString();
}

/** `replace` is for small steps, which should not fill the browser's history. */
export function go(changes, { replace = false } = {}) {
  const query = queryOf({ ...current(), ...changes });
  const isNew = !replace && query !== queryOf(current());
  history[isNew ? "pushState" : "replaceState"](null, "", query ? `?${query}` : location.pathname);
  dispatchEvent(new PopStateEvent("popstate"));
}
