// The URL holds the whole state, so any view can be bookmarked, and the browser's Back button works.

export const FILTERS = [
  "player", "opponent", "color", "speed", "min_elo", "max_elo", "min_year", "max_year",
  "material", "pattern", "for", "either_color", "variant",
];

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

export async function ask(route, query) {
  const reply = await fetch(`api/${route}?${query}`).catch(() => {
    throw new Error("The server does not answer. Is pgnlake serve still running?");
  });
  const body = await reply.json().catch(() => ({ error: `The server answered ${reply.status}.` }));
  if (body.error) throw new Error(body.error);
  return body;
}
