// The games that the page's counts leave out.

import { about } from "../database.js";
import { button, fill, html } from "../dom.js";
import { go } from "../state.js";
import { counted, number, variantName } from "../words.js";

const LACKS = { speed: "no known speed", rating: "a rating missing", year: "no year" };

/** Show how many games lack each of speed, rating and year, where a filter needs it. */
export function showLeftOut(counts) {
  const lines = Object.entries(counts).map(([need, count]) => {
    const show = need === "speed" && button(() => go({ speed: "unknown", page: "" }), "Show them");
    return html("p", {}, `Left out: ${counted(count, "game")} with ${LACKS[need]}. `, show);
  });
  fill("left-out", ...lines);
}

/** Show the listed games that the table of moves cannot count: those with no move from here, and those from other starts. */
export function showUncounted({ elsewhere, ended, ignores_pockets: ignoresPockets }, state) {
  const kinds = elsewhere.map(({ variant, games }) => {
    if (variant === (state.variant ?? "standard")) return html("span", {}, `${number(games)} from another position`);
    const text = `${number(games)} ${variantName(variant)}`;
    return about.variants.includes(variant) ? button(() => go({ variant, implied: "", page: "" }), text) : html("span", {}, text);
  });
  if (ended) kinds.push(html("span", {}, `${number(ended)} that ${ended === 1 ? "ends" : "end"} here`));
  fill(
    "elsewhere",
    kinds.length > 0 && html("p", { class: "chips" }, "In the list of games, but not in the table of moves:", ...kinds),
    ignoresPockets && html("p", {}, "Games are found whatever their pockets, since a partner may send a piece at any time."),
  );
}
