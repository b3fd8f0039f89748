// The arrows and marked squares of a comment.

import { svg } from "../dom.js";

const HEAD = 0.42; // in squares

function centerOf(square, isFlipped) {
  const [x, y] = [square.charCodeAt(0) - 97 + 0.5, 8.5 - Number(square[1])];
  return isFlipped ? [8 - x, 8 - y] : [x, y];
}

export function shapeNode({ color, from, to }, isFlipped) {
  const [x, y] = centerOf(from, isFlipped);
  const shared = { "data-color": color, "data-shape": from + (to ?? "") };
  if (!to || to === from) return svg("rect", { ...shared, x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9, rx: 0.08 });
  const [endX, endY] = centerOf(to, isFlipped);
  const length = Math.hypot(endX - x, endY - y) - 0.1;
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  const outline = `M0.2,-0.08H${length - HEAD}V-0.25L${length},0L${length - HEAD},0.25V0.08H0.2Z`;
  return svg("path", { ...shared, d: outline, transform: `translate(${x},${y}) rotate(${degrees})` });
}
