"""Suggesting people whose names are near a text: by a prefix, another transliteration or a typo."""

import re

import numpy as np
from numpy.typing import NDArray

from pgnlake.queries.players.names.index import BATCH_NAMES
from pgnlake.queries.players.names.normalize import fold, phonetic_key, phonetic_keys
from pgnlake.queries.players.names.parse import MAX_LETTERS, MAX_WORDS

from .grouping import Person
from .people import People

_MIN_TYPO_LETTERS = 4
_MIN_TYPO_KEY_LENGTH = 6
_MIN_SIMILARITY = 0.7

# What a typed word scores against a word of a name. A typo's score is multiplied by its similarity squared.
_EQUAL = 1.0
_TYPED_IS_PREFIX = 0.95
_NAME_IS_PREFIX = 0.6
_TYPO = 0.9
_MIN_MEAN_SCORE = 0.45
_MARGIN = 0.35
"""Names that score this much less than the best are left out."""


def suggest_people(everyone: People, text: str, limit: int | None) -> list[Person]:
    """Return the people whose names are near the text: the nearest first, then those with the most games."""
    table = everyone.spelling_table
    words = _separate_words(fold(text[:MAX_LETTERS].replace("\n", " "))).split()[:MAX_WORDS]
    if not words:
        return []
    batches = (table.names.slice(first, BATCH_NAMES) for first in range(0, len(table.names), BATCH_NAMES))
    scores = np.concatenate([np.empty(0), *(_scores(words, batch.to_pylist()) for batch in batches)]).round(2)
    rows = np.flatnonzero(scores > max(scores.max(initial=0) - _MARGIN, 0)).tolist()
    rows.sort(key=lambda row: (-scores[row], -table.games[row], table.name(row), table.fide_ids[row]))
    best: dict[Person, float] = {}
    for row in rows:
        if limit is not None and len(best) >= limit:
            break
        best.setdefault(everyone.person_at(row), scores[row])
    return sorted(best, key=lambda person: (-best[person], -person.games, person.name, person.fide_id))


def _scores(typed: list[str], names: list[str]) -> NDArray[np.float64]:
    """Return, for each name, the mean score of the typed words against it, or 0 if it is not near."""
    lines = _separate_words(fold("\n".join(name.replace("\n", " ") for name in names))).split("\n")
    rows_of_words = [(row, word) for row, line in enumerate(lines) for word in _words_and_their_join(line.split())]
    rows = np.array([row for row, _ in rows_of_words], np.int64)
    words = [word for _, word in rows_of_words]
    keys = phonetic_keys(words)
    total, is_near = np.zeros(len(names)), np.zeros(len(names), bool)
    for word in typed:
        best = np.zeros(len(names))
        np.maximum.at(best, rows, _word_scores(word, words, keys))
        total += best * min(len(word), _MIN_TYPO_LETTERS)
        if len(word) > 1 or max(map(len, typed)) == 1:
            is_near |= (best > 0) & (best != _NAME_IS_PREFIX)
    mean = total / sum(min(len(word), _MIN_TYPO_LETTERS) for word in typed)
    return np.where(is_near & (mean >= _MIN_MEAN_SCORE), mean, 0)


def _word_scores(typed: str, words: list[str], keys: list[str]) -> NDArray[np.float64]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    scores = np.zeros(len(words))
    if len(typed) >= _MIN_TYPO_LETTERS and words:
        key = phonetic_key(typed)
        key_cutoff = _MIN_SIMILARITY if len(key) >= _MIN_TYPO_KEY_LENGTH else 1
        for query, choices, cutoff in ((typed, words, _MIN_SIMILARITY), (key, keys, key_cutoff)):
            similar = cdist([query], choices, scorer=OSA.normalized_similarity, score_cutoff=cutoff)
            scores = np.maximum(scores, similar[0] ** 2 * _TYPO)
    for place, word in enumerate(words):
        if word.startswith(typed):
            scores[place] = _EQUAL if word == typed else _TYPED_IS_PREFIX
        elif typed.startswith(word) and not scores[place]:
            scores[place] = _NAME_IS_PREFIX
    return scores


def _separate_words(text: str) -> str:
    """Put spaces for punctuation, and before a namesake's number, so that the R of "Fischer,R1" is an initial."""
    return re.sub(r"[^\w\n]+|_", " ", re.sub(r"(, ?[a-z]+)(?=\d)", r"\1 ", text))


def _words_and_their_join(words: list[str]) -> list[str]:
    """Add the words as one, since a name may be typed with fewer spaces than it has."""
    return [*words, "".join(words)] if len(words) > 1 else words
