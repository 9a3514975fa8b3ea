"""Tags and words for a picture alone."""

from typing import TYPE_CHECKING

import numpy as np

from vitrine.modeling.corpus import Document
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.ranking import sightings, weights
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.sightings import Sightings

if TYPE_CHECKING:
    from vitrine.modeling.ranking.ranker import Ranker

# The chance from which a particular tag is worth the risk. A gist is never as sure as the encoder.
WORTH_OFFERING = {"by_encoding": 0.08, "by_gist": 0.02}
# A tag's worth falls with this power of its share of the works, down from this share.
DISCOUNT, RARE = 0.8, 0.004


def tags(ranker: "Ranker", document: Document) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The museum's tags, the chance that a cataloguer would give each, and the order in which to offer them."""
    knowledge, known = ranker.knowledge, ranker.knowledge.tags
    way = "by_gist" if document.encoding is None else knowledge.features.best_way
    chances = known.shares
    if way in knowledge.learners:
        scores = knowledge.learners[way](knowledge.features.pictures(way, [document]))
        found = evidence(knowledge, way, scores, ranker.sightings_of([document]), np.array([0]))
        chances = weights.chance(weights.log_odds(knowledge.weights[way], found, scores.shape))[0]
    return known.names, chances, np.argsort(-worth(chances, known.shares, WORTH_OFFERING[way]), kind="stable")


def evidence(
    knowledge: Knowledge, way: str, scores: np.ndarray, seen: Sightings | None, rows: np.ndarray
) -> dict[str, np.ndarray]:
    """For every tag of some pictures, given a learner's `scores` for them and their `rows` in `seen`."""
    found, words = knowledge.learners[way].evidence(scores, slice(None)), slice(len(knowledge.tags.names))
    if seen and knowledge.lexicon and way == "by_encoding":
        found |= seen.seen(knowledge.lexicon.looks(words), words, rows)
    return found


def worth(chances: np.ndarray, shares: np.ndarray, threshold: float) -> np.ndarray:
    """Of the tags that are likely enough, rare ones come first, or "Men" would head every list.

    Among the rest, a general tag is a safer guess than a particular one.
    """
    return np.where(
        chances > threshold, 1 + (chances - threshold) / shares.clip(RARE) ** DISCOUNT, chances * shares**0.5
    )


def word_chances(knowledge: Knowledge, document: Document) -> tuple[list[str], np.ndarray]:
    """Words, and how the picture (row 0) and each of its regions share their belief out among them."""
    lexicon, tree = knowledge.lexicon, knowledge.tree
    if lexicon is None or document.encoding is None:
        whole = tree.annotate([document]) * tree.informative
        regions = tree.region_words(document)
        return tree.word_labels, np.vstack([whole, regions.reshape(len(regions), whole.shape[1])])
    vectors = np.vstack([document.encoding["image"], region_vectors(document.encoding)], dtype=np.float32)
    odds = sightings.SHARPNESS * vectors @ lexicon.looks(lexicon.plain).T
    odds = np.exp(odds - odds.max(1, keepdims=True))
    return [lexicon.words[number] for number in lexicon.plain], odds / odds.sum(1, keepdims=True)
