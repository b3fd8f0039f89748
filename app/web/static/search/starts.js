// Choosing one of Chess960's starts.

import { button, byId, faint, fill } from "../dom.js";
import { showError } from "../messages.js";
import { LatestRequest } from "../server.js";
import { NO_POSITION, go } from "../state.js";
import { counted } from "../words.js";

const STARTS = 960;
const request = new LatestRequest();

async function choose(start) {
  try {
    const { fen } = start === "" ? { fen: "" } : await request.ask("chess960", new URLSearchParams({ start }));
    go({ ...NO_POSITION, fen, implied: "" });
  } catch (error) {
    showError("action", error);
  }
}

export function listenForStarts() {
  byId("start").addEventListener("change", (event) => choose(event.target.value.trim()));
  byId("random-start").addEventListener("click", () => choose(Math.floor(Math.random() * STARTS)));
  byId("any-start").addEventListener("click", () => choose(""));
  addEventListener("popstate", () => request.drop());
}

export function showStartNumber(start) {
  if (document.activeElement !== byId("start") || start !== null) byId("start").value = start ?? "";
}

export function showCommonStarts(starts) {
  const choices = starts.map(({ number, pieces, games }) => button(() => choose(number), pieces, faint(` ${counted(games, "game")}`)));
  fill("common-starts", ...choices);
}
