"""The `import_works` command."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path):
    def run(content, *arguments):
        (tmp_path / "works.csv").write_text(content or "")
        call_command(
            "import_works", *([tmp_path / "works.csv"] if content else []), *arguments, stdout=(out := io.StringIO())
        )
        return out.getvalue()

    return run


def test_the_json_report_has_counts_and_lists_and_no_copy_of_the_records(run):
    report = json.loads(run("id,title,date\n1,Jug,18877\n,Bowl,\n", "--json"))
    assert [report[key] for key in ("created", "updated", "unchanged")] == [1, 0, 0]
    assert report["rejected"] == [{"place": "row 3", "id": "", "reason": "its “id” is empty"}]
    assert report["warnings"][0].startswith("row 2 (1): the date “18877”")
    assert "Jug" not in json.dumps(report)


def test_a_dry_run_shows_excerpts_of_what_would_change(run):
    run("id,description,Shelf,Value\n1,Short,A,5\n")
    report = json.loads(run(f"id,description,Shelf,Value\n1,{'x' * 9000},B,5\n", "--dry-run", "--json"))
    assert report["changes"][0]["fields"] == {
        "description": ["Short", "x" * 200],
        "extra": [{"Shelf": "A"}, {"Shelf": "B"}],
    }


def test_each_problem_is_one_line_and_the_other_rows_import(run, stored, tmp_path):
    lines = run('id,title,image\n1,Jug,"gone\t.png"\n,Bowl,\n', "--rejected", tmp_path / "rejected.csv").splitlines()
    assert lines == [
        "Rejected row 3: its “id” is empty",
        "row 2 (1): gone .png: no such file",
        "1 created, 0 updated, 0 unchanged, 1 rejected.",
    ]
    assert "Bowl" in (tmp_path / "rejected.csv").read_text()
    assert "1 works removed" in run(None, "--undo")
    assert stored("title") == []


def test_a_source_that_gives_nothing_fails_with_the_cause(run):
    with pytest.raises(CommandError, match=r"There is no file or folder at missing\.csv"):
        run(None, "missing.csv")
    with pytest.raises(CommandError, match=r"No row could be imported\. row 2"):
        run("id,title\n,Jug\n")
