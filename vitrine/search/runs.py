"""Ranking every work for a file of queries, in the format that TREC's tools score."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from vitrine.collection.images import BadImage
from vitrine.collection.models import Work
from vitrine.search import indexing, looks, uploads
from vitrine.search.query import UNSTORABLE, Item, Picture, Query, QueryError, Source, Words
from vitrine.search.scoring import Verdict

RUN_NAME = "vitrine"
GIVEN = Picture(Source("upload", ""))


class Topic(NamedTuple):
    name: str
    query: Query
    picture: Path | None


def read(path: Path, method: str) -> list[Topic]:
    """Lines of ID, TEXT and perhaps PICTURE, with tabs between. Raises QueryError, naming the line."""
    topics = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        name, text, picture, *extra = [*map(str.strip, line.split("\t")), "", ""]
        try:
            if any(extra) or len(name.split()) != 1 or not (text or picture):
                raise QueryError("Expected an id with no spaces, a tab, the text, and perhaps a tab and a picture.")
            if picture and not (path.parent / picture).is_file():
                raise QueryError(f"There is no picture at {path.parent / picture}.")
            items: list[Item] = [Words(UNSTORABLE.sub(" ", text))] if text else []
            query = Query((*items, GIVEN) if picture else tuple(items), method=method)
        except QueryError as error:
            raise QueryError(f"{path}, line {number}: {error}") from error
        topics.append(Topic(name, query, path.parent / picture if picture else None))
    return topics


def trec(topics: list[Topic]) -> Iterator[tuple[str, list[str]]]:
    """For each topic, its lines as one text, and any notices."""
    snapshot = indexing.current(wait=True)
    names = {pk: _one_column(name) for pk, name in Work.objects.public().values_list("pk", "identifier")}
    rows = np.flatnonzero(snapshot.stack.alive & np.isin(snapshot.stack.ids, list(names)))
    for name, query, picture in topics:
        given: dict[Item, looks.Look] = {}
        try:
            if picture:
                given[GIVEN] = looks.of_pixels(uploads.decode(picture), snapshot.encoding)
        except BadImage as error:
            raise QueryError(f"{picture}: {error}") from error
        verdict = Verdict(snapshot, query.items, query.method, given)
        order = verdict.best(rows, sure_first=False)
        ranked = enumerate(zip(snapshot.stack.ids[order].tolist(), verdict.scores[order].tolist(), strict=True), 1)
        lines = "".join(f"{name} Q0 {names[pk]} {rank} {score:.5f} {RUN_NAME}\n" for rank, (pk, score) in ranked)
        yield lines, verdict.omissions


def _one_column(identifier: str) -> str:
    return "".join(quote(letter) if letter.isspace() else letter for letter in identifier)
