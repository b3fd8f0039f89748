// Errors and notes at the head of the page. Each part of the page has its own, and takes it down itself.

import { button, byId, fill, html } from "./dom.js";

const errors = new Map();

function drawErrors() {
  const distinct = new Map([...errors.values()].map((error) => [error.message, error]));
  const retry = () => dispatchEvent(new Event("refresh"));
  const nodes = [...distinct.values()].map(({ message, canRetry }) =>
    // A pattern's fault is pointed at from the next line.
    html("div", { class: message.includes("\n") ? "aligned" : null }, html("span", {}, message), canRetry && button(retry, "Try again")),
  );
  fill("error", ...nodes);
}

/** `isOfView` says that drawing the page afresh repeats the request. */
export function showError(part, error, { isOfView = true } = {}) {
  const isNew = errors.get(part)?.message !== error.message;
  errors.set(part, { message: error.message, canRetry: isOfView && error.mayPass });
  if (!isNew) return;
  drawErrors();
  if (!error.field) byId("error").scrollIntoView({ block: "nearest" });
}

export function clearError(...parts) {
  if (parts.filter((part) => errors.delete(part)).length) drawErrors();
}

export const showNotes = (notes) => fill("notes", ...notes.map((note) => html("p", {}, note)));
