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
        known, anything = stack.knowledge.tags, NeverInferred(())
        parts = [(np.zeros(0, np.int32), np.zeros(0, np.int16), np.zeros(0, np.float32))]
        for column, name in enumerate(known.names[: known.taught]):
            progress("Suggesting tags", column, known.taught)
            concept = Concept(stack, name, anything, blind=True)
            odds = weights.log_odds(stack.knowledge.weights["taught"], concept.evidence(column), stack.size)
            chances = weights.chance(odds) * concept.permitted
            chances[concept.holders] = 0
            rows = np.flatnonzero(chances >= LIKELY).astype(np.int32)
            parts.append((rows, np.full(len(rows), column, np.int16), chances[rows]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
