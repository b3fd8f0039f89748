// The moves played from a position, and the games that reach it.

import { byId, counted, html, moveNumber, resultText } from "./dom.js";
import { FILTERS, ask, go, queryOf } from "./state.js";

const SEARCH = ["fen", "moves", ...FILTERS];

function scoreBar(move) {
  const parts = { white: move.white_wins, draw: move.draws, black: move.black_wins };
  const total = parts.white + parts.draw + parts.black;
  const spans = Object.entries(parts).map(([kind, count]) => {
    const span = html("span", { class: kind }, count / total >= 0.15 ? `${Math.round((100 * count) / total)}%` : "");
    span.style.flexGrow = count;
    return span;
  });
  const title = `${parts.white} won by White, ${parts.draw} drawn, ${parts.black} won by Black`;
  return total ? html("div", { class: "bar", title }, ...spans) : null;
}

function choosableRow(choose, ...cells) {
  return html("tr", { tabindex: 0, click: choose, keydown: (event) => event.key === "Enter" && choose() }, ...cells);
}

function gameRow(game) {
  const player = (name, elo) => html("td", { title: name }, name ?? "?", html("span", { class: "faint" }, ` ${elo ?? ""}`));
  return choosableRow(
    () => go({ game: game.game_id, ply: game.ply, line: "" }),
    player(game.white, game.white_elo),
    player(game.black, game.black_elo),
    html("td", { class: "result" }, resultText(game.result)),
    html("td", { class: "year faint" }, game.date?.slice(0, 4)),
    html("td", { class: "spare faint", title: game.event }, game.event),
  );
}

export class Explorer {
  #found = null;
  #query = null;
  #longest = []; // the line that was stepped back from, so that Forward can retrace it

  get #line() {
    return this.#found?.line.map((move) => move.san) ?? [];
  }

  /** Resolves to a function that draws the result and returns what the board is to show. */
  async load(state) {
    this.#fillForm(state);
    const query = queryOf(state, [...SEARCH, "page"]);
    const found = query === this.#query ? this.#found : await ask("search", query);
    return () => {
      if (found.start !== this.#found?.start || found.line.some((move, ply) => move.san !== this.#longest[ply])) {
        this.#longest = found.line.map((move) => move.san);
      }
      [this.#found, this.#query] = [found, query];
      this.#drawMoves();
      this.#drawGames(state);
      return { fen: found.fen, legal: found.legal, lastMove: found.line.at(-1)?.uci };
    };
  }

  play(move) {
    this.#goTo([...this.#line, move.san]);
  }

  step(direction) {
    const ply = this.#line.length;
    const likeliest = this.#found?.moves[0];
    if (direction === "forward" && ply === this.#longest.length) return likeliest && this.play(likeliest);
    const target = { first: 0, back: Math.max(ply - 1, 0), forward: ply + 1, last: this.#longest.length }[direction];
    if (target !== undefined) this.#goTo(this.#longest.slice(0, target), { replace: true });
  }

  #goTo(line, options) {
    go({ moves: line.join(" "), page: "" }, options);
  }

  #fillForm(state) {
    const { elements } = byId("form");
    for (const name of FILTERS) {
      if (elements[name].type === "checkbox") elements[name].checked = Boolean(state[name]);
      else elements[name].value = state[name] ?? "";
    }
    const active = FILTERS.filter((name) => state[name]);
    byId("active").textContent = active.map((name) => `${name.replace("_", " ")} ${state[name]}`).join(" · ");
  }

  #drawMoves() {
    const { eco, opening, fen, start, line, moves } = this.#found;
    const turn = `${fen.split(" ")[1] === "w" ? "White" : "Black"} to move`;
    byId("opening").replaceChildren(html("span", { class: "faint" }, eco && `${eco} `), opening || turn);
    const steps = this.#longest.map((san, index) => {
      const kind = index + 1 === line.length ? "current" : index < line.length ? null : "faint";
      const click = () => this.#goTo(this.#longest.slice(0, index + 1));
      return html("button", { type: "button", class: kind, click }, moveNumber(start, index + 1, index === 0) + san);
    });
    const hint = html("span", { class: "faint" }, "Move a piece, or choose a move below.");
    byId("line").replaceChildren(...(steps.length ? steps : [hint]));
    const rows = moves.map((move) =>
      choosableRow(
        () => this.play(move),
        html("td", {}, move.san),
        html("td", { class: "number" }, move.games.toLocaleString("en")),
        html("td", {}, scoreBar(move)),
        html("td", { class: "number spare faint" }, move.average_elo),
        html("td", { class: "spare faint", title: move.opening }, move.opening?.replace(/^.*[:,] /, "")),
      ),
    );
    byId("moves").tBodies[0].replaceChildren(...rows);
    byId("moves").parentNode.hidden = !rows.length;
    byId("moves").parentNode.scrollTop = 0;
  }

  #drawGames(state) {
    const { total, first, games, page_games: size } = this.#found;
    const range = total > size && games.length ? `, ${first + 1}–${first + games.length} by rating` : "";
    byId("total").replaceChildren(counted(total, "game"), html("span", { class: "faint" }, range));
    byId("games").tBodies[0].replaceChildren(...games.map(gameRow));
    const download = byId("download");
    const most = Number(download.dataset.most);
    download.href = `api/pgn?${queryOf(state, SEARCH)}`;
    download.textContent = total > most ? `Download the first ${most.toLocaleString("en")}` : "Download PGN";
    download.hidden = !total;
    byId("pages").hidden = total <= size;
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + size >= total;
  }
}
