"""The region, size and rotation of an image request, worked out for an image of a given size."""

import re
from typing import NamedTuple

from vitrine.collection.decoding import ACCESS_SIZE

MAX_SIDE = ACCESS_SIZE
WHOLE = r"([0-9]{1,9})"
REAL = r"([0-9]{1,9}(?:\.[0-9]{1,20})?)"


class BadRequest(ValueError):
    """A parameter that the specification has answered with 400."""


class Size(NamedTuple):
    width: int
    height: int


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top)


def region(text: str, image: Size) -> Box:
    if text == "full":
        return Box(0, 0, *image)
    if text == "square":
        side = min(image)
        left, top = (image.width - side) // 2, (image.height - side) // 2
        return Box(left, top, left + side, top + side)
    if match := re.fullmatch(",".join([WHOLE] * 4), text):
        x, y, width, height = map(float, match.groups())
    elif match := re.fullmatch("pct:" + ",".join([REAL] * 4), text):
        x, y, width, height = (float(share) * side / 100 for share, side in zip(match.groups(), image * 2, strict=True))
    else:
        raise BadRequest("The region must be full, square, x,y,w,h or pct:x,y,w,h.")
    if not (width and height and x < image.width and y < image.height):
        raise BadRequest(f"The region is empty or outside the image, which is {image.width} by {image.height}.")
    left, top = min(round(x), image.width - 1), min(round(y), image.height - 1)
    right, bottom = max(round(x + width), left + 1), max(round(y + height), top + 1)
    return Box(left, top, min(right, image.width), min(bottom, image.height))


def size(text: str, part: Size) -> Size:
    may_enlarge = text.startswith("^")
    text = text.removeprefix("^")
    most = MAX_SIDE / max(part) if may_enlarge else 1
    if text == "max":
        wanted = scaled(part, most)
    elif match := re.fullmatch(f"!{WHOLE},{WHOLE}", text):
        wanted = scaled(part, min(int(match[1]) / part.width, int(match[2]) / part.height, most))
    elif match := re.fullmatch(f"pct:{REAL}", text):
        wanted = scaled(part, float(match[1]) / 100)
    elif match := re.fullmatch(f"{WHOLE},", text):
        wanted = scaled(part, int(match[1]) / part.width)
    elif match := re.fullmatch(f",{WHOLE}", text):
        wanted = scaled(part, int(match[1]) / part.height)
    elif match := re.fullmatch(f"{WHOLE},{WHOLE}", text):
        wanted = Size(int(match[1]), int(match[2]))
    else:
        raise BadRequest("The size must be max, pct:n, !w,h or w,h with either side left out. A ^ allows enlarging.")
    if not 1 <= min(wanted) <= max(wanted) <= MAX_SIDE:
        raise BadRequest(f"Each side must be from 1 to {MAX_SIDE} pixels.")
    if not may_enlarge and (wanted.width > part.width or wanted.height > part.height):
        raise BadRequest(f"The region is only {part.width} by {part.height}. Start the size with ^ to enlarge it.")
    return wanted


def rotation(text: str) -> tuple[bool, float]:
    """Whether to mirror first, and the degrees clockwise."""
    match = re.fullmatch(f"(!?){REAL}", text)
    if not match or float(match[2]) > 360:
        raise BadRequest("The rotation must be from 0 to 360 degrees. A ! before it mirrors the image.")
    return bool(match[1]), float(match[2]) % 360


def scaled(part: Size, factor: float) -> Size:
    """Keeps the shape as closely as whole pixels can: the short side of a sliver stays one pixel."""
    least = min(1, round(max(part) * factor))
    return Size(*(max(least, round(side * factor)) for side in part))
