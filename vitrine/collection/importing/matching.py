"""Deciding which work each staged record is, where the source's id doesn't say."""

from collections.abc import Iterator

from django.db.models.fields.json import KeyTextTransform

from vitrine.collection.batches import BATCH_SIZE
from vitrine.collection.importing.columns import EXTRA, EXTRA_PREFIX, plain
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.records import TEXTS, Layout
from vitrine.collection.importing.staging import Stage
from vitrine.collection.models import Work


def by_key(stage: Stage, layout: Layout, key: str) -> Iterator[tuple[str, str]]:
    """Matches on the column that the curator chose. Yields the place and the reason for each record it drops."""
    column = layout.beside(plain(key))
    field = layout.mapping.get(column, "")
    if field not in (*TEXTS, "id", EXTRA):
        raise SourceError(f"“{key}” can't be the key: it must be imported, and hold one value for each work.")
    _load_existing(stage, KeyTextTransform(column.removeprefix(EXTRA_PREFIX), "extra") if field == EXTRA else field)
    stage.db.execute("CREATE TABLE claimed (identifier TEXT PRIMARY KEY, place TEXT)")
    for row, given, value, place in _each(stage, "SELECT rowid, identifier, key, place FROM records"):
        matches = [
            match for (match,) in stage.db.execute("SELECT identifier FROM existing WHERE key = ? LIMIT 2", (value,))
        ]
        identifier = matches[0] if matches else given or value
        reason = ""
        if len(matches) > 1:
            reason = f"its key “{value}” belongs to several works, such as {matches[0]} and {matches[1]}"
        elif (
            not matches
            and stage.db.execute("SELECT 1 FROM existing WHERE identifier = ? AND key != ''", (identifier,)).fetchone()
        ):
            reason = f"its key is new, but its id “{identifier}” belongs to a work with another key"
        elif not stage.db.execute("INSERT OR IGNORE INTO claimed VALUES (?, ?)", (identifier, place)).rowcount:
            reason = f"an earlier row is the same work, “{identifier}”"
        if reason:
            stage.db.execute("DELETE FROM records WHERE rowid = ?", (row,))
            yield place, reason
        else:
            stage.db.execute("UPDATE records SET identifier = ? WHERE rowid = ?", (identifier, row))


def without_ids(stage: Stage) -> None:
    """A row is the work with its fingerprint, or else the one work that its accession number can mean."""
    _load_existing(stage, "accession_number")
    stage.db.executescript("""
        CREATE INDEX by_key ON records (key, title);
        UPDATE records SET identifier = name WHERE identifier = '' AND name IN (SELECT identifier FROM existing);
        CREATE TABLE taken AS SELECT identifier FROM existing;
        CREATE INDEX taken_ids ON taken (identifier);
        DELETE FROM existing WHERE identifier IN (SELECT identifier FROM records);
    """)

    def found(query: str, *arguments: str) -> list[str]:
        return [value for (value,) in stage.db.execute(f"SELECT identifier FROM {query} LIMIT 2", arguments)]

    for row, fingerprint, number, title in _each(
        stage, "SELECT rowid, name, key, title FROM records WHERE identifier = ''"
    ):
        identifier = fingerprint
        if number:
            is_alone = len(found("records WHERE key = ?", number)) == 1
            same_number = found("existing WHERE key = ?", number)
            if is_alone and len(same_number) == 1:
                identifier = same_number[0]
            elif same_title := found("existing WHERE key = ? AND title = ?", number, title):
                identifier = same_title[0]
            elif (
                is_alone
                and len(number) < 100
                and "\n" not in number
                and not (stage.has(number) or found("taken WHERE identifier = ?", number))
            ):
                identifier = number
            stage.db.execute("DELETE FROM existing WHERE identifier = ?", (identifier,))
        stage.db.execute("UPDATE records SET identifier = ? WHERE rowid = ?", (identifier, row))


def _load_existing(stage: Stage, key: str | KeyTextTransform) -> None:
    works = Work.objects.filter(is_sample=False).values_list(
        "identifier", "identifier" if key == "id" else key, "title"
    )
    stage.db.execute("CREATE TABLE existing (identifier TEXT PRIMARY KEY, key TEXT, title TEXT)")
    stage.db.executemany("INSERT INTO existing VALUES (?, ?, ?)", works.iterator(BATCH_SIZE))
    stage.db.execute("CREATE INDEX existing_keys ON existing (key, title)")


def _each(stage: Stage, query: str) -> Iterator[tuple]:
    """Reads from a copy, since SQLite doesn't say what a query sees of changes made while it runs."""
    stage.db.execute(f"CREATE TABLE pending AS {query}")
    return stage.db.execute("SELECT * FROM pending")
