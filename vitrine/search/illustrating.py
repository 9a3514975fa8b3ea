"""Varied works for a passage, paragraph by paragraph.

A passage is not a query: few of its words can be in any one picture. So each word is either about the picture or drawn
from the collection at large, and one that doesn't fit costs little instead of vetoing those that do.
"""

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.vectors import leading
from vitrine.search import indexing
from vitrine.search.query import UNSTORABLE, QueryError
from vitrine.search.results import Hit, Illustration, Match, Reason

if TYPE_CHECKING:
    from vitrine.modeling.ranking.concepts import Concept
    from vitrine.search.indexing.snapshot import Snapshot

MAX_PASSAGE_LENGTH = 10_000
MAX_PARAGRAPHS = 30
# A line this long is a paragraph of prose even with no blank line after it.
LONGEST_VERSE = 200
WORDS_PER_PARAGRAPH = 8
WORDS_PER_PASSAGE = 90
CANDIDATES_PER_WORK = 10
# What a word is worth, by whether cataloguers use it as a tag, in a title, or only as another word's kind or synonym.
AS_TAG, AS_TITLE, AS_RELATIVE = 1.0, 0.6, 0.45
ON_TOPIC = 0.3
# A word's share of works counts as at least this, so that one odd word can't outweigh several apt ones.
RAREST = 0.004
# What is left of a word's worth each time that a chosen work has it, and of a work's for being just like one.
AFTER_SHOWN, AFTER_TWIN = 0.6, 0.3


def illustrate(passage: str, per_paragraph: int) -> list[Illustration]:
    """No work is used twice. Raises QueryError past the limit."""
    if len(passage) > MAX_PASSAGE_LENGTH:
        raise QueryError(_("A passage can hold at most %d characters.") % MAX_PASSAGE_LENGTH)
    found = paragraphs(UNSTORABLE.sub(" ", passage))
    snapshot = indexing.current()
    unused, count = snapshot.stack.alive.copy(), min(WORDS_PER_PARAGRAPH, WORDS_PER_PASSAGE // max(len(found), 1))
    return [_illustrated(snapshot, text, _subjects(snapshot, text, count), unused, per_paragraph) for text in found]


def paragraphs(passage: str) -> list[str]:
    """Past the limit, neighbours are joined."""
    blocks = re.split(r"\n\s*\n", "\n".join(line + "\n" * (len(line) > LONGEST_VERSE) for line in passage.splitlines()))
    found = [block.strip() for block in blocks if block.strip()]
    step = -(-len(found) // MAX_PARAGRAPHS) or 1
    return ["\n".join(found[start : start + step]) for start in range(0, len(found), step)]


def _subjects(snapshot: "Snapshot", paragraph: str, count: int) -> dict["Concept", float]:
    """The nouns that the collection is best able to show, and what each is worth."""
    from vitrine.modeling import language
    from vitrine.modeling.ranking.concepts import Concept
    from vitrine.modeling.ranking.records import forms_of, is_content
    from vitrine.modeling.ranking.values import tag_key

    read = [pair for line in paragraph.splitlines() for pair in language.read(line)]
    nouns = [word.form.replace("_", " ") for word, _sense in read if word.pos == "n"]
    # A text in which the English tagger finds few nouns is taken word by word.
    words = nouns if len(nouns) > 1 else [word for word in language.words(paragraph) if not word.isdigit()]
    words = [word for word in words if any(map(is_content, forms_of(word)))]
    spellings, times = {tag_key(word): word for word in reversed(words)}, Counter(map(tag_key, words))
    worth = {spellings[key]: _worth(snapshot, spellings[key]) * np.log2(1 + n) for key, n in times.items()}
    chosen = sorted(filter(worth.__getitem__, worth), key=worth.__getitem__, reverse=True)[:count]
    return {Concept(snapshot.stack, word, snapshot.never): worth[word] for word in worth if word in chosen}


def _worth(snapshot: "Snapshot", word: str) -> float:
    from vitrine.modeling.ranking.dictionary import widened
    from vitrine.modeling.ranking.records import BIT, forms_of

    stack = snapshot.stack
    bits = stack.find(forms_of(word)).bits
    if (bits & BIT["tags"]).any():
        return AS_TAG
    if (bits & (BIT["title"] | BIT["object_name"])).any():
        return AS_TITLE
    mentions = stack.mentions(widened(word, snapshot.never)[0][:1])
    return AS_RELATIVE * bool((mentions.bits & (BIT["tags"] | BIT["title"])).any())


def _illustrated(
    snapshot: "Snapshot", paragraph: str, subjects: dict["Concept", float], unused: np.ndarray, count: int
) -> Illustration:
    """Takes the works that it chooses out of `unused`."""
    stack, concepts, worth = snapshot.stack, list(subjects), np.array(list(subjects.values()), np.float32)
    if not concepts:
        return Illustration(paragraph, [], [])
    rows = np.flatnonzero(np.logical_or.reduce([concept.listed for concept in concepts]) & unused)
    usual = np.array([max(float(each.presence[stack.alive].mean()), RAREST) for each in concepts], np.float32)
    gains = np.log1p(np.float32(ON_TOPIC) * np.array([concept.presence[rows] for concept in concepts]).T / usual)
    # Each word has its own few candidates too, or the strongest would supply them all.
    scores = gains @ worth
    own = (leading(scores + 10 * gain, count) for gain in gains.T)
    places = np.unique(np.concatenate([leading(scores, CANDIDATES_PER_WORK * count), *own]))
    works = snapshot.works(rows[places])
    shown = [row for row, work in works.items() if work.has_public_image and not work.advisory]
    places = places[np.isin(rows[places], shown)]
    rows, gains, scores = rows[places], gains[places], scores[places]

    twins = _likeness(snapshot, rows, [works[row].title.casefold() for row in rows.tolist()])
    chosen = _varied(gains, worth, twins, count)
    rows, scores = rows[chosen], scores[chosen]
    unused[rows] = False
    causes = [concept.causes(rows) for concept in concepts]
    hits = []
    for place, row in enumerate(rows.tolist()):
        reasons = tuple(Reason(*cause) for each in causes for cause in each[place])  # type: ignore[arg-type]
        region = next(filter(None, (each.region(row) for each in concepts if each.listed[row])), None)
        hits.append(Hit(works[row], round(float(scores[place]), 5), False, reasons, region and Match.of(*region)))
    return Illustration(paragraph, [concept.text for concept in concepts if concept.listed[rows].any()], hits)


def _likeness(snapshot: "Snapshot", rows: np.ndarray, titles: list[str]) -> np.ndarray:
    """From 0 to 1 for each pair of works: 1 if they have the same title."""
    same = np.equal.outer(*[np.array(titles, object)] * 2).astype(np.float32)
    if not (snapshot.model and len(rows)):
        return same
    context = snapshot.stack.context(rows)
    context = context / np.maximum(np.linalg.norm(context, axis=1, keepdims=True), 1e-6)
    return np.maximum(same, (context @ context.T).clip(0, 1) ** 2)


def _varied(gains: np.ndarray, worth: np.ndarray, twins: np.ndarray, count: int) -> list[int]:
    """One at a time, the work that adds most to those already chosen."""
    chosen: list[int] = []
    novelty = np.ones(len(gains), np.float32)
    for _turn in range(min(count, len(gains))):
        adds = gains @ worth * novelty
        adds[chosen] = -1
        chosen.append(best := int(adds.argmax()))
        worth = worth * (1 - (1 - AFTER_SHOWN) * gains[best] / np.maximum(gains.max(0), 1e-6))
        novelty = np.minimum(novelty, 1 - (1 - AFTER_TWIN) * twins[best])
    return chosen
