"""Reducing a word to what its spellings share."""

import re
import unicodedata
from functools import lru_cache

# Cyrillic, and the Latin letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = {
    "a": "\N{CYRILLIC SMALL LETTER A}",
    "ae": "æ",
    "b": "б",  # noqa: RUF001
    "ch": "ч",
    "d": "đðд",
    "e": "еєэ",
    "f": "ф",
    "g": "гґ",
    "i": "\N{LATIN SMALL LETTER DOTLESS I}иі",
    "j": "\N{CYRILLIC SMALL LETTER JE}",
    "k": "к",
    "kh": "\N{CYRILLIC SMALL LETTER HA}",
    "l": "łл",
    "m": "м",
    "n": "н",
    "o": "øо",
    "oe": "œ",
    "p": "п",
    "r": "\N{CYRILLIC SMALL LETTER ER}",
    "s": "\N{CYRILLIC SMALL LETTER ES}",
    "sh": "ш",
    "shch": "щ",
    "t": "т",
    "th": "þ",
    "ts": "ц",
    "u": "\N{CYRILLIC SMALL LETTER U}",
    "v": "в",
    "y": "ы",
    "ya": "я",
    "yu": "ю",
    "z": "з",
    "zh": "ж",
    "": "ъь",
}
_PLAIN_OF = {letter: plain for plain, letters in _PLAIN_LETTERS.items() for letter in letters}
_UNPLAIN = re.compile(f"[\u0300-\u036f{''.join(_PLAIN_OF)}]")

# ae, oe and ue stand for ä, ö, ø and ü, and aa for å. At a word's end they are themselves: Yue is not Yu.
_SPELT_ACCENTS = (("ae(?=.)", "a"), ("oe(?=.)", "o"), ("ue(?=.)", "u"), ("aa(?=.)", "a"))

# The ways in which English, German, French and Polish write the sounds of another alphabet. Their order matters.
_SOUNDS = (
    ("^mc", "mac"),
    ("schtsch|chtch|shch|szcz", "s"),
    ("tsch|tch", "k"),
    ("sch|s[hz]", "s"),  # since a folded š is an s
    ("zh", "z"),
    ("c[hzk]?|kh|q", "k"),
    ("h(?<=[aeiou]h)(?=[aeiou])", "k"),  # Mihail, Mikhail
    ("t[sz]", "z"),
    ("x", "ks"),
    ("ff$|w", "v"),
    ("ph", "f"),
    ("th", "t"),
    ("ou", "u"),
    ("dj", "d"),  # for đ
    ("[jy]e", "e"),  # Yevgeny, Aljechin
    ("[jy]", "i"),
    (r"([b-df-np-z])\1+", r"\1"),
    ("(?<![^aeiou\n])i(?=e)|i(?=ev)", ""),  # Ievgen, Vasiliev
    ("er$", "r"),  # Alexander, Aleksandr
    ("dre$", "dr"),
    ("kine$", "kin"),  # Alekhine
)
_LIKE_INITIALS = {"j": "i", "y": "i", "w": "v", "c": "k"}

_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])?(?:[iu]?(?:ang?|ai|ao|a)|i?ong|eng?|ei|ing?|[iu]e|iu|ou|u[ino]|[eiou])"
_CHINESE = re.compile(f"(?:{_SYLLABLE}){{1,2}}")
_CHINESE_SURNAME = re.compile(_SYLLABLE)


def _compiled(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in rules]


_PLAIN_RULES = _compiled(*_SPELT_ACCENTS)
_SOUND_RULES = _compiled(*_SPELT_ACCENTS, *_SOUNDS)


def folded(text: str) -> str:
    """Give the text without case or accents, and with Cyrillic in Latin letters."""
    if text.isascii():
        return text.lower()
    return _UNPLAIN.sub(lambda letter: _PLAIN_OF.get(letter[0], ""), unicodedata.normalize("NFKD", text).casefold())


def letters_of(text: str) -> str:
    """Give what is left of the text without case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", folded(text))


def plain(word: str) -> str:
    """Drop the letters that spell out an accent, so that a folded Huebner is a folded Hübner."""
    return _rewritten(word, _PLAIN_RULES)


def sounds_of(words: list[str]) -> list[str]:
    """Far faster than a word at a time."""
    return _rewritten("\n".join(words), _SOUND_RULES).split("\n") if words else []


@lru_cache(maxsize=1 << 16)
def sound_of(word: str) -> str:
    return _rewritten(word, _SOUND_RULES)


def initial_sound(word: str) -> str:
    return _LIKE_INITIALS.get(word[0], word[0])


def may_be_chinese(surname: str, *given: str) -> bool:
    """Tell whether all the words are pinyin, in which every letter counts and a short name is a whole one."""
    return bool(_CHINESE_SURNAME.fullmatch(surname)) and all(
        len(word) == 1 or _CHINESE.fullmatch(word) for word in given
    )


def _rewritten(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
