"""Why a work matches a word."""

from typing import NamedTuple

import numpy as np

from vitrine.modeling.ranking.weights import Weights

KINDS = {
    "related": ("partial", "synonym", "kind", "kindred"),
    "tag": ("learned", "well_learned", "estimate"),
    "picture": ("picture", "region", "fit"),
    "group": ("group",),
    "alike": ("echo",),
}
# A related word that lists a work by itself counts for at least this much, in log-odds.
LISTING_LIFT = 4.0


class Cause(NamedTuple):
    """`found` is the catalogue's word or tag, and `share` the cause's posterior."""

    kind: str
    share: float
    asked: str = ""
    found: str = ""
    field: str = ""


def lifts(weights: Weights, evidence: dict[str, np.ndarray], works: int) -> dict[str, np.ndarray]:
    """How much each kind of cause raises the log-odds of each of a few works."""
    return {
        kind: np.maximum(sum(weights.get(name, 0) * evidence.get(name, 0) for name in names), np.zeros(works))
        for kind, names in KINDS.items()
    }


def shared_out(asked: str, lifted: dict[str, float], found: dict[str, tuple[str, ...]]) -> list[Cause]:
    """One work's causes, strongest first, each with its share of all that raised the odds."""
    ranked, total = sorted(filter(lifted.get, lifted), key=lifted.__getitem__, reverse=True), sum(lifted.values())
    return [Cause(kind, lifted[kind] / total, asked, *found.get(kind, ())) for kind in ranked]
