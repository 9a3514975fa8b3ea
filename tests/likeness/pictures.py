"""Invented pictures of two kinds: soft colourful 'paintings' and grainy grey 'stones'."""

from functools import cache

import cv2
import numpy as np

from vitrine.modeling import regions
from vitrine.modeling.corpus import Document


def painting(seed, width=260, height=200):
    random = np.random.default_rng(seed)
    pixels = cv2.resize(random.integers(40, 220, (4, 4, 3), np.uint8), (width, height), interpolation=cv2.INTER_CUBIC)
    for _ in range(40):
        centre = random.integers(0, (width, height)).tolist()
        cv2.circle(pixels, centre, int(random.integers(5, 22)), random.integers(0, 255, 3).tolist(), -1)
    return pixels


def stone(seed, width=200, height=260):
    random = np.random.default_rng(seed)
    veins = cv2.resize(random.normal(140, 25, (20, 16)), (width, height), interpolation=cv2.INTER_CUBIC)
    return (veins + random.normal(0, 14, veins.shape)).clip(0, 255).astype(np.uint8)[..., None].repeat(3, 2)


def banded(*colours):
    return np.array(colours, np.uint8)[:, None].repeat(120 // len(colours), 0).repeat(120, 1)


def document(number, pixels, **fields):
    return Document(number, {name: [value] for name, value in fields.items()}, regions=regions.analyse(pixels))


@cache
def museum():
    """Rows 0 to 19 are paintings, 20 to 39 stones, and 40 has no picture."""
    paintings = [document(n, painting(n), classification="Paintings", medium="Oil") for n in range(20)]
    stones = [document(n, stone(n), classification="Sculpture", medium="Marble") for n in range(20, 40)]
    return (*paintings, *stones, Document(40, {"classification": ["Paintings"]}))
