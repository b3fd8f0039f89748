// Joins the parts: each control changes the URL, and each change of the URL draws the page.

import { Board, EMPTY_BOARD } from "./board.js";
import { byId, counted, html } from "./dom.js";
import { Explorer } from "./explorer.js";
import { GameViewer } from "./game.js";
import { positionIn } from "./paste.js";
import { FILTERS, ask, current, go } from "./state.js";

const STEPS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", ArrowDown: "down", ArrowUp: "up" };
const NO_GAME = { game: "", ply: "", line: "" };

const explorer = new Explorer();
const viewer = new GameViewer();
const board = new Board(byId("board"), (move) => explorer.play(move));
const view = () => (current().game ? viewer : explorer);
let latestDrawing = 0;
let listPlace = null; // where the list of games was left, while one of them is shown

function showError(error) {
  byId("error").textContent = error?.message ?? "";
  byId("error").hidden = !error;
}

function keepPlaceInList(gameId, scrolled) {
  if (gameId && !listPlace) {
    listPlace = { gameId, scrolled };
    byId("close").focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (!gameId && listPlace) {
    byId("games").querySelector(`[data-game="${Number(listPlace.gameId)}"]`)?.focus({ preventScroll: true });
    scrollTo(0, listPlace.scrolled);
    listPlace = null;
  }
}

async function draw() {
  const drawing = ++latestDrawing;
  const state = current();
  const hasFilters = FILTERS.some((name) => state[name]);
  byId("side").ariaBusy = true;
  let fault = null;
  const show = await view().load(state).catch((error) => {
    fault = error;
    return hasFilters ? explorer.loadBoard(state).catch(() => null) : null;
  });
  if (drawing !== latestDrawing) return;
  const scrolled = scrollY;
  const gameId = fault ? null : state.game;
  showError(fault);
  [byId("game").hidden, byId("explorer").hidden] = [!gameId, Boolean(gameId)];
  byId("explorer").classList.toggle("failed", Boolean(fault));
  if (show) board.show({ ...show(), isFlipped: Boolean(state.flip) });
  if (fault && hasFilters) byId("filters").open = true;
  keepPlaceInList(gameId, scrolled);
  byId("spoken").textContent = document.querySelector("section:not([hidden]) .current")?.textContent ?? "";
  byId("side").ariaBusy = false;
}

/** What is not a position leaves the page as it was. */
async function paste(event) {
  event.preventDefault();
  const [drawing, text] = [latestDrawing, byId("pasted").value.trim()];
  try {
    const position = text && (await positionIn(text, current()));
    if (!position || drawing !== latestDrawing) return;
    byId("pasted").value = "";
    byId("pasted").blur();
    go({ ...NO_GAME, ...position, page: "" });
  } catch (error) {
    showError(error);
  }
}

function filter(values) {
  const changes = Object.fromEntries(FILTERS.map((name) => [name, values.get(name) ?? ""]));
  const hasNewRules = changes.variant !== (current().variant ?? "");
  go({ ...changes, ...NO_GAME, page: "", ...(hasNewRules && { fen: "", moves: "" }) });
}

function onKey(event) {
  if (event.target.closest("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = STEPS[event.key];
  if (step && (view() === viewer || !["up", "down"].includes(step))) view().step(step);
  else if (event.key.toLowerCase() === "f") byId("flip").click();
  else if (event.key === "Escape" && view() === viewer) go(NO_GAME);
  else return;
  event.preventDefault();
}

function switchTheme() {
  const isDark = (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  document.documentElement.dataset.theme = localStorage.theme = isDark ? "light" : "dark";
}

async function describeDatabase() {
  const about = await ask("about", "");
  document.title = `${about.name} · pgnlake`;
  byId("database").textContent = `${about.name} · ${counted(about.games, "game")}`;
  byId("download").dataset.most = about.most_downloaded;
  const { speed, variant } = byId("form").elements;
  speed.append(...about.speeds.map((name) => html("option", {}, name)));
  variant.append(...about.variants.filter((name) => name !== "standard").map((name) => html("option", {}, name)));
}

const CLICKS = {
  ...Object.fromEntries(["first", "back", "forward", "last"].map((step) => [step, () => view().step(step)])),
  flip: () => go({ flip: current().flip ? "" : 1 }, { replace: true }),
  restart: () => go({ ...NO_GAME, fen: "", moves: "", page: "" }),
  previous: () => explorer.turnPage(-1),
  next: () => explorer.turnPage(1),
  close: () => go(NO_GAME),
  explore: () => go({ ...NO_GAME, ...viewer.position, page: "" }),
  theme: switchTheme,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
byId("paste").addEventListener("submit", paste);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  filter(new FormData(event.target));
});
byId("form").addEventListener("reset", () => filter(new FormData()));
addEventListener("keydown", onKey);
addEventListener("popstate", draw);
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
board.show({ fen: EMPTY_BOARD });
describeDatabase().then(draw, showError);
