"""Training: from a corpus and its tree to everything that a query's words are judged by."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Progress, TextEncoder, no_progress
from vitrine.modeling.ranking import held_out, weights
from vitrine.modeling.ranking.features import Features, blocks
from vitrine.modeling.ranking.index import Index, Inferences
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.modeling.ranking.likely_tags import LikelyTags
from vitrine.modeling.ranking.sightings import Sightings
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.tags import Learner, Tags, stored
from vitrine.modeling.tree import Tree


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
        previous: "Ranker | None" = None,
    ) -> Self:
        """`previous` lends its words' vectors, so it must come from the same encoder."""
        progress("Learning the tags", 0, 2)
        features, tags = Features.fit(corpus), Tags.of(corpus)
        learners, left_out = _learn([corpus[row] for row in tags.teachers.tolist()], features, tags)
        lexicon = None
        if features.has_encodings:
            lexicon = Lexicon.fit(corpus, tags.names, encode_text, progress, previous and previous.knowledge.lexicon)

        progress("Indexing the works", 0, 2)
        knowledge = Knowledge(tree, features, tags, learners, lexicon, np.zeros(0), weights.defaults(bool(lexicon)))
        inferences = _infer(knowledge, corpus, Sightings.fit(corpus, lexicon, len(tags.names)) if lexicon else None)
        inferences.learned[:, tags.teachers] = stored(left_out.pop("whole"))
        knowledge = replace(knowledge, context_variances=np.mean(inferences.context**2, axis=0))
        progress("Indexing the works", 1, 2)
        index = Index.of(corpus, inferences)

        summary: dict[str, Any] = {"tags": tags.taught, "embedded_words": len(lexicon.words) if lexicon else 0}
        if len(tags.teachers) >= held_out.MIN_WORKS and tags.taught:
            fitted, scores = held_out.HeldOut(corpus, knowledge, index, left_out).fit(progress)
            knowledge, summary = replace(knowledge, weights=fitted), summary | scores
        likely_tags = LikelyTags.of(Stack(knowledge, [index]), progress)
        return cls(knowledge, index, likely_tags, summary | {"weights": knowledge.weights})

    def folded_in(self, documents: Corpus) -> Index:
        """An index of other works, judged by what this training learned."""
        return Index.of(documents, _infer(self.knowledge, documents, self.sightings_of(documents)))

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


def _learn(teachers: Corpus, features: Features, tags: Tags) -> tuple[dict[str, Learner], dict[str, np.ndarray]]:
    held, learners, left_out = tags.held_by(teachers), {}, {}
    learners["whole"], left_out["whole"] = Learner.fit(features.whole(teachers), held[:, : tags.taught])
    for way, describe in (("by_encoding", features.encoding), ("by_gist", features.gist)):
        rows = np.concatenate([describe(block) for block in blocks(teachers)])
        if (pictured := rows.any(1)).any():
            left_out[way] = np.zeros(held.shape, np.float32)
            learners[way], left_out[way][pictured] = Learner.fit(rows[pictured], held[pictured])
    return learners, left_out


def _infer(knowledge: Knowledge, documents: Corpus, sightings: Sightings | None) -> Inferences:
    context, learned = [], []
    for block in blocks(documents):
        rows = knowledge.features.whole(block)
        context.append(knowledge.features.context(rows).astype(np.float32))
        learned.append(stored(knowledge.learners["whole"](rows)))
    membership = knowledge.tree.place(documents).membership
    return Inferences(membership, np.concatenate(context), np.ascontiguousarray(np.hstack(learned)), sightings)
