"""A sorted table from strings to lists of numbers, held in four arrays so that processes can map and share it."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest


@dataclass(frozen=True)
class Postings:
    """A key's code is its place in sorted order. Its entries keep the order in which they were added."""

    letters: np.ndarray  # the keys in UTF-8, end to end
    bounds: np.ndarray  # (keys + 1,) into letters
    starts: np.ndarray  # (keys + 1,) into entries
    entries: np.ndarray

    @classmethod
    def grouped(cls, keys: Sequence[str], owners: np.ndarray, entries: np.ndarray) -> tuple[Self, np.ndarray]:
        """Entry i belongs to keys[owners[i]]. Also returns the code that each of `keys` was given."""
        order = sorted(range(len(keys)), key=keys.__getitem__)
        codes = np.empty(len(keys), np.int32)
        codes[order] = np.arange(len(keys))
        spelled = [keys[place].encode() for place in order]
        coded = codes[owners]
        postings = cls(
            letters=np.frombuffer(b"".join(spelled), np.uint8),
            bounds=np.cumsum([0, *map(len, spelled)]),
            starts=np.concatenate([[0], np.bincount(coded, minlength=len(keys)).cumsum()]),
            entries=entries[np.argsort(coded, kind="stable")],
        )
        return postings, codes

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, int]]) -> Self:
        keys: dict[str, int] = {}
        owners, entries = array("i"), array("i")
        for key, entry in pairs:
            owners.append(keys.setdefault(key, len(keys)))
            entries.append(entry)
        return cls.grouped(list(keys), np.asarray(owners), np.asarray(entries))[0]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def key(self, code: int) -> str:
        return self.letters[self.bounds[code] : self.bounds[code + 1]].tobytes().decode()

    def code(self, key: str) -> int | None:
        place = self._place(key.encode())
        return place if place < len(self) and self.key(place) == key else None

    def starting(self, prefix: str) -> range:
        """The codes of the keys that start so."""
        start = prefix.encode()
        return range(self._place(start), self._place(start + b"\xff"))

    def at(self, code: int) -> np.ndarray:
        return self.entries[self.starts[code] : self.starts[code + 1]]

    def get(self, key: str) -> np.ndarray:
        code = self.code(key)
        return self.entries[:0] if code is None else self.at(code)

    def sizes(self, codes: np.ndarray) -> np.ndarray:
        return self.starts[codes + 1] - self.starts[codes]

    def gather(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The entries of all these keys, and for each the place of its key in `codes`."""
        sizes = self.sizes(codes)
        owners = np.repeat(np.arange(len(codes)), sizes)
        return self.entries[np.arange(len(owners)) + (self.starts[codes + 1] - sizes.cumsum())[owners]], owners

    def counts(self, mask: np.ndarray) -> np.ndarray:
        """For entries that are rows: how many of each key's are in the mask."""
        return np.add.reduceat(mask.take(self.entries), self.starts[:-1], dtype=np.int32)

    def _place(self, key: bytes) -> int:
        letters, bounds = self.letters.data, self.bounds.data
        return bisect_left(range(len(self)), key, key=lambda code: bytes(letters[bounds[code] : bounds[code + 1]]))


def tables_to_bundle(tables: Any) -> Bundle:
    """The fields of a dataclass of postings and arrays."""
    bundle: Bundle = {}
    for name, part in ((field.name, getattr(tables, field.name)) for field in fields(tables)):
        bundle |= nest(name, vars(part)) if isinstance(part, Postings) else {name: part}
    return bundle


def tables_from_bundle(bundle: Bundle) -> Bundle:
    names = {name.partition(".")[0] for name in bundle}
    return {name: bundle[name] if name in bundle else Postings(**unnest(name, bundle)) for name in names}
