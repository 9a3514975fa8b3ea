"""Tags and words for a picture alone."""

from typing import TYPE_CHECKING

import numpy as np

from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.ranking import inferred, sightings, weights
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.sightings import Sightings

if TYPE_CHECKING:
    from vitrine.modeling.ranking.ranker import Ranker

# Tags are ranked by their chance over their commonness to this power, or "Men" would head every list.
DISCOUNT = 0.7
# Only tags that more than this share of works have are discounted.
RARE = 0.01


def way_for(knowledge: Knowledge, document: Document) -> str:
    return "by_encoding" if document.encoding is not None and knowledge.features.has_encodings else "by_gist"


def picture_features(knowledge: Knowledge, way: str, documents: Corpus) -> np.ndarray:
    return knowledge.features.encoding(documents) if way == "by_encoding" else knowledge.features.gist(documents)


def seen(knowledge: Knowledge, part: Sightings, rows: np.ndarray, count: int) -> dict[str, np.ndarray]:
    """`inferred.seen` for a few works and the lexicon's first `count` words: each (rows, count)."""
    assert knowledge.lexicon
    vectors, pictures = knowledge.lexicon.vectors[:count], part.pictures
    directions = vectors @ pictures.axes
    above_mean = pictures.coordinates(rows) @ directions.T
    fit = sightings.SHARPNESS * (above_mean + vectors @ pictures.mean) - part.rivals[rows, None]
    picture = above_mean / pictures.spread(directions)
    region, sighted = picture.copy(), part.strengths[:count, rows].T / sightings.STEPS
    region[:, : sighted.shape[1]] = sighted
    return {"picture": picture, "region": region, "fit": inferred.fit_evidence(fit)}


def tag_chances(knowledge: Knowledge, document: Document, part: Sightings | None) -> np.ndarray:
    """For each tag, the chance that a cataloguer would give it. `part` holds the sightings of this one work."""
    way, tags = way_for(knowledge, document), knowledge.tags
    if way not in knowledge.learners:
        return tags.holders / max(len(tags.teachers), 1)
    evidence = tags.evidence(knowledge.learners[way](picture_features(knowledge, way, [document])), slice(None))
    if part and way == "by_encoding":
        evidence |= seen(knowledge, part, np.array([0]), len(tags.names))
    return weights.chance(weights.log_odds(knowledge.weights[way], evidence, (1, len(tags.names))))[0]


def discounted(knowledge: Knowledge, chances: np.ndarray) -> np.ndarray:
    commonness = knowledge.tags.holders / max(len(knowledge.tags.teachers), 1)
    return chances * (max(RARE, commonness.min(initial=1)) / commonness.clip(RARE)) ** DISCOUNT


def tags(ranker: "Ranker", document: Document) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The museum's tags, the chance that a cataloguer would give each, and the order in which to offer them."""
    chances = tag_chances(ranker.knowledge, document, ranker.sightings_of([document]))
    return ranker.knowledge.tags.names, chances, np.argsort(-discounted(ranker.knowledge, chances), kind="stable")


def word_chances(knowledge: Knowledge, document: Document) -> tuple[list[str], np.ndarray]:
    """Words, and how the picture (row 0) and each of its regions share their belief out among them."""
    lexicon, tree = knowledge.lexicon, knowledge.tree
    if lexicon is None or document.encoding is None:
        whole = tree.annotate([document]) * tree.informative
        regions = tree.region_words(document)
        return tree.word_labels, np.vstack([whole, regions.reshape(len(regions), whole.shape[1])])
    vectors = np.vstack([document.encoding["image"], region_vectors(document.encoding)], dtype=np.float32)
    odds = sightings.SHARPNESS * vectors @ lexicon.vectors[lexicon.plain].T
    odds = np.exp(odds - odds.max(1, keepdims=True))
    return [lexicon.words[number] for number in lexicon.plain], odds / odds.sum(1, keepdims=True)
