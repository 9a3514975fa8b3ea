"""Words from pictures: equation 5 with the paper's four ways to get level weights, and words for single regions."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import softmax

from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations, distribution
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.retrieval import item_probabilities
from vitrine.modeling.tree.settings import Settings

STRATEGIES = ("average", "regions", "regions and words", "training works")
# "regions and words" refits the weights once a word, so it reconsiders only the likeliest words in a few clusters.
WORDS_REFITTED = 200
CLUSTERS_REFITTED = 8


def annotate(
    parameters: Parameters, settings: Settings, works: Observations, strategy: str, training: Observations | None
) -> np.ndarray:
    """P(word | regions): (works, vocabulary). The works' own words are not looked at."""
    if strategy not in STRATEGIES:
        raise ValueError(f"strategy must be one of {', '.join(STRATEGIES)}, not {strategy!r}.")
    pictures, settings = works.without_words(), replace(settings, model="II" if strategy == "average" else "I")
    if strategy == "training works":
        if training is None:
            raise ValueError("This strategy averages over the training works, so they must be given.")
        return _over_training_works(parameters, settings, pictures, training) @ parameters.words.T
    membership = Membership.of(parameters, settings, pictures)
    chances = np.ascontiguousarray(membership.nodes(parameters).toarray() @ parameters.words.T)
    if strategy == "regions and words":
        for work, row in enumerate(chances):
            words = np.argsort(-row)[:WORDS_REFITTED]
            candidates = membership.clusters[work, :CLUSTERS_REFITTED]
            row[words] = row[words].sum() * _with_each_word(parameters, settings, pictures, work, words, candidates)
    return chances


def _with_each_word(
    parameters: Parameters, settings: Settings, pictures: Observations, work: int, words: np.ndarray, tried: np.ndarray
) -> np.ndarray:
    """P(word, regions), normalised over `words`, with the level weights fitted to the regions and that word."""
    if not len(words):
        return np.zeros(0)
    copies = pictures[np.full(len(words), work)]
    entries = np.ones(len(words), np.float32), words, np.arange(len(words) + 1)
    copies = replace(copies, words=sparse.csr_array(entries, shape=copies.words.shape))
    membership = Membership.of(parameters, replace(settings, word_weight=1), copies, np.tile(tried, (len(words), 1)))
    return softmax(membership.log_likelihood)


def _over_training_works(
    parameters: Parameters, settings: Settings, pictures: Observations, training: Observations
) -> np.ndarray:
    """P(node | regions), taking a picture to share its cluster and level weights with some training work."""
    known = Membership.of(parameters, settings, training)
    kept = known.chances > settings.negligible
    clusters, log_priors = known.clusters[kept], np.log(known.chances[kept])
    mixing = parameters.topology.spread(clusters, known.level_weights[kept])
    nodes = np.empty((len(pictures), len(parameters.topology)), np.float32)
    for work in range(len(pictures)):
        emitted, _ = item_probabilities(parameters, pictures[work : work + 1])
        joint = log_priors + settings.region_weight * np.log(mixing @ emitted.T).sum(1)
        joint += settings.vector_precision * parameters.vector_scores(pictures.vectors[work : work + 1])[0, clusters]
        nodes[work] = softmax(joint) @ mixing
    return nodes


def region_words(parameters: Parameters, settings: Settings, works: Observations) -> np.ndarray:
    """P(word | region): (all regions, vocabulary), from the nodes that are likely to have emitted each region.

    The rest of the work says which paths those nodes lie on. Pass each region as a work to judge it alone.
    """
    context = Membership.of(parameters, settings, works).nodes(parameters)[works.owners].toarray()
    emitted, _ = item_probabilities(parameters, works.without_words())
    return distribution(context * emitted) @ parameters.words.T
