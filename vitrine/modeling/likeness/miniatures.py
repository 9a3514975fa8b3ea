"""Each work's grey miniature, as a JPEG a third of its size."""

from typing import NamedTuple

import cv2
import numpy as np

FORMAT = (cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_OPTIMIZE, 1)


def compressed(miniature: np.ndarray) -> np.ndarray:
    return cv2.imencode(".jpg", miniature, FORMAT)[1]


class Miniatures(NamedTuple):
    data: np.ndarray
    starts: np.ndarray  # (works + 1,) in `data`
    aspects: np.ndarray  # (works,) width over height, since a miniature is squeezed square

    def of(self, work: int) -> tuple[np.ndarray, float]:
        grey = cv2.imdecode(self.data[self.starts[work] : self.starts[work + 1]], cv2.IMREAD_GRAYSCALE)
        assert grey is not None
        return grey, float(self.aspects[work])
