"""Normal forms of a word, in which its different spellings are equal."""

import re
import unicodedata
from functools import lru_cache

# Cyrillic, and the Latin letters that Unicode does not take apart into a base and an accent.
_ASCII_OF = {
    **dict(zip("đðıłø", "ddilo", strict=True)),
    **dict(zip("абвгґдеєэзиіјклмнопрстуфы", "abvggdeeeziijklmnoprstufy", strict=True)),
    **dict(zip("æœþжхцчшщюя", ["ae", "oe", "th", "zh", "kh", "ts", "ch", "sh", "shch", "yu", "ya"], strict=True)),
    **dict.fromkeys("ъь", ""),
}
_TO_REPLACE = re.compile(f"[\u0300-\u036f{''.join(_ASCII_OF)}]")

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
    (r"([b-df-np-z])(?=\1)", ""),
    ("i(?=e)(?:(?<![^aeiou\n]i)|(?=ev))", ""),  # Ievgen, Vasiliev
    ("er$", "r"),  # Alexander, Aleksandr
    ("dre$", "dr"),
    ("kine$", "kin"),  # Alekhine
)
_LIKE_INITIALS = {"j": "i", "y": "i", "w": "v", "c": "k"}

_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])?(?:[iu]?(?:ang?|ai|ao|a)|i?ong|eng?|ei|ing?|[iu]e|iu|ou|u[ino]|[eiou])"
_CHINESE = re.compile(f"(?:{_SYLLABLE}){{1,2}}")
_CHINESE_SURNAME = re.compile(_SYLLABLE)

_ACCENT_RULES = [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in _SPELT_ACCENTS]
_PHONETIC_RULES = _ACCENT_RULES + [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in _SOUNDS]


def fold(text: str) -> str:
    """Return the text in lower case, without accents, and with Cyrillic in Latin letters."""
    if text.isascii():
        return text.lower()
    return _TO_REPLACE.sub(lambda letter: _ASCII_OF.get(letter[0], ""), unicodedata.normalize("NFKD", text).casefold())


def letters_of(text: str) -> str:
    """Return the folded text without its spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(text))


def drop_spelt_accents(word: str) -> str:
    """Drop the letters that spell out an accent, so that Huebner and Hübner are equal once they are folded."""
    return _apply_rules(word, _ACCENT_RULES)


def phonetic_keys(words: list[str]) -> list[str]:
    """Return the `phonetic_key` of each word, far faster than a call for each."""
    distinct = list(dict.fromkeys(words))
    keys = dict(zip(distinct, _apply_rules("\n".join(distinct), _PHONETIC_RULES).split("\n"), strict=False))
    return [keys[word] for word in words]


@lru_cache(maxsize=1 << 16)
def phonetic_key(word: str) -> str:
    """Return a form of a folded word that its transliterations share, as Yusupov and Jussupow do."""
    return _apply_rules(word, _PHONETIC_RULES)


def initial_sound(word: str) -> str:
    return _LIKE_INITIALS.get(word[0], word[0])


def may_be_chinese(surname: str, *given: str) -> bool:
    """Tell whether all the words are pinyin, in which every letter counts and a short name is no abbreviation."""
    return bool(_CHINESE_SURNAME.fullmatch(surname)) and all(
        len(word) == 1 or _CHINESE.fullmatch(word) for word in given
    )


def _apply_rules(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
