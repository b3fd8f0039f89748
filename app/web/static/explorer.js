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

/** Its first cell is a button or a link, for the keyboard; the mouse may choose anywhere on it. */
function choosableRow(choose, ...cells) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose();
  };
  return html("tr", { click }, ...cells);
}

function gameRow(game, state) {
  const place = { game: game.game_id, ply: game.ply, line: "" };
  const player = (name, elo) => [name ?? "?", html("span", { class: "faint" }, ` ${elo ?? ""}`)];
  const link = html("a", { href: `?${queryOf({ ...state, ...place })}`, "data-game": game.game_id }, ...player(game.white, game.white_elo));
  return choosableRow(
    () => go(place),
    html("td", { title: game.white }, link),
    html("td", { title: game.black }, ...player(game.black, game.black_elo)),
    html("td", { class: "result" }, resultText(game.result)),
    html("td", { class: "year faint" }, game.date?.slice(0, 4)),
    html("td", { class: "spare faint", title: game.event }, game.event),
  );
}

const boardOf = (found) => ({ fen: found.fen, legal: found.legal, lastMove: found.line.at(-1)?.uci });

export class Explorer {
  #found = null;
  #query = null;
  #filters = null; // as they were last put in the form
  #longest = []; // the line that was stepped back from, so that Forward can retrace it
  #ply = 0; // along it; ahead of `#found` while a reply is awaited

  /** Resolves to a function that draws the result and returns what the board is to show. */
  async load(state) {
    if (queryOf(state, FILTERS) !== this.#filters) this.#fillForm(state);
    const query = queryOf(state, [...SEARCH, "page"]);
    const found = query === this.#query ? this.#found : await ask("search", query);
    return () => {
      this.#arriveAt(found, query);
      this.#drawMoves();
      this.#drawGames(state);
      return boardOf(found);
    };
  }

  /** As `load`, for the position alone: it can still be played on when the filters are at fault. */
  async loadBoard(state) {
    const found = await ask("search", queryOf(state, ["fen", "moves", "variant"]));
    return () => {
      this.#arriveAt(found, null);
      return boardOf(found);
    };
  }

  play(move) {
    const line = [...this.#found.line.map(({ san }) => san), move.san];
    this.#follow(line);
    this.#goTo(line.length);
  }

  step(direction) {
    if (direction === "forward" && this.#ply === this.#longest.length) {
      const likeliest = this.#found?.line.length === this.#ply && this.#found.moves[0];
      return likeliest && this.play(likeliest);
    }
    const target = { first: 0, back: Math.max(this.#ply - 1, 0), forward: this.#ply + 1, last: this.#longest.length }[direction];
    if (target !== undefined) this.#goTo(target, { replace: true });
  }

  turnPage(pages) {
    go({ page: this.#found.first / this.#found.page_games + pages });
  }

  #arriveAt(found, query) {
    if (found.start !== this.#found?.start) this.#longest = [];
    this.#follow(found.line.map(({ san }) => san));
    [this.#found, this.#query, this.#ply] = [found, query, found.line.length];
  }

  #follow(line) {
    if (line.some((san, ply) => san !== this.#longest[ply])) this.#longest = line;
  }

  #goTo(ply, options) {
    this.#ply = ply;
    go({ moves: this.#longest.slice(0, ply).join(" "), page: "" }, options);
  }

  #fillForm(state) {
    const { elements } = byId("form");
    for (const name of FILTERS) {
      if (elements[name].type === "checkbox") elements[name].checked = Boolean(state[name]);
      else elements[name].value = state[name] ?? "";
    }
    const active = FILTERS.filter((name) => state[name]);
    byId("active").textContent = active.map((name) => `${name.replace("_", " ")} ${state[name]}`).join(" · ");
    this.#filters = queryOf(state, FILTERS);
  }

  #drawMoves() {
    const { eco, opening, fen, start, line, moves } = this.#found;
    const turn = `${fen.split(" ")[1] === "w" ? "White" : "Black"} to move`;
    byId("opening").replaceChildren(html("span", { class: "faint" }, eco && `${eco} `), opening || turn);
    const steps = this.#longest.map((san, index) => {
      const kind = index + 1 === line.length ? "current" : index < line.length ? null : "faint";
      const click = () => this.#goTo(index + 1);
      return html("button", { type: "button", class: kind, click }, moveNumber(start, index + 1, index === 0) + san);
    });
    const hint = html("span", { class: "faint" }, "Move a piece, or choose a move below.");
    byId("line").replaceChildren(...(steps.length ? steps : [hint]));
    const rows = moves.map((move) =>
      choosableRow(
        () => this.play(move),
        html("td", {}, html("button", { type: "button" }, move.san)),
        html("td", { class: "number" }, move.games.toLocaleString("en")),
        html("td", {}, scoreBar(move)),
        html("td", { class: "number spare faint" }, move.average_elo),
        html("td", { class: "spare faint", title: move.opening }, move.opening?.replace(/^.*[:,] /, "")),
      ),
    );
    const hadFocus = byId("moves").contains(document.activeElement);
    byId("moves").tBodies[0].replaceChildren(...rows);
    if (hadFocus) rows[0]?.querySelector("button").focus({ preventScroll: true });
    byId("moves").parentNode.hidden = !rows.length;
    byId("moves").parentNode.scrollTop = 0;
  }

  #drawGames(state) {
    const { total, first, games, page_games: size, players } = this.#found;
    byId("taken").replaceChildren(...players.map((text) => html("p", {}, text)));
    byId("taken").hidden = !players.length;
    const range = total > size && games.length ? `, ${first + 1}–${first + games.length} by rating` : "";
    byId("total").replaceChildren(counted(total, "game"), html("span", { class: "faint" }, range));
    byId("games").tBodies[0].replaceChildren(...games.map((game) => gameRow(game, state)));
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
