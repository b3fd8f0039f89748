// The URL holds the whole state, so any view can be bookmarked, and the browser's Back button works.
//
// `moves` is the explorer's whole line, and `at` says how much of it has been played, if not all. `implied` marks a
// variant that came with a paste or a game, which the next paste does not keep.

import { FORM } from "./form.js"; // the server makes it, from the options of a search

export const FILTERS = FORM.map(({ name }) => name).filter((name) => name !== "variant");
export const LINE = ["fen", "moves", "variant"];
export const POSITION = [...LINE, "at"];
export const SEARCH = [...POSITION, ...FILTERS];

export const NO_GAME = { game: "", ply: "", line: "", moment: "" };
export const NO_POSITION = { fen: "", moves: "", at: "", page: "" };

const RETRY_MILLIS = 500;

// Browsers refuse changes of the URL that come too fast, as from a key that is held down. The page must go on.
let unwritten = null; // its `search`, and whether it `isNew` in the history
let retry = null;
addEventListener("popstate", (event) => event.isTrusted && (unwritten = null));

function writeUrl() {
  clearTimeout(retry);
  if (!unwritten) return;
  const { search, isNew } = unwritten;
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", search || location.pathname);
  } catch {
    // Some refuse with an error, and others without a word.
  }
  if (location.search === search) unwritten = null;
  else retry = setTimeout(writeUrl, RETRY_MILLIS);
}

export const current = () => Object.fromEntries(new URLSearchParams(unwritten?.search ?? location.search));

export function queryOf(state, names = Object.keys(state)) {
  return new URLSearchParams(names.filter((name) => state[name]).map((name) => [name, state[name]])).toString();
}

/** Change the URL, and so the page. `replace` is for small steps, which should not fill the browser's history. */
export function go(changes, { replace = false } = {}) {
  const query = queryOf({ ...current(), ...changes });
  const isNew = !replace && query !== queryOf(current());
  unwritten = { search: query && `?${query}`, isNew: isNew || unwritten?.isNew };
  writeUrl();
  dispatchEvent(new PopStateEvent("popstate"));
}
