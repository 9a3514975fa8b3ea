"""k-means on the works' sketches, which proposes the splits that EM then refines."""

import numpy as np

from vitrine.modeling.tree.observations import by_group

SAMPLE = 4096
ROUNDS = 20
FOLDS = 3
PIECES = 5
# Held-out points are scored as if their spread lay along this many dimensions, as that of real sketches does.
DIMENSIONS = 30
# Up to this many groups, a dense product sums them sooner than a sparse matrix is built.
FEW_GROUPS = 24


def centres_of(points: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    members = np.eye(count, dtype=np.float32)[:, groups] if count <= FEW_GROUPS else by_group(groups, count)
    return members @ points / np.maximum(np.bincount(groups, minlength=count), 1).astype(np.float32)[:, None]


def closeness(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Minus half the squared distance, up to a constant for each point: (points, centres)."""
    scores = points @ centres.T
    scores -= 0.5 * np.einsum("cd,cd->c", centres, centres)
    return scores


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    blocks = range(0, len(points), SAMPLE)
    return np.concatenate([closeness(points[start : start + SAMPLE], centres).argmax(1) for start in blocks])


def sample(points: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """At most `most` of the rows, in random order."""
    return points[rng.choice(len(points), min(most, len(points)), replace=False)]


def refine(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Lloyd's algorithm."""
    groups = np.full(len(points), -1)
    for _ in range(ROUNDS):
        previous, groups = groups, nearest(points, centres)
        centres = centres_of(points, groups, len(centres))
        if np.count_nonzero(groups != previous) <= len(points) // 500:
            break
    return centres


def _seeds(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: each seed is the best of a few points drawn in proportion to their squared distance."""
    halves = 0.5 * np.einsum("pd,pd->p", points, points)
    chosen, distances = [], np.full(len(points), 4.0 * halves.max())
    for _ in range(count):
        drawn = np.searchsorted(np.cumsum(distances + 1e-9), rng.random(4) * distances.sum())
        after = np.minimum(distances, np.maximum(halves - closeness(points, points[drawn]).T, 0))
        best = after.sum(1).argmin()
        chosen.append(drawn[best])
        distances = after[best]
    return points[chosen]


def k_means(points: np.ndarray, count: int, rng: np.random.Generator, tries: int = 1) -> np.ndarray:
    """The centres of the best of several runs."""
    return _best(points, [refine(points, _seeds(points, count, rng)) for _ in range(tries)])


def agglomerate(points: np.ndarray, count: int, rng: np.random.Generator, tries: int = 1) -> np.ndarray:
    """Centres made by joining many small groups. Unlike k-means, this finds about the same ones from any seed."""
    runs = []
    for _ in range(tries):
        centres = k_means(sample(points, 2 * SAMPLE, rng), PIECES * count, rng)
        sizes = np.bincount(nearest(points, centres), minlength=len(centres)) + 0.01
        while len(centres) > count:
            centres, sizes = _join_closest(centres, sizes)
        runs.append(refine(points, centres))
    return _best(points, runs)


def _best(points: np.ndarray, runs: list[np.ndarray]) -> np.ndarray:
    return max(runs, key=lambda centres: closeness(points, centres).max(1).sum())


def partition(points: np.ndarray, centres: np.ndarray, least: int) -> np.ndarray:
    """Each point's group, numbered from 0. Centres that would get fewer than `least` points are left out."""
    sizes = np.bincount(nearest(points, centres), minlength=len(centres))
    return nearest(points, centres[sizes >= min(least, sizes.max())])


def best_count(points: np.ndarray, counts: range, rng: np.random.Generator) -> int:
    """The number of groups whose mixture, fitted to two thirds of the points, makes the other third likeliest."""
    if len(counts) == 1:
        return counts[0]
    points = sample(points, SAMPLE // 4, rng)
    points -= points.mean(0)
    precision = DIMENSIONS / (points.var(0).sum() + 1e-6)
    scores = np.zeros(len(counts))
    for fold in range(FOLDS):
        held = np.arange(len(points)) % FOLDS == fold
        centres = k_means(points[~held], counts[-1], rng)
        sizes = np.bincount(nearest(points[~held], centres), minlength=len(centres)) + 0.1
        for index in reversed(range(len(counts))):
            joint = precision * closeness(points[held], centres) + np.log(sizes / sizes.sum())
            scores[index] += np.logaddexp.reduce(joint, axis=1).sum()
            if index:
                centres, sizes = _join_closest(centres, sizes)
    # Each further group has to gain a nat, so that rounding never decides.
    return counts[int((scores - np.array(counts)).argmax())]


def _join_closest(centres: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One step of Ward's method."""
    scores = closeness(centres, centres)
    costs = (scores.diagonal()[:, None] - scores) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    pair = list(np.unravel_index(costs.argmin(), costs.shape))
    kept = np.ones(len(sizes), bool)
    kept[pair] = False
    joined = (sizes[pair] @ centres[pair] / sizes[pair].sum()).astype(np.float32)
    return np.vstack([centres[kept], joined]), np.append(sizes[kept], sizes[pair].sum())
