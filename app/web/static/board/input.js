// Clicks, drags and keys on the board, as choices of a square or of a piece in a pocket.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const placeNodeOf = (node) => node?.closest("#board [data-place]");

function drag(board, press, origin, wasPicked) {
  const ghost = origin.querySelector(".piece")?.cloneNode(true);
  const size = `${origin.closest("#board").querySelector(".square").offsetWidth}px`;
  const listening = new AbortController();
  const follow = (event) => {
    if (!ghost || Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 4) return;
    ghost.classList.add("dragged");
    origin.classList.add("lifted");
    Object.assign(ghost.style, { width: size, height: size, left: `${event.clientX}px`, top: `${event.clientY}px` });
    document.body.append(ghost);
  };
  const release = (event) => {
    listening.abort();
    ghost?.remove();
    origin.classList.remove("lifted");
    const place = placeNodeOf(document.elementFromPoint(event.clientX, event.clientY))?.dataset.place;
    if (event.type === "pointerup" && board.moveTo(place)) return;
    if (wasPicked || place !== board.picked) board.pick(null);
  };
  addEventListener("pointermove", follow, { signal: listening.signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: listening.signal });
}

export function listenToPointer(board, root) {
  root.addEventListener("pointerdown", (event) => {
    const node = placeNodeOf(event.target);
    if (event.button !== 0 || !node) return;
    document.activeElement?.blur(); // which applies a filter that was being typed
    if (board.moveTo(node.dataset.place)) return;
    const wasPicked = board.picked === node.dataset.place;
    board.pick(node.dataset.place);
    if (board.picked) drag(board, event, node, wasPicked);
  });
  // A click gives a square no focus, so that the arrow keys still step through the line.
  root.addEventListener("mousedown", (event) => placeNodeOf(event.target) && event.preventDefault());
}

/** Make moves by keyboard. Tab reaches one square, and the arrow keys go on from there. */
export function listenToKeys(board, root) {
  root.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".square")) return;
    for (const square of root.querySelectorAll(".square")) square.tabIndex = square === target ? 0 : -1;
  });
  root.addEventListener("keydown", (event) => {
    const place = placeNodeOf(event.target)?.dataset.place;
    if (!place || event.altKey || event.ctrlKey || event.metaKey) return;
    const squares = [...root.querySelectorAll(".square")];
    const index = squares.indexOf(event.target);
    if (event.key in DIRECTIONS && index >= 0) {
      const [across, down] = DIRECTIONS[event.key];
      const within = (line) => Math.min(Math.max(line, 0), 7);
      squares[8 * within((index >> 3) + down) + within((index % 8) + across)].focus();
    } else if (event.key === "Enter" || event.key === " ") {
      if (!board.moveTo(place)) board.pick(board.picked === place ? null : place);
    } else if (event.key === "Escape") {
      board.picked ? board.pick(null) : event.target.blur();
    } else return;
    event.preventDefault();
  });
}
