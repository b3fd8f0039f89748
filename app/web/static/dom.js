// Everything on the page is built here, from nodes. Text is only ever text, never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.filter((child) => child != null && child !== false);

function populate(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const html = (tag, attributes = {}, ...children) => populate(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (click, ...children) => html("button", { type: "button", click }, ...children);

export const faint = (...children) => html("span", { class: "faint" }, ...children);

/** Replace an element's children, and hide it if that leaves none. */
export function fill(id, ...children) {
  byId(id).replaceChildren(...present(children));
  byId(id).hidden = !byId(id).childNodes.length;
}
