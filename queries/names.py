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
    """A surname alone means anyone who has it, and initials any given names that start so."""
    return letters_of(asked) == letters_of(spelling) or any(
        surname == other_surname and (not given or _may_be_same(given, other_given))
        for (surname, given), (other_surname, other_given) in product(readings(asked), readings(spelling))
    )


def may_be_one(name: str, other: str) -> bool:
    if is_handle(name) and is_handle(other):
        return folded(name) == folded(other)
    return may_mean(name, other) and may_mean(other, name)


def _may_be_same(given: Words, other: Words) -> bool:
    pairs = [("".join(given), "".join(other))], zip(given, other, strict=False)
    return bool(other) and any(all(a.startswith(b) or b.startswith(a) for a, b in each) for each in pairs)
