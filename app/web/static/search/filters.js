// The form of filters. A field is applied as soon as it is changed, so the form and the results always agree.

import { checkDatabase } from "../database.js";
import { byId, html } from "../dom.js";
import { FORM } from "../form.js";
import { showError, showNotes } from "../messages.js";
import { LatestRequest } from "../server.js";
import { FILTERS, LINE, current, go, queryOf } from "../state.js";
import { variantName } from "../words.js";
import { offerPeople } from "./people.js";

const FIELDS = FORM.map(({ name }) => name);
// These say how another field is meant, and are off until one of those is filled in.
const NEEDS = Object.fromEntries(FORM.filter(({ needs }) => needs.length).map(({ name, needs }) => [name, needs]));

// These widen the search for the position, so they stand beside the line, and are seen while the form is shut.
const BESIDE_LINE = ["similar", "variations"];

const field = (name) => byId("form").elements[name];
const isUsable = (name) => NEEDS[name]?.some((other) => valueOf(other)) ?? true;

function buildSelect(attributes, placeholder, choices) {
  const option = ([value, { title }]) => html("option", { value }, attributes.name === "variant" ? variantName(value) : title);
  const groups = [...Map.groupBy(Object.entries(choices), ([, { group }]) => group)];
  const options = groups.flatMap(([label, own]) => (label ? html("optgroup", { label }, ...own.map(option)) : own.map(option)));
  return html("select", attributes, html("option", { value: "" }, placeholder), ...options);
}

function buildField({ name, label, hint: placeholder, note, kind, choices }) {
  const caption = html("span", {}, label);
  if (kind === "bool") return html("label", { class: "tick" }, html("input", { name, form: "form", type: "checkbox", value: 1 }), caption);
  if (kind === "int") return html("label", {}, caption, html("input", { name, placeholder, inputmode: "numeric" }));
  const attributes = { name, "aria-describedby": note && `${name}-note` };
  const isList = Object.keys(choices).length > 0;
  const control = isList ? buildSelect(attributes, placeholder, choices) : html("input", { ...attributes, placeholder, autocapitalize: "off", spellcheck: "false" });
  const help = note && html("p", { id: `${name}-note`, class: "note" });
  return html("div", { class: !isList || note || name === "variant" ? "wide" : null }, html("label", {}, caption, control), help);
}

/** Show a field's line of help. Backticks set off its examples. */
function drawNote(name, note) {
  byId(`${name}-note`).replaceChildren(...note.split("`").map((text, index) => (index % 2 ? html("code", {}, text) : text)));
}

function valueOf(name) {
  if (!isUsable(name)) return "";
  return field(name).type === "checkbox" ? (field(name).checked ? "1" : "") : field(name).value.trim();
}

function inWords(name) {
  const label = field(name).labels[0].querySelector("span").textContent;
  return field(name).type === "checkbox" ? label : `${label}: ${field(name).selectedOptions?.[0]?.text ?? valueOf(name)}`;
}

/** Point at the field that the server has refused, if any. */
export function markField(name) {
  for (const each of FIELDS) field(each).ariaInvalid = each === name;
  if (FIELDS.includes(name)) byId("filters").open = true;
}

export class Filters {
  #applied = null;
  #otherRules = new LatestRequest();

  constructor() {
    const form = byId("form");
    form.prepend(...FORM.filter(({ name }) => !BESIDE_LINE.includes(name)).map(buildField));
    byId("reach").append(...FORM.filter(({ name }) => BESIDE_LINE.includes(name)).map(buildField));
    for (const part of [form, byId("reach")]) {
      part.addEventListener("input", () => this.#drawState());
      part.addEventListener("change", () => this.#apply());
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#apply()) dispatchEvent(new Event("refresh"));
      checkDatabase();
    });
    byId("clear").addEventListener("click", () => {
      form.reset();
      this.#apply({ always: true }); // which also drops what a bad address put in a field that is off
    });
    for (const name of ["player", "opponent"]) offerPeople(field(name), () => this.#apply());
  }

  /** Fill in the fields whose part of the URL has changed, and no others, so that typing in another is kept. */
  show(state) {
    for (const name of FIELDS.filter((each) => !this.#applied || state[each] !== this.#applied[each])) {
      if (field(name).type === "checkbox") field(name).checked = Boolean(state[name]);
      else field(name).value = state[name] ?? "";
    }
    this.#applied = state;
    byId("starts").hidden = state.variant !== "chess960";
    this.#drawState();
  }

  #changed() {
    return FIELDS.filter((name) => valueOf(name) !== (isUsable(name) ? (this.#applied?.[name] ?? "").trim() : ""));
  }

  #drawState() {
    for (const name of Object.keys(NEEDS)) field(name).disabled = !isUsable(name);
    const active = FIELDS.filter((name) => valueOf(name) && !BESIDE_LINE.includes(name));
    const isPending = this.#changed().length > 0;
    byId("active").textContent = isPending ? "Press Enter to apply" : active.map(inWords).join(" · ");
    for (const { name, note, choices } of FORM.filter((each) => each.note)) drawNote(name, choices[valueOf(name)]?.note ?? note);
    byId("explorer").classList.toggle("pending", isPending);
  }

  /** Put the fields in the URL, and tell whether any had changed. */
  #apply({ always = false } = {}) {
    const changed = this.#changed();
    this.#otherRules.drop(); // the choice may have been taken back
    const filters = Object.fromEntries(FILTERS.map((name) => [name, valueOf(name)]));
    if (always || changed.some((name) => name !== "variant")) go({ ...filters, page: "", ...(always && { sort: "" }) });
    if (changed.includes("variant")) this.#changeRules(valueOf("variant"));
    this.#drawState();
    return changed.length > 0;
  }

  /** Change the variant, and keep as much of the line as its rules allow. */
  async #changeRules(variant) {
    const line = queryOf(current(), LINE);
    try {
      const { notes, ...kept } = await this.#otherRules.ask("other_rules", `${line}&${new URLSearchParams({ to: variant })}`);
      if (line !== queryOf(current(), LINE)) return this.#apply(); // a move was made meanwhile
      go({ ...kept, variant, implied: "", page: "" });
      showNotes(notes);
    } catch (error) {
      field("variant").value = current().variant ?? "";
      this.#drawState();
      showError("action", error);
    }
  }
}
