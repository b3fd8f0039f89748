"""Finding the names that may fit a given one, among millions, while parsing only a few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import native
from pgnlake.ext.arrow import as_one_array, borrow_strings, borrow_text, number_array, presence

from .normalize import initial_sound, phonetic_key, phonetic_keys
from .parse import Kind, Words, parse_name, surnames_of

Numbers = NDArray[np.int64]

BATCH_NAMES = 1 << 16
_FEW_NAMES = 4


class NameIndex:
    """Indexes names by the phonetic key of their surname, and under a common surname by their given names too.

    Accounts, which may be millions, are indexed by a hash of their letters and never become Python objects.
    """

    def __init__(self, spellings: pa.Table) -> None:
        """Index the rows of spellings.sql."""
        self._names = as_one_array(spellings["name"])
        lower_cases, stems = as_one_array(spellings["account"]), as_one_array(spellings["account_stem"])
        accounts = np.flatnonzero(presence(stems))
        self._other_rows = np.flatnonzero(~presence(stems))
        self._accounts = _RowsByKey(_hashes(borrow_strings(stems), len(stems))[accounts], accounts)
        self._repeats = _RowsByKey(_hashes(borrow_strings(lower_cases), len(stems))[accounts], accounts).repeats()
        self.repeated_accounts = self._repeats[0]
        """The rows of the accounts that differ from another only in case or id."""
        keys, rows = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for first in range(0, len(self._other_rows), BATCH_NAMES):
            batch = self._other_rows[first : first + BATCH_NAMES]
            surnames = [surnames_of(name or "") for name in self._names.take(number_array(batch)).to_pylist()]
            keys.append(np.fromiter(map(hash, phonetic_keys([one for each in surnames for one in each])), np.int64))
            rows.append(np.repeat(batch, list(map(len, surnames))))
        self._surnames = _RowsByKey(np.concatenate(keys), np.concatenate(rows))
        self._by_phonetic_key: dict[str, _Namesakes] = {}

    def with_surname(self, surname: str) -> Numbers:
        return self._surnames.find(hash(phonetic_key(surname)))

    def accounts_like(self, letters: str) -> Numbers:
        return self._accounts.find(_stem_key(letters))

    def may_fit(self, text: str) -> set[int]:
        """Return the rows of all the names that fit this one, and some that do not."""
        name = parse_name(text)
        found: set[int] = set()
        for split in name.splits[: 1 if name.kind is Kind.LABEL else None]:
            rows = self.with_surname(split.surname)
            found.update(rows.tolist() if len(rows) <= 1 else self._namesakes_of(split.surname).like(split.given))
            found.update(self.accounts_like(split.surname).tolist())
        return found

    def by_surname(self) -> list[int]:
        """Return every row but the accounts'. Namesakes are adjacent, so that their parses are still in the cache."""
        return list(dict.fromkeys(self._surnames.rows.tolist() + self._other_rows.tolist()))

    def namesakes(self) -> tuple[Numbers, Numbers]:
        """Return the rows that share a surname or an account's name with another, and a hash of what each shares."""
        rows, keys = zip(self._surnames.repeats(), self._repeats, strict=True)
        return np.concatenate(rows), np.concatenate(keys)

    def _namesakes_of(self, surname: str) -> "_Namesakes":
        key = phonetic_key(surname)
        if key not in self._by_phonetic_key:
            namesakes = _Namesakes()
            for row in self.with_surname(surname).tolist():
                for split in parse_name(self._names[row].as_py() or "").splits:
                    if split.surname == surname or phonetic_key(split.surname) == key:
                        namesakes.add(split.given, row)
            self._by_phonetic_key[key] = namesakes
        return self._by_phonetic_key[key]


class _RowsByKey:
    def __init__(self, keys: Numbers, rows: Numbers) -> None:
        order = keys.argsort()
        self._keys, self.rows = keys[order], rows[order]

    def find(self, key: int) -> Numbers:
        return self.rows[self._keys.searchsorted(key) : self._keys.searchsorted(key, "right")]

    def repeats(self) -> tuple[Numbers, Numbers]:
        """Return the rows that share their key with another, and their keys."""
        firsts = np.flatnonzero(self._keys[1:] == self._keys[:-1])
        places = np.union1d(firsts, firsts + 1)
        return self.rows[places], self._keys[places]


class _Namesakes:
    """The rows of one surname, by the initial of the given name. An initial with many names gets a tree too."""

    def __init__(self) -> None:
        self._by_initial: dict[str, list[tuple[Words, int]]] = {}
        self._trees: dict[str, _WordTree] = {}
        self._by_letters: dict[str, list[int]] = {}  # Xiao Ming is Xiaoming

    def add(self, given: Words, row: int) -> None:
        self._by_letters.setdefault("".join(given), []).append(row)
        for initial in _initials(given):
            self._by_initial.setdefault(initial, []).append((given, row))

    def like(self, given: Words) -> Iterator[int]:
        yield from self._by_letters.get("".join(given), ())
        for initial in {"", *_initials(given)} if given else self._by_initial:
            names = self._by_initial.get(initial, [])
            if len(names) <= _FEW_NAMES or not (given and initial):
                yield from (row for _, row in names)
                continue
            if initial not in self._trees:
                self._trees[initial] = _WordTree(names)
            yield from self._trees[initial].like(given)


class _WordTree:
    """A tree with a level for each given name, so that a thousand Nguyen Van are not compared pair by pair."""

    def __init__(self, names: Iterable[tuple[Words, int]] = ()) -> None:
        self._rows: set[int] = set()
        self._branches: dict[str, _WordTree] = {}
        self._words_by_key: dict[tuple[str, str], list[str]] = defaultdict(list)
        for given, row in names:
            self.add(given, row)

    def add(self, given: Sequence[str], row: int) -> None:
        if not given:
            self._rows.add(row)
            return
        word = given[0]
        if word not in self._branches:
            self._branches[word] = _WordTree()
            self._words_by_key["sounds", phonetic_key(word)].append(word)
            self._words_by_key["is", _prefixes(word)[-1]].append(word)
            for prefix in _prefixes(word):
                self._words_by_key["begins", prefix].append(word)
        self._branches[word].add(given[1:], row)

    def like(self, given: Words) -> Iterator[int]:
        yield from self._rows
        words = set(self._branches) if not given else self._words_like(given[0])
        for word in words:
            yield from self._branches[word].like(given[1:])

    def _words_like(self, word: str) -> set[str]:
        prefixes = _prefixes(word)
        keys = [("sounds", phonetic_key(word)), ("begins", prefixes[-1]), *(("is", each) for each in prefixes)]
        return {like for key in keys for like in self._words_by_key.get(key, ())}


def _initials(given: Words) -> set[str]:
    """Return the initial as it is written and as it sounds, since Yevgeny fits both Y and Evgeny."""
    return {initial_sound(given[0]), phonetic_key(given[0])[:1]} if given else {""}


def _prefixes(word: str) -> list[str]:
    return [initial_sound(word), *(word[:end] for end in range(2, len(word) + 1))]


@lru_cache(maxsize=1 << 16)
def _stem_key(letters: str) -> int:
    """Return the hash of an account's stem, which must be made as spellings.sql makes `account_stem`."""
    return int(_hashes(borrow_text(letters.replace("a", "").replace("e", "")), 1)[0])


def _hashes(texts: native.BorrowedStrings, count: int) -> Numbers:
    keys = np.empty(count, np.uint32)
    native.player_keys(texts, np.zeros(count, np.int64), keys)
    return keys.astype(np.int64)
