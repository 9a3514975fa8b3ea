"""The top level of a collection's tree: a handful of kinds of thing, which last from one training to the next."""

import numpy as np

from vitrine.modeling.tree import centres
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shape import Sizes

TRIES = 4
# The top may have this share more or fewer groups than the tree's branching.
LEEWAY = 0.25
# No branch holds less than this share of what an even split would give it.
LEAST_SHARE = 0.15
MOST_ADDED = 3
MOST_BRANCHES = 16
# A new work is a stray when it lies further from its branch than this share of the old works do.
STRAY = 0.8
# A new branch must bring enough works closer by this share of the squared gap between neighbouring branches.
GAIN = 0.5


def chosen(points: np.ndarray, sizes: Sizes, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """The centres of the top groups."""
    wanted = sizes.groups[0] if settings.shape == "data" else settings.branching
    leeway = LEEWAY * (settings.shape == "data")
    counts = range(max(round(wanted * (1 - leeway)), 1), max(round(wanted * (1 + leeway)), 1) + 1)
    means = centres.agglomerate(points, centres.best_count(points, counts, rng), rng, TRIES)
    return of_groups(points, centres.partition(points, means, _least(points, wanted, sizes)))


def of_groups(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The centres of the groups that have any points."""
    groups = np.unique(groups, return_inverse=True)[1]
    return centres.centres_of(points, groups, groups.max() + 1)


def added(
    branches: np.ndarray, points: np.ndarray, new: np.ndarray, sizes: Sizes, rng: np.random.Generator
) -> np.ndarray:
    """Centres for groups of `new` works that fit no branch, as when a museum adds its photographs."""
    least, found, far = _least(points, len(branches), sizes), branches, _distances(points, branches)
    strays = points[new & (far > np.quantile(far[~new], STRAY))]
    if 1 < len(branches) < MOST_BRANCHES and len(strays) >= least:
        gap = np.median([_distances(branches[[row]], np.delete(branches, row, 0)) for row in range(len(branches))])
        # The mean of them all comes first, so that one new kind doesn't become several branches.
        for centre in [strays.mean(0), *centres.agglomerate(strays, MOST_ADDED, rng)]:
            gains = _distances(points[new], found) - _distances(points[new], centre[None])
            if np.count_nonzero(gains > GAIN * gap) >= least:
                found = np.vstack([found, centre])
    return found[len(branches) :]


def _distances(points: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Squared, to the nearest."""
    return np.square(points - means[centres.nearest(points, means)]).sum(1)


def _least(points: np.ndarray, branches: float, sizes: Sizes) -> int:
    return max(sizes.least, int(LEAST_SHARE * len(points) / branches))
