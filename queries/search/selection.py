"""The options of a search, each declared once. It imports nothing heavy, since `--help` reads it.

A field of `Selection` is a keyword of the API. Its `Option` also makes it a flag of the command line, and a field of
the page's form. What it does is in plan.py.
"""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeAlias, TypedDict

from pgnlake.store.conditions import Where

from .notes import OnNote

Moment: TypeAlias = str | int | date
"""A year, a month or a day."""

UNKNOWN_SPEED = "unknown"

_PLAYERS = ("player", "opponent")
_SCANS = ("material", "pattern", "motif", "preset")
_SWAPS = (*_SCANS, "similar")


class Option(NamedTuple):
    """How a keyword is shown on the command line and on the page."""

    help: str | None = None
    """What `--help` says of its flag. With none, it has no flag."""
    metavar: str | None = None
    label: str | None = None
    """The caption of its field on the page. With none, it has no field."""
    hint: str | None = None
    """What the field shows while it is empty."""
    note: str | None = None
    """A line of help under the field."""
    kind: type = str
    """`str`, `int`, `bool`, or `list` for a text that may be given several times."""
    least: int = 1
    """The lowest that a number may be."""
    choices: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """The options that it qualifies. The page turns its field off until one of those is filled in."""


_person = partial(Option, metavar="NAME_OR_FIDE_ID", hint="Name or FIDE id")
_date = partial(Option, metavar="DATE")
_number = partial(Option, metavar="N", kind=int)
_switch = partial(Option, kind=bool)


class Selection(TypedDict, total=False):
    """The keywords that choose games. A game must meet all that are given, and None is the same as leaving one out.

    `fen`, or `moves` such as "1. e4 c5", is a position that games reach by any order of moves. A FEN that stops early
    matches any castling rights or en passant square that it leaves out. `variant` names the rules.

    `where` is a SQL condition on the columns of `games`, or a list of conditions that must all hold. `player` and
    `opponent` are each a name or a FIDE id, and `color` is the player's side; a note says which spellings were taken.

    `since` and `until` are each a year, a month or a day, such as 1985, "1985-10" or a `date`, and include it. Games
    whose dates cannot tell are left out, and a note says how many. `min_year` and `max_year` bound the year with no
    note, and `min_elo` and `max_elo` bound both ratings. `speed` is a value of that column, or "unknown" for NULL.
    `result` is "1-0", "0-1", "1/2-1/2" or "draw"; or the player's "win" or "loss". `eco` is a code, the start of one,
    or a range such as "B20-B99".

    `material` such as "KRPvKR", and each `pattern` in turn, must hold for `for_` plies in a row, and with
    `either_color` may hold with the colours swapped, or with `mirror` the wings. `within` bounds the plies from one
    pattern to the next. `motif` such as "fork" is a tactic or a mate, played from the position that they match.
    `preset` such as "carlsbad" names a structure or an ending, which holds meanwhile. Either name may end in
    ":white", ":black", ":player" or ":opponent". Those replay games, on `threads` threads, or on Dask with a
    `scheduler` or a `client`.

    With `similar`, games come in order of how near they get to the position, up to `max_distance`. With `variations`,
    each variation is searched as a line of its own. With `every`, a game has a row for each ply that matches.
    `order_by` is what follows ORDER BY in SQL, on the columns of `games`.

    Notes go to `on_note`, or else to the logger `pgnlake`.
    """

    fen: Annotated[str | None, Option("The position. Fields left off after the side to move match anything.")]
    moves: Annotated[str | None, Option('The position, as the moves that lead to it: "1. e4 c5".')]
    similar: Annotated[
        bool, _switch("Games in order of how near they come to the position.", label="Positions like this")
    ]
    max_distance: Annotated[int | None, _number("With --similar, only the games that come this near.", least=0)]
    where: Annotated[
        Where,
        Option("A condition on the columns of games. If there are several, all must hold.", metavar="SQL", kind=list),
    ]
    player: Annotated[str | int | None, _person("Only this person's games; =NAME is one spelling.", label="Player")]
    opponent: Annotated[str | int | None, _person("Only games against this person.", label="Opponent")]
    color: Annotated[
        str | None,
        Option(
            "The player's side.", label="Player's colour", hint="Either", choices=("white", "black"), needs=_PLAYERS
        ),
    ]
    since: Annotated[Moment | None, _date("From this year, month or day on: 1985, 1985-10 or 1985-10-15.")]
    until: Annotated[Moment | None, _date("Up to the end of this year, month or day.")]
    result: Annotated[str | None, Option("1-0, 0-1, 1/2-1/2 or draw; or the player's win or loss.", metavar="RESULT")]
    eco: Annotated[str | None, Option("An ECO code, its start or a range: C65, C6 or B20-B99.", metavar="CODE")]
    speed: Annotated[
        str | None, Option("Such as blitz, rapid, classical or unknown.", metavar="NAME", label="Speed", hint="Any")
    ]
    min_elo: Annotated[int | None, _number("Both players are rated N or more.", label="Both rated from")]
    max_elo: Annotated[int | None, _number("Both players are rated N or less.", label="Both rated up to")]
    min_year: Annotated[int | None, _number(label="From year")]
    max_year: Annotated[int | None, _number(label="To year")]
    variant: Annotated[
        str | None,
        Option("Such as crazyhouse. Default: standard and Chess960.", metavar="NAME", label="Variant", hint="Any"),
    ]
    preset: Annotated[
        str | None,
        Option(
            "A pawn structure or an ending; find --presets lists them.",
            metavar="NAME",
            label="Ending or structure",
            hint="Any",
            note="Games that reach it, with either side having it.",
        ),
    ]
    motif: Annotated[
        str | None,
        Option(
            "A tactic or a mate, such as fork or back_rank_mate. For one side's: fork:white or fork:player.",
            metavar="NAME",
            label="Tactic or mate",
            hint="Any",
            note="A game opens just before the move.",
        ),
    ]
    material: Annotated[
        str | None,
        Option(
            "White's pieces, v, Black's. P* is any number of pawns.",
            metavar="KRPvKR",
            label="Material",
            hint="KRP*vKRP*",
            note="White's pieces, v, Black's. `KRPvKR` is rook and pawn against rook. `P*` is any number of pawns.",
        ),
    ]
    pattern: Annotated[
        str | Sequence[str] | None,
        Option(
            'Such as "P:d !P:c,e". Several must occur in order.',
            label="Pattern",
            hint="N:d5; move:Bxh7+",
            note="`N:d5 !p:c,e` is a white knight on d5, and no black c- or e-pawn. `move:Bxh7+` is a move.",
            kind=list,
        ),
    ]
    for_: Annotated[int | None, _number("They hold for N plies in a row.", label="For plies", needs=_SCANS)]
    either_color: Annotated[
        bool, _switch("Also the material or patterns with the colours swapped.", label="Either colour", needs=_SWAPS)
    ]
    mirror: Annotated[bool, _switch("Also the patterns with the wings swapped.", label="Either wing", needs=_SWAPS)]
    within: Annotated[int | None, _number("Each pattern comes at most N plies after the one before.")]
    variations: Annotated[bool, _switch("Look in variations too.", label="In variations too")]
    every: Annotated[bool, _switch("Each ply that matches, and not just a game's first.")]
    order_by: Annotated[str | None, Option('The order of the games: "year DESC, white".', metavar="SQL")]
    threads: Annotated[int | None, _number("Default: all cores.")]
    scheduler: Annotated[str | None, Option("Do the work on this Dask cluster.", metavar="ADDRESS")]
    client: Annotated[Any, Option()]
    on_note: Annotated[OnNote, Option()]


OPTIONS: dict[str, Option] = {name: hint.__metadata__[0] for name, hint in Selection.__annotations__.items()}
