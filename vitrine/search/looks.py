"""How a picture in a query looks: its regions and, where there is one, the encoder's view of it."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from vitrine.collection import images
from vitrine.modeling import analyses
from vitrine.modeling.analyses import ENCODING, REGIONS
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.models import ModelVersion
from vitrine.search import uploads
from vitrine.search.encoding import Encoding
from vitrine.search.models import Upload
from vitrine.search.results import Edges

# A crop is cut from a copy this large, so that a small box still has some detail.
CROPPED_FROM = 1600


class Look(NamedTuple):
    regions: Arrays
    encoding: Arrays | None


# Paging and filtering ask for the same picture again and again.
_recent: LRUCache[tuple[object, ...], Look] = LRUCache(256)
_lock = threading.Lock()


def of_pixels(pixels: np.ndarray, encoding: Encoding | None) -> Look:
    from PIL import Image

    from vitrine.collection.renditions import reduced
    from vitrine.modeling import regions

    cut = regions.analyse(np.array(reduced(Image.fromarray(pixels), regions.INPUT_SIZE)))
    return Look(cut, encoding.picture(pixels, cut) if encoding else None)


def of_upload(upload: Upload, encoding: Encoding | None, box: Edges | None = None) -> Look:
    return _remembered(upload.token, lambda: uploads.decode(bytes(upload.jpeg)), encoding, box)


def of_box(image_id: str, encoding: Encoding, box: Edges) -> Look:
    return _remembered(image_id, lambda: images.pixels(image_id, CROPPED_FROM), encoding, box)


def of_image(image_id: str, version: ModelVersion | None) -> Look:
    encodings = analyses.read(ENCODING, version.methods.get(ENCODING) if version else None, [image_id])
    return Look(regions_of(image_id, version), encodings.get(image_id))


def regions_of(image_id: str, version: ModelVersion | None) -> Arrays:
    """As they are stored. An image that no worker has reached yet is cut here, into the regions that it will have."""
    from vitrine.modeling import regions

    method = version.methods[REGIONS] if version else analyses.method(REGIONS)
    if stored := analyses.read(REGIONS, method, [image_id]):
        return stored[image_id]
    return _remembered(image_id, lambda: images.pixels(image_id, regions.INPUT_SIZE), None, None).regions


def _remembered(name: str, read: Callable[[], np.ndarray], encoding: Encoding | None, box: Edges | None) -> Look:
    from vitrine.modeling import regions

    key = name, box, encoding and encoding.version and encoding.version.methods.get(ENCODING)
    with _lock:
        look = _recent.get(key)
    if look is None:
        look = of_pixels(regions.cropped(read(), box) if box else read(), encoding)
        if not (encoding and encoding.failed):
            with _lock:
                _recent[key] = look
    return look
