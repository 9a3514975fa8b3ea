"""Completions of what a visitor is typing, from the public records alone."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from vitrine.modeling.vectors import leading
from vitrine.search import indexing
from vitrine.search.query import UNSTORABLE
from vitrine.search.results import Suggestion

if TYPE_CHECKING:
    from vitrine.modeling.ranking.postings import Postings
    from vitrine.modeling.ranking.stack import Stack

SHOWN = 8
CANDIDATES = 24
WORDS = 3
MAX_LENGTH = 200
# How much a completion of each kind is favoured over others with as many works.
FAVOUR = {"subject": 6.0, "artist": 4.0, "word": 0.7, "title": 0.5}


def suggest(text: str) -> list[Suggestion]:
    """Subjects, filters' values and titles that start so, then words that finish the last one typed."""
    from vitrine.modeling.ranking.values import plain, tag_key

    text = UNSTORABLE.sub(" ", text)
    if len(text) > MAX_LENGTH or not (prefix := plain(text)):
        return []
    stack = indexing.current().stack
    found = [*_values(stack, prefix + " " * text[-1].isspace()), *([] if text[-1].isspace() else _words(stack, text))]
    distinct: dict[tuple[str, str], Suggestion] = {}
    # A word adds nothing to a subject, a type or a name that is spelled like it.
    named = {tag_key(each.text) for each in found if each.kind not in ("word", "title")}
    for each in sorted(found, key=lambda each: (-each.total * FAVOUR.get(each.kind, 1), len(each.text), each.text)):
        key, is_text = tag_key(each.text), each.kind in ("word", "title")
        if not (is_text and key in named):
            distinct.setdefault((key, "" if is_text else each.kind), each)
    return list(distinct.values())[:SHOWN]


def _values(stack: "Stack", prefix: str) -> Iterator[Suggestion]:
    keys: dict[str, tuple[str, str]] = {}
    for values in (index.values for index in stack.indexes):
        table = values.completions
        codes = _starting(table, prefix)
        keys |= {table.key(code): values.completion(code) for code in codes[leading(table.sizes(codes), CANDIDATES)]}

    def holders(key: str) -> int:
        return len(stack.rows(lambda index: index.values.completions.get(key)))

    return (Suggestion(value, kind, total) for key, (kind, value) in keys.items() if (total := holders(key)))


def _words(stack: "Stack", text: str) -> list[Suggestion]:
    """`total` counts the works that have the finished word and all those before it, outside their longer texts."""
    from vitrine.modeling import language
    from vitrine.modeling.ranking.records import BIT, forms_of, is_content
    from vitrine.modeling.ranking.spelling import holders

    def having(word: str) -> np.ndarray:
        rows, bits = stack.find(forms_of(word))
        return rows[bits | prose != prose]

    *before, last = text.split()
    if len(typed := language.words(last)) != 1 or not last[0].isalpha():
        return []
    prose, others = BIT["description"] | BIT["extra"] | BIT["credit"], stack.alive
    for word in filter(is_content, language.words(" ".join(before))):
        others = others & (np.bincount(having(word), minlength=stack.size) > 0)
    words: set[str] = set()
    for records in (index.records for index in stack.indexes):
        codes = _starting(records.spellings, typed[0])
        commonest = codes[leading(records.forms.sizes(records.spellings.entries[codes]), 4 * WORDS)]
        words.update(word for word in map(records.spellings.key, commonest) if word.isalpha() and is_content(word))
    totals = {word: int(np.count_nonzero(others[having(word)])) for word in words}
    ranked = sorted(filter(totals.__getitem__, words), key=lambda word: (-totals[word], len(word), word))
    # The very spelling must be public, and not only another form of it.
    public = islice((word for word in ranked if holders(stack, word)), WORDS)
    return [Suggestion(" ".join([*before, word]), "word", totals[word]) for word in public]


def _starting(table: "Postings", prefix: str) -> np.ndarray:
    codes = table.starting(prefix)
    return np.arange(codes.start, codes.stop)
