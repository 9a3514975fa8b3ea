"""Fitting the weights of evidence on the collection's own tagged works, each judged as if it had no tags."""

from dataclasses import replace
from typing import Any

import numpy as np

from vitrine.modeling.corpus import Corpus, Document, Progress
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import annotating, weights
from vitrine.modeling.ranking.concepts import Concept
from vitrine.modeling.ranking.evidence import Evidence
from vitrine.modeling.ranking.index import Index, Inferences
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.weights import Examples

MAX_WORKS = 4000
MAX_TAGS = 250
# With fewer tagged works, leaving one out changes the learner too much to say anything about it.
MIN_WORKS = 40
# Most pairs are plainly wrong. At least this share of those is kept, and each counts for the others.
LEAST_KEPT = 0.03
CONFIDENCES = (0.5, 0.6, 0.7, 0.8, 0.9)


class HeldOut:
    """`left_out` has each picture-only learner's scores for the teachers, from learners that never saw them."""

    def __init__(self, teachers: Corpus, knowledge: Knowledge, index: Index, left_out: dict[str, np.ndarray]) -> None:
        self.knowledge, self.random = knowledge, np.random.default_rng(0)
        chosen = slice(None, None, len(teachers) // MAX_WORKS + 1)
        self.rows, self.documents = knowledge.tags.teachers[chosen], teachers[chosen]
        self.left_out = {way: scores[chosen] for way, scores in left_out.items()}
        self.truth = knowledge.tags.held_by(self.documents)
        assert index.inferences
        self.inferences = self._placed_without_tags(index.inferences)
        self.stack = Stack(knowledge, [replace(index, inferences=self.inferences)])

    def fit(self, progress: Progress) -> tuple[Knowledge, dict[str, Any]]:
        """The knowledge with its weights fitted, and a summary of how well they do."""
        fitted, summary = dict(self.knowledge.weights), {"held_out": len(self.rows)}
        examples, tried = self.word_examples(progress)
        examples |= {way: self._picture_examples(way) for way in self.left_out}
        fitted |= {way: weights.fit(found, fitted[way]) for way, found in examples.items()}
        chances = np.array(
            [weights.chance(weights.log_odds(fitted["taught"], e, len(self.rows))) for e in tried.values()]
        )
        truth = self.truth[:, list(tried)].T
        return replace(self.knowledge, weights=fitted), summary | {
            "tag_precision": _mean_precision(chances, truth),
            "tag_honesty": honesty(chances, truth),
        }

    def _placed_without_tags(self, inferences: Inferences) -> Inferences:
        clusters = inferences.membership.clusters.copy()
        clusters[self.rows] = self.knowledge.tree.place(list(map(_untagged, self.documents))).membership.clusters
        return replace(inferences, membership=replace(inferences.membership, clusters=clusters))

    def word_examples(self, progress: Progress) -> tuple[dict[str, list[Examples]], dict[int, Evidence]]:
        tags, anything = self.knowledge.tags, NeverInferred(())
        examples: dict[str, list[Examples]] = {"taught": [], "untaught": []}
        tried: dict[int, Evidence] = {}
        columns = range(0, tags.taught, tags.taught // MAX_TAGS + 1)
        for done, column in enumerate(columns):
            progress("Weighing the evidence", done, len(columns))
            concept = Concept(self.stack, tags.names[column], anything, blind=True)
            for way, found in examples.items():
                evidence = concept.exactly(concept.evidence(column if way == "taught" else None), self.rows)
                found.append(self._thinned(way, evidence, self.truth[:, column], tags.holders[column]))
                if way == "taught":
                    tried[column] = evidence
        return examples, tried

    def _picture_examples(self, way: str) -> list[Examples]:
        pictured = [(work.encoding if way == "by_encoding" else work.regions) is not None for work in self.documents]
        scores, tags = self.left_out[way][pictured], self.knowledge.tags
        evidence = annotating.evidence(self.knowledge, way, scores, self.inferences.sightings, self.rows[pictured])
        return [self._thinned(way, evidence, self.truth[pictured], tags.holders)]

    def _thinned(self, way: str, evidence: Evidence, truth: np.ndarray, holders: np.ndarray) -> Examples:
        odds = weights.log_odds(self.knowledge.weights[way], evidence, truth.shape)
        keep = np.where(truth, 1, (20 * weights.chance(odds)).clip(LEAST_KEPT, 1))
        kept = self.random.random(truth.shape, np.float32) < keep
        # Common tags would otherwise decide the weights alone.
        counts = 10 / np.maximum(holders, 10) / keep
        sample = {name: np.broadcast_to(value, truth.shape)[kept] for name, value in evidence.items()}
        return Examples(sample, truth[kept], counts[kept])


def honesty(chances: np.ndarray, truth: np.ndarray) -> list[list[float]]:
    """For each stated confidence: the share of right suggestions among those shown at about it, and their number."""
    shown = ((stated, abs(chances - stated) <= 0.05) for stated in CONFIDENCES)
    return [[stated, round(float(truth[near].mean()), 3), int(near.sum())] for stated, near in shown if near.any()]


def _mean_precision(chances: np.ndarray, truth: np.ndarray) -> float:
    ranked = np.take_along_axis(truth, np.argsort(-chances, axis=1), axis=1)[truth.any(1)]
    precisions = ranked.cumsum(1) / np.arange(1, ranked.shape[1] + 1)
    return round(float(((precisions * ranked).sum(1) / ranked.sum(1)).mean()), 3)


def _untagged(document: Document) -> Document:
    terms = [term for term in document.terms if term.field != "tags"]
    return replace(document, text={**document.text, "tags": ()}, terms=terms)
