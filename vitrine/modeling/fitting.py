"""Everything that one version learns from a corpus, as bundles for storage. No database."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from vitrine.modeling import grouping
from vitrine.modeling.bundle import Bundle
from vitrine.modeling.corpus import Corpus, Document, Progress, TextEncoder
from vitrine.modeling.labels import label_groups
from vitrine.modeling.likeness import Likeness
from vitrine.modeling.ranking import Ranker
from vitrine.modeling.tree import Placement, Tree

WORDS_PER_NODE = 15


def fit_around(
    tree: Tree,
    corpus: Corpus,
    progress: Progress,
    keep: Callable[[str, Bundle], None],
    *,
    encode_text: TextEncoder | None,
    not_in_labels: Collection[str],
) -> dict[str, Any]:
    """Hands each part of a version with this tree to `keep`, one at a time, and returns their held-out scores."""
    keep("works", {"ids": np.array([document.id for document in corpus], np.int64)})
    keep("tree", tree.to_bundle())
    placement = tree.place(corpus)
    keep("groups", _groups(tree, placement, corpus, progress, encode_text, not_in_labels))
    membership = placement.membership
    del placement
    keep("likeness", Likeness.fit(corpus, progress).to_bundle())
    ranker = Ranker.fit(corpus, tree, encode_text, progress, membership)
    keep("ranker", ranker.to_bundle())
    return {"tree": tree.summary, "ranker": ranker.summary}


def _groups(
    tree: Tree,
    placement: Placement,
    corpus: Corpus,
    progress: Progress,
    encode_text: TextEncoder | None,
    not_in_labels: Collection[str],
) -> Bundle:
    parents = np.asarray(tree.parents)
    points = placement.points
    contrast = np.array([_contrast(document) for document in corpus])
    rows = grouping.members(parents, placement.leaf, placement.typicality, np.arange(len(corpus)))
    centres = grouping.centres(parents, placement.leaf, points)
    labels = label_groups(
        corpus,
        parents,
        rows,
        excluded=not_in_labels,
        uninformative=tree.uninformative,
        encode_text=encode_text,
        progress=progress,
    )
    return {
        "parents": parents,
        "leaf": placement.leaf.astype(np.int32),
        "typicality": placement.typicality.astype(np.float32),
        "runner_up": placement.runner_up.astype(np.int32),
        "runner_up_chance": placement.runner_up_chance.astype(np.float32),
        "pictured": ~np.isnan(contrast),
        "tightness": np.linalg.norm(centres, axis=1),
        "neighbours": grouping.neighbours(parents, centres),
        "representatives": [
            [corpus[row].id for row in chosen] for chosen in grouping.representatives(parents, rows, points, contrast)
        ],
        "labels": labels,
        "words": [tree.node_words(node, WORDS_PER_NODE) for node in range(len(parents))],
    }


def _contrast(document: Document) -> float:
    if document.regions is None:
        return np.nan
    return float(document.regions["swatches"].mean(2, np.float32).std())
