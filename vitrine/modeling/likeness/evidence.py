"""What one pictorial item of a query says about every work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from vitrine.modeling.likeness.locating import Box

NEAR_COSINES = (0.2, 0.8)
STEP_WIDTH = 0.04


class Match(NamedTuple):
    """Where in a work's picture an item matched. With `copy`, the query is that very part of it."""

    region: int | None
    box: Box
    copy: bool = False


# Log ratio and presence of some rows.
Verdict = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Evidence:
    log_ratio: np.ndarray  # (works,) log P(item | work) / P(item); 0 for a work with no picture
    presence: np.ndarray  # (works,) the chance that the work shows it
    match: Callable[[int], Match | None]  # for one row
    exact: Callable[[np.ndarray], Verdict] | None = None  # None where every row is exact already

    def sharpened(self, rows: np.ndarray) -> Self:
        """In a large collection only the likest works are scored exactly. Give the rows that other items favour."""
        if not self.exact:
            return self
        log_ratio, presence = self.log_ratio.copy(), self.presence.copy()
        log_ratio[rows], presence[rows] = self.exact(rows)
        return replace(self, log_ratio=log_ratio, presence=presence)


class Kernel(NamedTuple):
    """Turns cosines into evidence: a gentle slope that orders all works, and a step up for the near ones."""

    slope: float
    rarity: float
    floor: float  # against 1 for a near work: the lower, the higher the step

    def against(self, usual: np.ndarray) -> Callable[[np.ndarray], Verdict]:
        """Cosines run higher for a patch of sky than for a face, so the step is put above all but `rarity` of `usual`.

        That is always the same sample of works, so that works added later are judged like the rest.
        """
        near = np.float32(np.clip(np.quantile(usual, 1 - self.rarity), *NEAR_COSINES))

        def judge(cosines: np.ndarray, baseline: float) -> Verdict:
            cosines = cosines.clip(-1, 1)
            presence = 1 / (1 + np.exp((near - cosines) / STEP_WIDTH))
            return self.slope * cosines + np.log(self.floor + presence) - baseline, presence

        # The query's own work may be in the sample, and mustn't raise the bar for the others.
        baseline = float(np.log(np.exp(judge(np.minimum(usual, near), 0)[0]).mean()))
        return lambda cosines: judge(cosines, baseline)
