"""The words that a tree models, and each work's counts of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.corpus import Corpus, Term

# A hypernym counts this much less for each step up.
HYPERNYM_DECAY = 0.6
# A longer record is scaled down to this many words, so that an essay doesn't outvote its neighbours' titles.
MAX_WORDS_PER_WORK = 24.0


class Role(IntFlag):
    """What a field's words say of a work."""

    SUBJECT = 1
    KIND = 2
    TAG = 4
    OTHER = 8
    ANY = 15


ROLES = {
    "title": Role.SUBJECT,
    "description": Role.SUBJECT,
    "object_name": Role.SUBJECT | Role.KIND,
    "classification": Role.KIND,
    "medium": Role.KIND,
    "tags": Role.TAG,
}


@dataclass(frozen=True)
class Vocabulary:
    """Commonest first. `holders` counts the works that carry each word, `written` those where a cataloguer wrote it."""

    keys: list[str]
    labels: list[str]
    holders: np.ndarray
    written: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus, most: int) -> Self:
        holders: Counter[str] = Counter()
        written: Counter[str] = Counter()
        spellings: Counter[tuple[str, str, bool]] = Counter()
        for document in corpus:
            holders.update({term.key for term in document.terms})
            written.update({term.key for term in document.terms if not term.depth})
            spellings.update([(term.key, term.label, term.depth == 0) for term in document.terms])
        least = 1 if len(corpus) < 50 else 2 if len(corpus) < 2000 else 3
        keys = sorted((key for key, count in holders.items() if count >= least), key=lambda k: (-holders[k], k))[:most]
        # The last spelling wins: the commonest of those that cataloguers wrote, if any.
        labels = {key: label for key, label, _ in sorted(spellings, key=lambda s: (s[2], spellings[s], s[1]))}
        counts = (np.array([counter[key] for key in keys], np.int32) for counter in (holders, written))
        return cls(keys, [labels[key] for key in keys], *counts)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.keys)}

    def counts(self, records: Iterable[Sequence[Term]]) -> sparse.csr_array:
        return self.sightings(records).counts()

    def sightings(self, records: Iterable[Sequence[Term]]) -> "Sightings":
        lists, column_of = list(records), self.columns.get
        role_of, other = {field: int(role) for field, role in ROLES.items()}.get, int(Role.OTHER)
        terms = [term for record in lists for term in record]
        columns = np.array([column_of(term.key, -1) for term in terms], np.int32)
        depths = np.array([term.depth for term in terms], np.int8)
        roles = np.array([role_of(term.field, other) for term in terms], np.int8)
        cells = np.repeat(np.arange(len(lists)), list(map(len, lists))) * len(self.keys) + columns
        order = np.argsort(cells * 128 + depths)
        order = order[columns[order] >= 0]
        return Sightings((len(lists), len(self.keys)), cells[order], depths[order], roles[order])


@dataclass(frozen=True)
class Sightings:
    """Every use of a vocabulary's words in some records, sorted by cell of the matrix of counts and then by depth."""

    shape: tuple[int, int]
    cells: np.ndarray
    depths: np.ndarray
    roles: np.ndarray

    def counts(self, roles: Role = Role.ANY) -> sparse.csr_array:
        """(records, vocabulary), from fields with these roles. A word counts once, however many fields repeat it."""
        chosen = np.flatnonzero(self.roles & int(roles))
        chosen = chosen[np.diff(self.cells[chosen], prepend=-1) > 0]
        rows, columns = np.divmod(self.cells[chosen], max(self.shape[1], 1))
        weights = HYPERNYM_DECAY ** self.depths[chosen].astype(np.float32)
        weights *= MAX_WORDS_PER_WORK / np.bincount(rows, weights).clip(MAX_WORDS_PER_WORK)[rows]
        starts = np.searchsorted(rows, np.arange(self.shape[0] + 1)).astype(np.int32)
        return sparse.csr_array((weights, columns.astype(np.int32), starts), shape=self.shape)
