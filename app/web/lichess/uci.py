"""Castling in UCI, which Lichess reads in either form, and writes as the king taking its rook."""

from pgnlake._page.line import rank_of

_ONTO_ROOK = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}
_TWO_SQUARES = {onto_rook: two_squares for two_squares, onto_rook in _ONTO_ROOK.items()}


def lichess_uci(fen: str, san: str, uci: str) -> str:
    # In Chess960 the rook may stand on g1, and then e1g1 has that form already.
    return _ONTO_ROOK.get(uci, uci) if san.startswith("O-O") and _is_empty(fen, uci[2:]) else uci


def uci_forms(fen: str, san: str, uci: str) -> set[str]:
    onto_rook = lichess_uci(fen, san, uci)
    return {onto_rook, _TWO_SQUARES.get(onto_rook, onto_rook)} if san.startswith("O-O") else {uci}


def _is_empty(fen: str, square: str) -> bool:
    return rank_of(fen, int(square[1]))["abcdefgh".index(square[0])] == "."
