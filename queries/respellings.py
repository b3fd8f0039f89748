"""Whether two copies of a game name the same player. Stricter than a search by name, since a copy is deleted."""

import re
from functools import lru_cache
from itertools import product

from .names import Words, folded, readings

# What tells versions of an engine, or a father and a son, apart. It is never spelt another way.
_NUMBERING = re.compile(r"\d+|[+#]+|\b(?:[js]r|[vx]*iii?)\b")
_HANDLE = re.compile(r"[^\s,.]+")
_SPELT_UMLAUT = re.compile("(?<=[aou])e")
_TERSE = re.compile(r",\S|\.$")  # "Nakamura,Hi"
_MOST_TERSE_LETTERS = 3
_FEWEST_LETTERS_TO_SOUND = 4

# The ways in which English, German, French and Polish write one sound of another alphabet.
_SOUNDS = {
    "k": "tsch tch ch cz kh ck c q",
    "sh": "sch sh",
    "z": "ts tz",
    "ks": "x",
    "v": "ff w",
    "f": "ph",
    "u": "ou",
    "i": "j y",
}
_SOUND_OF = {spelling: sound for sound, spellings in _SOUNDS.items() for spelling in spellings.split()}
_SPELLING = re.compile("|".join(sorted(_SOUND_OF, key=len, reverse=True)))
_SILENT = re.compile(r"(.)(?=\1)|i(?=e)|e(?=r$)|(?<=in)e$")


@lru_cache(maxsize=1 << 14)
def surname_keys(name: str | None) -> frozenset[str]:
    """Give a key for each surname that the name may have. Two spellings of one name share a key."""
    if name is None:
        return frozenset([""])
    numbering = " ".join(_NUMBERING.findall(folded(name)))
    return frozenset(f"{_sound(surname)} {numbering}" for surname, _ in _parts(name))


def is_respelling(name: str, other: str, *, by_sound: bool) -> bool:
    """Tell whether they differ only by case, accents, initials and order; `by_sound`, by transliteration too."""
    if name == other:
        return True
    if surname_keys(name).isdisjoint(surname_keys(other)):
        return False
    if _HANDLE.fullmatch(name) and _HANDLE.fullmatch(other):
        # Every character of an account's name counts. One with an accent is a surname, since accounts have none.
        has_accent = not (name + other).isascii()
        return folded(name) == folded(other) or (has_accent and _plain(folded(name)) == _plain(folded(other)))
    # With no comma or full stop it may be a program, whose "X" is no middle initial.
    is_person = bool(re.search(r",|\b[^\W\d]\.", f"{name} {other}"))
    letters = [_MOST_TERSE_LETTERS if _TERSE.search(each) else 1 for each in (name, other)]
    return any(
        _is_one_word(surname, other_surname, by_sound)
        and _are_one_given(given, other_given, letters, is_person=is_person, by_sound=by_sound)
        for (surname, given), (other_surname, other_given) in product(_parts(name), _parts(other))
    )


def _parts(name: str) -> list[tuple[str, Words]]:
    ways = readings(name.replace(".", ". "))  # "E.Bareev" is no account's name
    return [way for way in ways if way[1]] or ways


def _are_one_given(one: Words, other: Words, letters: list[int], *, is_person: bool, by_sound: bool) -> bool:
    """`letters` is how many an initial may have in each."""
    if "".join(one) == "".join(other):
        return True
    if len(one) > len(other):
        one, other, letters = other, one, letters[::-1]
    if extra := other[len(one) :]:
        is_shortened = bool(one) and all(len(word) == 1 for word in one)
        if not (is_person and (is_shortened or all(len(word) == 1 for word in extra))):
            return False
    return all(
        _is_one_word(word, other_word, by_sound)
        or _is_initial(word, other_word, letters[0], by_sound)
        or _is_initial(other_word, word, letters[1], by_sound)
        for word, other_word in zip(one, other, strict=False)
    )


def _is_one_word(word: str, other: str, by_sound: bool) -> bool:
    if by_sound and min(len(word), len(other)) >= _FEWEST_LETTERS_TO_SOUND:
        return _sound(word) == _sound(other)
    return _plain(word) == _plain(other)


def _is_initial(initial: str, word: str, most_letters: int, by_sound: bool) -> bool:
    if len(initial) > most_letters:
        return False
    if by_sound and len(word) >= _FEWEST_LETTERS_TO_SOUND and _SOUND_OF.get(initial, initial) == _sound(word[0]):
        return True  # the Y. of Juri
    return word.startswith(initial)


def _plain(word: str) -> str:
    return _SPELT_UMLAUT.sub("", word)


def _sound(word: str) -> str:
    return _SILENT.sub("", _SPELLING.sub(lambda spelling: _SOUND_OF[spelling[0]], _plain(word)))
