"""Works like one work: by look, by subject, or both."""

from typing import TYPE_CHECKING

import numpy as np

from vitrine.collection.models import Work
from vitrine.modeling.vectors import leading
from vitrine.search import indexing, looks
from vitrine.search.results import Hit

if TYPE_CHECKING:
    from vitrine.search.indexing.snapshot import Snapshot

# How much a word says of a work's subject in each field, in this work and in the others.
FIELD_WEIGHTS = {"tags": 1.0, "title": 0.7, "object_name": 0.4, "classification": 0.15}
MAX_WORDS = 12
LEARNED_TAGS = 4
LEARNED_WEIGHT = 0.5
# What a work that shares every word scores, in the standard deviations that looks are measured in.
SAME_SUBJECT = 5.0


def similar(work: Work, by: str, limit: int) -> list[Hit]:
    """`by` is "look", "subject" or "both". Where the work's look isn't known, its subject has to do."""
    snapshot = indexing.current()
    stack, row = snapshot.stack, int(snapshot.rows_of([work.pk])[0])
    look = None if by == "subject" else _by_look(snapshot, work)
    if look is None:
        scores = _by_subject(snapshot, work, row)
    else:
        scores = look if by == "look" else look.clip(0) + _by_subject(snapshot, work, row)
    rows = np.flatnonzero((scores > 0) & stack.alive)
    rows = rows[rows != row]
    works = snapshot.works(rows[leading(scores[rows], limit)])
    return [Hit(each, round(float(scores[row]), 5), False) for row, each in works.items()]


def _by_look(snapshot: "Snapshot", work: Work) -> np.ndarray | None:
    if not (snapshot.model and snapshot.model.likeness.learned and work.cover_id and work.has_public_image):
        return None
    look = looks.of_image(work.cover_id, snapshot.model.version)
    return np.concatenate([layer.likeness.similar(*look) for layer in snapshot.layers if layer.likeness])


def _by_subject(snapshot: "Snapshot", work: Work, row: int) -> np.ndarray:
    """The share of the work's words that each other has, rare ones counting more, and the tags that both suggest."""
    from vitrine.modeling.ranking.records import BIT, forms_of, is_content

    stack, text = snapshot.stack, work.text_fields()
    words: dict[tuple[str, ...], float] = {}
    for field, weight in FIELD_WEIGHTS.items():
        for forms in map(forms_of, text[field]):
            for phrase in [forms] if field == "tags" else [(form,) for form in forms if is_content(form)]:
                words.setdefault(phrase, weight)
    scores, most = np.zeros(stack.size, np.float32), 1e-6
    for phrase, weight in list(words.items())[:MAX_WORDS]:
        rows, bits = stack.find(phrase)
        if (rows != row).any():
            worth = weight * np.log1p(stack.living / len(rows))
            held = np.select([bits & BIT[field] > 0 for field in FIELD_WEIGHTS], list(FIELD_WEIGHTS.values()))
            scores[rows] += worth * np.sqrt(held)
            most += worth * np.sqrt(weight)
    scores *= np.float32(SAME_SUBJECT / most)
    if row >= 0 and stack.describable[row]:
        scores += LEARNED_WEIGHT * _by_learned_tags(snapshot, row) * stack.describable
    return scores


def _by_learned_tags(snapshot: "Snapshot", row: int) -> np.ndarray | float:
    from vitrine.modeling.ranking.tags import STEPS

    layer, place = snapshot.locate(row)
    if not (layer.index.inferences and snapshot.model):
        return 0
    own, names = layer.index.inferences.learned[:, place], snapshot.model.ranker.knowledge.tags.names
    columns = [
        each for each in leading(own, LEARNED_TAGS).tolist() if own[each] > 0 and snapshot.may_suggest(names[each])
    ]
    if not columns:
        return 0
    shared = snapshot.stack.inferred(
        lambda inferences: inferences.learned[columns].clip(0, own[columns, None]).sum(0, np.float32)
    )
    return shared / np.float32(STEPS * len(columns))
