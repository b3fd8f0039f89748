"""Telling whether two spellings may be one player's name."""

import re
import unicodedata
from functools import lru_cache
from itertools import product

# Letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "æ": "ae",
    "œ": "oe",
    "\N{LATIN SMALL LETTER DOTLESS I}": "i",
}
_MOST_WORDS = 8

Words = tuple[str, ...]


def folded(text: str) -> str:
    """Without case or accents."""
    text = text.casefold()
    if text.isascii():
        return text
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(f"[{''.join(_PLAIN_LETTERS)}]", lambda letter: _PLAIN_LETTERS[letter[0]], text)


def words_of(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", folded(text)))


def letters_of(name: str) -> str:
    """The same for spellings that differ only in case, accents, spacing and punctuation."""
    return "".join(words_of(name))


def is_handle(name: str) -> bool:
    """An online account's, in which punctuation counts."""
    return not re.search(r"[\s,]", name.strip())


@lru_cache(maxsize=4096)
def readings(name: str) -> list[tuple[str, Words]]:
    """Each surname, run together, and given names that it may be. With no comma the surname may come first or last."""
    surname, comma, given = name.partition(",")
    words = words_of(name)
    if comma or is_handle(name) or len(words) > _MOST_WORDS:
        return [(letters_of(surname), words_of(given))]
    first = [("".join(words[:cut]), words[cut:]) for cut in range(1, len(words) + 1)]
    return first + [("".join(words[cut:]), words[:cut]) for cut in range(1, len(words))]


def may_mean(asked: str, spelling: str) -> bool:
    """A surname alone means anyone who has it, and part of a given name anyone whose name starts so."""
    return shortens(spelling, asked) or any(
        not given or _begins(given, other, most_letters=None) for given, other in _given_names(asked, spelling)
    )


def shortens(short: str, name: str) -> bool:
    """Whether it is the same name, or that with initials. Only a terse "Nakamura,Hi" may keep more than one letter."""
    most_letters = 3 if re.search(r",\S|\.$", short) else 1
    return letters_of(short) == letters_of(name) or any(
        given and _begins(given, other, most_letters) for given, other in _given_names(short, name)
    )


def may_be_one(name: str, other: str) -> bool:
    if is_handle(name) and is_handle(other):
        return folded(name) == folded(other)
    return shortens(name, other) or shortens(other, name)


def _given_names(name: str, other: str) -> list[tuple[Words, Words]]:
    """For each way of reading the two with one surname."""
    return [(one[1], two[1]) for one, two in product(readings(name), readings(other)) if one[0] == two[0]]


def _begins(given: Words, other: Words, most_letters: int | None) -> bool:
    """Numbers, as in an engine's version, are never cut."""
    if not other or re.findall(r"\d+", " ".join(given)) != re.findall(r"\d+", " ".join(other)):
        return False
    pairs = zip(given, other, strict=False)
    return "".join(given) == "".join(other) or all(
        word == whole or (whole.startswith(word) and len(word) <= (most_letters or len(word))) for word, whole in pairs
    )
