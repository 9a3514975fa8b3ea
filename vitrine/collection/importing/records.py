"""From a row's cells to a work's fields."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from vitrine.collection import dates
from vitrine.collection.decoding import ACCESS_SIZE
from vitrine.collection.exporting import FORMAT_COLUMN
from vitrine.collection.importing import columns, names, restoring, values
from vitrine.collection.importing.columns import EXTRA, EXTRA_PREFIX, plain
from vitrine.collection.importing.rights import says_in_copyright
from vitrine.collection.importing.rows import Record, Rejected, Row

MAX_ID_LENGTH = 255
MAX_TAG_LENGTH = 500
MAX_IMAGES = 2000
MAX_DISAGREEMENT = 100
TEXTS = (
    *("accession_number", "title", "date", "medium", "classification", "object_name", "culture", "period"),
    *("department", "description", "dimensions", "credit", "source", "url", "alt_text", "advisory"),
)
_LISTABLE = frozenset({"medium", "classification", "object_name", "culture", "period"})
_SINGLE = frozenset({"accession_number", "title", "date", "url"})
# Any IIIF image service that can scale takes this, and gives no more than the access copy needs.
_FROM_SERVICE = f"{{}}/full/!{ACCESS_SIZE},{ACCESS_SIZE}/0/default.jpg"
_NOT_A_PICTURE = re.compile(r"\.(?:pdf|mp[34]|mov|wav|ogg|webm|docx?|html?|txt|glb|zip|[ct]sv|xlsx?|xml|json)$", re.I)
_PICTURES = ("images", "image_service", "thumbnail", "more_images")
_KINDS_WITHOUT_PICTURE = frozenset({"video", "audio", "pdf", "record"})
_KINDS_OF_SET = frozenset({"item set", "itemset", "item_sets"})
_YEAR = re.compile(r"\(?([-+]?(?:[1-9]\d?(?:[,.'\s]\d{3})+|\d+))(?:[.,]0*|-\d\d-\d\d.*)?\)?")


class Layout:
    """Which columns fill which fields, worked out once for all the rows that have these columns."""

    def __init__(self, names_of_columns: Sequence[str], corrections: Mapping[str, str]) -> None:
        self.mapping = columns.recognise(names_of_columns, corrections)
        self.columns: dict[str, list[str]] = {}
        for column, field in self.mapping.items():
            self.columns.setdefault(field, []).append(column)
        self.texts = [(field, self.columns[field]) for field in TEXTS if field in self.columns]
        self.extra = [
            (column, values.text(column).removeprefix(EXTRA_PREFIX)) for column in self.columns.get(EXTRA, ())
        ]
        self.by_name = {plain(column): column for column in reversed(names_of_columns)}
        self.kind = self.beside("displaytemplate", "resourcetype")
        self.artists = [
            (column, self._role_of(column), self._given_name_of(column)) for column in self.columns.get("artists", ())
        ]
        self.artist_ids = self.beside("constituentid")

    def beside(self, *names_wanted: str) -> str:
        return next((self.by_name[name] for name in names_wanted if name in self.by_name), "")

    def _role_of(self, column: str) -> str:
        number = re.sub(r"\D", "", plain(column))
        return self.beside(*(f"{name}{number}" for name in ("artistrole", "constituentrole", "creatorrole", "role")))

    def _given_name_of(self, column: str) -> str:
        start, is_surname, end = plain(column).replace("surname", "lastname").partition("lastname")
        kinds = ("firstname", "forename", "givenname") if is_surname else ()
        return self.beside(*(start + kind + end for kind in kinds))


class Converter:
    def __init__(self, corrections: Mapping[str, str], key: str, names_of_columns: Sequence[str]) -> None:
        self.names, self.key, self.tag_separator = names_of_columns, key, ""
        self.layout = lru_cache(maxsize=256)(lambda names_of_columns: Layout(names_of_columns, corrections))
        self.overall = self.layout(tuple(names_of_columns))
        # Where rows differ in their columns, one that says nothing of being published has not said yes.
        self.gates = dict.fromkeys(self.overall.columns.get("published", ()), "")

    def record(self, row: Row) -> Record | None:
        """None for a row that is no work and no fault, such as the heading of a set. Raises `Rejected`."""
        if row.fault:
            raise Rejected(row.fault)
        cells = row.cells if self.gates.keys() <= row.cells.keys() else self.gates | row.cells
        layout = self.layout(tuple(cells))
        kind = values.text(cells.get(layout.kind)).casefold()
        if kind in _KINDS_OF_SET:
            return None
        record = Record(row.place, base=row.base)
        filled = _Cells(layout, cells)
        record.identifier, record.parent = (_whole(" ".join(filled.first(f).split())) for f in ("id", "parent"))
        if self.key:
            record.key = values.text(cells.get(layout.beside(plain(self.key))))
        if max(len(record.identifier), len(record.key)) > MAX_ID_LENGTH:
            raise Rejected(f"its id is longer than {MAX_ID_LENGTH} characters")
        if not record.parent and not (record.key if self.key else record.identifier or "id" not in layout.columns):
            raise Rejected(f"its “{self.key or layout.columns['id'][0]}” is empty", record.identifier)
        if FORMAT_COLUMN in cells:
            record.identifier = filled.first("id")
            if "\n" in record.identifier or len(record.identifier) > MAX_ID_LENGTH:
                raise Rejected(f"its id is not one line of up to {MAX_ID_LENGTH} characters")
            record.values = restoring.fields(cells, record.identifier)
            return record
        fields = record.values
        extra = fields["extra"] = {name: values.whole_text(cells[column]) for column, name in layout.extra}
        _add_texts(record, filled, extra)
        _add_lists(record, filled, self.tag_separator, kind)
        _add_years(record, filled)
        _add_rights(fields, filled)
        _add_visibility(record, filled)
        return record


class _Cells:
    """A row's cells, by field."""

    def __init__(self, layout: Layout, cells: Mapping[str, Any]) -> None:
        self.layout, self.cells = layout, cells

    def __contains__(self, field: str) -> bool:
        return field in self.layout.columns

    def __getitem__(self, field: str) -> list[Any]:
        return [self.cells[column] for column in self.layout.columns.get(field, ())]

    def first(self, field: str) -> str:
        return next(filter(None, map(values.text, self[field])), "") if field in self else ""


def _whole(cell: str) -> str:
    """Scripts write 1035.0 for a whole number in a column with gaps."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def _add_texts(record: Record, filled: _Cells, extra: dict[str, str]) -> None:
    fields = record.values
    for field, sources in filled.layout.texts:
        cell = filled.cells[sources[0]]
        cell = values.structured(cell) if field in _LISTABLE else cell
        fields[field] = values.first_text(cell) if field in _SINGLE else values.text(cell)
        if field in _SINGLE and isinstance(cell, list) and len(cell) > 1:
            extra[values.text(sources[0])] = values.text(cell)
        for column in sources[1:]:
            # A second column stands in for an empty first one, and is otherwise kept for staff.
            words = values.text(filled.cells[column])
            fields[field], extra[values.text(column)] = (fields[field], words) if fields[field] else (words, "")
    if "date" in fields:
        fields["date"] = _whole(fields["date"])
    if fields.get("description"):
        fields["description"] = values.without_html(fields["description"])
    if fields.get("url") and not re.match(r"https?://\S+$", fields["url"], re.I):
        record.warnings.append(f"“{fields['url'][:80]}” is not a web address, so it is kept for staff only")
        extra["url"], fields["url"] = fields["url"], ""


def _add_lists(record: Record, filled: _Cells, tag_separator: str, kind: str) -> None:
    fields, layout, cells = record.values, filled.layout, filled.cells
    if "artists" in filled:
        found = [
            names.artists(names.whole(cells.get(given), cells[column]), cells.get(role), cells.get(layout.artist_ids))
            for column, role, given in layout.artists
        ]
        fields["artists"] = list(dict.fromkeys(name for makers, _ in found for name in makers))
        fields["extra"]["Other people"] = "; ".join(name for _, others in found for name in others)
    if "tags" in filled:
        tags = dict.fromkeys(tag for cell in filled["tags"] for tag in values.items(cell, tag_separator))
        fields["tags"] = [tag for tag in tags if len(tag) <= MAX_TAG_LENGTH]
        if len(fields["tags"]) < len(tags):
            record.warnings.append(f"a tag of more than {MAX_TAG_LENGTH} characters was left out")
    if any(field in filled for field in _PICTURES):
        main, services, small, more = (
            [link for cell in filled[field] for link in values.links(cell) if not _NOT_A_PICTURE.search(link)]
            for field in _PICTURES
        )
        main = [_FROM_SERVICE.format(link.rstrip("/")) for link in services] or main
        main = [] if kind in _KINDS_WITHOUT_PICTURE else main
        links = list(dict.fromkeys([*(main or small), *more]))
        record.has_only_thumbnail = not (main or more)
        fields["image_sources"] = links[:MAX_IMAGES]
        if len(links) > MAX_IMAGES:
            record.warnings.append(f"only the first {MAX_IMAGES:,} of its {len(links):,} images are imported")


def _add_years(record: Record, filled: _Cells) -> None:
    """Columns of years are trusted over the wording, unless they are impossible or far from it."""
    if not ("date" in filled or "year_from" in filled or "year_to" in filled):
        return
    wording = record.values.get("date", "")
    worded = given = fault = None
    try:
        worded = dates.years(wording)
    except dates.ImpossibleYear as error:
        fault = error
    try:
        first, last = _bound(filled.first("year_from"), 0), _bound(filled.first("year_to"), 1)
        if (known := first or last) is not None:
            low, high = worded or (known, known)
            given = dates.checked(first or min(low, known), last or max(high, known))
    except dates.ImpossibleYear as error:
        fault = error
    # Systems write 400 for 400 B.C., and 17 for the 17th century.
    if given and worded and max(given[0] - worded[1], worded[0] - given[1]) > MAX_DISAGREEMENT:
        given = None
    span = given or worded
    if fault and not given:
        outcome = "its years are taken from the wording" if span else "it gets no range of years"
        record.warnings.append(f"the date{f' “{wording[:80]}”' if wording else ''}: {fault}, so {outcome}")
    record.values["year_from"], record.values["year_to"] = span or (None, None)


def _bound(cell: str, end: int) -> int | None:
    if not cell:
        return None
    if number := _YEAR.fullmatch(cell[:40]):
        # Collection systems write 0 for a year that isn't known.
        return int(re.sub(r"[,.'\s]", "", number[1])) or None
    if re.fullmatch(r"-?\d\.\d+e\+?0?\d", cell, re.I):
        return round(float(cell))
    span = dates.years(cell)
    return span[end] if span else None


def _add_rights(fields: dict[str, Any], filled: _Cells) -> None:
    if not any(field in filled for field in ("rights", "copyright", "public_domain", "in_copyright")):
        return
    statements = [values.without_html(values.text(cell)) for cell in filled["rights"]]
    lines = [values.without_html(values.text(cell)) for cell in filled["copyright"]]
    answers = [values.flag(cell) for cell in filled["public_domain"] if values.text(cell)]
    fields["in_copyright"] = (
        not all(answers)
        or any(map(values.is_raised, filled["in_copyright"]))
        or any(map(says_in_copyright, statements))
        or any(says_in_copyright(line, is_copyright_line=True) for line in lines)
    )
    if statements or lines:
        worded = dict.fromkeys(words for words in (*lines, *statements) if words and values.flag(words) is None)
        fields["rights"] = "\n".join(worded) or ("Public domain" if answers and all(answers) else "")


def _add_visibility(record: Record, filled: _Cells) -> None:
    fields = record.values
    if "published" in filled or "private" in filled:
        fields["published"] = _allowed(filled["published"], filled["private"])
    if "image_public" in filled or "image_withheld" in filled:
        fields["image_withheld"] = not _allowed(filled["image_public"], filled["image_withheld"])
    if "no_machine_description" in filled:
        fields["no_machine_description"] = not _allowed([], filled["no_machine_description"])
    if "highlight" in filled:
        fields["highlight"] = bool(values.flag(filled.first("highlight")))
    if "image_max_size" in filled:
        size = filled.first("image_max_size")
        number = re.fullmatch(r"(\d{1,6})(?:\.0)? ?(?:px|pixels)?", size, re.I)
        fields["image_max_size"] = int(number[1]) if number else None
        if size and not number:
            fields["image_max_size"] = 0
            record.warnings.append(f"“{size[:80]}” is not a size in pixels, so the image is not shown")


def _allowed(permissions: list[Any], restrictions: list[Any]) -> bool:
    return all(map(values.flag, permissions)) and not any(map(values.is_raised, restrictions))
