"""What an import has to say: counts, notes, warnings and rejected rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from vitrine.collection.batches import BATCH_SIZE
from vitrine.collection.cells import BYTE_ORDER_MARK, csv_text
from vitrine.collection.importing import values
from vitrine.collection.models import ImportProblem, ImportRun, PublicColumn

COUNTS = ("created", "updated", "unchanged", "unpublished", "capped", "hidden", "rejected_count", "warning_count")
# Of each kind, so that new works don't crowd out the updates.
CHANGES_SHOWN = 50
PROBLEMS_SHOWN = 1000
EXCERPT_LENGTH = 200


class Report:
    """Gathers a run's findings. Problems go to the database as they come, as there may be one for every row."""

    def __init__(self, run: ImportRun) -> None:
        self.run = run
        self.counts: Counter[str] = Counter()
        # Why a sync would be refused unless forced.
        self.guard = ""
        self.changes: list[dict[str, Any]] = []
        self.extra_columns: dict[str, str] = {}
        self.problems: list[ImportProblem] = []

    def reject(self, place: str, identifier: str, reason: str, cells: dict[str, Any]) -> None:
        self.counts["rejected_count"] += 1
        cells = {values.text(column): values.whole_text(cell) for column, cell in cells.items()}
        # As pairs, since PostgreSQL doesn't keep the order of an object's keys.
        self._add(place, identifier, reason, rejected=True, cells=list(cells.items()))

    def warn(self, place: str, identifier: str, message: str) -> None:
        self.counts["warning_count"] += 1
        self._add(place, identifier, message, rejected=False)

    def count(self, action: str, state: dict[str, Any], changed: dict[str, Any]) -> None:
        self.counts[action] += 1
        if action != "unchanged" and self.counts[action] <= CHANGES_SHOWN:
            fields = {name: _excerpts(state[name], value) for name, value in changed.items()} if state["id"] else {}
            title = changed.get("title", state["title"])[:EXCERPT_LENGTH]
            self.changes.append({"id": state["identifier"], "title": title, "action": action, "fields": fields})

    def save(self, notes: list[str]) -> None:
        self.flush()
        counts = {name: self.counts[name] for name in COUNTS}
        columns = list(self.extra_columns.items())
        self.run.report = {
            **counts,
            "notes": list(map(values.text, notes)),
            "changes": self.changes,
            "guard": self.guard,
            "extra_columns": columns,
        }
        self.run.save()

    def flush(self) -> None:
        ImportProblem.objects.bulk_create(self.problems)
        self.problems.clear()

    def _add(self, place: str, identifier: str, message: str, **fields: Any) -> None:
        place, message = values.text(place), values.text(message)
        self.problems.append(ImportProblem(run=self.run, place=place, identifier=identifier, message=message, **fields))
        if len(self.problems) >= BATCH_SIZE:
            self.flush()


def _excerpts(before: Any, after: Any) -> list[Any]:
    """Enough of two values to show how they differ."""
    if isinstance(before, dict):
        names = [name for name in before | after if before.get(name) != after.get(name)]
        return [{name: cells[name][:EXCERPT_LENGTH] for name in names if name in cells} for cells in (before, after)]
    return [value[:EXCERPT_LENGTH] if isinstance(value, str) else value for value in (before, after)]


def summary(run: ImportRun) -> dict[str, Any]:
    """The two lists hold the first 1,000 of their kind; `rejected_count` and `warning_count` count them all."""
    rejected, warnings = (run.problems.filter(rejected=kind).defer("cells")[:PROBLEMS_SHOWN] for kind in (True, False))
    return {
        **{name: run.report.get(name, 0) for name in COUNTS},
        "rejected": [{"place": each.place, "id": each.identifier, "reason": each.message} for each in rejected],
        "warnings": [*run.report.get("notes", ()), *map(str, warnings)],
        "changes": run.report.get("changes", []),
        "guard": run.report.get("guard", ""),
        "dry_run": run.dry_run,
        "run": run.pk,
    }


def rejected_csv(run: ImportRun) -> Iterator[str]:
    """The rejected rows under their own columns, to be corrected and imported again, with each one's reason."""
    problems = run.problems.filter(rejected=True)
    names = list({name: None for cells in problems.values_list("cells", flat=True).iterator() for name, _ in cells})
    rows = ([*map(dict(each.cells).get, names), each.place, each.message] for each in problems.iterator())
    return chain([BYTE_ORDER_MARK], csv_text(chain([[*names, "Rejected at", "Rejected because"]], rows)))


def extra_columns() -> list[tuple[str, str, bool]]:
    """Each unrecognised column that imports have kept: its name, an example, and whether it is public."""
    public = PublicColumn.names()
    examples = dict.fromkeys(public, "")
    for found in ImportRun.objects.filter(dry_run=False, undone_at=None).values_list(
        "report__extra_columns", flat=True
    ):
        examples.update(found or ())
    return [(name, examples[name], name in public) for name in sorted(examples, key=str.casefold)]
