// A game's positions as a tree.
//
// A node is the position after a move, or the start. It has its `line`, the `previous` node, the `next` in its line, and
// its `choices`: all the moves that the game has from it, its own line's first.

export const keyOf = (variation, ply) => `${variation}:${ply}`;

/** Return the next alternative to a move. Those that continue a line's end come before those that replace its last move. */
function alternativeTo(move) {
  for (let node = move; node.previous; node = node.previous) {
    const { choices, next } = node.previous;
    const sibling = choices[choices.indexOf(node) + 1];
    if (sibling || next) return sibling;
  }
}

export class Tree {
  /** Each line has its `parent`, the node that it goes `from`, its `nodes`, and perhaps a `fault` that ended it. The main line is 0. */
  lines = new Map();
  root;
  #nodes = new Map();

  constructor(game) {
    const moves = Map.groupBy([...game.moves, ...game.variations], (move) => move.variation ?? 0);
    this.root = { ply: 0, fen: game.start, choices: [] };
    for (const { variation, parent_variation: parentNumber, start_ply: startPly } of [{ variation: 0, start_ply: 0 }, ...game.lines]) {
      const parent = this.lines.get(parentNumber);
      const from = variation ? parent && this.#positionIn(parent, startPly) : this.root;
      if (!from) continue; // a game that is over the page's limits may lack it
      const line = { variation, parent, from, nodes: [] };
      this.lines.set(variation, line);
      for (const move of moves.get(variation) ?? []) this.#append(line, move);
    }
    this.root.line = this.lines.get(0);
    this.#nodes.set(keyOf(0, 0), this.root);
    const errors = game.problems.filter((problem) => problem.severity === "error");
    if (!game.complete) this.root.line.fault = errors.pop();
    this.#placeErrors(errors);
  }

  at(variation, ply) {
    return this.#nodes.get(keyOf(variation, ply));
  }

  /** Return the position at a ply of a line, which before the line's first move is in one of its parents. */
  along(variation, ply) {
    let line = this.lines.get(variation);
    while (line?.parent && ply <= line.from.ply) line = line.parent;
    return line && this.at(line.variation, ply);
  }

  /** Return the node that a step leads to, if any. */
  stepFrom(node, direction) {
    const { line } = node;
    return {
      first: this.root,
      back: node.previous,
      forward: node.next,
      last: line.nodes.at(-1),
      down: (node.next ? null : node.choices[0]) ?? alternativeTo(node) ?? (line.parent && alternativeTo(line.nodes[0])),
      up: line.parent && (this.at(line.parent.variation, line.from.ply + 1) ?? line.from),
    }[direction];
  }

  /** Give each error to the variation that it stopped, where that is certain.
   * An error has a position, but no variation; and a variation that failed at its first move has left no line.
   * So errors are placed only if they are as many as the lines that reach their position, and all of those end there.
   */
  #placeErrors(errors) {
    const nodesAt = Map.groupBy(this.#nodes.values(), (node) => node.fen);
    for (const [fen, found] of Map.groupBy(errors, (error) => error.fen)) {
      const nodes = nodesAt.get(fen) ?? [];
      if (nodes.length !== found.length || nodes.some((node) => node.next || !node.line.parent)) continue;
      nodes.forEach((node, index) => (node.line.fault = found[index]));
    }
  }

  #positionIn(line, ply) {
    return ply === line.from.ply ? line.from : this.at(line.variation, ply);
  }

  #append(line, move) {
    const previous = line.nodes.at(-1) ?? line.from;
    const node = { ...move, line, previous, choices: [] };
    if (line.nodes.length || !line.parent) previous.next = node;
    previous.choices.push(node);
    line.nodes.push(node);
    this.#nodes.set(keyOf(line.variation, node.ply), node);
  }
}
