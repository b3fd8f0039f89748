// Joins the parts: each control changes the URL, and each change of the URL draws the page.

import { Board, EMPTY_BOARD } from "./board.js";
import { byId, counted, html } from "./dom.js";
import { Explorer } from "./explorer.js";
import { GameViewer } from "./game.js";
import { FILTERS, ask, current, go } from "./state.js";

const STEPS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", ArrowDown: "down", ArrowUp: "up" };
const NO_GAME = { game: "", ply: "", line: "" };

const explorer = new Explorer();
const viewer = new GameViewer();
const board = new Board(byId("board"), (move) => explorer.play(move));
const view = () => (current().game ? viewer : explorer);
let latestDrawing = 0;

function showError(error) {
  byId("error").textContent = error?.message ?? "";
  byId("error").hidden = !error;
}

async function draw() {
  const drawing = ++latestDrawing;
  const state = current();
  byId("side").ariaBusy = true;
  const outcome = await view().load(state).catch((error) => error);
  if (drawing !== latestDrawing) return;
  const hasFailed = outcome instanceof Error;
  showError(hasFailed ? outcome : null);
  byId("game").hidden = !state.game || hasFailed;
  byId("explorer").hidden = Boolean(state.game) && !hasFailed;
  byId("explorer").classList.toggle("failed", hasFailed);
  if (!hasFailed) board.show({ ...outcome(), isFlipped: Boolean(state.flip) });
  else if (FILTERS.some((name) => state[name])) byId("filters").open = true;
  byId("side").ariaBusy = false;
}

/** What is not a position leaves the page as it was. */
async function paste(event) {
  event.preventDefault();
  const text = byId("pasted").value.trim();
  const position = /^\S+(\/\S+){7}\s/.test(`${text} `) ? { fen: text, moves: "" } : { fen: "", moves: text };
  try {
    const found = await ask("search", new URLSearchParams({ ...position, variant: current().variant ?? "" }));
    byId("pasted").value = "";
    byId("pasted").blur();
    const fen = position.fen || text.includes("[FEN") ? found.start : "";
    go({ ...NO_GAME, fen, moves: found.line.map((move) => move.san).join(" "), page: "" });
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
  else if (event.key === "f") byId("flip").click();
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
  variant.append(...about.variants.map((name) => html("option", {}, name)));
}

const turnPage = (pages) => go({ page: Math.max(0, Number(current().page ?? 0) + pages) });
const CLICKS = {
  ...Object.fromEntries(["first", "back", "forward", "last"].map((step) => [step, () => view().step(step)])),
  flip: () => go({ flip: current().flip ? "" : 1 }, { replace: true }),
  previous: () => turnPage(-1),
  next: () => turnPage(1),
  close: () => go(NO_GAME),
  explore: () => go({ ...NO_GAME, ...viewer.position, page: "" }),
  theme: switchTheme,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
byId("paste").addEventListener("submit", paste);
for (const type of ["submit", "reset"]) {
  byId("form").addEventListener(type, (event) => {
    event.preventDefault();
    filter(type === "submit" ? new FormData(event.target) : new FormData());
  });
}
addEventListener("keydown", onKey);
addEventListener("popstate", draw);
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
board.show({ fen: EMPTY_BOARD });
describeDatabase().then(draw, showError);
