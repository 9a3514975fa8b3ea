"""A first look at a source, from which a curator corrects the mapping."""

import base64
import hashlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from vitrine.collection import renditions
from vitrine.collection.decoding import BadImage, decode
from vitrine.collection.importing import columns, pictures, reading, sources, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.records import Converter
from vitrine.collection.importing.rows import Rejected, Row
from vitrine.collection.importing.sources import Source
from vitrine.collection.models import SavedMapping

ROWS = 8
LOOK_AHEAD = 24
EXAMPLES = 3
THUMBNAIL_SIZE = 160


@dataclass
class Column:
    name: str
    field: str
    examples: list[str]


@dataclass
class PreviewRow:
    """`values` holds the id and the fields as they would be imported. `thumbnail` is a data: URI, or empty."""

    place: str
    values: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    thumbnail: str = ""


@dataclass
class Preview:
    columns: list[Column]
    rows: list[PreviewRow]
    key: str
    notes: list[str]


def preview(name: str, options: Options) -> Preview:
    """Reads only the first rows, and writes nothing. Raises `SourceError`."""
    with sources.opened(name, options, hurried=True) as source:
        converter, first, _ = reading.begin(source, LOOK_AHEAD)
        mapping = converter.overall.mapping
        found = [Column(column, mapping[column], _examples(first, column)) for column in converter.names]
        with ThreadPoolExecutor(pictures.DECODERS) as pool:
            rows = list(filter(None, pool.map(partial(_row, source, converter), first[:ROWS])))
        return Preview(found, rows, converter.key, list(source.notes))


def save_mapping(mapping: Mapping[str, str], key: str = "") -> SavedMapping:
    """Takes every column's field. Later imports of a source with much the same columns use it."""
    signature = hashlib.sha256(" ".join(sorted(map(columns.plain, mapping))).encode()).hexdigest()
    saved = {"mapping": dict(mapping), "key": key}
    return SavedMapping.objects.update_or_create(signature=signature, defaults=saved)[0]


def _examples(rows: list[Row], column: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (values.whole_text(row.cells.get(column))[:120] for row in rows))))[
        :EXAMPLES
    ]


def _row(source: Source, converter: Converter, row: Row) -> PreviewRow | None:
    from PIL import Image

    try:
        record = converter.record(row)
    except Rejected as reason:
        return PreviewRow(row.place, problems=[str(reason)])
    if record is None:
        return None
    pictures.find_by_name(source, record)
    shown = PreviewRow(row.place, {"id": record.identifier, **record.values}, record.warnings)
    for reference in record.values.get("image_sources", [])[: int(source.options.images)]:
        try:
            with pictures.contents(source, pictures.locate(source, reference, record.base)) as content:
                data = renditions.encode(Image.fromarray(decode(content, THUMBNAIL_SIZE)))
            shown.thumbnail = f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"
        except (SourceError, BadImage) as error:
            shown.problems.append(f"{reference[:300]}: {error}")
    return shown
