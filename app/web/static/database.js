// Keeps the page in step with the database, which an import or a removal may change at any time.

import { byId } from "./dom.js";
import { clearError, showError } from "./messages.js";
import { ask } from "./server.js";
import { counted } from "./words.js";

const PAUSE_MILLIS = 2000;

/** The server's latest description of the database. Null until it has answered. */
export let about = null;

let isAsking = false;
let hasFailed = false;

/** Ask about the database, and send the event `refresh` if the database has changed, or the server answers again. */
export async function checkDatabase() {
  if (isAsking) return;
  isAsking = true;
  try {
    const [before, hadFailed] = [about, hasFailed];
    about = await ask("about", "");
    hasFailed = false;
    clearError("database");
    document.title = `${about.name} · pgnlake`;
    byId("database").textContent = `${about.name} · ${counted(about.games, "game")}`;
    if (hadFailed || about.commit !== before?.commit) dispatchEvent(new Event("refresh"));
  } catch (error) {
    showError("database", error);
    // What is shown is asked for again, so that it is cleared if the database has gone.
    if (!hasFailed && error.isReply) dispatchEvent(new Event("refresh"));
    hasFailed = true;
  } finally {
    isAsking = false;
  }
}

export function watchDatabase() {
  // A slow search is left to finish, or during a long import none ever would.
  const check = () => document.hidden || (about && document.querySelector("#side [aria-busy=true]")) || checkDatabase();
  setInterval(check, PAUSE_MILLIS);
  document.addEventListener("visibilitychange", check);
  return checkDatabase();
}
