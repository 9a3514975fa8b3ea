"""What one pictorial item of a query says about every work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from vitrine.modeling.likeness.locating import Box

NEAR_COSINES = (0.2, 0.8)
STEP_WIDTH = 0.04


class Match(NamedTuple):
    """Where in a work's picture an item matched. With `copy`, the query is that very part of it."""

    region: int | None
    box: Box
    copy: bool = False


@dataclass(frozen=True)
class Evidence:
    log_ratio: np.ndarray  # (works,) log P(item | work) / P(item); 0 for a work with no picture
    presence: np.ndarray  # (works,) the chance that the work shows it
    match: Callable[[int], Match | None]  # for one row


class Kernel(NamedTuple):
    """Turns cosines into evidence: a gentle slope that orders all works, and a step up for the near ones.

    Cosines run higher for a patch of sky than for a face, so the step is put where all but `rarity` of usual works
    fall below it. `usual` is always the same sample, so that works added later are judged like the rest.
    """

    slope: float
    rarity: float
    floor: float  # against 1 for a near work: the lower, the higher the step

    def __call__(self, cosines: np.ndarray, usual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Log ratio and presence."""
        near = np.float32(np.clip(np.quantile(usual, 1 - self.rarity), *NEAR_COSINES))

        def judge(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            presence = expit((values - near) / np.float32(STEP_WIDTH))
            return self.slope * np.minimum(values, 1) + np.log(self.floor + presence), presence

        scores, presence = judge(cosines)
        # The query's own work may be in the sample, and mustn't raise the bar for the others.
        return scores - float(np.log(np.exp(judge(np.minimum(usual, near))[0]).mean())), presence
