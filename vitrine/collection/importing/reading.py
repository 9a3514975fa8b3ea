"""The first step of an import and of its preview: a source's rows, and how to turn them into records."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from vitrine.collection.importing import columns, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import formats
from vitrine.collection.importing.records import Converter
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Source
from vitrine.collection.models import SavedMapping

# A saved mapping still applies when an export gains or loses a few columns.
LEAST_SHARED_COLUMNS = 0.7


def begin(source: Source, look_ahead: int) -> tuple[Converter, list[Row], Iterator[Row]]:
    """A converter fitted to the first rows, those rows, and every row from the start."""
    rows = formats.rows(source)
    first = list(islice(rows, look_ahead))
    if not first:
        raise SourceError("The source has no rows to import.")
    options = source.options
    if unknown := set(options.mapping.values()) - dict(columns.CHOICES).keys():
        raise SourceError(f"There is no field “{min(unknown)}”. The fields are: {', '.join(dict(columns.CHOICES))}.")
    names = list(dict.fromkeys(column for row in first if not row.fault for column in row.cells))
    plain_names = set(map(columns.plain, names))
    for column in filter(None, (options.key, *options.mapping)):
        if names and columns.plain(column) not in plain_names:
            raise SourceError(f"There is no column “{column}”. The columns are: {', '.join(names[:40])}.")
    mapping, key = options.mapping, options.key
    if saved := _saved_for(plain_names):
        source.note("The mapping saved for these columns was used.")
        mapping = saved.mapping | mapping
        key = key or (saved.key if not options.mapping.keys() >= set(names) else "")
    converter = Converter(mapping, key, names)
    converter.tag_separator = options.tag_separator or _tag_separator(first, converter.overall.columns, source)
    return converter, first, chain(first, rows)


def _saved_for(names: set[str]) -> SavedMapping | None:
    def shared(saved: SavedMapping) -> float:
        others = set(map(columns.plain, saved.mapping))
        return len(names & others) / max(len(names | others), 1)

    best = max(SavedMapping.objects.order_by("-saved_at"), key=shared, default=None)
    return best if best and shared(best) >= LEAST_SHARED_COLUMNS else None


def _tag_separator(first: Sequence[Row], by_field: Mapping[str, list[str]], source: Source) -> str:
    """A comma, if the tags use no other separator and their commas aren't those of "Washington, George"."""
    cells = [cell for row in first for column in by_field.get("tags", ()) if (cell := row.cells.get(column))]
    if not all(isinstance(cell, str) and values.entries(cell) == [values.text(cell)] for cell in cells):
        return ""
    if 4 * sum(map(_is_comma_list, cells)) <= len(cells):
        return ""
    source.note("Tags were split at commas. If a comma belongs inside a tag, give their separator (--tag-separator).")
    return ","


def _is_comma_list(cell: str) -> bool:
    pieces = [piece.split() for piece in values.items(cell, ",")]
    if len(pieces) < 2 or any(len(words) > 3 or words[0][0].isdigit() for words in pieces):
        return False
    return len(pieces) > 2 or ", " not in cell or pieces[1][0].islower()
