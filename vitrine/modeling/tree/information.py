"""Which words have no bearing on content: a cataloguer's name, "untitled", "object"."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from vitrine.modeling.tree.observations import by_group

# Evenness is judged at the finest level of at most this many groups, where counts are still large.
GROUPS = 64
# With fewer groups than this, or fewer holders in all or for each group, an even spread says nothing.
MIN_GROUPS = 4
MIN_HOLDERS = 20
MIN_HOLDERS_PER_GROUP = 1.5
EVEN = 0.93
NEARLY_ALL = 0.8


def entropy(chances: np.ndarray) -> np.ndarray:
    """Of a yes or no, in nats."""
    return entr(chances) + entr(1 - chances)


def evenness(words: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """For each word, the share of the doubt about whether a work has it that remains once the work's group is known.

    It is 1 where the groups emit the word as evenly as shuffled groups do, and 0 where each has it always or never.
    """
    held, groups = (words > 0).astype(np.float32), np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)

    def doubt(groups: np.ndarray) -> np.ndarray:
        return sizes @ entropy((by_group(groups, len(sizes)) @ held).toarray() / sizes[:, None])

    return np.minimum((doubt(groups) + 1e-9) / (doubt(np.random.default_rng(0).permutation(groups)) + 1e-9), 1)


def uninformative(words: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """A mask over the vocabulary, from works' counts of words and the group of each work."""
    holders, count = (words > 0).sum(0), len(np.unique(groups))
    enough = (count >= MIN_GROUPS) & (holders >= max(MIN_HOLDERS, MIN_HOLDERS_PER_GROUP * count))
    return enough & ((evenness(words, groups) >= EVEN) | (holders >= NEARLY_ALL * len(groups)))
