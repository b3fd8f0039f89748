"""How well two names fit each other, which is how strongly their text suggests that they are one person's."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product

from .normalize import drop_spelt_accents, fold, initial_sound, may_be_chinese, phonetic_key
from .parse import SENIOR, Kind, Name, Split, Words, parse_name

_MIN_PHONETIC_LETTERS = 4
_MIN_DISTINCTIVE_KEY_LENGTH = 7
# Endings that turn one given name into another: Andrei, Jana, Janet, Pauline, Christiane.
_ENDING = re.compile(r"(?<=....).|[ln]?[ae]|i[ae]|in[ae]|ett?[ae]?")


class Fit(IntEnum):
    NONE = 0
    SURNAME = 1
    """One is a surname alone, as `Morphy`."""
    WEAK = 2
    """Usually two people: `Garcia, Jose` and `Garcia Lopez, Jose`; `Khan,A` and `Chan, Amy`."""
    RESPELT_AND_SHORTENED = 3
    """As `Korchnoi,V` and `Kortschnoj, Viktor`."""
    SHORTENED = 4
    """As `Karpov,A` or `Karpov,Ana`, and `Karpov, Anatoly`."""
    MIDDLE_NAME = 5
    """As `Short, Nigel` and `Short, Nigel D`."""
    RESPELT = 6
    """As `Kasparov, Gary` and `Kasparov, Garry`."""
    SAME = 7
    """They differ only in case, accents, punctuation and the order of the words."""


@lru_cache(maxsize=1 << 16)
def name_fit(text: str, other_text: str) -> Fit:
    one, other = parse_name(text), parse_name(other_text)
    kinds = {one.kind, other.kind}
    if kinds == {Kind.WORD}:
        return Fit.SAME if _is_same_account(one.text, other.text) else Fit.NONE
    if Kind.LABEL in kinds:
        return Fit.SAME if one.words == other.words and (one.words or one.text == other.text) else Fit.NONE
    if Kind.WORD in kinds:
        word, person = (one, other) if one.kind is Kind.WORD else (other, one)
        # Accounts have digits, underscores and capitals anywhere.
        looks_like_surname = word.text.replace("-", "").isalpha() and word.text.istitle()
        return Fit.SURNAME if looks_like_surname and has_surname(person, word.splits[0].surname) else Fit.NONE
    if is_marked_distinct(text, other_text):
        return Fit.NONE
    fit = max(_split_fit(*splits) for splits in product(one.splits, other.splits))
    is_numbered = one.mark != other.mark and (_is_numbered_initial(one) or _is_numbered_initial(other))
    is_in_doubt = may_be_marked_distinct(text, other_text) or (is_numbered and fit <= Fit.SHORTENED)
    return min(fit, Fit.WEAK) if is_in_doubt else fit


def is_marked_distinct(text: str, other_text: str) -> bool:
    """Tell whether two names differ on purpose, as "Anand,V1" and "Anand,V2" do, or a father's and a son's."""
    one, other = parse_name(text), parse_name(other_text)
    is_another_generation = one.generation != other.generation and {one.generation, other.generation} != {"", SENIOR}
    return is_another_generation or bool(one.mark and other.mark and one.mark != other.mark)


def may_be_marked_distinct(text: str, other_text: str) -> bool:
    """Tell whether two names may differ on purpose.

    "Anand,V" and "Anand,V2" are either two namesakes, or one player before and after a namesake appeared.
    """
    one, other = parse_name(text), parse_name(other_text)
    return (
        one.generation != other.generation
        or (one.mark != other.mark and one.words == other.words)
        or bool(one.country and other.country and one.country != other.country)
    )


def has_surname(name: Name, surname: str, *, by_sound: bool = False) -> bool:
    min_fit = Fit.RESPELT if by_sound else Fit.SAME
    return any(
        split.given and split.order != "swapped" and _surname_fit(split.surname, surname) >= min_fit
        for split in name.splits
    )


def _is_same_account(text: str, other: str) -> bool:
    """Compare two single words, ignoring only case. One with an accent is a surname, so accents are ignored too."""
    if (text + other).isascii():
        return text.lower() == other.lower()
    return drop_spelt_accents(fold(text)) == drop_spelt_accents(fold(other))


def _is_numbered_initial(name: Name) -> bool:
    """Tell whether a name is like "Fischer,R1", whose number shows that others have the same initial."""
    return bool(name.mark) and all(len(word) == 1 for word in name.splits[0].given)


def _split_fit(one: Split, other: Split) -> Fit:
    surnames = _surname_fit(one.surname, other.surname)
    orders = {one.order, other.order}
    if not surnames or orders <= {"part", "swapped"}:
        return Fit.NONE
    if not (one.given or other.given):
        return Fit.SAME if surnames is Fit.SAME else Fit.NONE
    if not (one.given and other.given):
        return Fit.SURNAME if surnames is Fit.SAME and orders == {"comma"} else Fit.NONE
    is_chinese = may_be_chinese(one.surname, *one.given) and may_be_chinese(other.surname, *other.given)
    if is_chinese and surnames is not Fit.SAME:
        return Fit.NONE
    given = _given_names_fit(one.given, other.given, is_chinese=is_chinese, is_respelt=surnames is not Fit.SAME)
    if given < Fit.RESPELT and (_may_shorten_a_surname(one, other) or _may_shorten_a_surname(other, one)):
        return Fit.NONE
    if "swapped" in orders:
        return min(given, surnames, Fit.RESPELT) if given >= Fit.RESPELT else Fit.NONE
    if "part" in orders:
        return min(given, Fit.WEAK)
    if len(one.given) != len(other.given) and given < Fit.RESPELT and not _may_lack_a_name(one, other):
        return Fit.NONE
    if given is Fit.WEAK and not _is_distinctive(one.surname):
        return Fit.NONE
    is_shortened = given is Fit.SHORTENED or (given > Fit.SHORTENED and len(one.given[0]) == len(other.given[0]) == 1)
    if surnames is not Fit.SAME and is_shortened:
        return Fit.RESPELT_AND_SHORTENED if _is_distinctive(one.surname) else Fit.WEAK
    return min(given, surnames)


def _may_shorten_a_surname(short: Split, long: Split) -> bool:
    """Tell whether the shortened word may be the real surname: John Smith is not short for John Smithson."""
    pairs = zip(short.given, long.given, strict=False)
    return short.order == "surname first" and any(1 < len(word) < len(whole) for word, whole in pairs)


def _may_lack_a_name(one: Split, other: Split) -> bool:
    """Tell whether the shorter split may merely omit a given name.

    With no comma, the extra word may instead be a program's "dev", or the name that a Vietnamese player goes by.
    """
    shorter, longer = sorted((one, other), key=lambda split: len(split.given))
    return longer.order != "surname first" or (shorter.order == "comma" and len(shorter.given[-1]) == 1)


def _surname_fit(surname: str, other: str) -> Fit:
    if surname == other:
        return Fit.SAME
    if phonetic_key(surname) != phonetic_key(other):
        return Fit.NONE
    is_long = min(len(surname), len(other)) >= _MIN_PHONETIC_LETTERS
    may_spell_an_accent = is_long or "ue" not in surname + other  # Yuen is not Yun
    if may_spell_an_accent and drop_spelt_accents(surname) == drop_spelt_accents(other):
        return Fit.SAME
    return Fit.RESPELT if is_long else Fit.NONE


def _is_distinctive(surname: str) -> bool:
    """Tell whether a surname is long or Slavic, so that one which sounds like it is unlikely to do so by chance."""
    sound = phonetic_key(surname)
    return len(sound) >= _MIN_DISTINCTIVE_KEY_LENGTH or sound.endswith(("ov", "ev"))


def _given_names_fit(given: Words, other: Words, *, is_chinese: bool, is_respelt: bool) -> Fit:
    if "".join(given) == "".join(other):
        return Fit.SAME
    fits = [_word_fit(*words, is_chinese, is_respelt) for words in zip(given, other, strict=False)]
    fit = Fit.MIDDLE_NAME if fits[0] > Fit.SHORTENED and min(fits) is Fit.SHORTENED else min(fits)
    if len(given) == len(other):
        return fit
    is_another_name = is_chinese and len(min(given, other, key=len)[-1]) > 1  # Li, Chao and Li, Chao Yang
    return Fit.NONE if is_another_name else min(fit, Fit.MIDDLE_NAME)


def _word_fit(word: str, other: str, is_chinese: bool, is_respelt: bool) -> Fit:
    short, long = sorted((word, other), key=len)
    if short == long:
        return Fit.SAME
    if len(short) == 1:
        if long.startswith(short):
            return Fit.SHORTENED
        if len(long) < _MIN_PHONETIC_LETTERS or is_chinese or initial_sound(short) != initial_sound(long):
            return Fit.NONE
        return Fit.SHORTENED if is_respelt else Fit.WEAK  # the Y. of Juri
    if is_chinese:
        return Fit.NONE
    if len(short) >= _MIN_PHONETIC_LETTERS and phonetic_key(short) == phonetic_key(long):
        return Fit.SAME if drop_spelt_accents(short) == drop_spelt_accents(long) else Fit.RESPELT
    is_whole_name = len(short) > 2 and _ENDING.fullmatch(long, len(short))
    return Fit.SHORTENED if long.startswith(short) and not is_whole_name else Fit.NONE
