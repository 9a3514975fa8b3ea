"""A picture on a page, and parts of it. A part is drawn from the whole picture, so it costs no further download."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.urls import reverse

from vitrine.collection.images import ACCESS_SIZE, image_url
from vitrine.collection.models import Image, Work
from vitrine.search.models import Upload
from vitrine.search.query import Query, Region, Source
from vitrine.search.results import DescribedRegion, Edges
from vitrine.site import wording

WHOLE: Edges = (0, 0, 1, 1)
WORDS_PER_DETAIL = 3
SIZES = (400, 800, ACCESS_SIZE)


class Shown(NamedTuple):
    """`source` is None for a picture that a query can't refer to: any of a work's but the first."""

    src: str
    srcset: str
    width: int
    height: int
    source: Source | None

    @classmethod
    def work(cls, work: Work, image: Image | None = None) -> "Shown":
        image = image or work.cover
        assert image is not None
        side = max(image.width, image.height)
        largest = min(side, work.image_max_size or side)
        sizes = [size for size in SIZES if size * 1.5 < largest] + [largest]
        srcset = ", ".join(f"{image_url(work, image, size)} {max(1, image.width * size // side)}w" for size in sizes)
        source = Source("work", work.identifier) if image.pk == work.cover_id else None
        return cls(image_url(work, image, sizes[min(1, len(sizes) - 1)]), srcset, image.width, image.height, source)

    @classmethod
    def upload(cls, upload: Upload, small: bool = False) -> "Shown":
        src = reverse("site:upload", args=[upload.token]) + "?small" * small
        return cls(src, "", upload.width, upload.height, Source("upload", upload.token))

    @property
    def ratio(self) -> str:
        return f"{min(max(self.width / self.height, 0.7), 1.8):.2f}"


@dataclass
class Detail:
    shown: Shown
    box: Edges
    outline: str = ""
    number: int | None = None
    words: str = ""
    query_string: str = ""

    @property
    def view_box(self) -> str:
        left, top, right, bottom = self.box
        width, height = self.shown.width, self.shown.height
        return f"{left * width:.1f} {top * height:.1f} {(right - left) * width:.1f} {(bottom - top) * height:.1f}"

    @property
    def place(self) -> str:
        left, top, right, bottom = self.box
        return wording.place((left + right) / 2, (top + bottom) / 2)

    @classmethod
    def choices(cls, shown: Shown, regions: Iterable[DescribedRegion], query: Query) -> list[Self]:
        """Each region, with the query string that adds it to `query`."""
        assert shown.source is not None
        details = []
        for region in regions:
            params = query.to_params()
            params.appendlist(Region.param, str(Region(shown.source, region.number)))
            words = ", ".join(guess.text for guess in region.words[:WORDS_PER_DETAIL])
            details.append(cls(shown, region.box, region.outline, region.number, words, params.urlencode(safe=":,@*")))
        return details
