"""From the regions, boxes, pictures and colours that a query names to what they say about each work."""

from django.utils.translation import gettext as _

from vitrine.collection.models import Work
from vitrine.modeling.likeness import Evidence, Likeness
from vitrine.search import looks, uploads
from vitrine.search.indexing.snapshot import Snapshot
from vitrine.search.items import Box, Colour, Picture, Region
from vitrine.search.looks import Look
from vitrine.search.scoring.findings import PictureFinding

Example = Region | Box | Picture | Colour


class Unusable(Exception):
    """An item that is left out of a search. The message tells the visitor why."""


def look_of(snapshot: Snapshot, item: Region | Box | Picture) -> Look:
    box = item.edges if isinstance(item, Box) else None
    if item.source.kind == "upload":
        if (upload := uploads.find(item.source.key)) is None:
            raise Unusable(_("Your picture has expired, so it was left out. Add it again to search with it."))
        look = looks.of_upload(upload, snapshot.encoding, box)
    else:
        works = Work.objects.with_public_image().filter(identifier=item.source.key)
        if (cover := next(iter(works.values_list("cover", flat=True)), None)) is None:
            raise Unusable(_("A picture in this search is not available, so it was left out."))
        encoding = snapshot.encoding
        look = looks.of_box(cover, encoding, box) if box else looks.of_image(cover, encoding.version)
    if isinstance(item, Region) and item.number >= len(look.regions["areas"]):
        raise Unusable(_("A detail in this search is no longer part of its picture, so it was left out."))
    return look


def judge(snapshot: Snapshot, item: Example, look: Look | None = None) -> PictureFinding:
    """`look` stands in for the picture that the item names."""
    likenesses = [layer.likeness for layer in snapshot.layers if layer.likeness]
    if not likenesses:
        raise Unusable(_("The collection is still being studied, so pictures and colours were left out."))
    if not isinstance(item, Colour):
        look = look or look_of(snapshot, item)

    def evidence(likeness: Likeness) -> Evidence:
        if isinstance(item, Colour):
            return likeness.colour(item.rgb, item.place, item.size)
        assert look
        return likeness.region(*look, item.number) if isinstance(item, Region) else likeness.picture(*look)

    return PictureFinding(item, snapshot.stack, list(map(evidence, likenesses)))
