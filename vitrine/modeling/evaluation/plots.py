"""The geometry of the report's plots. Places are percentages of a plot's size, from its left and its top."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from vitrine.modeling.evaluation.study import Findings

Plot = dict[str, Any]
TICKS = 5
BINS = 15


class Axis:
    """Runs between round numbers that enclose the values."""

    def __init__(self, values: Sequence[float], upwards: bool = False, least_step: float = 0.0) -> None:
        low, high = min(values), max(values)
        rough = max((high - low) / TICKS, least_step) or 1.0
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough * 0.999)
        first = math.floor(low / step + 1e-9)
        self.values = [step * n for n in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
        self.upwards = upwards

    def __call__(self, value: float) -> float:
        share = (value - self.values[0]) / (self.values[-1] - self.values[0])
        return round(100 * (1 - share if self.upwards else share), 2)

    @property
    def ticks(self) -> list[dict[str, Any]]:
        return [{"at": self(value), "label": f"{value:g}"} for value in self.values]


def likelihood(passes: Sequence[float], held_out: float) -> Plot:
    x, y = Axis([0, len(passes)], least_step=1), Axis([*passes, held_out], upwards=True)
    points = [{"x": x(number), "y": y(value), "label": f"{value:.2f}"} for number, value in enumerate(passes, 1)]
    return {"x": x.ticks, "y": y.ticks, "points": points, "joined": True, "rule": y(held_out)}


def leaf_sizes(sizes: Sequence[int]) -> Plot:
    width = max(sizes) // BINS + 1
    counts = np.bincount(np.array(sizes) // width).tolist()
    x, y = Axis([0, len(counts) * width], least_step=1), Axis([0, max(counts)], upwards=True, least_step=1)
    bars = [
        {"x": x(number * width), "width": x(width), "y": y(count), "height": round(100 - y(count), 2)}
        for number, count in enumerate(counts)
    ]
    return {"x": x.ticks, "y": y.ticks, "bars": bars}


def words(scored: Sequence[Findings]) -> Plot:
    x, y = Axis([0, 1]), Axis([0, 1], upwards=True)
    points = [{"x": x(word["recall"]), "y": y(word["precision"]), "label": word["word"]} for word in scored]
    return {"x": x.ticks, "y": y.ticks, "points": points}


def of(findings: Findings) -> dict[str, Plot]:
    return {
        "likelihood": likelihood(findings["likelihood"]["passes"], findings["likelihood"]["held_out"][0]),
        "leaf_sizes": leaf_sizes(findings["shape"]["leaf_sizes"]),
        "words": words(findings["words"]),
    }
