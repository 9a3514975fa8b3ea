"""The geometry of the likelihood curve. A template draws it as SVG."""

from collections.abc import Sequence
from typing import NamedTuple

# The plotting area, in the units of the template's viewBox.
LEFT, RIGHT, TOP, BOTTOM = 70, 630, 14, 186


class Curve(NamedTuple):
    """Coordinates are text, since templates would write numbers with the language's decimal mark."""

    points: list[tuple[str, str]]
    low: float
    high: float
    first: float
    last: float


def curve(values: Sequence[float]) -> Curve | None:
    if len(values) < 2:
        return None
    low, high = min(values), max(values)
    step, scale = (RIGHT - LEFT) / (len(values) - 1), (BOTTOM - TOP) / (high - low or 1)
    points = [(f"{LEFT + n * step:.1f}", f"{BOTTOM - (value - low) * scale:.1f}") for n, value in enumerate(values)]
    return Curve(points, low, high, values[0], values[-1])
