"""What each numeric annotation glyph means, and its sign if it has one."""

from pgnlake._page.line import GLYPH_SIGNS, SIDED_SIGNS

_DEGREES = ("slight", "moderate", "decisive")
_ADVANTAGES = [f"has a {degree} advantage in {{}}" for degree in _DEGREES]

# The PGN standard's, from 22 on. Each is White's, and the next number is Black's.
_SIDED = [
    "is in zugzwang",
    *(each.format(what) for what in ("space", "development") for each in _ADVANTAGES),
    "has the initiative",
    "has a lasting initiative",
    "has the attack",
    *(f"has {amount} compensation" for amount in ("too little", "enough", "more than enough")),
    *(
        each.format(what)
        for what in ("the centre", "control of the kingside", "control of the queenside")
        for each in _ADVANTAGES
    ),
    *(f"has a {kind} first rank" for kind in ("weak", "well guarded")),
    *(f"has a {kind} king" for kind in ("poorly guarded", "well guarded", "poorly placed", "well placed")),
    *(f"has {kind} pawns" for kind in ("very weak", "rather weak", "rather strong", "very strong")),
    *(f"has a {how} placed {piece}" for piece in ("knight", "bishop", "rook", "queen") for how in ("poorly", "well")),
    *(f"has {how} coordinated pieces" for how in ("poorly", "well")),
    *(
        f"played the {phase} {how}"
        for phase in ("opening", "middlegame", "ending")
        for how in ("very poorly", "poorly", "well", "very well")
    ),
    *(f"has {degree} counterplay" for degree in _DEGREES),
    *(f"is in {degree} time trouble" for degree in ("some", "severe")),
]
_MEANINGS_FROM = {
    1: "good move, mistake, brilliant move, blunder, interesting move, dubious move, forced move, only move, "
    "worst move",
    10: "equal, equal and quiet, equal and sharp, unclear",
    140: "with the idea, aimed against, better is, worse is, just as good is, editor's remark, novelty",
    201: "diagram",
    220: "diagram, diagram from Black's side",
    238: "space, file, diagonal, centre, kingside, queenside, weak point, ending, bishop pair, "
    "bishops of opposite colours, bishops of the same colour, connected pawns, isolated pawns, doubled pawns, "
    "passed pawn, pawn majority, with, without",
}
_SIDES = ("White", "Black")
_VERDICTS = ("is slightly better", "is clearly better", "is winning", "has a crushing advantage")
_MEANINGS = {
    **{
        first + step: meaning
        for first, meanings in _MEANINGS_FROM.items()
        for step, meaning in enumerate(meanings.split(", "))
    },
    **dict(enumerate((f"{side} {words}" for words in [*_VERDICTS, *_SIDED] for side in _SIDES), 14)),
}
_SIGNS = {
    **{nag + side: sign for nag, sign in reversed(SIDED_SIGNS) for side in range(2)},
    **dict(reversed(GLYPH_SIGNS)),
    8: "□",
    11: "=",
    12: "=",
    136: "⨁",
    137: "⨁",
    144: "=",
}
_BEFORE_THE_MOVE = range(140, 146)


def glyph_of(nag: int) -> dict[str, str | bool | None]:
    """Return a glyph's `sign` and `meaning`. A suffix is joined to its move, as in e4!, and a prefix precedes it."""
    meaning = _MEANINGS.get(nag, f"glyph {nag}, which has no agreed meaning")
    sign = None if meaning.startswith("diagram") else _SIGNS.get(nag)
    return {"sign": sign, "meaning": meaning, "is_suffix": 1 <= nag <= 6, "is_prefix": nag in _BEFORE_THE_MOVE}
