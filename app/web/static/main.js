// Joins the parts: each control changes the URL, and each change of the URL draws the page.

import { Board } from "./board/board.js";
import { about, checkDatabase, watchDatabase } from "./database.js";
import { byId } from "./dom.js";
import { GameViewer } from "./game/viewer.js";
import { clearError, showError, showNotes } from "./messages.js";
import { Explorer } from "./search/explorer.js";
import { listenForPaste } from "./search/paste.js";
import { download } from "./server.js";
import { NO_GAME, NO_POSITION, current, go } from "./state.js";

const STEPS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", ArrowDown: "down", ArrowUp: "up" };

const board = new Board(byId("board"));
const explorer = new Explorer(board);
const viewer = new GameViewer(board);
const view = () => (current().game ? viewer : explorer);
let shownView = null;
let listPlace = null; // where the list of games was left, while one of them is shown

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

/** Draw the page from the URL. A view reuses the server's last reply, unless it is told to `reload`. */
function draw({ reload = false } = {}) {
  if (!about) return;
  const [state, scrolled] = [current(), scrollY];
  if (view() !== shownView) shownView?.leave();
  [byId("game").hidden, byId("explorer").hidden] = [!state.game, Boolean(state.game)];
  board.flip(Boolean(state.flip));
  view().show(state, reload || view() !== shownView);
  shownView = view();
  keepPlaceInList(state.game, scrolled);
}

function onKey(event) {
  const isTaken = event.defaultPrevented || event.target.closest?.("input:not([type=checkbox]), select, textarea");
  if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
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

async function save(event) {
  const link = event.currentTarget;
  event.preventDefault();
  if (link.ariaDisabled) return;
  link.ariaDisabled = true;
  await download(link.search.slice(1)).catch((error) => showError("action", error));
  link.ariaDisabled = null;
}

/** Ignore a double click's second half in a list, since the first has put something else under the pointer. */
function ignoreSecondClicks() {
  let hasChosen = false;
  const onClick = (event) => {
    if (event.detail < 2) hasChosen = Boolean(event.target.closest("#moves, #games, #question, #elsewhere, #starts p"));
    else if (hasChosen) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", onClick, { capture: true });
}

const CLICKS = {
  ...Object.fromEntries(["first", "back", "forward", "last"].map((step) => [step, () => view().step(step)])),
  flip: () => go({ flip: current().flip ? "" : 1 }, { replace: true }),
  restart: () => go({ ...NO_GAME, ...NO_POSITION, ...(current().implied && { variant: "", implied: "" }) }),
  close: () => go(NO_GAME),
  explore: () => go({ ...NO_GAME, ...NO_POSITION, ...viewer.position }),
  download: save,
  save,
  theme: switchTheme,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
ignoreSecondClicks();
listenForPaste(() => ({ ...current(), ...(view() === viewer && viewer.position) }));
addEventListener("keydown", onKey);
addEventListener("popstate", () => {
  clearError("action");
  showNotes([]);
  draw();
});
addEventListener("refresh", () => {
  draw({ reload: true });
  checkDatabase();
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
watchDatabase();
