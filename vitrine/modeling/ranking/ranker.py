"""Training: from a corpus and its tree to everything that a query's words are judged by."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Progress, TextEncoder, no_progress
from vitrine.modeling.ranking import held_out, weights
from vitrine.modeling.ranking.blocks import blocks
from vitrine.modeling.ranking.features import Features
from vitrine.modeling.ranking.index import Index, Inferences
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.learning import KERNELS, Learner, stored
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.modeling.ranking.likely_tags import LikelyTags
from vitrine.modeling.ranking.sightings import Sightings
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.tags import Tags
from vitrine.modeling.tree import Membership, Tree


@dataclass(frozen=True)
class Ranker:
    knowledge: Knowledge
    index: Index
    likely_tags: LikelyTags
    summary: dict[str, Any]

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        tree: Tree,
        encode_text: TextEncoder | None = None,
        progress: Progress = no_progress,
        membership: Membership | None = None,
    ) -> Self:
        """`membership` is the corpus's in the tree, if that has been worked out."""
        progress("Indexing the records", 0, 1)
        index, tags = Index.of(corpus), Tags.of(corpus)
        teachers = [corpus[row] for row in tags.teachers.tolist()]
        features = Features.fit(corpus, teachers)
        learners, left_out = _learn(teachers, features, tags, progress)
        lexicon = sightings = None
        if features.best_way == "by_encoding":
            lexicon = Lexicon.fit(corpus, tags.names, index.records.common_words, encode_text, progress)
            sightings = Sightings.fit(corpus, lexicon, len(tags.names), progress) if lexicon else None

        knowledge = Knowledge(tree, features, tags, learners, lexicon, weights.defaults(bool(lexicon)))
        learned = _learned(knowledge, corpus, progress)
        if tags.taught:
            learned[:, tags.teachers] = stored(left_out.pop("whole"))
        index = replace(index, inferences=Inferences(membership or tree.place(corpus).membership, learned, sightings))

        summary: dict[str, Any] = {"tags": tags.taught, "embedded_words": len(lexicon.words) if lexicon else 0}
        if len(teachers) >= held_out.MIN_WORKS and tags.taught:
            knowledge, scores = held_out.HeldOut(teachers, knowledge, index, left_out).fit(progress)
            summary |= scores
        likely_tags = LikelyTags.of(Stack(knowledge, [index]), progress)
        return cls(knowledge, index, likely_tags, summary | {"weights": knowledge.weights})

    def folded_in(self, documents: Corpus) -> Index:
        """An index of other works, judged by what this training learned."""
        membership, learned = self.knowledge.tree.place(documents).membership, _learned(self.knowledge, documents)
        return Index.of(documents, Inferences(membership, learned, self.sightings_of(documents)))

    def sightings_of(self, documents: Corpus) -> Sightings | None:
        own, lexicon = self.index.inferences and self.index.inferences.sightings, self.knowledge.lexicon
        return own.like(documents, lexicon) if own and lexicon else None

    def to_bundle(self) -> Bundle:
        parts = nest("knowledge", self.knowledge.to_bundle()) | nest("index", self.index.to_bundle())
        return parts | nest("likely_tags", self.likely_tags._asdict()) | {"summary": self.summary}

    @classmethod
    def from_bundle(cls, bundle: Bundle, tree: Tree) -> Self:
        knowledge, index = (
            Knowledge.from_bundle(unnest("knowledge", bundle), tree),
            Index.from_bundle(unnest("index", bundle)),
        )
        return cls(knowledge, index, LikelyTags(**unnest("likely_tags", bundle)), bundle["summary"])


def _learn(
    teachers: Corpus, features: Features, tags: Tags, progress: Progress
) -> tuple[dict[str, Learner], dict[str, np.ndarray]]:
    """The learners, and each one's scores for the teachers that it had left out."""
    held, words, learners, left_out = tags.held_by(teachers), features.words(teachers), {}, {}
    for done, (way, kernel) in enumerate(KERNELS.items() if tags.names else ()):
        progress("Learning the tags", done, len(KERNELS))
        pictures = np.concatenate([features.pictures(way, block) for _, block in blocks(teachers)])
        if way == features.best_way and tags.taught:
            learners["whole"], left_out["whole"] = Learner.fit(kernel, pictures, words, held[:, : tags.taught])
        if len(rows := np.flatnonzero(pictures.any(1))):
            left_out[way] = np.zeros(held.shape, np.float32)
            learners[way], left_out[way][rows] = Learner.fit(kernel, pictures[rows], words[rows][:, :0], held[rows])
    return learners, left_out


def _learned(knowledge: Knowledge, documents: Corpus, progress: Progress = no_progress) -> np.ndarray:
    features, learned = knowledge.features, np.zeros((knowledge.tags.taught, len(documents)), np.int8)
    for rows, block in blocks(documents) if knowledge.tags.taught else ():
        progress("Applying the tags", rows.start, len(documents))
        pictures = features.pictures(features.best_way, block)
        learned[:, rows] = stored(knowledge.learners["whole"](pictures, features.words(block)))
    return learned
