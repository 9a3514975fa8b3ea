"""Tags that works probably deserve, for curators to accept or reject."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from vitrine.collection.models import Work
from vitrine.modeling import analyses
from vitrine.modeling.corpus import Document
from vitrine.modeling.vectors import leading
from vitrine.search import indexing
from vitrine.search.results import Match, TagSuggestion

if TYPE_CHECKING:
    from vitrine.search.indexing.snapshot import Snapshot

# Below this, a curator would reject three suggestions for each one accepted.
LEAST_CONFIDENCE = 0.25
# Chances are calibrated on the works that taught the tags, and ran a few points high on others: they take this power.
CAUTION = 1.2


class Waiting(NamedTuple):
    """One entry for each undecided pair of a snapshot's row and a tag's column, the likeliest first."""

    rows: np.ndarray
    tags: np.ndarray
    chances: np.ndarray


class WaitingWorks(Sequence[tuple[Work, float]]):
    """Works with the confidence of their best suggestion. Only the slice that is asked for is fetched."""

    def __init__(self, snapshot: "Snapshot") -> None:
        self.snapshot, found = snapshot, waiting(snapshot)
        firsts = np.sort(np.unique(found.rows, return_index=True)[1])
        self.rows, self.chances = found.rows[firsts], found.chances[firsts]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, wanted: Any) -> Any:
        rows, chances = np.atleast_1d(self.rows[wanted]), np.atleast_1d(self.chances[wanted])
        works = self.snapshot.works(rows)
        found = [(works[row], p) for row, p in zip(rows.tolist(), chances.tolist(), strict=True) if row in works]
        return found if isinstance(wanted, slice) else found[0]


def waiting_tags() -> list[tuple[str, int]]:
    """Each tag with its number of suggestions. Those with most that are probably right come first."""
    snapshot = indexing.current()
    found, names = waiting(snapshot), _names(snapshot)
    counts, expected = np.bincount(found.tags), np.bincount(found.tags, found.chances)
    return [(names[tag], int(counts[tag])) for tag in np.argsort(-expected, kind="stable").tolist() if counts[tag]]


def waiting_works() -> Sequence[tuple[Work, float]]:
    return WaitingWorks(indexing.current())


def for_tag(tag: str, limit: int) -> list[TagSuggestion]:
    from vitrine.modeling.ranking.values import tag_key

    snapshot = indexing.current()
    column = snapshot.model.ranker.knowledge.tags.columns.get(tag_key(tag), -1) if snapshot.model else -1
    return _suggestions(snapshot, np.flatnonzero(waiting(snapshot).tags == column)[:limit])


def for_work(work: Work, limit: int | None = None) -> list[TagSuggestion]:
    snapshot = indexing.current()
    return _suggestions(snapshot, np.flatnonzero(waiting(snapshot).rows == snapshot.rows_of([work.pk])[0])[:limit])


def _names(snapshot: "Snapshot") -> list[str]:
    return snapshot.model.ranker.knowledge.tags.names if snapshot.model else []


def _suggestions(snapshot: "Snapshot", entries: np.ndarray) -> list[TagSuggestion]:
    rows, tags, chances = (column[entries] for column in waiting(snapshot))
    works, names = snapshot.works(rows), _names(snapshot)
    documents: dict[int, Document] = {}
    if works and snapshot.model and not snapshot.stack.sightings:
        shown = Work.objects.filter(pk__in=[work.pk for work in works.values()])
        documents = {each.id: each for each in analyses.documents(shown, snapshot.model.version.methods)}
    return [
        TagSuggestion(works[row], names[tag], chance, _support(snapshot, row, tag, documents.get(works[row].pk)))
        for row, tag, chance in zip(rows.tolist(), tags.tolist(), chances.tolist(), strict=True)
        if row in works
    ]


def _support(snapshot: "Snapshot", row: int, tag: int, document: Document | None) -> Match | None:
    """The region in which the encoder sees the tag best or, without one, to which the tree gives its words."""
    from vitrine.modeling import language

    layer, place = snapshot.locate(row)
    if sightings := layer.index.inferences and layer.index.inferences.sightings:
        found = sightings.region(tag, place)
        return found and Match.of(*found)
    if not (snapshot.model and document and document.regions):
        return None
    tree = snapshot.model.tree
    columns = tree.query(term.key for term in language.query_terms(_names(snapshot)[tag])).words.indices
    chances = tree.region_words(document)[:, columns].sum(1)
    return Match.of(number := int(chances.argmax()), document.regions["boxes"][number]) if chances.any() else None


def waiting(snapshot: "Snapshot") -> Waiting:
    return snapshot.kept(("waiting", snapshot.never), lambda: _undecided(snapshot, _suggested(snapshot)))


def _suggested(snapshot: "Snapshot") -> Waiting:
    """The training's suggestions stand while a work keeps its picture. New works and new pictures are judged here."""
    from vitrine.modeling.ranking.likely_tags import LikelyTags
    from vitrine.modeling.ranking.stack import Stack

    if snapshot.model is None:
        return Waiting(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    stack, likely = snapshot.stack, snapshot.model.ranker.likely_tags
    trained, *later = snapshot.layers
    row_now = np.where(stack.alive[: len(trained.ids)], np.arange(len(trained.ids)), -1)
    parts = []
    for layer, offset in zip(later, stack.offsets[1:], strict=True):
        fresh = stack.alive[offset : offset + len(layer.ids)].copy()
        for place, before in enumerate(trained.rows_of(layer.ids).tolist()):
            if fresh[place] and before >= 0 and snapshot.has_same_picture(before, offset + place):
                row_now[before], fresh[place] = offset + place, False
        if fresh.any():
            if "likely_tags" not in layer.derived:
                layer.derived["likely_tags"] = LikelyTags.of(Stack(stack.knowledge, [layer.index]))
            rows, tags, chances = layer.derived["likely_tags"]
            parts.append((np.where(fresh[rows], rows + offset, -1), tags, chances))
    rows, tags, chances = map(
        np.concatenate, zip((row_now[likely.rows], likely.tags, likely.chances), *parts, strict=True)
    )
    return Waiting(rows[rows >= 0], tags[rows >= 0], chances[rows >= 0] ** CAUTION)


def _undecided(snapshot: "Snapshot", suggested: Waiting) -> Waiting:
    stack, names = snapshot.stack, _names(snapshot)
    allowed, decided = np.zeros(len(names), bool), [np.zeros(0, np.int64)]
    for tag in np.unique(suggested.tags).tolist():
        allowed[tag] = snapshot.may_suggest(names[tag])
        rows = np.append(snapshot.tagged(names[tag]), snapshot.rejecting(names[tag]))
        decided.append(rows.astype(np.int64) * len(names) + tag)
    pairs = suggested.rows.astype(np.int64) * len(names) + suggested.tags
    kept = allowed[suggested.tags] & stack.describable[suggested.rows] & ~np.isin(pairs, np.concatenate(decided))
    kept &= suggested.chances >= LEAST_CONFIDENCE
    order = np.flatnonzero(kept)[leading(suggested.chances[kept], int(kept.sum()))]
    return Waiting(*(column[order] for column in suggested))
