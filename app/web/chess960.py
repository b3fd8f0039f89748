"""Chess960's starts, by their usual numbers."""

from functools import cache
from itertools import combinations

STARTS = 960


def start_fen(number: int) -> str:
    """Return a start's FEN. The number's digits, in mixed radix, place the bishops, the queen and the knights."""
    rank = [""] * 8
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    rank[2 * light + 1] = rank[2 * dark] = "B"
    free = [file for file in range(8) if not rank[file]]
    rank[free.pop(queen)] = "Q"
    for place in list(combinations(range(5), 2))[knights]:
        rank[free[place]] = "N"
    rest = iter("RKR")
    pieces = "".join(piece or next(rest) for piece in rank)
    return f"{pieces.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{pieces} w KQkq - 0 1"


@cache
def start_numbers() -> dict[str, int]:
    """Return the number of each start, by its FEN."""
    return {start_fen(number): number for number in range(STARTS)}
