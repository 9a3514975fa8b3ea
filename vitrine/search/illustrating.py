"""Varied works for a passage, paragraph by paragraph.

A passage is not a query: few of its words can be in any one picture. So each word is either about the picture or drawn
from the collection at large, and one that doesn't fit costs little instead of vetoing those that do.
"""

import re
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.vectors import leading
from vitrine.search import indexing
from vitrine.search.query import UNSTORABLE, QueryError
from vitrine.search.results import Hit, Illustration, Match, Reason

if TYPE_CHECKING:
    from vitrine.search.indexing.snapshot import Snapshot
    from vitrine.search.passages import Subjects

MAX_PASSAGE_LENGTH = 10_000
MAX_PARAGRAPHS = 30
# A line this long is a paragraph of prose even with no blank line after it.
LONGEST_VERSE = 200
WORDS_PER_PARAGRAPH = 8
WORDS_PER_PASSAGE = 90
CANDIDATES_PER_WORK = 10
PARAGRAPHS_ENCODED = 8
# In standard deviations of how well pictures suit a whole paragraph: what suffices, and what each one is worth.
CLEARLY_SEEN, SEEN_WORTH = 2.5, 1.2
ON_TOPIC = 0.3
# A word's share of works counts as at least this, so that one odd word can't outweigh several apt ones.
RAREST = 0.004
# What is left of a word's worth each time that a chosen work has it, and of a work's for being just like one.
AFTER_SHOWN, AFTER_TWIN = 0.6, 0.3


def illustrate(passage: str, per_paragraph: int) -> list[Illustration]:
    """No work is used twice. Raises QueryError past the limit."""
    from vitrine.search import passages

    if len(passage) > MAX_PASSAGE_LENGTH:
        raise QueryError(_("A passage can hold at most %d characters.") % MAX_PASSAGE_LENGTH)
    found, snapshot = paragraphs(UNSTORABLE.sub(" ", passage)), indexing.current()
    unused, words = snapshot.stack.alive.copy(), min(WORDS_PER_PARAGRAPH, WORDS_PER_PASSAGE // max(len(found), 1))
    illustrations = []
    for number, text in enumerate(found):
        seen = passages.seen(snapshot, text) if number < PARAGRAPHS_ENCODED else None
        subjects = passages.subjects(snapshot, text, words)
        illustrations.append(_illustrated(snapshot, text, subjects, seen, unused, per_paragraph))
    return illustrations


def paragraphs(passage: str) -> list[str]:
    """Past the limit, neighbours are joined."""
    blocks = re.split(r"\n\s*\n", "\n".join(line + "\n" * (len(line) > LONGEST_VERSE) for line in passage.splitlines()))
    found = [block.strip() for block in blocks if block.strip()]
    step = -(-len(found) // MAX_PARAGRAPHS) or 1
    return ["\n".join(found[start : start + step]) for start in range(0, len(found), step)]


def _illustrated(
    snapshot: "Snapshot", paragraph: str, subjects: "Subjects", seen: np.ndarray | None, unused: np.ndarray, count: int
) -> Illustration:
    """Takes the works that it chooses out of `unused`."""
    stack, concepts = snapshot.stack, list(subjects)
    suited = [concept.listed for concept in concepts] + ([] if seen is None else [seen >= CLEARLY_SEEN])
    rows = np.flatnonzero(np.logical_or.reduce(suited, initial=False) & unused)
    if not len(rows):
        return Illustration(paragraph, [], [])
    usual = (max(float(concept.presence[stack.alive].mean()), RAREST) for concept in concepts)
    lifts = [np.log1p(ON_TOPIC / share * each.presence[rows]) for each, share in zip(concepts, usual, strict=True)]
    gains, worth = np.array(lifts, np.float32).reshape(-1, len(rows)).T, np.array(list(subjects.values()), np.float32)
    whole = np.zeros(len(rows), np.float32) if seen is None else SEEN_WORTH * seen[rows].clip(0)
    scores = gains @ worth + whole

    # Each word has its own few candidates too, or the strongest would supply them all.
    own = (leading(scores + 10 * gain, count) for gain in gains.T)
    places = np.unique(np.concatenate([leading(scores, CANDIDATES_PER_WORK * count), *own]))
    works = {row: work for row, work in snapshot.works(rows[places]).items() if work.has_public_image}
    places = places[np.isin(rows[places], [row for row, work in works.items() if not work.advisory])]
    twins = _likeness(snapshot, rows[places], [works[row].title.casefold() for row in rows[places].tolist()])
    places = places[_varied(gains[places], worth, whole[places], twins, count)]
    rows = rows[places]
    unused[rows] = False

    causes, hits = [concept.causes(rows) for concept in concepts], []
    for place, (row, score) in enumerate(zip(rows.tolist(), scores[places].tolist(), strict=True)):
        reasons = tuple(Reason.of(cause) for each in causes for cause in each[place]) or (Reason("passage", 1.0),)
        region = next(filter(None, (each.region(row) for each in concepts if each.listed[row])), None)
        hits.append(Hit(works[row], round(score, 5), False, reasons, region and Match.of(*region)))
    return Illustration(paragraph, [concept.text for concept in concepts if concept.listed[rows].any()], hits)


def _likeness(snapshot: "Snapshot", rows: np.ndarray, titles: list[str]) -> np.ndarray:
    """From 0 to 1 for each pair of works: 1 if they have the same title."""
    same = np.equal.outer(*[np.array(titles, object)] * 2).astype(np.float32)
    if not (snapshot.model and len(rows)):
        return same
    context = snapshot.stack.context(rows)
    context = context / np.maximum(np.linalg.norm(context, axis=1, keepdims=True), 1e-6)
    return np.maximum(same, (context @ context.T).clip(0, 1) ** 2)


def _varied(gains: np.ndarray, worth: np.ndarray, whole: np.ndarray, twins: np.ndarray, count: int) -> list[int]:
    """One at a time, the work that adds most to those already chosen."""
    chosen: list[int] = []
    novelty = np.ones(len(gains), np.float32)
    for _turn in range(min(count, len(gains))):
        adds = (gains @ worth + whole) * novelty
        adds[chosen] = -1
        chosen.append(best := int(adds.argmax()))
        worth = worth * (1 - (1 - AFTER_SHOWN) * gains[best] / np.maximum(gains.max(0), 1e-6))
        novelty = np.minimum(novelty, 1 - (1 - AFTER_TWIN) * twins[best])
    return chosen
