"""Whether one picture is a part of another, and where, judged from their miniatures."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import cv2
import numpy as np

from vitrine.modeling.likeness.vectors import unit
from vitrine.modeling.regions.planes import resized

Box = tuple[float, float, float, float]

FEWEST_PIXELS = 56
THINNEST = 4
CHECKED = 8
SURE_ODDS = 3.0
# The kind of motion, when to stop, no mask, and no blurring.
ALIGNMENT: Any = (cv2.MOTION_AFFINE, (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-4), None, 1)
# Small templates fit anywhere by chance, so larger ones are preferred.
SIZE_BONUS = 0.25
# A logistic regression on crops of museum pictures against their look-alikes. Its cues: agreement of fine detail,
# size, change of contrast, distortion, a constant.
COPY_WEIGHTS = np.array([7.3, 2.55, -4.9, -6.4, -23.7])


class Place(NamedTuple):
    fit: float
    left: int
    top: int
    template: np.ndarray


class Found(NamedTuple):
    log_odds: float  # that the one is a copy of this part of the other
    box: Box


def _grain(grey: np.ndarray) -> np.ndarray:
    """Fine detail at even contrast, so that one strong outline can't make a match: a unit vector."""
    detail = cv2.GaussianBlur(grey, (3, 3), 0.6) - cv2.GaussianBlur(grey, (0, 0), 1.5)
    return unit((detail / np.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), 1.5) + 1)).ravel())


class Detail:
    """A query's miniature, which is squeezed square like those that it is looked for in."""

    def __init__(self, miniature: np.ndarray, aspect: float, smallest: float = 0.16) -> None:
        self.scales = 0.9 ** np.arange(np.log(smallest) / np.log(0.9))
        self.miniature, self.aspect = np.asarray(miniature, np.float32), aspect
        self._templates: dict[tuple[int, int], np.ndarray | None] = {}

    def _template(self, width: int, height: int) -> np.ndarray | None:
        """None if at this size it is too small or too blank to be told from anything else."""
        if width * height < FEWEST_PIXELS or min(width, height) < THINNEST:
            return None
        if (width, height) not in self._templates:
            template = resized(self.miniature, width, height)
            self._templates[width, height] = template if template.std() >= 0.5 else None
        return self._templates[width, height]

    def likeliest_place(self, miniature: np.ndarray, aspect: float) -> Place | None:
        """Slide it over a picture at every size. None if the detail is blank or can't fit."""
        target, stretch = miniature.astype(np.float32), self.aspect / aspect
        largest = len(target) * np.array([min(stretch, 1), min(1 / stretch, 1)])
        best = None
        for width, height in np.round(largest * self.scales[:, None]).astype(int).tolist():
            if (template := self._template(width, height)) is None:
                break
            _, correlation, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(target, template, cv2.TM_CCOEFF_NORMED))
            fit = np.arctanh(min(correlation, 0.995)) + SIZE_BONUS * np.log(width * height)
            if best is None or fit > best.fit:
                best = Place(fit, left, top, template)
        return best

    def checked(self, miniature: np.ndarray, place: Place) -> Found:
        """Align it exactly, then compare fine detail, which look-alikes don't share."""
        target, template = miniature.astype(np.float32), place.template
        height, width = template.shape
        warp: np.ndarray = np.array([[1, 0, place.left], [0, 1, place.top]], np.float32)
        with suppress(cv2.error):  # how OpenCV says that it found no better alignment
            warp = cv2.findTransformECC(template, target, warp.copy(), *ALIGNMENT)[1]
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(target, warp, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        cues = [
            np.arctanh(np.clip(_grain(patch) @ _grain(template), -0.999, 0.999)),
            np.log(template.size),
            np.abs(np.log((patch.std() + 1) / (template.std() + 1))),
            np.abs(warp[:, :2] - np.eye(2)).max(),
            1,
        ]
        corners = warp @ np.array([[-0.5, -0.5, 1], [width - 0.5, height - 0.5, 1]]).T + 0.5
        left, top, right, bottom = np.clip(corners.T.ravel() / len(target), 0, 1).tolist()
        return Found(float(COPY_WEIGHTS @ cues), (left, top, right, bottom))

    def found_in(self, pictures: Mapping[int, tuple[np.ndarray, float]]) -> dict[int, Found]:
        """Check the few in which it fits best, of pictures given as a miniature and an aspect."""
        places = {key: place for key, picture in pictures.items() if (place := self.likeliest_place(*picture))}
        likeliest = sorted(places, key=lambda key: -places[key].fit)[:CHECKED]
        return {key: self.checked(pictures[key][0], places[key]) for key in likeliest}
