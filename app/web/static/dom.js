// Everything on the page is built here, from nodes. Text is only ever text, never markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child != null));
  return node;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const resultText = (result) => (result === "1/2-1/2" ? "½–½" : result.replace("-", "–"));

/** What goes before the move at a ply of a game that starts from `start`. */
export function moveNumber(start, ply, isFirst) {
  const fields = start.split(" ");
  const half = 2 * ((Number(fields.at(-1)) || 1) - 1) + (fields[1] === "b") + ply - 1;
  const number = Math.floor(half / 2) + 1;
  return half % 2 === 0 ? `${number}. ` : isFirst ? `${number}… ` : "";
}
