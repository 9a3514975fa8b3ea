"""A work as a manifest, with a canvas for each public image and its regions as annotations."""

import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import escape
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from vitrine.api import schemas
from vitrine.collection.iiif import service
from vitrine.collection.iiif.parameters import Size, scaled
from vitrine.collection.iiif.service import absolute
from vitrine.collection.models import Image, Work
from vitrine.search import describing
from vitrine.search.results import DescribedRegion

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
THUMBNAIL_SIDE = 200
WORDS_PER_REGION = 3
LABEL_FIELDS = (
    *("artists", "date", "medium", "dimensions", "classification", "object_name", "culture", "period"),
    *("department", "accession_number", "tags"),
)

Json = dict[str, Any]


def label(*values: str) -> Json:
    """A catalogue doesn't say which language each value is in."""
    return {"none": list(values)}


def text(*values: str) -> Json:
    """For the properties that may hold HTML. Viewers treat a value as HTML when it starts with < and ends with >."""
    return label(*(f"<span>{escape(value)}</span>" if "<" in value else value for value in values))


def reference(request: HttpRequest, work: Work) -> Json:
    found: Json = {
        "id": absolute(request, reverse("api:manifest", args=[work.identifier])),
        "type": "Manifest",
        "label": label(work.title or _("Untitled")),
    }
    if work.cover and work.has_public_image and not work.advisory:
        size = service.visible_size(work.cover, work.public_size_limit)
        found["thumbnail"] = [_image(request, work, work.cover, scaled(size, min(1, THUMBNAIL_SIDE / max(size))))]
    return found


def manifest(request: HttpRequest, work: Work) -> Json:
    found = {"@context": CONTEXT, **reference(request, work), "metadata": _metadata(work)}
    if summary := [value for value in (work.advisory, work.description) if value]:
        found["summary"] = text(*summary)
    if statement := [value for value in (work.credit, work.rights) if value]:
        found["requiredStatement"] = {"label": _own_words(_("Credit and rights")), "value": text(*statement)}
    if re.fullmatch(r"https?://(creativecommons|rightsstatements)\.org/[\w./-]+", work.rights):
        found["rights"] = work.rights.replace("https://", "http://", 1)
    found["homepage"] = [
        {"id": schemas.page(request, work), "type": "Text", "label": found["label"], "format": "text/html"}
    ]
    links = work.images.select_related("image") if work.has_public_image else []
    base = absolute(request, f"/iiif/canvases/{work.pk}")
    found["items"] = [_canvas(request, work, link.image, f"{base}/{link.image.pk[:16]}") for link in links] or [
        # A manifest needs a canvas; one with nothing painted on it is how the specification shows a missing image.
        {"id": base, "type": "Canvas", "label": _own_words(_("No image")), "width": 1000, "height": 1000, "items": []}
    ]
    return found


def _own_words(words: str) -> Json:
    return {settings.LANGUAGE_CODE: [words]}


def _metadata(work: Work) -> list[Json]:
    entries = []
    for name in LABEL_FIELDS:
        if value := work.all_tags if name == "tags" else getattr(work, name):
            heading = capfirst(str(Work._meta.get_field(name).verbose_name))  # type: ignore[union-attr]
            entries.append(
                {"label": _own_words(heading), "value": text(*([value] if isinstance(value, str) else value))}
            )
    return entries + [{"label": label(name), "value": text(value)} for name, value in work.public_extra.items()]


def _image(request: HttpRequest, work: Work, image: Image, size: Size) -> Json:
    provider = service.reference(request, work.pk, image)
    return {
        "id": f"{provider['id']}/full/{size.width},{size.height}/0/default.jpg",
        "type": "Image",
        "format": "image/jpeg",
        **size._asdict(),
        "service": [provider],
    }


def _canvas(request: HttpRequest, work: Work, image: Image, address: str) -> Json:
    size = service.visible_size(image, work.public_size_limit)
    painting = {
        "id": f"{address}/painting/image",
        "type": "Annotation",
        "motivation": "painting",
        "body": _image(request, work, image, size),
        "target": address,
    }
    canvas = {"id": address, "type": "Canvas", **size._asdict(), "items": [_page(f"{address}/painting", [painting])]}
    if image.pk == work.cover_id and (regions := describing.region_words(work)):
        canvas["annotations"] = [_page(f"{address}/regions", [_region(region, address, size) for region in regions])]
    return canvas


def _page(address: str, annotations: list[Json]) -> Json:
    return {"id": address, "type": "AnnotationPage", "items": annotations}


def _region(region: DescribedRegion, canvas: str, size: Size) -> Json:
    left, top, right, bottom = (round(edge * side) for edge, side in zip(region.box, size * 2, strict=True))
    words = ", ".join(guess.text for guess in region.words[:WORDS_PER_REGION])
    value = _("Guessed by machine: %s") % words if words else _("Region %d") % (region.number + 1)
    return {
        "id": f"{canvas}/regions/{region.number}",
        "type": "Annotation",
        "motivation": "commenting",
        "body": {"type": "TextualBody", "format": "text/plain", "value": value},
        "target": f"{canvas}#xywh={left},{top},{max(1, right - left)},{max(1, bottom - top)}",
    }
