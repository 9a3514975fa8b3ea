"""How well a tree guesses the words of works from their pictures."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import rel_entr
from scipy.stats import rankdata

from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree import Tree
from vitrine.modeling.tree.observations import distribution
from vitrine.modeling.tree.scores import annotation_scores, estimate

GUESSES = 3
# Guesses are ranked by their chance over their prior to this power, or the commonest three would be given to all.
DISCOUNT = 0.3
MIN_HOLDERS = 5
# A word can be told from pictures when a work that has it outranks one that hasn't this often, beyond doubt.
PREDICTABLE = 0.65
MIN_TAGGED_SHARE = 0.1


def subject_fields(corpus: Corpus) -> Collection[str]:
    """The fields that say what works show."""
    tagged = sum(bool(document.tags) for document in corpus)
    return ("tags",) if tagged >= MIN_TAGGED_SHARE * len(corpus) else ("title", "description")


def written(tree: Tree, documents: Corpus, fields: Collection[str] | None = None) -> sparse.csr_array:
    """Counts of the words that cataloguers wrote, in some fields or in all: (documents, vocabulary)."""
    return tree.reader.vocabulary.counts(
        [term for term in document.terms if not term.depth and (fields is None or term.field in fields)]
        for document in documents
    )


@dataclass
class Guesses:
    """`chances` are P(word | picture) for the `tested` works, by a tree that learned from the `training` works."""

    tree: Tree
    training: Corpus
    tested: Corpus
    chances: np.ndarray

    @classmethod
    def of(cls, tree: Tree, training: Corpus, tested: Corpus, strategy: str = "average") -> "Guesses":
        pictured = [document for document in tested if document.regions is not None]
        known = training if strategy == "training works" else None
        return cls(tree, training, pictured, tree.annotate(pictured, strategy, known))

    @cached_property
    def _subjects(self) -> tuple[np.ndarray, sparse.csr_array]:
        """The columns of the subject words, and the tested works' counts of them."""
        fields = subject_fields(self.training)
        columns = np.flatnonzero(written(self.tree, self.training, fields).sum(0) * self.tree.informative)
        return columns, written(self.tree, self.tested, fields)[:, columns]

    def scores(self, subjects_only: bool = True) -> dict[str, list[float]]:
        """The mean and standard error of each of the papers' scores; nothing where no work has a known word."""
        columns, truth = self._subjects if subjects_only else (slice(None), written(self.tree, self.tested))
        scores = annotation_scores(self.chances[:, columns], truth, self.tree.word_prior[columns])
        return {name: estimate(values) for name, values in scores.items() if len(values) > 1}

    def information(self) -> dict[str, float]:
        """The mutual information between a picture and one of its words, in bits.

        "held_out" is a lower bound from the words that the works really have. "model" is what the model believes.
        """
        counts = self.tree.reader.vocabulary.counts(document.terms for document in self.tested).tocoo()
        if not counts.nnz:
            return {}
        prior = self.tree.word_prior
        gains = np.log(self.chances[counts.row, counts.col] / prior[counts.col])
        believed = rel_entr(self.chances, prior).sum(1)[counts.row]
        estimates = {"held_out": gains, "model": believed}
        return {name: float(np.average(nats, weights=counts.data) / np.log(2)) for name, nats in estimates.items()}

    def words(self) -> list[dict[str, Any]]:
        """Precision, recall and F1 for each subject word that enough tested works have, the commonest first."""
        columns, truth = self._subjects
        held, chances = truth.toarray() > 0, distribution(self.chances[:, columns])
        # A work without subject words may show anything.
        held, chances = held[held.any(1)], chances[held.any(1)]
        given = np.zeros_like(held)
        best = np.argsort(-chances / self.tree.word_prior[columns] ** DISCOUNT, axis=1)[:, :GUESSES]
        np.put_along_axis(given, best, True, axis=1)
        holders = held.sum(0)
        scored = np.flatnonzero((holders >= MIN_HOLDERS) & (holders < len(held)))
        scored = scored[np.argsort(-holders[scored], kind="stable")]
        labels, keys = ([names[n] for n in columns[scored]] for names in (self.tree.word_labels, self.tree.vocabulary))
        return [
            {"word": label if labels.count(label) == 1 else key} | _word_scores(held[:, n], given[:, n], chances[:, n])
            for n, label, key in zip(scored, labels, keys, strict=True)
        ]


def _word_scores(held: np.ndarray, given: np.ndarray, chances: np.ndarray) -> dict[str, Any]:
    holders, others, right = int(held.sum()), int((~held).sum()), int((held & given).sum())
    precision, recall = right / max(int(given.sum()), 1), right / holders
    # The Mann-Whitney statistic, and its standard error where pictures say nothing of the word.
    auc = float(rankdata(chances)[held].mean() - (holders + 1) / 2) / others
    error = ((len(held) + 1) / (12 * holders * others)) ** 0.5
    scores = {"precision": precision, "recall": recall, "f1": f1(precision, recall), "auc": auc}
    return {"works": holders, **scores, "predictable": auc >= max(PREDICTABLE, 0.5 + 2 * error)}


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def overall(words: list[dict[str, Any]]) -> dict[str, float]:
    """The F1 of the mean precision and the mean recall, as the annotation literature reports it."""
    if not words:
        return {}
    precision, recall = (float(np.mean([word[name] for word in words])) for name in ("precision", "recall"))
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}
