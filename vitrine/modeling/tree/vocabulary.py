"""The words that a tree models, and each work's counts of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.corpus import Corpus, Term

# A hypernym counts this much less for each step up.
HYPERNYM_DECAY = 0.6
# A longer record is scaled down to this many words, so that an essay doesn't outvote its neighbours' titles.
MAX_WORDS_PER_WORK = 24.0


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
        """(records, vocabulary). A word counts once in a record, however many fields repeat it."""
        column_of = self.columns.get
        columns: list[int] = []
        depths: list[int] = []
        starts = [0]
        for terms in records:
            nearest: dict[int, int] = {}
            for key, _, _, depth in terms:
                if (column := column_of(key)) is not None and depth <= nearest.get(column, depth):
                    nearest[column] = depth
            columns += nearest
            depths += nearest.values()
            starts.append(len(columns))
        entries = (
            HYPERNYM_DECAY ** np.array(depths, np.float32),
            np.array(columns, np.int32),
            np.array(starts, np.int32),
        )
        counts = sparse.csr_array(entries, shape=(len(starts) - 1, len(self.keys)))
        counts.data *= np.repeat(MAX_WORDS_PER_WORK / np.maximum(counts.sum(1), MAX_WORDS_PER_WORK), np.diff(starts))
        return counts
