"""Completions of what a visitor is typing, from the public records alone."""

from collections.abc import Callable, Iterator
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
    keys = {
        index.values.completions.key(code): index.values.completion(code)
        for index in stack.indexes
        for code in _largest(index.values.completions, prefix, index.values.completions.sizes, CANDIDATES)
    }
    for key, (kind, value) in keys.items():
        if total := len(stack.rows(lambda index, key=key: index.values.completions.get(key))):
            yield Suggestion(value, kind, total)


def _words(stack: "Stack", text: str) -> Iterator[Suggestion]:
    """`total` counts the works whose records have the finished word and all those before it."""
    from vitrine.modeling import language
    from vitrine.modeling.ranking.records import forms_of, is_content

    *before, last = text.split()
    if len(typed := language.words(last)) != 1 or not last[0].isalpha():
        return
    having = stack.alive.copy()
    for form in filter(is_content, forms_of(" ".join(before))):
        having &= stack.find((form,)).dense(stack.size) > 0
    words: set[str] = set()
    for records in (index.records for index in stack.indexes):
        table, forms = records.spellings, records.forms
        codes = _largest(table, typed[0], lambda codes, t=table, f=forms: f.sizes(t.entries[codes]), 4 * WORDS)
        words.update(word for word in map(table.key, codes) if word.isalpha() and all(map(is_content, forms_of(word))))
    counted = []
    for word in words:
        # The very spelling must be public, and not only another form of it.
        if len(stack.rows(lambda index, word=word: index.records.rows_spelling(word))):
            total = int(np.count_nonzero(having[stack.find(forms_of(word)).rows]))
            counted += [Suggestion(" ".join([*before, word]), "word", total)] * bool(total)
    yield from sorted(counted, key=lambda each: (-each.total, len(each.text), each.text))[:WORDS]


def _largest(table: "Postings", prefix: str, sizes: Callable[[np.ndarray], np.ndarray], count: int) -> list[int]:
    starting = table.starting(prefix)
    codes = np.arange(starting.start, starting.stop)
    return codes[leading(sizes(codes), count)].tolist()
