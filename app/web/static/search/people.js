// People to choose from, and the spellings that a search took.

import { button, faint, fill, html } from "../dom.js";
import { LatestRequest } from "../server.js";
import { go } from "../state.js";
import { capitalized, counted } from "../words.js";

const PAUSE_MILLIS = 150;

const quoted = (names) => names.map((name) => `“${name}”`).join(", ");

function personParts({ name, fide_id: id, spellings, games, first_year: first, last_year: last }) {
  const years = first && (first === last ? first : `${first}–${last}`);
  const others = spellings.filter((spelling) => spelling !== name);
  const details = [counted(games, "game"), years, id && `FIDE ${id}`, others.length && `also ${quoted(others)}`];
  return [html("b", {}, name), " ", faint(details.filter(Boolean).join(" · "))];
}

/** Make a field offer people while it is typed in. `onChoice` is called once one's name has been put in it. */
export function offerPeople(input, onChoice) {
  const list = html("div", { id: `${input.name}-offers`, class: "offers card", role: "listbox", hidden: "" });
  const request = new LatestRequest();
  let [people, active, timer] = [[], -1, null];

  const activate = (index) => {
    active = index;
    for (const [place, option] of [...list.children].entries()) option.ariaSelected = place === index;
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    list.children[index]?.scrollIntoView({ block: "nearest" });
  };
  const offer = (found) => {
    clearTimeout(timer);
    request.drop();
    people = found;
    const option = (person, index) => html("div", { id: `${list.id}-${index}`, role: "option", click: () => choose(person) }, ...personParts(person));
    list.replaceChildren(...people.map(option));
    [list.hidden, input.ariaExpanded] = [!people.length, people.length > 0];
    activate(-1);
  };
  const choose = (person) => {
    input.value = person.text;
    offer([]);
    onChoice();
  };
  // Offers are a help only: if they fail, the search will say what is wrong.
  const lookUp = () => request.ask("players", new URLSearchParams({ text: input.value })).then((reply) => offer(reply.people), () => offer([]));

  input.addEventListener("input", () => {
    clearTimeout(timer);
    request.drop();
    activate(-1);
    if (input.value.trim().length < 2) offer([]);
    else timer = setTimeout(lookUp, PAUSE_MILLIS);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && people.length) activate(active < 0 && step < 0 ? people.length - 1 : (active + step + people.length) % people.length);
    else if (event.key === "Enter" && active >= 0) choose(people[active]);
    else return void (["Enter", "Escape"].includes(event.key) && offer([]));
    event.preventDefault();
  });
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // which keeps the focus in the field
  for (const [name, value] of Object.entries({ role: "combobox", "aria-controls": list.id, "aria-expanded": false })) input.setAttribute(name, value);
  input.closest("label").after(list);
}

/** Ask who is meant by a name that fits several people, or nobody. */
export function showQuestion(question) {
  if (!question) return fill("question");
  const { field, text, fitting, people } = question;
  const more = fitting > people.length ? ` These ${people.length} have the most games; type more of the name for the others.` : "";
  const heading = fitting > 1
    ? `“${text}” fits ${fitting} people. Which ${field} do you mean?${more}`
    : `${fitting ? `It is not clear who “${text}” is.` : `Nobody is called “${text}”.`}${people.length ? " These come near:" : ""}`;
  const choices = people.map((person) => button(() => go({ [field]: person.text, page: "" }), ...personParts(person)));
  fill("question", html("p", {}, heading), ...choices);
}

export function showPeopleTaken(players) {
  const lines = players.map(({ field, name, fide_id: id, spellings, left_out: leftOut }) => {
    const doubt = leftOut.length ? ` Not ${quoted(leftOut)}, which may be someone else.` : "";
    const spelt = spellings.length ? `, spelt ${quoted(spellings)}` : "";
    return html("p", {}, `${capitalized(field)}: `, html("b", {}, name), id && ` (FIDE ${id})`, `${spelt}.${doubt}`);
  });
  fill("taken", ...lines);
}
