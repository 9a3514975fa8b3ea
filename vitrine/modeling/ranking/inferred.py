"""What the model infers about a word: from the encoder, from a work's path in the tree, and from like works."""

import numpy as np

from vitrine.modeling.ranking import sightings
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.tree.topology import Topology
from vitrine.modeling.vectors import leading

# A fit is the log-odds of a word against everyday words. Evidence is counted from what an unrelated word scores.
USUAL_FIT = -7.0
CONVINCING_FIT = -2.0
# A group's share of matching works is shrunk to its parent's, which counts as this many works.
PARENT_WEIGHT = 20
ECHOED = 50


def seen(stack: Stack, vector: np.ndarray, word: int | None) -> dict[str, np.ndarray | float]:
    """How well a text suits each picture and its best region, against other pictures and against other words."""
    pictures = stack.sightings[0].pictures
    direction = vector @ pictures.axes
    above_mean = stack.sighted(lambda part: part.pictures.along(direction[None])[0])
    present = stack.sighted(lambda part: part.pictures.present)
    fit = sightings.SHARPNESS * (above_mean + pictures.mean @ vector) - stack.sighted(lambda part: part.rivals)
    fit = fit_evidence(fit) * present
    picture = above_mean / pictures.spread(direction)
    region = picture
    if word is not None and word < len(stack.sightings[0].strengths):
        region = stack.sighted(lambda part: part.strengths[word]) * np.float32(1 / sightings.STEPS)
    best = float(np.max(fit, where=stack.describable, initial=0.0))
    return {"picture": picture, "region": region, "fit": fit, "seen": best + USUAL_FIT - CONVINCING_FIT}


def fit_evidence(fit: np.ndarray) -> np.ndarray:
    return (fit - USUAL_FIT).clip(-3, 8)


def grouped(stack: Stack, topology: Topology, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The log of how much commoner a word is along each work's path than at the root, given the rows that have it."""
    holders = np.bincount(stack.clusters[rows], weights, len(topology.leaves))
    below, works = topology.below @ holders, topology.below @ stack.cluster_sizes
    share = overall = below[0] / works[0]
    for nodes, on_path in zip(topology.paths.T, topology.on_path.T, strict=True):
        share = np.where(on_path, (below[nodes] + PARENT_WEIGHT * share) / (works[nodes] + PARENT_WEIGHT), share)
    return np.log(0.75 * share / overall + 0.25).astype(np.float32)[stack.clusters]


def echo(stack: Stack, variances: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """How much each work resembles the likeliest ones, in standard deviations; less when even those are doubtful."""
    best = leading(chances, min(ECHOED, stack.living // 4 + 1))
    direction = chances[best] @ stack.context(best) / (variances + variances.mean() + 1e-9)
    mass = chances[best].sum()
    direction *= mass / (mass + 1) / (np.sqrt(variances @ direction**2) + 1e-9)
    return stack.inferred(lambda inferences: inferences.context @ direction.astype(np.float32))
