// The popularity of the search by year, as bars. It is counted only while it is open, and the results never wait for it.

import { byId, fill, html } from "../dom.js";
import { clearError, showError } from "../messages.js";
import { LatestRequest } from "../server.js";
import { SEARCH, current, go, queryOf } from "../state.js";
import { counted, number } from "../words.js";

// A share of fewer games than this is mostly chance, and would dwarf the other years.
const FEW_GAMES = 20;

const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: share < 0.1 ? 2 : 3 });
const heightOf = ({ games, among }) => games / (among ?? 1);
const isThin = ({ among }) => among !== null && among < FEW_GAMES;

function inWords({ year, games, among, moves }) {
  const count = among === null ? counted(games, "game") : `${percent(games / among)}, ${number(games)} of ${counted(among, "game")}`;
  const next = moves.map(({ san, share }) => `${san} ${percent(share)}`).join(", ");
  return `${year}: ${count}${next && `. Next: ${next}`}`;
}

function scaleText(years, top, undated) {
  return [
    years[0]?.among === null && `Games a year, up to ${number(top)}.`,
    years[0]?.among && `Share of each year's games, up to ${percent(top)}.`,
    years.some((each) => each.games && isThin(each)) && `A hollow bar is a year with under ${FEW_GAMES} games, and may be cut off.`,
    undated && `Left out: ${counted(undated, "game")} with no year.`,
  ].filter(Boolean).join(" ");
}

export class History {
  #request = new LatestRequest();
  #search = null; // the query of the results that are shown, once they have come
  #asked = null;
  #years = [];
  #place = 0;

  constructor() {
    byId("history").firstElementChild.addEventListener("click", (event) => {
      event.preventDefault(); // the URL opens it
      go({ history: current().history ? "" : 1, year: "" }, { replace: true });
    });
    byId("years").addEventListener("keydown", (event) => {
      const [before, after] = [this.#place - 1, this.#place + 1];
      const place = { ArrowLeft: before, ArrowDown: before, ArrowRight: after, ArrowUp: after, Home: 0, End: this.#years.length - 1 }[event.key];
      if (place === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault(); // or the board would step too
      if (this.#years[place]) go({ year: this.#years[place].year }, { replace: true });
    });
  }

  /** Stop counting, if this state's results are to replace those that are shown. */
  forget(state, reload) {
    if (queryOf(state, SEARCH) === this.#search && !reload) return;
    this.leave();
    this.#search = this.#asked = null;
    byId("history-chart").classList.add("stale");
  }

  follow(state) {
    this.#search = queryOf(state, SEARCH);
    this.show();
  }

  async show() {
    byId("history").open = Boolean(current().history);
    if (byId("history").open && this.#search !== this.#asked) {
      this.#asked = this.#search;
      byId("history").ariaBusy = true;
      clearError("history");
      const found = await this.#request.ask("history", this.#search).catch((error) => showError("history", error));
      this.#draw(found ?? { years: [] });
      byId("history").ariaBusy = false;
    }
    this.#mark();
  }

  leave() {
    this.#request.drop();
    if (byId("history").ariaBusy === "true") this.#asked = null;
    byId("history").ariaBusy = false;
    clearError("history");
  }

  #draw({ years, undated }) {
    // A few stray dates would otherwise stretch the axis with years that say nothing.
    const isTelling = (each) => each.games || !isThin(each);
    this.#years = years = years.some(({ games }) => games) ? years.slice(years.findIndex(isTelling), years.findLastIndex(isTelling) + 1) : [];
    const tallest = (some) => Math.max(0, ...some.map(heightOf));
    const top = tallest(years.filter((each) => !isThin(each))) || tallest(years);
    const bars = years.flatMap((each, place) => {
      const bar = html("span", { class: isThin(each) ? "thin" : null });
      bar.style.height = `${100 * Math.min(heightOf(each) / top, 1)}%`;
      const click = () => go({ year: each.year }, { replace: true });
      const slot = html("div", { "data-year": each.year, title: inWords(each), click }, each.games > 0 && bar);
      return each.year > years[place - 1]?.year + 1 ? [html("div", { class: "gap", title: "Years with no games" }), slot] : slot;
    });
    fill("years", ...bars);
    fill("ends", ...[...new Set([years[0], years.at(-1)])].map((each) => each && html("span", {}, each.year)));
    byId("scale").textContent = scaleText(years, top, undated);
    byId("history-chart").classList.remove("stale");
  }

  /** Point at the URL's year, or else at the last one that has any of the games. */
  #mark() {
    const named = this.#years.findIndex(({ year }) => String(year) === current().year);
    this.#place = named < 0 ? this.#years.findLastIndex(({ games }) => games) : named;
    const chosen = this.#years[this.#place];
    // A line would otherwise break at the hyphen of O-O.
    const parts = chosen ? inWords(chosen).split(/(O-O\S*)/) : [];
    byId("year").replaceChildren(...parts.map((text, index) => (index % 2 ? html("span", {}, text) : text)));
    if (!chosen) return;
    for (const slot of byId("years").children) slot.classList.toggle("current", slot.dataset.year === String(chosen.year));
    const [first, last] = [this.#years[0], this.#years.at(-1)];
    Object.assign(byId("years"), { ariaValueMin: first.year, ariaValueMax: last.year, ariaValueNow: chosen.year, ariaValueText: inWords(chosen) });
  }
}
