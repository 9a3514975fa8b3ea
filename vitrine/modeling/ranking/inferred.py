"""What the model infers about a word: from the encoder, and from the groups and learned tags of works that have it."""

from collections.abc import Callable

import numpy as np

from vitrine.modeling.ranking.evidence import Sparse
from vitrine.modeling.ranking.learning import Learner
from vitrine.modeling.ranking.stack import Stack, joined
from vitrine.modeling.tree.topology import Topology
from vitrine.modeling.vectors import leading

# A group's share of matching works is shrunk to its parent's, which counts as this many works.
PARENT_WEIGHT = 20
ECHOED_WORKS, ECHOED_TAGS = 50, 8


def seen(stack: Stack, look: np.ndarray, word: int | None, rows: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """`Sightings.seen` for every work, or exactly for some ascending rows."""
    if rows is None:
        parts = [part.seen(look, word) for part in stack.sightings]
    else:
        parts = [part.sightings.seen(look, word, own) for part, own in stack.at(rows) if part.sightings]
    return {name: joined([part[name] for part in parts]) for name in parts[0]}


def grouped(stack: Stack, topology: Topology, seeds: Sparse) -> np.ndarray:
    """The log of how much commoner a word is along each work's path than at the root, given the works that have it."""
    holders = np.bincount(stack.clusters[seeds.rows], seeds.values, len(topology.leaves))
    below, works = topology.below @ holders, topology.below @ stack.cluster_sizes
    share = overall = below[0] / works[0]
    for nodes, on_path in zip(topology.paths.T, topology.on_path.T, strict=True):
        share = np.where(on_path, (below[nodes] + PARENT_WEIGHT * share) / (works[nodes] + PARENT_WEIGHT), share)
    return np.log(0.75 * share / overall + 0.25).astype(np.float32).take(stack.clusters, mode="clip")


def echo(stack: Stack, learner: Learner, chances: np.ndarray, usable: Callable[[int], bool]) -> np.ndarray | float:
    """How far each work has the learned tags that the likeliest ones share, in standard deviations drawn in.

    It counts for less when even those works are doubtful.
    """
    best = np.sort(leading(chances, min(ECHOED_WORKS, stack.living // 4 + 1)))
    profile = np.hstack([part.learned[:, rows] for part, rows in stack.at(best)]) @ chances[best] * learner.well_taught
    columns = [
        column for column in leading(profile, ECHOED_TAGS + 1).tolist() if profile[column] > 0 and usable(column)
    ]
    if not columns:
        return 0.0
    columns = columns[:ECHOED_TAGS]
    total = stack.inferred(lambda part: np.einsum("t,tw->w", profile[columns], part.learned[columns]))
    total -= total.mean()
    mass = chances[best].sum()
    total *= mass / (mass + 1) / (np.sqrt(total @ total / stack.size) + 1e-6)
    return np.arcsinh(total)
