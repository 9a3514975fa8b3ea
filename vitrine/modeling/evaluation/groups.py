"""Whether a tree's groups hold works that are alike, and whether another seed finds the same groups."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.tree import Tree
from vitrine.modeling.tree.observations import by_group

SHUFFLES = 20

Rows: TypeAlias = np.ndarray | sparse.csr_array


def without(document: Document, fields: Sequence[str]) -> Document:
    text = {field: values for field, values in document.text.items() if field not in fields}
    return replace(document, text=text, terms=[term for term in document.terms if term.field not in fields])


def levels(tree: Tree, documents: Corpus) -> np.ndarray:
    """Each work's group at each level below the root: (levels, works)."""
    return tree.parameters.topology.paths[tree.place(documents).membership.best].T[1:]


def by_rarity(words: sparse.csr_array) -> sparse.csr_array:
    held = (words > 0).astype(np.float32)
    return sparse.csr_array(held * np.log((held.shape[0] + 1) / (held.sum(0) + 0.5)))


def likeness(rows: Rows, groups: np.ndarray) -> float:
    """The mean cosine between a row and the others of its group. Rows of zeros and rows left alone don't count."""
    known = np.flatnonzero(abs(rows).sum(1))
    _, groups, sizes = np.unique(groups[known], return_inverse=True, return_counts=True)
    shared = sizes > 1
    if not shared.any():
        return 0.0
    totals = by_group(groups, len(sizes)) @ normalize(rows[known])
    pairs = (totals * totals).sum(1) - sizes
    return float((pairs[shared] / (sizes[shared] - 1)).sum() / sizes[shared].sum())


def coherence(rows: Rows, groups: np.ndarray) -> dict[str, float]:
    """The likeness within the groups, and within random groups of the same sizes."""
    rng = np.random.default_rng(0)
    shuffled = [likeness(rows, rng.permutation(groups)) for _ in range(SHUFFLES)]
    return {"groups": likeness(rows, groups), "random": float(np.mean(shuffled))}


def stability(runs: Sequence[np.ndarray]) -> list[dict[str, Any]]:
    """For each level that all the runs have, the mean adjusted Rand index between two of them."""
    return [
        {"level": level, "agreement": float(np.mean([adjusted_rand_score(a, b) for a, b in combinations(groups, 2)]))}
        for level, groups in enumerate(zip(*runs, strict=False), 1)
    ]
