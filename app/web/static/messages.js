// Errors and notes at the head of the page. Each part of the page shows and clears its own error.

import { button, byId, fill, html } from "./dom.js";

const errors = new Map();

function drawErrors() {
  const distinct = new Map([...errors.values()].map((error) => [error.message, error]));
  const retry = () => dispatchEvent(new Event("refresh"));
  const nodes = [...distinct.values()].map(({ message, canRetry }) =>
    // An error in a pattern has a caret on its next line.
    html("div", { class: message.includes("\n") ? "aligned" : null }, html("span", {}, message), canRetry && button(retry, "Try again")),
  );
  fill("error", ...nodes);
}

/** Show a part's error. That of an "action", such as a paste, offers no retry, since a reload does not repeat it. */
export function showError(part, error) {
  const isNew = errors.get(part)?.message !== error.message;
  errors.set(part, { message: error.message, canRetry: part !== "action" && error.isTransient });
  if (!isNew) return;
  drawErrors();
  if (!error.field) byId("error").scrollIntoView({ block: "nearest" });
}

export function clearError(...parts) {
  if (parts.filter((part) => errors.delete(part)).length) drawErrors();
}

export const showNotes = (notes) => fill("notes", ...notes.map((note) => html("p", {}, note)));
