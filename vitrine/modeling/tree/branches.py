"""The top level of a collection's tree: a handful of kinds of thing, which last from one training to the next."""

import numpy as np

from vitrine.modeling.tree import centres
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shape import Sizes

# The top may have this share more or fewer groups than the tree's branching.
LEEWAY = 0.25
# No branch holds less than this share of what an even split would give it.
LEAST_SHARE = 0.15
MOST_ADDED = 3


def chosen(points: np.ndarray, sizes: Sizes, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """The centres of the top groups."""
    wanted = sizes.groups[0] if settings.shape == "data" else settings.branching
    leeway = LEEWAY * (settings.shape == "data")
    counts = range(max(round(wanted * (1 - leeway)), 1), max(round(wanted * (1 + leeway)), 1) + 1)
    means = centres.agglomerate(points, centres.best_count(points, counts, rng), rng)
    return of_groups(points, centres.partition(points, means, _least(points, wanted, sizes)))


def of_groups(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The centres of the groups that have any points."""
    groups = np.unique(groups, return_inverse=True)[1]
    return centres.centres_of(points, groups, groups.max() + 1)


def added(
    branches: np.ndarray, points: np.ndarray, new: np.ndarray, sizes: Sizes, rng: np.random.Generator
) -> np.ndarray:
    """Centres for groups of `new` works that lie further from every branch than the two closest branches lie apart."""
    least, found = _least(points, len(branches), sizes), branches
    if len(branches) > 1 and new.sum() >= least:
        gap = np.sort(np.linalg.norm(branches[:, None] - branches, axis=2), axis=1)[:, 1].min()
        groups = centres.partition(points[new], centres.agglomerate(points[new], MOST_ADDED, rng), least)
        for group in np.argsort(-np.bincount(groups)):
            centre = points[new][groups == group].mean(0)
            if np.linalg.norm(found - centre, axis=1).min() > gap:
                found = np.vstack([found, centre])
    return found[len(branches) :]


def _least(points: np.ndarray, branches: float, sizes: Sizes) -> int:
    return max(sizes.least, int(LEAST_SHARE * len(points) / branches))
