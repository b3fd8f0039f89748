// Asking the server.

import { html } from "./dom.js";

/** A failed request. If it `isTransient`, asking again may help. `isReply` says that the server did answer. */
class RequestError extends Error {
  constructor(message, { field = null, isTransient = true, isReply = false } = {}) {
    super(message);
    Object.assign(this, { field, isTransient, isReply });
  }
}

const noAnswer = () => Promise.reject(new RequestError("The server does not answer. Is pgnlake serve still running?"));

async function replyTo(route, query, options) {
  const reply = await fetch(`api/${route}?${query}`, options).catch(noAnswer);
  if (reply.ok) return reply;
  const { error, field } = await reply.json().catch(() => ({}));
  const message = error ?? `The server could not answer (status ${reply.status}).`;
  throw new RequestError(message, { field, isTransient: reply.status !== 400, isReply: true });
}

export const ask = async (route, query, options) => (await replyTo(route, query, options)).json().catch(noAnswer);

/** Save games as a file. A plain link would save an error message as if it were the games. */
export async function download(query) {
  const url = URL.createObjectURL(await (await replyTo("pgn", query)).blob().catch(noAnswer));
  html("a", { href: url, download: "games.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Requests of which only the latest counts. One that is overtaken or dropped never settles. */
export class LatestRequest {
  #controller = null;

  ask(route, query, options = {}) {
    this.drop();
    const { signal } = (this.#controller = new AbortController());
    return new Promise((resolve, reject) => {
      const unlessOvertaken = (settle) => (value) => signal.aborted || settle(value);
      ask(route, query, { ...options, signal }).then(unlessOvertaken(resolve), unlessOvertaken(reject));
    });
  }

  drop() {
    this.#controller?.abort();
  }
}
