"""Any picture file to upright sRGB pixels, as a colour-managed viewer shows it, within stated limits.

libvips does the work because it streams: a scan is never whole in memory. Pillow opens the formats that libvips'
wheels lack. Both are imported late, as Django loads this module at start.
"""

import io
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import numpy as np

ACCESS_SIZE = 2048
MAX_BYTES = 2 * 1024**3
MAX_PIXELS = 500_000_000
# Progressive JPEG, interlaced PNG, GIF, AVIF and BMP can't be decoded in strips.
MAX_WHOLE_PIXELS = 100_000_000

STREAMED_LOADERS = ("Jpeg", "Png", "Tiff", "Webp")
WHOLE_LOADERS = ("Nsgif", "Heif")
HEAD_BYTES = 1024**2
GROUND = 255
BROKEN_PROFILE = "its colour profile is broken, so a standard one was used"
_CODESTREAM = b"\xff\x4f\xff\x51"
_setting_up = threading.Lock()

Source = bytes | Path
Warn = Callable[[str], object]


class BadImage(ValueError):
    """A file that can't be used as a picture. The message says why, in words for whoever supplied it."""


def decode(
    source: Source | str, longest_side: int | None = ACCESS_SIZE, *, max_pixels: int = MAX_PIXELS, warn: Warn = bool
) -> "np.ndarray":
    """Pixels (H, W, 3) in uint8 sRGB, reduced to `longest_side` if larger. Of several pages, the first."""
    source = Path(source) if isinstance(source, str) else source
    with _explained():
        check_bytes(len(source) if isinstance(source, bytes) else source.stat().st_size)
        side = longest_side or MAX_PIXELS
        image = _reduced_by_vips(source, side, max_pixels, warn) or _reduced_by_pillow(source, side, max_pixels, warn)
        return _in_srgb(image, warn).numpy().reshape(image.height, image.width, 3)


def check_bytes(count: int) -> None:
    if count == 0:
        raise BadImage("the file is empty")
    if count > MAX_BYTES:
        raise BadImage(f"the file is over the limit of {MAX_BYTES // 1024**2:,} MB")


def _check_pixels(size: tuple[int, int], limit: int) -> None:
    width, height = size
    if width * height > limit:
        raise BadImage(f"{width:,} × {height:,} pixels is over the limit of {limit / 1e6:g} megapixels for this file")


def _vips() -> Any:
    # A second thread setting it up would block the loaders again while the first was using them.
    with _setting_up:
        return _configured_vips()


@cache
def _configured_vips() -> Any:
    import pyvips

    logging.getLogger("pyvips").setLevel(logging.ERROR)
    # The cache would hold on to files and their pixels, and no picture is decoded twice.
    pyvips.cache_set_max(0)
    # Only the loaders that pictures need: the others parse SVG, CSV and matrices.
    pyvips.operation_block_set("VipsForeignLoad", True)
    for loader in (*STREAMED_LOADERS, *WHOLE_LOADERS):
        pyvips.operation_block_set(f"VipsForeignLoad{loader}", False)
    return pyvips


@contextmanager
def _explained() -> Iterator[None]:
    from PIL import Image, UnidentifiedImageError

    try:
        yield
    except BadImage:
        raise
    except FileNotFoundError:
        raise BadImage("no such file") from None
    except UnidentifiedImageError:
        raise BadImage("not a readable JPEG, PNG, TIFF, WebP, JPEG 2000, AVIF, GIF or BMP picture") from None
    except (PermissionError, IsADirectoryError) as error:
        raise BadImage(f"the file can't be read ({error.strerror})") from None
    except Image.DecompressionBombError:
        raise BadImage("the picture has more pixels than the limit for its format") from None
    except (_vips().Error, OSError, ValueError, SyntaxError) as error:
        detail = (getattr(error, "detail", "") or str(error)).strip().partition("\n")[0]
        raise BadImage(f"the picture is damaged or cut short ({detail})") from None


def _reduced_by_vips(source: Source, side: int, max_pixels: int, warn: Warn) -> Any:
    vips = _vips()

    def stream() -> Any:
        return vips.Source.new_from_memory(source) if isinstance(source, bytes) else vips.Source.new_from_file(source)

    try:
        header = vips.Image.new_from_source(stream(), "", access="sequential", fail_on="truncated")
    except vips.Error:
        return None
    loader = header.get("vips-loader")
    streams = loader.startswith(tuple(map(str.lower, STREAMED_LOADERS))) and not header.get_typeof("interlaced")
    _check_pixels((header.width, header.height), max_pixels if streams else min(max_pixels, MAX_WHOLE_PIXELS))
    side = min(side, max(header.width, header.height))
    if loader.startswith("png") and not header.get_typeof("icc-profile-data") and _png_has_profile(source):
        warn(BROKEN_PROFILE)
    if header.interpretation == "cmyk":
        return _reduced(header, side, warn)
    return vips.Image.thumbnail_source(stream(), side, height=side, size="down", option_string="fail_on=truncated")


def _reduced(image: Any, side: int, warn: Warn) -> Any:
    # Left to itself, libvips converts inks in a way that makes their black grey.
    image = _in_srgb(image, warn) if image.interpretation == "cmyk" else image
    return image.thumbnail_image(side, height=side, size="down")


def _png_has_profile(source: Source) -> bool:
    """libvips drops a broken one without a word."""
    with _opened(source) as file:
        return b"iCCP" in file.read(HEAD_BYTES).partition(b"IDAT")[0]


def _opened(source: Source) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _reduced_by_pillow(source: Source, side: int, max_pixels: int, warn: Warn) -> Any:
    import numpy as np
    from PIL import Image

    with _opened(source) as file:
        picture = _jpeg_2000(file, side, max_pixels) or Image.open(file, formats=["BMP"])
        _check_pixels(picture.size, min(max_pixels, MAX_WHOLE_PIXELS))
        profile = picture.info.get("icc_profile")
        kinds = {"L": "b-w", "LA": "b-w", "I;16": "grey16", "RGB": "srgb", "RGBA": "srgb", "CMYK": "cmyk"}
        plain = picture if picture.mode in kinds else picture.convert("RGBA")
        image = _vips().Image.new_from_array(np.asarray(plain), interpretation=kinds[plain.mode]).copy()
    if profile:
        image.set_type(_vips().GValue.blob_type, "icc-profile-data", profile)
    side = min(side, max(image.width, image.height))
    return _reduced(image, side, warn)


def _jpeg_2000(file: BinaryIO, side: int, max_pixels: int) -> Any:
    """The format holds the picture at several sizes, and only the smallest that is large enough is decoded."""
    from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

    head = file.read(HEAD_BYTES)
    file.seek(0)
    if not head.startswith((b"\0\0\0\x0cjP  ", _CODESTREAM)):
        return None
    picture: Any = Jpeg2KImageFile(file)
    coding_style = head.partition(_CODESTREAM)[2].partition(b"\xff\x52\0")[2]
    halvings = min(int.from_bytes(coding_style[6:7]), max(max(picture.size) // side, 1).bit_length() - 1)
    _check_pixels(picture.size, min(max_pixels, MAX_WHOLE_PIXELS * 4**halvings))
    picture.reduce = halvings
    # Pillow rounds the reduced size where the decoder rounds it up, and fails when the two differ.
    picture._size = tuple(-(-length >> halvings) << halvings for length in picture.size)
    picture.load()
    return picture


def _in_srgb(image: Any, warn: Warn) -> Any:
    from PIL import ImageCms

    conversion = {"intent": "relative", "black_point_compensation": True, "depth": 8}
    if image.get_typeof("icc-profile-data"):
        try:
            ImageCms.ImageCmsProfile(io.BytesIO(image.get("icc-profile-data")))
            image = image.icc_transform("srgb", embedded=True, **conversion)
        except (OSError, _vips().Error):
            warn(BROKEN_PROFILE)
    if image.interpretation == "cmyk":
        image = image.icc_transform("srgb", input_profile="cmyk", **conversion)
    image = image.colourspace("srgb")
    if image.hasalpha():
        image = image.flatten(background=GROUND)
    return image[:3].cast("uchar")
