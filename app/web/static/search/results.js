// What a search finds: the moves played from the position, a page of the games, and the games that those leave out.

import { about } from "../database.js";
import { button, byId, faint, fill, html } from "../dom.js";
import { clearError, showError } from "../messages.js";
import { LatestRequest } from "../server.js";
import { NO_GAME, POSITION, SEARCH, current, go, queryOf } from "../state.js";
import { counted, number, resultText, variantName } from "../words.js";
import { markField } from "./filters.js";
import { History } from "./history.js";
import { showPeopleTaken, showQuestion } from "./people.js";
import { showCommonStarts } from "./starts.js";

const FILTERS_ON_TAGS = ["speed", "min_elo", "max_elo", "min_year", "max_year"];
// With these, the games matter more than the moves, which must not push them out of sight.
const ABOUT_GAMES = ["preset", "motif", "material", "pattern", "similar"];
const LACKS = { speed: "no known speed", rating: "a rating missing", year: "no year" };
const DISTANCE = "The first number is the distance: 0 is this position, the other side to move adds 1, a piece elsewhere 1 or 2, and a pawn move 6. ";
const SIMILAR_MOVES = "The table above has these games' next moves, where they can be played here.";
const NO_MOVES = "Moves are not counted while colours or wings may be swapped.";
const VARIATION_MOVES = "In the table of moves, a game counts for each move that any of its lines plays. Only main lines have results.";

function scoreBar(move) {
  const parts = { white: move.white_wins, draw: move.draws, black: move.black_wins };
  const total = parts.white + parts.draw + parts.black;
  const spans = Object.entries(parts).map(([kind, count]) => {
    const span = html("span", { class: kind }, count / total >= 0.15 ? `${Math.round((100 * count) / total)}%` : "");
    span.style.flexGrow = count;
    return span;
  });
  const title = `${parts.white} won by White, ${parts.draw} drawn, ${parts.black} won by Black`;
  return total ? html("div", { class: "bar", title }, ...spans) : null;
}

/** Return a row that a click anywhere chooses. Its first cell is a button or a link, for the keyboard. */
function choosableRow(choose, ...cells) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose();
  };
  return html("tr", { click }, ...cells);
}

function moveRow(move, play) {
  return choosableRow(
    () => play(move),
    html("td", {}, html("button", { type: "button" }, move.san)),
    html("td", { class: "number" }, number(move.games)),
    html("td", {}, scoreBar(move)),
    html("td", { class: "number spare faint" }, move.mover_elo),
    html("td", { class: "number spare faint" }, move.performance),
    html("td", { class: "spare faint", title: move.opening }, move.opening?.replace(/^.*[:,] /, "")),
  );
}

function gameRow(game, state) {
  const place = { ...NO_GAME, game: game.game_id, ply: game.ply, line: game.variation };
  const player = (name, elo) => [name ?? "?", faint(` ${elo ?? ""}`)];
  const link = html("a", { href: `?${queryOf({ ...state, ...place })}`, "data-game": game.game_id }, ...player(game.white, game.white_elo));
  const length = !state.similar && sortOption(state).dataset.by === "length" && counted(Math.ceil(game.ply_count / 2), "move");
  return choosableRow(
    () => go(place),
    state.similar && html("td", { class: "distance", title: "Distance from the position" }, game.distance),
    html("td", { title: game.white }, link, game.variation > 0 && html("small", {}, "in a variation")),
    html("td", { title: game.black }, ...player(game.black, game.black_elo), length && html("small", {}, length)),
    html("td", { class: "result" }, resultText(game.result)),
    html("td", { class: "year faint" }, game.year),
    html("td", { class: "spare faint", title: game.event }, game.variant === (state.variant ?? "standard") ? game.event : variantName(game.variant)),
  );
}

const sortOption = (state) => [...byId("sort").options].find(({ value }) => value === state.sort) ?? byId("sort").options[0];

/** Replace a table's rows. The focus stays on the same game, or goes to the first move. */
function replaceRows(table, rows) {
  const focused = table.contains(document.activeElement) && document.activeElement;
  table.tBodies[0].replaceChildren(...rows);
  table.parentNode.hidden = !rows.length;
  const same = focused && table.querySelector(`[data-game="${Number(focused.dataset.game)}"]`);
  if (focused) (same ?? table.querySelector("a, button"))?.focus({ preventScroll: true });
}

/** Show how many games lack each of speed, rating and year, where a filter needs it. */
function showLeftOut(counts) {
  const lines = Object.entries(counts).map(([need, count]) => {
    const show = need === "speed" && button(() => go({ speed: "unknown", page: "" }), "Show them");
    return html("p", {}, `Left out: ${counted(count, "game")} with ${LACKS[need]}. `, show);
  });
  fill("left-out", ...lines);
}

/** Show the listed games that the table of moves cannot count: those with no move from here, and those from other starts. */
function showUncounted({ elsewhere, ended, ignores_pockets: ignoresPockets }, state) {
  const kinds = elsewhere.map(({ variant, games }) => {
    if (variant === (state.variant ?? "standard")) return html("span", {}, `${number(games)} from another position`);
    const text = `${number(games)} ${variantName(variant)}`;
    return about.variants.includes(variant) ? button(() => go({ variant, implied: "", page: "" }), text) : html("span", {}, text);
  });
  if (ended) kinds.push(html("span", {}, `${number(ended)} that ${ended === 1 ? "ends" : "end"} here`));
  fill(
    "elsewhere",
    kinds.length > 0 && html("p", { class: "chips" }, "In the list of games, but not in the table of moves:", ...kinds),
    Boolean(state.similar) && html("p", {}, DISTANCE, state.either_color || state.mirror ? NO_MOVES : SIMILAR_MOVES),
    Boolean(state.variations && !state.similar) && html("p", {}, VARIATION_MOVES),
    ignoresPockets && html("p", {}, "Games are found whatever their pockets, since a partner may send a piece at any time."),
  );
}

export class Results {
  #play;
  #search = new LatestRequest();
  #leftOut = new LatestRequest();
  #history = new History();
  #asked = null;
  #found = null;
  #foundFor = {}; // the state that #found answers

  /** `play` takes a move of the position. */
  constructor(play) {
    this.#play = (move) => queryOf(current(), POSITION) === queryOf(this.#foundFor, POSITION) && play(move);
    for (const [id, pages] of [["previous", -1], ["next", 1]]) {
      byId(id).addEventListener("click", () => go({ page: this.#found.first / this.#found.page_games + pages }));
    }
    byId("sort").addEventListener("change", (event) => go({ sort: event.target.value, page: "" }));
  }

  async show(state, reload) {
    const query = queryOf(state, [...SEARCH, "sort", "page"]);
    byId("download").href = `api/pgn?${queryOf(state, [...SEARCH, "sort"])}`;
    byId("sort").value = sortOption(state).value;
    if (query === this.#asked && !reload) return this.#history.show();
    this.#history.forget(state, reload);
    this.#asked = query;
    this.#leftOut.drop();
    byId("results").ariaBusy = true;
    const found = await this.#search.ask("search", query).catch((error) => ({ error }));
    const isSameSearch = queryOf(state, SEARCH) === queryOf(this.#foundFor, SEARCH);
    [this.#found, this.#foundFor] = [found, state];
    found.error ? showError("search", found.error) : clearError("search");
    markField(found.error?.field);
    showQuestion(found.question);
    byId("opening").replaceChildren(...(found.opening ? [faint(`${found.eco} `), found.opening] : []));
    byId("results").hidden = !found.games;
    if (found.games) {
      this.#draw(found, state, isSameSearch);
      this.#history.follow(state);
      await this.#countLeftOut(state);
    }
    byId("results").ariaBusy = false;
  }

  leave() {
    this.#search.drop();
    this.#leftOut.drop();
    this.#history.leave();
    byId("results").ariaBusy = false;
    clearError("search");
  }

  playMostCommon() {
    if (this.#found?.moves?.length) this.#play(this.#found.moves[0]);
  }

  #draw(found, state, isSameSearch) {
    const { total, first, games, page_games: size } = found;
    replaceRows(byId("moves"), found.moves.map((move) => moveRow(move, this.#play)));
    byId("moves").parentNode.classList.toggle("short", ABOUT_GAMES.some((name) => state[name]));
    if (!isSameSearch) byId("moves").parentNode.scrollTop = 0;
    replaceRows(byId("games"), games.map((game) => gameRow(game, state)));
    const order = state.similar ? "distance" : sortOption(state).dataset.by;
    const range = total > size && games.length ? `, ${number(first + 1)}–${number(first + games.length)} by ${order}` : "";
    fill("total", counted(total, state.similar ? "nearest game" : "game"), faint(range));
    byId("sort").hidden = Boolean(state.similar) || !total;
    byId("history").hidden = !total;
    const most = about.max_downloaded;
    byId("download").textContent = total > most ? `Download the first ${number(most)}` : "Download PGN";
    byId("download").hidden = !total;
    byId("pages").hidden = total <= size;
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + size >= total;
    if (!isSameSearch) showLeftOut({}); // until they have been counted for this search
    showPeopleTaken(found.players);
    showUncounted(found, state);
    showCommonStarts(found.starts);
  }

  /** Count the games that the filters cannot decide. It is a search of its own, which the results do not wait for. */
  async #countLeftOut(state) {
    const isNeeded = FILTERS_ON_TAGS.some((name) => state[name]);
    const counts = isNeeded ? await this.#leftOut.ask("left_out", queryOf(state, SEARCH)).catch((error) => showError("search", error)) : {};
    showLeftOut(counts ?? {});
  }
}
