"""One thing that a query asks for, and the chance that each work has it.

A work has it if its record says so or, failing that, if the model infers it: P = written + (1 - written) * inferred.
The inferred chance pools its evidence in log-odds, with weights fitted on held-out works.
"""

from functools import cached_property

import numpy as np

from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import inferred, tags, weights
from vitrine.modeling.ranking.causes import LISTING_LIFT, Cause, lifts, shared_out
from vitrine.modeling.ranking.evidence import Evidence, Sparse, at
from vitrine.modeling.ranking.records import BIT, forms_of
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.written import Literal, Related
from vitrine.modeling.vectors import leading

LIKELY = 0.15
# A related word of at least this weight lists a work whatever the picture says.
LISTING_WEIGHT = 0.25
# Unless it is a synonym that this many works have, and this share: a landscape is "a painting".
VAGUE_WORKS, VAGUE_SHARE = 50, 0.1
KINDRED_COSINE = 0.55
KINDRED = 6
LEAST_SHARE = 0.15
MOST_UNSAID = 0.35
# From about this fit, a picture shows a word that no record has.
CONVINCING_FIT = 6.5
CONVINCERS = 200
# A region is pointed out from this many standard deviations.
OUTSTANDING_REGION = 2
SEED_WEIGHTS = {"title": 1.0, "synonym": 1.0, "kind": 0.7, "description": 0.5, "kindred": 0.5}


class Concept:
    """`vector` is the text's, where the lexicon lacks it. `blind` hides all tags, as weights are fitted on them."""

    def __init__(
        self,
        stack: Stack,
        text: str,
        never: NeverInferred,
        *,
        infer: bool = True,
        vector: np.ndarray | None = None,
        blind: bool = False,
    ) -> None:
        self.stack, self.text, self.never, self.blind = stack, text, never, blind
        self.literal = Literal(stack, forms_of(text), 0xFFFF ^ (BIT["tags"] if blind else 0))
        self.key = " ".join(self.literal.forms)
        self.infer = infer and not never.matches(text)
        self.lexicon = stack.knowledge.lexicon if stack.knowledge else None
        self.word = self.lexicon.numbers.get(self.key) if self.lexicon else None
        self.vector = self.lexicon.vectors[self.word] if self.lexicon and self.word is not None else vector

    @cached_property
    def tag(self) -> int | None:
        """Its column among the learned tags, so long as a public work still has it."""
        known = self.stack.knowledge.tags if self.stack.knowledge else None
        column = known.columns.get(self.key) if known else None
        if known is None or column is None or column >= known.taught:
            return None
        return column if len(self.holders) else None

    @cached_property
    def holders(self) -> np.ndarray:
        return self.stack.rows(lambda index: index.values.tags.get(self.key))

    @cached_property
    def related(self) -> Related:
        near = self.lexicon.nearest(self.vector, KINDRED) if self.lexicon and self.vector is not None else []
        return Related(self.literal, self.text, [pair for pair in near if pair[1] >= KINDRED_COSINE], self.never)

    @cached_property
    def _look(self) -> np.ndarray | None:
        if self.lexicon is None or self.vector is None:
            return None
        return self.lexicon.look(self.vector) if self.word is None else self.lexicon.looks(np.array([self.word]))[0]

    @cached_property
    def _said(self) -> dict[str, Sparse]:
        return self.literal.evidence() | self.related.evidence

    @cached_property
    def _seeds(self) -> Sparse:
        """The works whose records speak of it, one way or another."""
        said = self._said
        seeds = ((said[name].rows, weight * said[name].values) for name, weight in SEED_WEIGHTS.items() if name in said)
        return Sparse.strongest(seeds, self.stack.size)

    @cached_property
    def _shared_evidence(self) -> Evidence:
        stack = self.stack
        evidence: Evidence = self._said
        if stack.knowledge and len(self._seeds.rows):
            topology = stack.knowledge.tree.parameters.topology
            evidence = {**evidence, "group": inferred.grouped(stack, topology, self._seeds)}
        if self._look is None:
            return evidence
        return {**evidence, **inferred.seen(stack, self._look, self.word)}

    def evidence(self, column: int | None) -> Evidence:
        """With what was learned of the tag in this column or, with none, with an echo of the likeliest works."""
        stack, knowledge, evidence = self.stack, self.stack.knowledge, self._shared_evidence
        if knowledge is None or not knowledge.tags.taught:
            return evidence
        learner = knowledge.learners["whole"]
        if column is not None:
            scores = stack.inferred(lambda inferences: inferences.learned[column]) * np.float32(1 / tags.STEPS)
            evidence = {**evidence, **learner.evidence(scores, column)}
            # The learner has read the title too, and it mustn't count twice.
            if isinstance(titled := evidence.get("title"), Sparse):
                evidence["title_learned"] = Sparse(titled.rows, scores[titled.rows])
        elif "group" in evidence or "picture" in evidence:
            # The first pass has the shipped weights, so that fitting the others doesn't move it.
            first = weights.log_odds(weights.defaults(bool(self.lexicon))["untaught"], evidence, stack.size)
            evidence = {
                **evidence,
                "echo": inferred.echo(stack, learner, weights.chance(first) * stack.alive, self._echoes),
            }
        return evidence

    def _echoes(self, column: int) -> bool:
        assert self.stack.knowledge
        known = self.stack.knowledge.tags
        return column != known.columns.get(self.key) and not self.never.matches(known.names[column])

    def exactly(self, evidence: Evidence, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The evidence for some ascending rows, with nothing left out of their pictures."""
        if self._look is None or not self.stack.is_pruned:
            return at(evidence, rows)
        return at(evidence, rows) | inferred.seen(self.stack, self._look, self.word, rows)

    @cached_property
    def _pooled(self) -> tuple[weights.Weights, Evidence]:
        fitted = self.stack.knowledge.weights if self.stack.knowledge else weights.defaults(encoder=False)
        return fitted["untaught" if self.tag is None else "taught"], self.evidence(self.tag)

    @cached_property
    def permitted(self) -> np.ndarray:
        """The works of which this may be inferred."""
        permitted = self.stack.describable & self.infer
        permitted[self.stack.rows(lambda index: index.values.rejected.get(self.key))] = False
        return permitted

    @cached_property
    def inferred(self) -> np.ndarray:
        if not self.infer:
            return np.zeros(self.stack.size, np.float32)
        return self._inferred(self._pooled[1], self.permitted)

    def _inferred(self, evidence: Evidence, permitted: np.ndarray) -> np.ndarray:
        chances = weights.chance(weights.log_odds(self._pooled[0], evidence, len(permitted)))
        chances *= permitted
        chances *= np.float32(self._meant)
        return chances

    @cached_property
    def _meant(self) -> float:
        """Some picture always suits a word best. Where no record has it either, that picture must be convincing."""
        evidence = self._shared_evidence
        if self.tag is not None:
            return 1.0
        if any(name in evidence for name in ("title", "synonym", "kind", "description")):
            return self.literal.as_subject
        best = 0.0
        if "fit" in evidence and self.stack.describable.any():
            rows = np.sort(leading(np.where(self.stack.describable, np.asarray(evidence["fit"]), -9), CONVINCERS))
            best = float(self.exactly(evidence, rows)["fit"].max(where=self.stack.describable[rows], initial=0))
        return self.literal.as_subject * float(weights.chance(np.array([2 * (best - CONVINCING_FIT)]))[0])

    @cached_property
    def written(self) -> Sparse:
        scattered = self.related.scattered if self.infer else None
        return (
            Sparse.strongest([self.literal.matches, scattered], self.stack.size) if scattered else self.literal.matches
        )

    @cached_property
    def _named_otherwise(self) -> np.ndarray:
        """Where the record has a kind of it, or another word for it."""
        named = np.zeros(self.stack.size, bool)
        for name in ("synonym", "kind") if self.infer else ():
            if found := self.related.evidence.get(name):
                rows = found.rows[found.values >= LISTING_WEIGHT]
                if name == "kind" or len(rows) < max(VAGUE_WORKS, VAGUE_SHARE * self.stack.living):
                    named[rows] = self.permitted[rows]
        return named

    @cached_property
    def presence(self) -> np.ndarray:
        chances, (rows, written) = self._unwritten(self.inferred), self.written
        chances[rows] += written * (1 - chances[rows])
        return chances

    def _unwritten(self, inferred: np.ndarray) -> np.ndarray:
        return inferred * (1 - self._background) + self._background

    @cached_property
    def _background(self) -> np.float32:
        """The chance that is left with no evidence, so that a rare word's absence costs more than a common one's.

        No tag has taught how common this is. But what many titles mention, such as men, far more works show unsaid.
        """
        least = 0.02 * len(self.literal.found.rows) / max(self.stack.living, 1) + 1e-6
        if self.tag is not None or not self.infer:
            return np.float32(least)
        mentioned = self._seeds.values.sum() / (self.stack.living + 100)
        return np.float32(least + min((15 * mentioned) ** 2, MOST_UNSAID) * self.literal.as_subject)

    def sharpen(self, rows: np.ndarray) -> None:
        """Makes the chances of some ascending rows exact, in a collection so large that they begin rough."""
        if self.infer and self._look is not None:
            presence, exact = self.presence, self._inferred(self.exactly(self._pooled[1], rows), self.permitted[rows])
            self.inferred[rows], chances = exact, self._unwritten(exact)
            presence[rows] = chances + self.written.at(rows) * (1 - chances)

    @cached_property
    def listed(self) -> np.ndarray:
        """Where it is likely: probable enough, and clearly more so than in the collection at large."""
        usual = float(self.inferred.sum()) / max(self.stack.living, 1)
        listed = self._named_otherwise | (self.inferred >= min(max(1.5 * usual, LIKELY), 0.5))
        listed[self.written.rows] = True
        return listed

    def causes(self, rows: np.ndarray) -> list[list[Cause]]:
        shares = (self.written.at(rows) / self.presence[rows]).tolist()
        guessed = rows[self.listed[rows] & (self.literal.matches.at(rows) < 0.5)]
        guesses = (
            dict(zip(guessed.tolist(), self._guesses(guessed), strict=True)) if self.infer and len(guessed) else {}
        )
        causes = []
        for row, share, fields in zip(rows.tolist(), shares, self.literal.fields(rows), strict=True):
            own = [Cause("catalogued", share / len(fields), self.text, self.text, field) for field in fields]
            rest = 1 - share if own else 1.0
            others = (cause._replace(share=cause.share * rest) for cause in guesses.get(row, ()))
            causes.append(own + [cause for cause in others if cause.share >= LEAST_SHARE])
        return causes

    def _guesses(self, rows: np.ndarray) -> list[list[Cause]]:
        fitted, evidence = self._pooled
        lifted = {
            kind: lift * self.permitted[rows] for kind, lift in lifts(fitted, at(evidence, rows), len(rows)).items()
        }
        related, named = self.related.best(rows), self._named_otherwise[rows] | (self.written.at(rows) > 0)
        lifted["related"] = np.maximum(lifted["related"], LISTING_LIFT * named) * np.isin(rows, list(related))
        tag = self.stack.knowledge.tags.names[self.tag] if self.stack.knowledge and self.tag is not None else ""
        return [
            shared_out(
                self.text,
                {kind: float(lift[place]) for kind, lift in lifted.items()},
                {"related": related.get(row, ()), "tag": (tag,)},
            )
            for place, row in enumerate(rows.tolist())
        ]

    def region(self, row: int) -> tuple[int, np.ndarray] | None:
        """The region that seems to show it, if one stands out."""
        evidence = self._shared_evidence if self.word is not None and self.infer and self.permitted[row] else {}
        if "region" not in evidence or self.word is None or np.asarray(evidence["region"])[row] < OUTSTANDING_REGION:
            return None
        number, row = self.stack.locate(row)
        return self.stack.sightings[number].region(self.word, row)
