"""The people whose names come near a text: by a beginning, another transliteration or a slip."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .directory import Directory
from .grouping import Person
from .sounds import folded, sound_of, sounds_of

_BATCH_NAMES = 1 << 16
_MAX_WORDS = 8
_MAX_LETTERS = 200
_FEWEST_LETTERS_TO_SLIP = 4
_FEWEST_SOUNDS_TO_SLIP = 6
_LEAST_SIMILARITY = 0.7

# What a typed word scores against a word of a name. A slip scores the last times its similarity squared.
_WHOLE = 1.0
_BEGINNING = 0.95
_CUT = 0.6
_SLIP = 0.9
_LEAST_MEAN = 0.45
_MARGIN = 0.35
"""Names that score so much less than the best are left out."""


def people_near(directory: Directory, text: str, limit: int | None) -> list[Person]:
    """The nearest come first, and of equals those with the most games."""
    roster = directory.roster
    words = _spaced(folded(text[:_MAX_LETTERS].replace("\n", " "))).split()[:_MAX_WORDS]
    if not words:
        return []
    batches = (roster.names.slice(first, _BATCH_NAMES) for first in range(0, len(roster.names), _BATCH_NAMES))
    scores = np.concatenate([np.empty(0), *(_scores(words, batch.to_pylist()) for batch in batches)]).round(2)
    rows = np.flatnonzero(scores > max(scores.max(initial=0) - _MARGIN, 0))
    best: dict[Person, float] = {}
    for row in rows[np.lexsort((-roster.games[rows], -scores[rows]))].tolist():
        if limit is not None and len(best) >= limit:
            break
        best.setdefault(directory.person_at(row), scores[row])
    return sorted(best, key=lambda person: (-best[person], -person.games, person.name, person.fide_id))


def _scores(typed: list[str], names: list[str]) -> NDArray[np.float64]:
    """Give each name the mean of what the typed words score in it, or 0 if it is not near."""
    lines = _spaced(folded("\n".join(name.replace("\n", " ") for name in names))).split("\n")
    # A name may be typed with fewer spaces than it has.
    rows_of_words = [(row, word) for row, line in enumerate(lines) for word in _with_run_together(line.split())]
    rows = np.array([row for row, _ in rows_of_words], np.int64)
    words = [word for _, word in rows_of_words]
    sounds = sounds_of(words)
    total, is_near = np.zeros(len(names)), np.zeros(len(names), bool)
    for word in typed:
        best = np.zeros(len(names))
        np.maximum.at(best, rows, _word_scores(word, words, sounds))
        total += best * min(len(word), _FEWEST_LETTERS_TO_SLIP)
        if len(word) > 1 or max(map(len, typed)) == 1:
            is_near |= (best > 0) & (best != _CUT)
    mean = total / sum(min(len(word), _FEWEST_LETTERS_TO_SLIP) for word in typed)
    return np.where(is_near & (mean >= _LEAST_MEAN), mean, 0)


def _word_scores(typed: str, words: list[str], sounds: list[str]) -> NDArray[np.float64]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    scores = np.zeros(len(words))
    if len(typed) >= _FEWEST_LETTERS_TO_SLIP and words:
        sound = sound_of(typed)
        least_for_sound = _LEAST_SIMILARITY if len(sound) >= _FEWEST_SOUNDS_TO_SLIP else 1
        for query, choices, least in ((typed, words, _LEAST_SIMILARITY), (sound, sounds, least_for_sound)):
            similar = cdist([query], choices, scorer=OSA.normalized_similarity, score_cutoff=least)
            scores = np.maximum(scores, similar[0] ** 2 * _SLIP)
    for place, word in enumerate(words):
        if word.startswith(typed):
            scores[place] = _WHOLE if word == typed else _BEGINNING
        elif typed.startswith(word) and not scores[place]:
            scores[place] = _CUT
    return scores


def _spaced(text: str) -> str:
    """A namesake's number is a word of its own, so that the R of "Fischer,R1" is an initial."""
    return re.sub(r"[^\w\n]+|_", " ", re.sub(r"(, ?[a-z]+)(?=\d)", r"\1 ", text))


def _with_run_together(words: list[str]) -> Iterator[str]:
    yield from words
    if len(words) > 1:
        yield "".join(words)
