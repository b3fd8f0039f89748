// A game's positions as a tree.
//
// A node is the position after a move, or the start. It has its `line`, the `previous` node, the `next` in its line, and
// its `choices`: all the moves that the game has from it, its own line's first.

export const keyOf = (variation, ply) => `${variation}:${ply}`;

export class Tree {
  /** Each line has its `parent`, the node that it goes `from`, and its `nodes`. The main line is number 0. */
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
  }

  at(variation, ply) {
    return this.#nodes.get(keyOf(variation, ply));
  }

  /** Where a step leads, if anywhere. */
  stepFrom(node, direction) {
    const { line } = node;
    const sibling = (first) => first?.previous?.choices[first.previous.choices.indexOf(first) + 1];
    return {
      first: this.root,
      back: node.previous,
      forward: node.next,
      last: line.nodes.at(-1),
      down: sibling(node) ?? (node.next ? null : node.choices[0]) ?? (line.parent && sibling(line.nodes[0])),
      up: line.parent && (this.at(line.parent.variation, line.from.ply + 1) ?? line.from),
    }[direction];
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
