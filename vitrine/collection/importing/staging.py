"""Holds an import's records in a temporary database.

So the whole source is known to be readable before anything is written, rows can refer to each other, and memory
stays flat however long the source is.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from vitrine.collection.importing.rows import Record, Rejected

# What identifies a work in a source that has no id for it.
FINGERPRINTED = ("accession_number", "title", "artists", "date", "medium", "image_sources")
_STRICT = {"published": False, "image_withheld": True, "in_copyright": True}
_MERGED = ("artists", "tags", "image_sources")
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE records (name TEXT UNIQUE, identifier TEXT, key TEXT, title TEXT, place TEXT, data TEXT);
    CREATE TABLE views (parent TEXT, data TEXT);
    CREATE TABLE prints (print TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
    CREATE TABLE mentioned (identifier TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class Stage:
    """A record's `name` is what must be unique in the source: its key, its id, or else its fingerprint."""

    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path)
        self.db.executescript(_SCHEMA)
        self.lacks_ids = False

    def add(self, record: Record) -> None:
        """Raises `Rejected` for a second, different row with the same id or key."""
        if record.parent:
            self.db.execute("INSERT INTO views VALUES (?, ?)", (record.parent, _packed(record)))
            return
        name, key = record.key or record.identifier, record.key
        if not name:
            name, key = self._fingerprint(record), record.values.get("accession_number", "")
            self.lacks_ids = True
        row = (name, record.identifier, key, record.values.get("title", ""), record.place, _packed(record))
        if not self.db.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?, ?)", row).rowcount:
            self._merge_repeat(name, record)

    def mention(self, identifier: str) -> None:
        """Notes that the source still has this work, though its row was rejected."""
        self.db.execute("INSERT OR IGNORE INTO mentioned VALUES (?)", (identifier,))

    def attach_views(self) -> Iterator[Record]:
        """Gives each view's images to its parent, and yields those whose parent is not in the source."""
        self.db.execute("CREATE INDEX by_identifier ON records (identifier)")
        for parent_id, data in self.db.execute("SELECT parent, data FROM views"):
            view = _unpacked(data)
            view.parent = ""
            found = self.db.execute("SELECT name, data FROM records WHERE identifier = ?", (parent_id,)).fetchone()
            if found is None:
                yield view
                continue
            parent = _unpacked(found[1])
            fields, extra = parent.values, parent.values["extra"]
            is_shown = view.values.get("published", True) and not view.values.get("image_withheld")
            if is_shown and view.values.get("image_sources"):
                if parent.has_only_thumbnail:
                    fields["image_sources"], parent.has_only_thumbnail = [], False
                fields["image_sources"] = _joined(fields.get("image_sources", []), view.values["image_sources"])
                if view.values.get("in_copyright"):
                    fields["in_copyright"] = True
            extra["Views"] = "\n".join(filter(None, (extra.get("Views"), view.values.get("title"))))
            self._replace(found[0], parent)

    def count(self) -> int:
        return self.db.execute("SELECT count(*) FROM records").fetchone()[0]

    def records(self) -> Iterator[Record]:
        for identifier, data in self.db.execute("SELECT identifier, data FROM records ORDER BY rowid"):
            record = _unpacked(data)
            record.identifier = identifier
            yield record

    def has(self, identifier: str) -> bool:
        query = "SELECT 1 FROM records WHERE identifier = ?1 UNION ALL SELECT 1 FROM mentioned WHERE identifier = ?1"
        return self.db.execute(query, (identifier,)).fetchone() is not None

    def _fingerprint(self, record: Record) -> str:
        """Rows that are alike in all these fields are told apart by their order."""
        content = json.dumps([record.values.get(field) or "" for field in FINGERPRINTED])
        digest = hashlib.blake2b(content.encode(), digest_size=6).hexdigest()
        query = "INSERT INTO prints VALUES (?, 1) ON CONFLICT (print) DO UPDATE SET count = count + 1 RETURNING count"
        count = self.db.execute(query, (digest,)).fetchall()[0][0]
        return digest if count == 1 else f"{digest}-{count}"

    def _merge_repeat(self, name: str, record: Record) -> None:
        """Database reports repeat a work's row for each of its artists, tags or images."""
        first = _unpacked(self.db.execute("SELECT data FROM records WHERE name = ?", (name,)).fetchone()[0])
        differing = {
            field for field in {*first.values, *record.values} if first.values.get(field) != record.values.get(field)
        }
        if differing - {*_MERGED, "extra"} or differing.isdisjoint(_MERGED):
            # Of two rows that disagree about privacy, the stricter holds.
            if stricter := {field: value for field, value in _STRICT.items() if record.values.get(field) is value}:
                first.values |= stricter
                self._replace(name, first)
            raise Rejected(f"{first.place} has the same {'key' if record.key else 'id'}", record.identifier)
        for field in differing.intersection(_MERGED):
            first.values[field] = _joined(first.values.get(field, []), record.values.get(field, []))
        extra = first.values["extra"]
        for column, cell in record.values["extra"].items():
            extra[column] = "\n".join(_joined(extra.get(column, "").splitlines(), cell.splitlines()))
        first.warnings.append(f"{record.place} has the same id and fields, so its lists were added to this one's")
        self._replace(name, first)

    def _replace(self, name: str, record: Record) -> None:
        self.db.execute("UPDATE records SET data = ? WHERE name = ?", (_packed(record), name))


def _joined(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))


def _packed(record: Record) -> str:
    return json.dumps([getattr(record, name) for name in Record.__slots__])


def _unpacked(data: str) -> Record:
    return Record(*json.loads(data))
