"""What the model makes of one picture: its regions, the tags and words that may fit, and its nearest group."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from vitrine.collection.models import Work
from vitrine.modeling import analyses, versions
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Document
from vitrine.search import browsing, indexing, looks
from vitrine.search.models import Upload
from vitrine.search.results import DescribedRegion, Description, Guess, Match

if TYPE_CHECKING:
    from vitrine.search.indexing.snapshot import Snapshot

GUESSES = 20
WORDS_PER_REGION = 3
# A region's word is shown only if it has this share of the belief.
LEAST_FOR_REGION = 0.03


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
    return _outlined(document.regions, _words(snapshot, document, 0)[1])


def seen_in(snapshot: "Snapshot", work: Work, count: int) -> list[Guess]:
    """Words for a work's picture alone."""
    document = _stored(snapshot, work)
    if document is None or document.regions is None or not document.describable:
        return []
    return _words(snapshot, replace(document, text={}, terms=()), count, of_regions=False)[0]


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
    tags = _first(GUESSES, names, chances, order.tolist(), snapshot.may_suggest)
    words, by_region = _words(snapshot, document, GUESSES)
    atlas, tree = browsing.current(snapshot.model.version), snapshot.model.tree
    group = atlas and atlas.listed_at(int(tree.leaves[tree.place_pictures([document]).best[0]])).id
    return Description(_outlined(look.regions, by_region), tags, words, group)


def _stored(snapshot: "Snapshot", work: Work) -> Document | None:
    if snapshot.model is None:
        return None
    return next(iter(analyses.documents(Work.objects.filter(pk=work.pk), snapshot.model.version.methods)), None)


def _words(
    snapshot: "Snapshot", document: Document, count: int, *, of_regions: bool = True
) -> tuple[list[Guess], list[list[Guess]]]:
    """For the whole picture, and for each region."""
    from vitrine.modeling.ranking import annotating
    from vitrine.modeling.ranking.lexicon import EVERYDAY
    from vitrine.modeling.ranking.values import tag_key

    assert snapshot.model
    knowledge = snapshot.model.ranker.knowledge
    words, chances = annotating.word_chances(knowledge, document)
    # The encoder's everyday words are shipped with Vitrine, so they betray nothing about the collection.
    shipped = set(EVERYDAY if knowledge.lexicon and document.encoding is not None else ())
    rejected = set(map(tag_key, document.rejected_tags))

    def best(row: np.ndarray, count: int, least: float) -> list[Guess]:
        said = set(rejected)

        def is_new(word: str) -> bool:
            if (key := tag_key(word)) in said:
                return False
            said.add(key)
            return not snapshot.never.matches(word) if word in shipped else snapshot.may_say(word)

        likely = np.flatnonzero(row > least)
        return _first(count, words, row, likely[np.argsort(-row[likely], kind="stable")].tolist(), is_new)

    return best(chances[0], count, 0), [
        best(row, WORDS_PER_REGION, LEAST_FOR_REGION) for row in chances[1:] if of_regions
    ]


def _first(
    count: int, texts: Sequence[str], chances: np.ndarray, order: Iterable[int], allowed: Callable[[str], bool]
) -> list[Guess]:
    guesses = (Guess(texts[place], float(f"{chances[place]:.3g}")) for place in order if allowed(texts[place]))
    return list(islice(guesses, count))


def _outlined(cut: Arrays, words: Sequence[list[Guess]] = ()) -> list[DescribedRegion]:
    from vitrine.modeling.regions import outlines

    return [
        DescribedRegion(number, Match.of(number, box).box, outline, words[number] if number < len(words) else [])
        for number, (box, outline) in enumerate(zip(cut["boxes"], outlines(cut), strict=True))
    ]
