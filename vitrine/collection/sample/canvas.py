"""A sheet to draw on, in units of its own width and height."""

import math
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

Colour = tuple[int, int, int]
Point = tuple[float, float]

SIDE = 640
# Pillow draws hard edges, so the sheet is drawn larger and reduced.
OVERSAMPLING = 2
INK: Colour = (38, 34, 40)
CREAM: Colour = (242, 234, 216)
COLOURS: dict[str, Colour] = {
    "red": (190, 52, 44),
    "orange": (228, 128, 48),
    "yellow": (234, 192, 66),
    "green": (66, 124, 84),
    "blue": (44, 84, 152),
    "purple": (116, 72, 140),
    "pink": (226, 140, 156),
}


class Drawing(NamedTuple):
    canvas: "Canvas"
    title: str
    description: str
    tags: list[str]


def mixed(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def steps(count: int) -> list[float]:
    """From 0 to 1, both included."""
    return [index / count for index in range(count + 1)]


class Canvas:
    """`aspect` is the width over the height. Radii and line widths are shares of the height."""

    def __init__(self, aspect: float, top: Colour, bottom: Colour | None = None) -> None:
        side = SIDE * OVERSAMPLING
        self.aspect = aspect
        self.size = (side, round(side / aspect)) if aspect >= 1 else (round(side * aspect), side)
        column = Image.new("RGB", (1, 256))
        for row in range(256):
            column.putpixel((0, row), mixed(top, bottom or top, row / 255))
        self.image = column.resize(self.size, Image.Resampling.NEAREST)
        self.pen = ImageDraw.Draw(self.image)

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self.pen.polygon(self._pixels(points), fill=colour)

    def line(self, points: Iterable[Point], colour: Colour, width: float = 0.006) -> None:
        self.pen.line(self._pixels(points), fill=colour, width=round(width * self.size[1]), joint="curve")

    def box(self, x0: float, y0: float, x1: float, y1: float, colour: Colour) -> None:
        self.polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colour)

    def oval(self, centre: Point, radius: float, colour: Colour, stretch: float = 1, turn: float = 0) -> None:
        outline = [(math.cos(math.tau * t) * radius * stretch, math.sin(math.tau * t) * radius) for t in steps(64)]
        self.polygon(self.around(centre, outline, turn), colour)

    def around(self, centre: Point, offsets: Sequence[Point], turn: float = 0) -> list[Point]:
        """Offsets from a centre, turned, as points."""
        cos, sin = math.cos(turn), math.sin(turn)
        return [(centre[0] + (x * cos - y * sin) / self.aspect, centre[1] + x * sin + y * cos) for x, y in offsets]

    def ridge(self, chance: Random, level: float, height: float, roughness: float, colour: Colour) -> None:
        """Fills everything below a wavering line."""
        waves = [(chance.uniform(2, 4) * 2.1**n, chance.uniform(0, math.tau), roughness**n) for n in range(5)]
        edge = [
            (x, level - height * sum(size * math.sin(x * pace + phase) for pace, phase, size in waves))
            for x in steps(200)
        ]
        self.polygon([*edge, (1, 1), (0, 1)], colour)

    def finished(self, chance: Random) -> Image.Image:
        """At its final size, with the grain of paper."""
        image = self.image.reduce(OVERSAMPLING)
        grain = Image.frombytes("L", image.size, chance.randbytes(image.width * image.height))
        return ImageChops.multiply(image, grain.point(lambda value: 245 + value // 25).convert("RGB"))

    def _pixels(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self.size[0], y * self.size[1]) for x, y in points]
