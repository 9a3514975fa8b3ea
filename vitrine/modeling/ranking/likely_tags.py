"""The tags that works probably deserve and don't have."""

from typing import NamedTuple, Self

import numpy as np

from vitrine.modeling.corpus import Progress, no_progress
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import weights
from vitrine.modeling.ranking.concepts import LIKELY, Concept
from vitrine.modeling.ranking.stack import Stack


class LikelyTags(NamedTuple):
    """One entry for each pair of a row and a tag's column."""

    rows: np.ndarray
    tags: np.ndarray
    chances: np.ndarray

    @classmethod
    def of(cls, stack: Stack, progress: Progress = no_progress) -> Self:
        """Other tags are no evidence here, just as they weren't when the chances were calibrated."""
        assert stack.knowledge
        known, fitted, anything = stack.knowledge.tags, stack.knowledge.weights["taught"], NeverInferred(())
        parts = [(np.zeros(0, np.int32), np.zeros(0, np.int16), np.zeros(0, np.float32))]
        for column, name in enumerate(known.names[: known.taught]):
            progress("Suggesting tags", column, known.taught)
            concept = Concept(stack, name, anything, blind=True)
            evidence, open_to = concept.evidence(column), concept.permitted
            open_to[concept.holders] = False
            rough = weights.chance(weights.log_odds(fitted, evidence, stack.size))
            rows = np.flatnonzero((rough >= LIKELY / 2) & open_to).astype(np.int32)
            chances = weights.chance(weights.log_odds(fitted, concept.exactly(evidence, rows), len(rows)))
            rows, chances = rows[chances >= LIKELY], chances[chances >= LIKELY]
            parts.append((rows, np.full(len(rows), column, np.int16), chances))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
