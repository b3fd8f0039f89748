"""Games with nested variations, whose lines often begin alike."""

import chess.pgn


def random_tree(rng):
    game = chess.pgn.Game()
    nodes = [game]
    for _ in range(rng.choice([1, 4, 9])):
        node = rng.choice(nodes)
        for _ in range(rng.randrange(1, 25)):
            board = node.board()
            moves = sorted(board.legal_moves, key=lambda move: (not board.is_capture(move), move.uci()))[:4]
            if moves := [move for move in moves if not node.has_variation(move)]:
                nodes.append(node := node.add_variation(rng.choice(moves)))
    return game
