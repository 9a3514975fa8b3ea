"""The lists of records. Their conditions have no index, so each list is read once and then follows the changes."""

import threading
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from django.db import connection
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from vitrine.collection import changes
from vitrine.collection.models import Work, WorkQuerySet

SEARCHED = ("title", "identifier", "accession_number")


class Listing(NamedTuple):
    label: Any
    condition: Q
    advice: Any = ""


LISTINGS = {
    "all": Listing(_("All works"), Q()),
    "unpublished": Listing(_("Unpublished"), Q(published=False)),
    "highlights": Listing(_("Highlights"), Q(highlight=True), _("These lead the home page.")),
    "no_tags": Listing(_("No tags"), Q(tags=[], accepted_tags=[])),
    "no_image": Listing(_("No image"), Q(cover=None)),
    "copyright": Listing(
        _("In copyright, to decide"),
        # Any decision on the size, even to keep it, is recorded as an edit of that field.
        Q(in_copyright=True, cover__isnull=False, image_withheld=False, image_max_size__isnull=False)
        & ~Q(edited_fields__icontains='"image_max_size"'),
        _(
            "The catalogue says that these are in copyright, so visitors see only a small image. "
            "Select works, then keep the image small, allow the full size, or withhold it."
        ),
    ),
    "capped": Listing(_("Small image only"), Q(image_max_size__isnull=False)),
    "withheld": Listing(_("Image withheld"), Q(image_withheld=True)),
    "advisory": Listing(_("Content advisory"), ~Q(advisory="")),
    "undescribed": Listing(_("No machine description"), Q(no_machine_description=True)),
    "moved": Listing(_("Moved by a curator"), Q(move__isnull=False)),
    "edited": Listing(_("Edited by a curator"), ~Q(edited_fields=[]), _("Imports leave the edited fields alone.")),
}

_lock = threading.Lock()
# For each list that was asked for: the collection's revision, and the keys as of then.
_kept: LRUCache[object, tuple[int, np.ndarray]] = LRUCache(2 * len(LISTINGS))


def works(name: str, text: str = "") -> WorkQuerySet:
    """Matched in the database, since the search index holds nothing that is unpublished."""
    found = Work.objects.filter(LISTINGS[name].condition)
    for word in text.split():
        by_artist = Work.makers.through.objects.filter(artist__name__icontains=word).values("work")
        anywhere = {f"{field}__icontains": word for field in SEARCHED}
        found = found.filter(Q(pk__in=by_artist, **anywhere, _connector=Q.OR))
    return found


def keys(name: str, text: str = "") -> np.ndarray:
    """The keys of `works`, the newest work first."""
    # A move is no change to its work, and what a transaction sees may yet be rolled back.
    if name == "moved" or connection.in_atomic_block:
        return _keys_of(works(name, text))[::-1]
    latest = changes.current()
    # Only its first work tells a restored database from the one that it replaced.
    asked = name, text, Work.objects.order_by("pk").values_list("created_at", flat=True).first()
    with _lock:
        revision, found = _kept.get(asked, (latest, None))
    if found is None or latest < revision:
        found = _keys_of(works(name, text))
    elif latest > revision:
        changed = list(changes.since(revision)[1])
        fitting = _keys_of(works(name, text).filter(revision__gt=revision))
        found = found[~np.isin(found, [*changed, *fitting])]
        found = np.insert(found, np.searchsorted(found, fitting), fitting)
    with _lock:
        _kept[asked] = latest, found
    return found[::-1]


def _keys_of(found: WorkQuerySet) -> np.ndarray:
    return np.sort(np.fromiter(found.values_list("pk", flat=True).iterator(10_000), np.int64))
