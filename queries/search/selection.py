"""The options of a search, each declared once. It imports nothing heavy, since `--help` reads it.

A field of `Selection` is a keyword of the API. Its `Option` also makes it a flag of the command line, and a field of
the page's form. What it does is in plan.py.
"""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, Any, NamedTuple, TypeAlias, TypedDict

from pgnlake.store.conditions import Where

Moment: TypeAlias = str | int | date
"""A year, a month or a day."""

UNKNOWN_SPEED = "unknown"

_PLAYERS = ("player", "opponent")
_SCANS = ("material", "pattern")


class Option(NamedTuple):
    """How a keyword is shown on the command line and on the page."""

    help: str | None = None
    """Of its flag. With none, it has no flag."""
    metavar: str | None = None
    label: str | None = None
    """Of its field on the page. With none, it has no field."""
    placeholder: str | None = None
    kind: type = str
    """`str`, `int`, `bool`, or `list` for a text that may be given several times."""
    choices: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """The options that it qualifies. The page turns its field off until one of those is filled in."""


class Selection(TypedDict, total=False):
    """The keywords that choose games. A game must meet all that are given, and None is the same as leaving one out.

    `fen`, or `moves` such as "1. e4 c5", is a position that games reach by any order of moves. A FEN that stops early
    matches any castling rights or en passant square that it leaves out. `variant` names the rules.

    `where` is a SQL condition on the columns of `games`, or a list of conditions that must all hold. `player` and
    `opponent` are each a name or a FIDE id, and `color` is the player's side; a note says which spellings were taken.

    `since` and `until` are each a year, a month or a day, such as 1985, "1985-10" or a `date`, and include it. Games
    whose dates cannot tell are left out, and a note says how many. `min_year` and `max_year` bound the year with no
    note, and `min_elo` and `max_elo` bound both ratings. `speed` is a value of that column, or "unknown" for NULL.

    `material` such as "KRPvKR", and each `pattern` in turn, must hold for `for_` plies in a row, and with
    `either_color` may hold with the colours swapped. Those replay games, on `threads` threads, or on Dask with a
    `scheduler` or a `client`.

    Notes go to `on_note`, or else to the logger `pgnlake`.
    """

    fen: Annotated[str | None, Option("The position. Fields left off after the side to move match anything.")]
    moves: Annotated[str | None, Option('The position, as the moves that lead to it: "1. e4 c5".')]
    where: Annotated[
        Where, Option("A condition on the columns of games. If there are several, all must hold.", "SQL", kind=list)
    ]
    player: Annotated[
        str | int | None,
        Option("Only this person's games; =NAME is one spelling.", "NAME_OR_FIDE_ID", "Player", "Name or FIDE id"),
    ]
    opponent: Annotated[
        str | int | None, Option("Only games against this person.", "NAME_OR_FIDE_ID", "Opponent", "Name or FIDE id")
    ]
    color: Annotated[
        str | None,
        Option("The player's side.", None, "Player's colour", "Either", choices=("white", "black"), needs=_PLAYERS),
    ]
    since: Annotated[Moment | None, Option("From this year, month or day on: 1985, 1985-10 or 1985-10-15.", "DATE")]
    until: Annotated[Moment | None, Option("Up to the end of this year, month or day.", "DATE")]
    speed: Annotated[str | None, Option(label="Speed", placeholder="Any")]
    min_elo: Annotated[int | None, Option(label="Both rated from", kind=int)]
    max_elo: Annotated[int | None, Option(label="Both rated up to", kind=int)]
    min_year: Annotated[int | None, Option(label="From year", kind=int)]
    max_year: Annotated[int | None, Option(label="To year", kind=int)]
    variant: Annotated[
        str | None, Option("Such as crazyhouse. Default: standard and Chess960.", "NAME", "Variant", "Any")
    ]
    material: Annotated[
        str | None, Option("White's pieces, v, Black's. P* is any number of pawns.", "KRPvKR", "Material", "KRP*vKRP*")
    ]
    pattern: Annotated[
        str | Sequence[str] | None,
        Option(
            'Such as "P:d !P:c,e". Several must occur in order.', None, "Pattern", "P:d !P:c,e; then another", kind=list
        ),
    ]
    for_: Annotated[int | None, Option("They hold for N plies in a row.", "N", "For plies", "1", int, needs=_SCANS)]
    either_color: Annotated[
        bool,
        Option(
            "Also the material or patterns with the colours swapped.", label="Either colour", kind=bool, needs=_SCANS
        ),
    ]
    threads: Annotated[int | None, Option("Default: all cores.", "N", kind=int)]
    scheduler: Annotated[str | None, Option("Do the work on this Dask cluster.", "ADDRESS")]
    client: Annotated[Any, Option()]
    on_note: Annotated[Callable[[str], object] | None, Option()]


OPTIONS: dict[str, Option] = {name: hint.__metadata__[0] for name, hint in Selection.__annotations__.items()}
