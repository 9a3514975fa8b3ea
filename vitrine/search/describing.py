"""What the model makes of one picture: its regions, the tags and words that may fit, and its nearest group."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from vitrine.collection.models import Work
from vitrine.modeling import analyses, versions
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Document
from vitrine.search import browsing, indexing, looks
from vitrine.search.encoding import Encoding
from vitrine.search.models import Upload
from vitrine.search.results import DescribedRegion, Description, Guess, Match

if TYPE_CHECKING:
    from vitrine.search.indexing.snapshot import Snapshot
    from vitrine.search.wording import Wording

GUESSES = 20


def regions(subject: Work | Upload) -> list[DescribedRegion]:
    """Without words. A work with no public image has none."""
    if isinstance(subject, Upload):
        return _outlined(looks.of_upload(subject, None).regions)
    if not (subject.cover_id and subject.has_public_image):
        return []
    return _outlined(looks.regions_of(subject.cover_id, versions.live()))


def region_words(work: Work) -> list[DescribedRegion]:
    """A work's regions, each with its likely words unless the work is marked "no machine description"."""
    if not work.has_public_image or work.no_machine_description:
        return regions(work)
    snapshot = indexing.current()
    document = _stored(snapshot, work)
    if document is None or document.regions is None:
        return regions(work)
    return _outlined(document.regions, _wording(snapshot, document).of_regions())


def seen_in(snapshot: "Snapshot", work: Work, count: int) -> list[Guess]:
    """Words for a work's picture alone."""
    document = _stored(snapshot, work)
    if document is None or document.regions is None or not document.describable:
        return []
    return _wording(snapshot, replace(document, text={}, terms=())).of_picture(count)


def describe(picture: Upload | np.ndarray, *, wait: bool = False) -> Description:
    """Tags come in the order of how much they tell, so a rare one may stand before a likelier common one."""
    from vitrine.modeling.ranking import annotating

    snapshot = indexing.current(wait=wait)
    encoding = snapshot.encoding
    look = looks.of_upload(picture, encoding) if isinstance(picture, Upload) else looks.of_pixels(picture, encoding)
    if snapshot.model is None:
        return Description(_outlined(look.regions), [], [], None)
    document = Document(0, regions=look.regions, encoding=look.encoding)
    names, chances, order = annotating.tags(snapshot.model.ranker, document)
    allowed = (column for column in order.tolist() if snapshot.may_suggest(names[column]))
    tags = [Guess.of(names[column], chances[column]) for column in islice(allowed, GUESSES)]
    wording = _wording(snapshot, document)
    atlas, tree = browsing.current(snapshot.model.version), snapshot.model.tree
    group = atlas.listed_at(int(tree.leaves[tree.place_pictures([document]).best[0]])).id if atlas else None
    return Description(
        _outlined(look.regions, wording.of_regions()), tags, wording.of_picture(GUESSES), group, encoding.failed
    )


def wake() -> None:
    """Has the encoder start loading, for a picture that is about to come. Returns at once."""
    if client := Encoding(versions.live(), wait=False).client:
        threading.Thread(target=client.ready, daemon=True).start()


def _stored(snapshot: "Snapshot", work: Work) -> Document | None:
    if snapshot.model is None:
        return None
    return next(iter(analyses.documents(Work.objects.filter(pk=work.pk), snapshot.model.version.methods)), None)


def _wording(snapshot: "Snapshot", document: Document) -> "Wording":
    from vitrine.search.wording import Wording

    return Wording(snapshot, document)


def _outlined(cut: Arrays, words: Sequence[list[Guess]] = ()) -> list[DescribedRegion]:
    from vitrine.modeling.regions import outlines

    return [
        DescribedRegion(number, Match.of(number, box).box, outline, words[number] if number < len(words) else [])
        for number, (box, outline) in enumerate(zip(cut["boxes"], outlines(cut), strict=True))
    ]
