"""One thing that a query asks for, and the chance that each work has it.

A work has it if its record says so or, failing that, if the model infers it: P = written + (1 - written) * inferred.
The inferred chance pools its evidence in log-odds, with weights fitted on held-out works.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import inferred, tags, weights
from vitrine.modeling.ranking.records import BIT, forms_of
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.written import Literal, Related

LIKELY = 0.15
# A related word of at least this weight lists a work whatever the picture says.
LISTING_WEIGHT = 0.25
KINDRED_COSINE = 0.55
KINDRED = 6
LEAST_SHARE = 0.15
SEED_WEIGHTS = {"title": 1.0, "synonym": 1.0, "kind": 0.7, "description": 0.5, "kindred": 0.5}
CAUSES = {
    "related": ("partial", "synonym", "kind", "kindred"),
    "tag": ("learned", "well_learned"),
    "picture": ("picture", "region", "fit"),
    "group": ("group",),
    "alike": ("echo",),
}


class Cause(NamedTuple):
    """Why a work matches. `found` is the catalogue's word or tag, and `share` the cause's posterior."""

    kind: str
    share: float
    asked: str = ""
    found: str = ""
    field: str = ""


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
    def _shared_evidence(self) -> dict[str, np.ndarray | float]:
        stack, said = self.stack, self.literal.evidence() | self.related.evidence
        evidence: dict[str, np.ndarray | float] = {**said, "support": -3.5}
        if seeds := [np.float32(weight) * said[name] for name, weight in SEED_WEIGHTS.items() if name in said]:
            strongest = np.maximum.reduce(seeds)
            rows = np.flatnonzero(strongest > 0)
            evidence["support"] = np.log(strongest.sum() / stack.living + np.exp(-8.5)) + 5
            if stack.knowledge and len(rows):
                topology = stack.knowledge.tree.parameters.topology
                evidence["group"] = inferred.grouped(stack, topology, rows, strongest[rows])
        if self.vector is not None and stack.sightings:
            evidence |= inferred.seen(stack, self.vector, self.word)
        return evidence

    def evidence(self, column: int | None) -> weights.Evidences:
        """With what was learned of the tag in this column or, with none, with an echo of the likeliest works."""
        stack, knowledge, evidence = self.stack, self.stack.knowledge, self._shared_evidence
        if knowledge and column is not None:
            learned = stack.inferred(lambda inferences: inferences.learned[column]) * np.float32(1 / tags.STEPS)
            return evidence | knowledge.tags.evidence(learned, column)
        if knowledge and len(knowledge.context_variances) and ("group" in evidence or "picture" in evidence):
            # The first pass has the shipped weights, so that fitting the others doesn't move it.
            first = weights.log_odds(weights.defaults(bool(self.lexicon))["untaught"], evidence, stack.size)
            chances = weights.chance(first + 1) * stack.alive
            return evidence | {"echo": inferred.echo(stack, knowledge.context_variances, chances)}
        return evidence

    @cached_property
    def _pooled(self) -> tuple[weights.Weights, weights.Evidences]:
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
        fitted, evidence = self._pooled
        meant = 1.0 if self.tag is not None else self.literal.as_subject * self._in_collection(evidence)
        return weights.chance(weights.log_odds(fitted, evidence, self.stack.size)) * np.float32(meant) * self.permitted

    def _in_collection(self, evidence: weights.Evidences) -> float:
        """Some picture always suits a word best. Where no record has it either, that picture must be convincing."""
        if any(name in evidence for name in ("title", "synonym", "kind", "description")):
            return 1.0
        return float(weights.chance(np.array(4 * evidence.get("seen", -1.0) - 2)))

    @cached_property
    def written(self) -> np.ndarray:
        chances = self.literal.chances
        if not self.infer:
            return chances
        if self.related.scattered is not None:
            chances = np.maximum(chances, self.related.scattered)
        for name in ("synonym", "kind"):
            if name in self.related.evidence:
                listed = (self.related.evidence[name] >= LISTING_WEIGHT) & self.permitted
                chances = np.maximum(chances, listed * np.float32(LIKELY))
        return chances

    @cached_property
    def presence(self) -> np.ndarray:
        # The little that is left for works without it makes a rare word's absence cost more than a common one's.
        background = 0.02 * len(self.literal.found.rows) / max(self.stack.living, 1) + 1e-6
        return self.written + (1 - self.written) * (self.inferred + np.float32(background)).clip(max=1)

    @cached_property
    def listed(self) -> np.ndarray:
        """Where it is likely: probable enough, and clearly more so than in the collection at large."""
        usual = float(self.inferred.sum()) / max(self.stack.living, 1)
        return (self.written > 0) | (self.inferred >= min(max(1.5 * usual, LIKELY), 0.5))

    def causes(self, rows: np.ndarray) -> list[list[Cause]]:
        shares = (self.written[rows] / self.presence[rows]).tolist()
        guessed = rows[self.listed[rows] & (self.literal.chances[rows] < 0.5)]
        guesses = (
            dict(zip(guessed.tolist(), self._guesses(guessed), strict=True)) if self.infer and len(guessed) else {}
        )
        causes = []
        for row, share in zip(rows.tolist(), shares, strict=True):
            fields = self.literal.fields(row)
            own = [Cause("catalogued", share / len(fields), self.text, self.text, field) for field in fields]
            rest = 1 - share if own else 1.0
            others = (cause._replace(share=cause.share * rest) for cause in guesses.get(row, ()))
            causes.append(own + [cause for cause in others if cause.share >= LEAST_SHARE])
        return causes

    def _guesses(self, rows: np.ndarray) -> list[list[Cause]]:
        """The inferred chance is shared out by how much each cause raises the odds."""
        fitted, evidence = self._pooled
        raised = {
            kind: sum(
                (fitted.get(name, 0) * np.asarray(evidence[name])[rows] for name in names if name in evidence),
                np.zeros(len(rows)),
            ).clip(0)
            for kind, names in CAUSES.items()
        }
        related = self.related.best(rows)
        tag = self.stack.knowledge.tags.names[self.tag] if self.stack.knowledge and self.tag is not None else ""
        guesses = []
        for place, row in enumerate(rows.tolist()):
            lifts = {kind: float(lift[place]) * self.permitted[row] for kind, lift in raised.items()}
            lifts["related"] = max(lifts["related"], 4.0 * (self.written[row] > 0)) if row in related else 0.0
            found = {"related": related.get(row, ()), "tag": (tag,)}
            ranked = sorted((kind for kind in lifts if lifts[kind]), key=lifts.__getitem__, reverse=True)
            total = sum(lifts.values())
            guesses.append(
                [Cause(kind, float(lifts[kind] / total), self.text, *found.get(kind, ())) for kind in ranked]
            )
        return guesses

    def region(self, row: int) -> tuple[int, np.ndarray] | None:
        """The region that seems to show it, if one stands out."""
        evidence = self._shared_evidence if self.word is not None and self.infer and self.permitted[row] else {}
        if "region" not in evidence or self.word is None or np.asarray(evidence["region"])[row] < 2:
            return None
        number, row = self.stack.locate(row)
        return self.stack.sightings[number].region(self.word, row)
