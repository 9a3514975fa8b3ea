"""The short evaluation that is stored with every tree, and how two of them compare."""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.tree.scores import annotation_scores, estimate

if TYPE_CHECKING:
    from vitrine.modeling.tree.tree import Tree

HELD_OUT_SHARE = 0.08
MAX_HELD_OUT = 1000
# A smaller collection needs all its works for training, and would give scores that are mostly noise.
MIN_WORKS = 100

Summary = dict[str, Any]
NAMES = {
    "picture_rank": "How high a work's words rank among those guessed from its picture (0 to 1)",
    "picture_gain": "What a picture tells about its words (nats a word)",
    "group_gain": "What a work's group tells about words hidden from it (nats a word)",
}
# A score has changed clearly when it moves by this share and by this many standard errors.
CLEAR_SHARE = 0.15
CLEAR_ERRORS = 3


class Change(NamedTuple):
    """Higher is better. `verdict` is "better", "about the same" or "clearly worse"."""

    name: str
    old: float
    new: float
    verdict: str


def lot(text: str) -> float:
    """A number from 0 to 1 that is the same on every machine and at every training."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=4).digest()) / 2**32


def divide(corpus: Corpus, most: int) -> tuple[list[Document], list[Document]]:
    """About `most` works at most to learn from, and a few that no tree learns from.

    Both go by id, so that one version after another learns from the same works and is scored on the same.
    """
    held = min(HELD_OUT_SHARE, MAX_HELD_OUT / len(corpus)) if len(corpus) >= MIN_WORKS else 0
    drawn = [(lot(str(document.id)), document) for document in corpus]
    training = [document for number, document in drawn if held <= number < held + most / len(corpus)]
    return training, [document for number, document in drawn if number < held]


def summarise(tree: "Tree", documents: Corpus, leaf_sizes: np.ndarray) -> Summary:
    """Counts, and under "scores" the mean and standard error of each score on the held-out `documents`."""
    counts = {"held_out": len(documents), "leaves": len(leaf_sizes), "words": len(tree.vocabulary)}
    counts |= {"smallest_leaf": int(leaf_sizes.min()), "largest_leaf": int(leaf_sizes.max())}
    values: dict[str, np.ndarray] = {}
    if documents and tree.vocabulary:
        values["log_likelihood"] = tree.place(documents).membership.log_likelihood
        written = [[term for term in document.terms if not term.depth] for document in documents]
        counts_of, prior = tree.reader.vocabulary.counts, tree.word_prior
        pictured = np.array([document.regions is not None for document in documents])
        truth = sparse.csr_array(counts_of(written) * pictured[:, None])
        scores = annotation_scores(tree.annotate(documents), truth, prior)
        values |= {f"picture_{name}": score for name, score in scores.items()}

        # Half of the vocabulary is hidden, with the hypernyms and tags that would give it away.
        shown = [[term for term in terms if lot(term.key) < 0.5] for terms in written]
        halves = [replace(document, text={}, terms=terms) for document, terms in zip(documents, shown, strict=True)]
        hidden = np.flatnonzero([lot(key) >= 0.5 for key in tree.vocabulary])
        nodes = tree.place(halves).membership.nodes(tree.parameters)
        predicted = nodes @ tree.parameters.words[hidden].T
        values["group_gain"] = annotation_scores(predicted, counts_of(written)[:, hidden], prior[hidden])["gain"]
    estimates = {name: estimate(each) for name, each in values.items() if len(each) > 1}
    return counts | {"scores": estimates}


def changes(new: Summary, old: Summary) -> list[Change]:
    """The scores that both summaries have and that mean the same under any options."""
    found = []
    for key, name in NAMES.items():
        if key in new["scores"] and key in old["scores"]:
            (after, error), (before, old_error) = new["scores"][key], old["scores"][key]
            margin = max(CLEAR_SHARE * abs(before), CLEAR_ERRORS * np.hypot(error, old_error), 0.01)
            verdict = "about the same" if abs(after - before) <= margin else "better"
            found.append(Change(name, before, after, "clearly worse" if after < before - margin else verdict))
    return found


def clearly_worse(new: Summary, old: Summary) -> str:
    """Why the new tree should not replace the old one unseen, or "" if it may."""
    if old["scores"] and new["held_out"] and not new["scores"]:
        return "It learned no words, so it can't be scored on held-out works."
    worse = (change for change in changes(new, old) if change.verdict == "clearly worse")
    return " ".join(f"{change.name} fell from {change.old:.2f} to {change.new:.2f}." for change in worse)
