"""Which works name a thing, or a kind of it, in WordNet's terms."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from vitrine.modeling.corpus import Corpus, Term
from vitrine.modeling.ranking.postings import Postings
from vitrine.modeling.ranking.records import BIT

# What is kept of a sense's weight at each step up from the word that was written.
DECAY = 0.93
SEPARATOR = "\t"


class Mentions(NamedTuple):
    """One entry for each time that a work mentions something; `depths` is 0 for the very sense asked for."""

    rows: np.ndarray
    weights: np.ndarray
    depths: np.ndarray
    bits: np.ndarray
    codes: np.ndarray


@dataclass(frozen=True)
class Senses:
    """Hypernyms lead to the words below them and only those lead to works, which keeps the tables small."""

    mentions: Postings  # a word in one sense and one field -> rows
    kinds: Postings  # a synset -> (mention, steps down to it)
    bits: np.ndarray  # each mention's field

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        mentions: dict[Term, int] = {}
        links: dict[tuple[str, int], int] = {}
        owners, rows = array("i"), array("i")
        for row, document in enumerate(corpus):
            for term in document.terms:
                if term.depth:
                    links[term.key, owners[-1]] = term.depth
                elif ".n." in term.key:
                    owners.append(mentions.setdefault(term, len(mentions)))
                    rows.append(row)
        links |= {(term.key, number): 0 for term, number in mentions.items()}

        names = [SEPARATOR.join((term.key, term.label, term.field)) for term in mentions]
        by_mention, codes = Postings.grouped(names, np.asarray(owners), np.asarray(rows))
        keys: dict[str, int] = {}
        linked = np.array([keys.setdefault(key, len(keys)) for key, _ in links], np.int32)
        below = np.array([(codes[number], depth) for (_, number), depth in links.items()], np.int32).reshape(-1, 2)
        bits = np.zeros(len(mentions), np.uint16)
        bits[codes] = [BIT[term.field] for term in mentions]
        return cls(by_mention, Postings.grouped(list(keys), linked, below)[0], bits)

    def find(self, senses: Iterable[tuple[str, float]]) -> Mentions:
        parts = [(self.kinds.get(key), weight) for key, weight in senses]
        codes, depths = np.concatenate([self.kinds.entries[:0], *(links for links, _ in parts)]).T
        weights = np.repeat([weight for _, weight in parts], [len(links) for links, _ in parts] or 0) * DECAY**depths
        rows, owners = self.mentions.gather(codes)
        return Mentions(
            rows, weights.astype(np.float32)[owners], depths[owners], self.bits[codes][owners], codes[owners]
        )

    def word_and_field(self, code: int) -> tuple[str, str]:
        _, word, field = self.mentions.key(code).split(SEPARATOR)
        return word, field
