import io
import struct
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import pyvips
from PIL import Image, ImageCms

from tests.factories import encoded, picture, picture_bytes
from vitrine.collection import decoding, renditions
from vitrine.collection.decoding import BadImage, decode

RED = (200, 40, 30)


def flat(mode="RGB", colour=RED, size=(40, 20)):
    return Image.new(mode, size, colour)


def profile_of(name):
    image = pyvips.Image.black(1, 1, bands=3).copy(interpretation="srgb").icc_transform(name)
    return image.get("icc-profile-data")


def converted(image, name, mode):
    """The same colours as `image` has in sRGB, in the numbers of another profile."""
    profile = ImageCms.ImageCmsProfile(io.BytesIO(profile_of(name)))
    return ImageCms.profileToProfile(image, ImageCms.createProfile("sRGB"), profile, outputMode=mode)


def sixteen_bits(suffix):
    pixels = np.full((20, 40, 3), np.array(RED) * 257, np.uint16)
    return pyvips.Image.new_from_array(pixels, interpretation="rgb16").write_to_buffer(suffix)


GREY_16 = Image.fromarray(np.full((20, 40), 128 * 257, np.uint16))
FILES = {
    "JPEG": (lambda: encoded(flat(), "JPEG"), RED),
    "WebP": (lambda: encoded(flat(), "WEBP"), RED),
    "JPEG 2000": (lambda: encoded(flat(), "JPEG2000"), RED),
    "BMP": (lambda: encoded(flat(), "BMP"), RED),
    "AVIF": (lambda: encoded(flat(), "AVIF"), RED),
    "palette GIF": (lambda: encoded(flat().quantize(), "GIF"), RED),
    "palette PNG": (lambda: encoded(flat().quantize()), RED),
    "one bit": (lambda: encoded(flat("1", 1), "TIFF"), (255, 255, 255)),
    "16-bit PNG": (lambda: sixteen_bits(".png"), RED),
    "16-bit TIFF": (lambda: sixteen_bits(".tif"), RED),
    "16-bit grey TIFF": (lambda: encoded(GREY_16, "TIFF"), (128, 128, 128)),
    "16-bit grey JPEG 2000": (lambda: encoded(GREY_16, "JPEG2000"), (128, 128, 128)),
    "several pages": (lambda: encoded(flat(), "TIFF", save_all=True, append_images=[flat(colour="blue")]), RED),
    "transparent": (lambda: encoded(flat("RGBA", (0, 0, 0, 0))), (255, 255, 255)),
    "grey with an RGB profile": (lambda: encoded(flat("L", 128), "JPEG", icc_profile=profile_of("p3")), (128,) * 3),
    "half transparent grey": (lambda: encoded(flat("LA", (0, 128))), (127, 127, 127)),
    "transparent palette": (lambda: encoded(flat("P", 0), transparency=0), (255, 255, 255)),
    "Display P3": (lambda: encoded(converted(flat(), "p3", "RGB"), icc_profile=profile_of("p3")), RED),
    "CMYK": (lambda: encoded(converted(flat(), "cmyk", "CMYK"), "JPEG", icc_profile=profile_of("cmyk")), RED),
    "CMYK with no profile": (lambda: encoded(converted(flat(), "cmyk", "CMYK"), "TIFF"), RED),
    "Lab": (lambda: pyvips.Image.new_from_buffer(encoded(flat()), "").colourspace("lab").tiffsave_buffer(), RED),
}


@pytest.mark.parametrize(("file", "colour"), FILES.values(), ids=FILES)
@pytest.mark.parametrize("side", [40, 10])
def test_a_picture_has_the_colours_that_a_colour_managed_viewer_shows(file, colour, side):
    pixels = decode(file(), side)
    assert (pixels.shape, pixels.dtype) == ((side // 2, side, 3), np.uint8)
    assert pixels[2, 2].tolist() == pytest.approx(colour, abs=8)


@pytest.mark.parametrize(("name", "mode"), [("cmyk", "CMYK"), ("p3", "RGB")])
@pytest.mark.parametrize("grey", [0, 40])
def test_shadows_stay_dark_and_neutral(name, mode, grey):
    file = encoded(converted(flat(colour=(grey,) * 3), name, mode), "TIFF", icc_profile=profile_of(name))
    assert decode(file)[0, 0].tolist() == pytest.approx([grey] * 3, abs=4)


def test_a_cmyk_file_with_a_broken_profile_is_read_as_standard_inks():
    warnings = []
    file = encoded(converted(flat(), "cmyk", "CMYK"), "JPEG", icc_profile=b"not a profile" * 20)
    assert decode(file, warn=warnings.append)[2, 2].tolist() == pytest.approx(RED, abs=8)
    assert len(warnings) == 1


@pytest.mark.parametrize("options", [{}, {"num_resolutions": 3}, {"tile_size": (256, 256)}, {"no_jp2": True}])
def test_a_jpeg_2000_file_is_decoded_at_a_fraction_of_its_size(options, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_WHOLE_PIXELS", 40_000)
    pixels = decode(encoded(flat(size=(801, 603)), "JPEG2000", **options), 100)
    assert (pixels.shape, pixels[-1, -1].tolist()) == ((75, 100, 3), list(RED))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF"])
def test_a_broken_profile_is_a_warning(format):
    warnings = []
    pixels = decode(encoded(flat(), format, icc_profile=b"not a profile" * 20), warn=warnings.append)
    assert pixels[2, 2].tolist() == pytest.approx(RED, abs=3)
    assert len(warnings) == 1


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "WEBP", "PNG"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(format):
    image = flat(size=(80, 40))
    image.paste("blue", (0, 0, 40, 40))
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at the donor's house"
    if format != "TIFF":
        exif.get_ifd(0x8825)[1] = "N"
    copy = renditions.prepare(encoded(image, format, exif=exif), "id").renditions[0].data
    shown = Image.open(io.BytesIO(copy))
    assert shown.size == (40, 80)
    assert shown.getpixel((20, 10)) == pytest.approx((0, 0, 255), abs=8)
    assert not shown.getexif()
    assert b"donor" not in copy


@pytest.mark.parametrize(("size", "shape"), [((1, 1), (1, 1)), ((5000, 1), (1, 2048)), ((2, 3000), (2048, 1))])
def test_tiny_and_thin_pictures_work(size, shape):
    assert decode(encoded(flat(size=size))).shape[:2] == shape


def png_claiming(width, height, interlaced=False):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, interlaced)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"\0" * 99)) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a readable"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "not a readable"),
        (encoded(picture(size=(400, 400)), "JPEG")[:2000], "damaged or cut short"),
        (encoded(picture(size=(400, 400)))[:600], "damaged or cut short"),
        (encoded(picture(size=(400, 400)), "JPEG2000")[:600], "damaged or cut short"),
        (png_claiming(30_000, 30_000), "over the limit of 500 megapixels"),
        (png_claiming(12_000, 12_000, interlaced=True), "over the limit of 100 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(BadImage, match=cause):
        decode(content)


def test_a_file_past_the_limit_on_bytes_is_not_opened(tmp_path):
    with (tmp_path / "huge.tif").open("wb") as file:
        file.truncate(decoding.MAX_BYTES + 1)
    with pytest.raises(BadImage, match="over the limit of 2,048 MB"):
        decode(tmp_path / "huge.tif")


def test_a_small_plain_webp_is_stored_as_it_is_and_a_large_picture_gets_thumbnails():
    small = encoded(picture(size=(512, 300)), "WEBP")
    assert [copy.data for copy in renditions.prepare(small, "id").renditions] == [small]
    large = renditions.prepare(encoded(flat(size=(3000, 1500)), "JPEG"), "id")
    assert [copy.size for copy in large.renditions] == [2048, 800, 400]
    assert (large.image.width, large.image.height, large.image.colour[:2]) == (2048, 1024, "#c")


def test_threads_that_decode_their_first_pictures_together_set_the_loaders_up_once(monkeypatch):
    import pyvips

    blocked, block = [], pyvips.operation_block_set

    def slowly(name, state):
        block(name, state)
        if state:
            blocked.append(name)
            time.sleep(0.05)

    monkeypatch.setattr(pyvips, "operation_block_set", slowly)
    decoding._configured_vips.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        shapes = [pixels.shape for pixels in pool.map(decoding.decode, [picture_bytes()] * 4)]
    assert (blocked, shapes) == (["VipsForeignLoad"], [(72, 96, 3)] * 4)
