"""How well two names fit each other, by their text alone."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product

from .names import SENIOR, Kind, Name, Split, Words, parse_name
from .sounds import folded, initial_sound, may_be_chinese, plain, sound_of

_FEWEST_LETTERS_TO_SOUND = 4
_FEWEST_TELLING_SOUNDS = 7
# What makes another name of a whole one: Andrei, Jana, Janet, Pauline, Christiane.
_ENDING = re.compile(r"(?<=....).|[ln]?[ae]|i[ae]|in[ae]|ett?[ae]?")


class Fit(IntEnum):
    NONE = 0
    SURNAME = 1
    """One is a surname alone: Morphy."""
    FAINT = 2
    """More often two people than one: `Garcia, Jose` and `Garcia Lopez, Jose`; `Khan,A` and `Chan, Amy`."""
    RESPELT_AND_CUT = 3
    """As `Korchnoi,V` and `Kortschnoj, Viktor`."""
    CUT = 4
    """As `Karpov,A` or `Karpov,Ana`, and `Karpov, Anatoly`."""
    MIDDLE_NAME = 5
    """As `Short, Nigel` and `Short, Nigel D`."""
    RESPELT = 6
    """As `Kasparov, Gary` and `Kasparov, Garry`."""
    SAME = 7
    """But for case, accents, punctuation and the order of the names."""


@lru_cache(maxsize=1 << 16)
def fit_of(text: str, other_text: str) -> Fit:
    one, other = parse_name(text), parse_name(other_text)
    kinds = {one.kind, other.kind}
    if kinds == {Kind.WORD}:
        return Fit.SAME if _is_one_account(one.text, other.text) else Fit.NONE
    if Kind.LABEL in kinds:
        return Fit.SAME if one.words == other.words and (one.words or one.text == other.text) else Fit.NONE
    if Kind.WORD in kinds:
        word, person = (one, other) if one.kind is Kind.WORD else (other, one)
        # Accounts have digits, underscores and capitals anywhere.
        looks_like_surname = word.text.replace("-", "").isalpha() and word.text.istitle()
        return Fit.SURNAME if looks_like_surname and has_surname(person, word.splits[0].surname) else Fit.NONE
    if is_told_apart(text, other_text):
        return Fit.NONE
    fit = max(_fit_of_splits(*splits) for splits in product(one.splits, other.splits))
    is_numbered = one.mark != other.mark and (_is_numbered_initial(one) or _is_numbered_initial(other))
    return min(fit, Fit.FAINT) if may_be_told_apart(text, other_text) or (is_numbered and fit <= Fit.CUT) else fit


def is_told_apart(text: str, other_text: str) -> bool:
    """Tell whether the two were written differently on purpose, as "Anand,V1" and "Anand,V2", or a father and son."""
    one, other = parse_name(text), parse_name(other_text)
    is_another_generation = one.generation != other.generation and {one.generation, other.generation} != {"", SENIOR}
    return is_another_generation or bool(one.mark and other.mark and one.mark != other.mark)


def may_be_told_apart(text: str, other_text: str) -> bool:
    """As "Anand,V" and "Anand,V2": either two namesakes, or one player before and after a namesake appeared."""
    one, other = parse_name(text), parse_name(other_text)
    return (
        one.generation != other.generation
        or (one.mark != other.mark and one.words == other.words)
        or bool(one.country and other.country and one.country != other.country)
    )


def has_surname(name: Name, surname: str, *, by_sound: bool = False) -> bool:
    least = Fit.RESPELT if by_sound else Fit.SAME
    return any(
        split.given and split.order != "swapped" and _fit_of_surnames(split.surname, surname) >= least
        for split in name.splits
    )


def _is_one_account(text: str, other: str) -> bool:
    """Every character of an account's name counts. One with an accent is a surname, since accounts have none."""
    if (text + other).isascii():
        return text.lower() == other.lower()
    return plain(folded(text)) == plain(folded(other))


def _is_numbered_initial(name: Name) -> bool:
    """The number in "Fischer,R1" shows that others have the initial too."""
    return bool(name.mark) and all(len(word) == 1 for word in name.splits[0].given)


def _fit_of_splits(one: Split, other: Split) -> Fit:
    surnames = _fit_of_surnames(one.surname, other.surname)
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
    given = _fit_of_given(one.given, other.given, is_chinese=is_chinese, is_respelt=surnames is not Fit.SAME)
    if given < Fit.RESPELT and (_may_cut_a_surname(one, other) or _may_cut_a_surname(other, one)):
        return Fit.NONE
    if "swapped" in orders:
        return min(given, surnames, Fit.RESPELT) if given >= Fit.RESPELT else Fit.NONE
    if "part" in orders:
        return min(given, Fit.FAINT)
    if len(one.given) != len(other.given) and given < Fit.RESPELT and not _may_lack_a_name(one, other):
        return Fit.NONE
    if given is Fit.FAINT and not _is_telling(one.surname):
        return Fit.NONE
    is_cut = given is Fit.CUT or (given > Fit.CUT and len(one.given[0]) == len(other.given[0]) == 1)
    if surnames is not Fit.SAME and is_cut:
        return Fit.RESPELT_AND_CUT if _is_telling(one.surname) else Fit.FAINT
    return min(given, surnames)


def _may_cut_a_surname(short: Split, long: Split) -> bool:
    """John Smith is not John Smithson, though John could be the surname."""
    pairs = zip(short.given, long.given, strict=False)
    return short.order == "surname first" and any(1 < len(word) < len(whole) for word, whole in pairs)


def _may_lack_a_name(one: Split, other: Split) -> bool:
    """With no comma, a further word may be a program's "dev", or the name that a Vietnamese goes by."""
    shorter, longer = sorted((one, other), key=lambda split: len(split.given))
    return longer.order != "surname first" or (shorter.order == "comma" and len(shorter.given[-1]) == 1)


def _fit_of_surnames(surname: str, other: str) -> Fit:
    if surname == other:
        return Fit.SAME
    if sound_of(surname) != sound_of(other):
        return Fit.NONE
    is_long = min(len(surname), len(other)) >= _FEWEST_LETTERS_TO_SOUND
    if plain(surname) == plain(other) and (is_long or "ue" not in surname + other):  # Yuen is not Yun
        return Fit.SAME
    return Fit.RESPELT if is_long else Fit.NONE


def _is_telling(surname: str) -> bool:
    """Short surnames sound alike by chance, but a Slavic ending shows a transliteration."""
    sound = sound_of(surname)
    return len(sound) >= _FEWEST_TELLING_SOUNDS or sound.endswith(("ov", "ev"))


def _fit_of_given(given: Words, other: Words, *, is_chinese: bool, is_respelt: bool) -> Fit:
    if "".join(given) == "".join(other):
        return Fit.SAME
    fits = [_fit_of_words(*words, is_chinese, is_respelt) for words in zip(given, other, strict=False)]
    fit = Fit.MIDDLE_NAME if fits[0] > Fit.CUT and min(fits) is Fit.CUT else min(fits)
    if len(given) == len(other):
        return fit
    is_another_name = is_chinese and len(min(given, other, key=len)[-1]) > 1  # Li, Chao and Li, Chao Yang
    return Fit.NONE if is_another_name else min(fit, Fit.MIDDLE_NAME)


def _fit_of_words(word: str, other: str, is_chinese: bool, is_respelt: bool) -> Fit:
    short, long = sorted((word, other), key=len)
    if short == long:
        return Fit.SAME
    if len(short) == 1:
        if long.startswith(short):
            return Fit.CUT
        if len(long) < _FEWEST_LETTERS_TO_SOUND or is_chinese or initial_sound(short) != initial_sound(long):
            return Fit.NONE
        return Fit.CUT if is_respelt else Fit.FAINT  # the Y. of Juri
    if is_chinese:
        return Fit.NONE
    if len(short) >= _FEWEST_LETTERS_TO_SOUND and sound_of(short) == sound_of(long):
        return Fit.SAME if plain(short) == plain(long) else Fit.RESPELT
    is_whole_name = len(short) > 2 and _ENDING.fullmatch(long, len(short))
    return Fit.CUT if long.startswith(short) and not is_whole_name else Fit.NONE
