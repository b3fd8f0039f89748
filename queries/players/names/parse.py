"""Parsing a name: its kind, its surname and given names, and what distinguishes it from a namesake's."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from .normalize import fold, letters_of, phonetic_key

SENIOR = "s"

MAX_WORDS = 8
MAX_LETTERS = 200
_MIN_SURNAME_LETTERS = 4

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[+#]+")
_WORD = re.compile(r"[^\W\d_]+")
_HAS_SEVERAL_WORDS = re.compile(r"[\s,]|^(?:[A-Z]\.)+[^\W\da-z_][^\W\d_]+$")  # "E.Bareev" is no account's name
_TEAM = re.compile(r"[/:;&]|\w\s*\+\s*\w|\s(?:and|und)\s|^Team\s")
_GENERATION = re.compile(r"(?<=[\s,])(?:([JjSs])(?:[Rr]|nr|un\.|en\.|unior$|enior$)|([VX]*I{2,3}|(?<=\s)IV))(?!\w)")
_NAMESAKE_MARK = re.compile(r"\([^()]*\)|\d+")
_COUNTRY = re.compile(r"(?<=\w )[A-Z]{3}(?=\d*$)")
_BRACKETED_COUNTRY = re.compile(r" ?\(([A-Z]{3})\)$")
# A title needs a complete name beside it: "Smith,FM" has two initials, and "Ciric,Dr." is Dragoljub.
_TITLE = re.compile(r"^W?[GIFC]M (?=\w+[ ,]+\w)|(?<=[a-z]{2}),? \(?W?[GIF]M\)?$|\b(?:Dr|Prof)\. ?(?=\w\w)")
_PLACEHOLDER = re.compile(r"n\W*n\W*|unknown|anonymous|bye|white|black", re.IGNORECASE)
_JOINED_INITIAL = re.compile(r"(?:(?<=\b[A-Z])|(?<=[a-z]))(?=[A-Z](?![^\W\d]))")  # RJ, JoseL
_PARTICLES = frozenset(["abdel", "abdul", "della", "delle", "saint", "santa"])
_TRAILING_PARTICLES = frozenset(["da", "de", "del", "den", "der", "dos", "la", "ten", "ter", "van", "von"])
_GIVEN_NAME = "(?!(?:[JS](?:[Rr]|nr|[eu]nior)|[VX]*II+|IV|W?[GIF]M)(?![a-z]))[A-Z][A-Za-z]{0,20}"  # not Jr, III or GM
_USUAL_FORM = re.compile(
    r"(?:([A-Za-z]+)|(?!Team )([A-Z][a-z]{1,30})[ -](?![JS]n?r,)([A-Z][a-z]{1,30})),"
    rf" ?{_GIVEN_NAME}(?:[ -](?!(?i:{'|'.join(_TRAILING_PARTICLES)})(?![a-z])){_GIVEN_NAME}){{0,3}}[.\d]?"
)

Words = tuple[str, ...]


class Kind(Enum):
    PERSON = auto()
    WORD = auto()
    """An account's name, or a surname alone."""
    LABEL = auto()
    """A program with its version, or a team. None of its words can be shortened or spelt another way."""


class Split(NamedTuple):
    """One way to divide a name into a surname and given names."""

    surname: str
    """Its words, joined with no spaces."""
    given: Words
    order: str
    """`comma`, `surname first` or `surname last`; `swapped` across a comma; or `part` of a double surname."""


class Name(NamedTuple):
    text: str
    kind: Kind
    words: Words
    splits: tuple[Split, ...]
    generation: str = ""
    """Jr or III. A son is never his father."""
    mark: str = ""
    """What one collection added to tell namesakes apart, as in "Olafsson,H1", and others leave out."""
    country: str = ""
    """The federation that some collections put in brackets after every name."""


@lru_cache(maxsize=1 << 16)
def parse_name(text: str) -> Name:
    text = text.strip()
    tokens = tuple(_TOKEN.findall(fold(text)))
    if not _HAS_SEVERAL_WORDS.search(text):
        return Name(text, Kind.WORD, tokens, (Split(letters_of(text), (), "comma"),))
    is_long = len(text) > MAX_LETTERS or len(tokens) > MAX_WORDS
    if is_long or _TEAM.search(text) or not all(map(str.isalpha, _TOKEN.findall(fold(text.partition(",")[0])))):
        first = () if is_long or len(tokens) < 2 else (Split(tokens[0], tokens[1:], "surname first"),)
        return Name(text, Kind.LABEL, tokens, (Split(letters_of(text), (), "comma"), *first))
    generation = "".join(letter.lower() + number for letter, number in _GENERATION.findall(text))
    country = "".join(_BRACKETED_COUNTRY.findall(text))
    bare = _GENERATION.sub("", _BRACKETED_COUNTRY.sub("", text))
    if len(_words(untitled := _TITLE.sub("", bare))) > 1:
        bare = untitled
    surname, _, given = bare.partition(",")
    surnames = _words(surname)
    if not given.strip(" ,."):
        return Name(text, Kind.PERSON, surnames, _splits_without_comma(surnames), generation, country=country)
    marks = _NAMESAKE_MARK.findall(given)
    if not text.isupper():
        marks += _COUNTRY.findall(given)
        given = _JOINED_INITIAL.sub(" ", _COUNTRY.sub("", given))
    names = _words(_NAMESAKE_MARK.sub(" ", given))
    splits = _splits_at_comma(surnames, names)
    return Name(text, Kind.PERSON, surnames + names, splits, generation, letters_of("".join(marks)), country)


def is_placeholder(text: str) -> bool:
    """Tell whether the text, such as NN, stands for any player whose name is unknown."""
    return bool(_PLACEHOLDER.fullmatch(text))


def surnames_of(text: str) -> list[str]:
    """Return the surname of each split that is not swapped. A name in the usual form is not parsed, for speed."""
    if usual := _USUAL_FORM.fullmatch(text):
        if usual[1]:
            return [usual[1].lower()]
        first, second = usual[2].lower(), usual[3].lower()
        return [first + second, first] if _may_stand_alone(first) else [first + second]
    return [split.surname for split in parse_name.__wrapped__(text).splits if split.order != "swapped"]


@lru_cache(maxsize=1 << 16)
def detail_level(text: str) -> int:
    """Return how much a name says, as a length that is about the same in any transliteration."""
    return len(phonetic_key("".join(parse_name(text).words)))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(re.sub("['`\N{RIGHT SINGLE QUOTATION MARK}]", "", fold(text))))


def _may_stand_alone(half: str) -> bool:
    """Tell whether someone with a double surname may go by this first half of it."""
    return len(half) >= _MIN_SURNAME_LETTERS and half not in _PARTICLES


def _splits_at_comma(surnames: Words, given: Words) -> tuple[Split, ...]:
    splits = [Split("".join(surnames), given, "comma")]
    if len(surnames) > 1 and _may_stand_alone(surnames[0]):
        splits.append(Split(surnames[0], given, "part"))
    particles = tuple(takewhile(_TRAILING_PARTICLES.__contains__, reversed(given[1:])))[::-1]
    if particles:  # Wiel, John van der
        splits.append(Split("".join(particles + surnames), given[: -len(particles)], "comma"))
    if surnames and given and min(map(len, given)) > 1:
        splits.append(Split("".join(given), surnames, "swapped"))
    return tuple(splits)


def _splits_without_comma(words: Words) -> tuple[Split, ...]:
    cuts = range(1, len(words))
    # An initial is no surname, nor the outer end of one.
    first = [Split("".join(words[:cut]), words[cut:], "surname first") for cut in cuts if len(words[0]) > 1]
    last = [Split("".join(words[cut:]), words[:cut], "surname last") for cut in cuts if len(words[-1]) > 1]
    return (Split("".join(words), (), "comma"), *first, *last)
