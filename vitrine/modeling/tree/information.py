"""What the model knows about its own words: which say nothing, and how much regions say about them."""

import numpy as np

from vitrine.modeling.tree.observations import by_group, distribution
from vitrine.modeling.tree.parameters import Parameters

# Evenness is judged at the finest level of at most this many groups, where counts are still large.
GROUPS = 64
# With fewer groups or sightings than these, an even spread says nothing.
MIN_GROUPS = 4
MIN_HOLDERS_PER_GROUP = 2
EVEN = 0.9


def evenness(parameters: Parameters) -> np.ndarray:
    """For each word, 1 where every group emits it alike, down to 0 where one group alone does: (vocabulary,).

    It is one less the divergence of P(group | word) from P(group), as a share of the entropy of the groups.
    """
    _, groups = np.unique(parameters.topology.level(GROUPS), return_inverse=True)
    pooled = by_group(groups, groups.max() + 1, parameters.priors)
    shares = pooled.sum(1)
    given_word = distribution((pooled @ parameters.mixing).toarray() @ parameters.words.T, axis=0)
    divergence = (given_word * np.log(np.maximum(given_word, 1e-30) / shares[:, None])).sum(0)
    return np.clip(1 - divergence / max(-shares @ np.log(shares), 1e-6), 0, 1)


def uninformative(parameters: Parameters, holders: np.ndarray) -> np.ndarray:
    """A mask of the words that have no bearing on content, given the number of works that carry each."""
    groups = len(np.unique(parameters.topology.level(GROUPS)))
    enough = (groups >= MIN_GROUPS) & (holders >= MIN_HOLDERS_PER_GROUP * groups)
    return enough & (evenness(parameters) >= EVEN)
