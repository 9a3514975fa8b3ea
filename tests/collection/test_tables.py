"""CSV, TSV and Excel files, as people save them."""

import io
import zipfile

import pytest

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import text

CLEAN = 'id,title,artist,date\n007,"Café, évening",Zoë Müller,1909–27\n2,"Two\nlines","Blake, William",1830s\n'
EXPECTED = [("007", "Café, évening", ["Zoë Müller"], 1927), ("2", "Two\nlines", ["Blake, William"], 1839)]
FIELDS = ("identifier", "title", "artists", "year_to")


def separated_by(separator):
    return CLEAN.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


SAVED = {
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": separated_by("\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "semicolons": separated_by(";"),
    "a declared separator": "sep=|\n" + separated_by("|"),
    "a space after each comma": separated_by(", "),
    "spaces around each comma": separated_by(" , ").replace("Two\nlines", "Two_x000D_lines"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "a title above the header": "Paintings, as exported\nDate,2024-01-31,,\n\n" + CLEAN,
    "empty rows": "\n,,,\n" + CLEAN.replace("27\n", "27\n\n,,,\n") + ",,,\n\n",
    "capitals": CLEAN.replace("id,title,artist,date", "ID,TITLE, Artist(s) ,Date"),
    "a repeated header": CLEAN.replace("27\n", "27\nid,title,artist,date\n"),
    "trailing separators": CLEAN.replace("27\n", "27,,\n"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, stored, content):
    assert load(content)["rejected"] == []
    assert stored(*FIELDS) == EXPECTED
    assert load(CLEAN)["unchanged"] == 2


@pytest.mark.parametrize("content", [b"", b"\n\n", b"id,title\n", b"id,title\n,\n", b"[]", b'{"data": []}'])
def test_no_rows_is_an_error(load, content):
    with pytest.raises(SourceError, match="no rows"):
        load(content)


def test_a_single_column_is_a_catalogue(load, stored):
    assert len(load('Title\nJug, blue\n"Bowl, red"\n')["rejected"]) == 1
    assert stored("title") == ["Bowl, red"]


def test_the_encoding_and_the_separator_can_be_given(load, stored):
    load("id^title\n1^Закат\n".encode("cp1251"), encoding="windows-1251", separator="^")
    assert stored("title") == ["Закат"]


def test_a_byte_of_another_encoding_far_into_a_file_is_named_and_nothing_is_imported(load, stored, monkeypatch):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 20)
    with pytest.raises(SourceError, match=r"Line 4 is not valid .* --encoding|Line 4 is not valid .*\(--encoding"):
        load("id,title\n1,One\n2,Two too\n3,Café\n".encode("cp1252"))
    assert stored("title") == []


def test_a_row_that_cannot_be_trusted_is_rejected_by_number_and_the_rest_import(load, stored):
    report = load(
        'id,title,valuation\n1,"Never closed,5\n2,Fine,6\n3,Comma, unquoted,7\n,No id,8\n2,Same id,9\n'
        '4,"The Kiss" (study),1\n5,"Quoted",2\nEnd of report\n'
    )
    assert stored("title") == ["Fine", '"The Kiss" (study)', "Quoted"]
    assert [(each["place"], each["reason"]) for each in report["rejected"]] == [
        ("row 2", "a quotation mark opens a cell and is never closed"),
        ("row 4", "it has 4 cells but the header has 3: is a separator not in quotes?"),
        ("row 5", "its “id” is empty"),
        ("row 6", "row 3 has the same id"),
        ("row 9", "it has 1 cell but the header has 3"),
    ]


def test_unknown_headers_are_listed_and_can_be_mapped(load, stored):
    content = "Sygnatura;Cím\nM.1;Bociany\n"
    with pytest.raises(SourceError, match="The columns are: Sygnatura, Cím"):
        load(content)
    load(content, mapping={"sygnatura": "id", "Cím": "title"})
    assert stored("identifier", "title") == [("M.1", "Bociany")]


def workbook(**sheets):
    """The least that makes an .xlsx file."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    def links(*entries):
        listed = "".join(
            f'<Relationship Id="{id}" Type="{relations}/{kind}" Target="{to}"/>' for id, kind, to in entries
        )
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("_rels/.rels", links(("main", "officeDocument", "xl/workbook.xml")))
        listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(sheets, 1))
        archive.writestr(
            "xl/workbook.xml", f'<workbook {main} xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>'
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels", links(*((name, "worksheet", f"worksheets/{name}.xml") for name in sheets))
        )
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>"
            )
    return buffer.getvalue()


def test_a_workbooks_catalogue_is_found_and_its_numbers_become_text(load, stored):
    objects = [["Exported today"], ["ObjectID", "Title", "Object Number", "Date"], [33, "Jug", 19.1936, 1934]]
    content = workbook(Notes=[["Read me"]], Empty=[], Objects=objects, Loans=[["id", "title"], [9, "Bowl"]])
    report = load(content, "works.xlsx")
    assert stored("identifier", "accession_number", "date") == [("33", "19.1936", "1934")]
    assert "not: Notes, Empty, Loans" in report["warnings"][0]
    assert "drop final zeros" in report["warnings"][1]
    load(content, "works.xlsx", sheet="loans")
    assert stored("title") == ["Jug", "Bowl"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("works.xlsx", workbook(Works=[["id"]])[:200], "can't be read as a workbook"),
        ("works.zip", b"PK\x03\x04 cut short", "not a whole ZIP"),
        ("works.csv", b"%PDF-1.7", "not a catalogue"),
        ("works.csv", b"<!DOCTYPE html><html><body>Sign in</body></html>", "a web page"),
        ("works.json", b'[{"id": 1,\n "title" "x"}]', "not valid JSON: .* line 2"),
    ],
)
def test_a_file_that_is_not_what_it_seems_says_so(load, name, content, cause):
    with pytest.raises(SourceError, match=cause):
        load(content, name)


def test_a_rejected_repeat_that_says_private_still_unpublishes_its_work(load, stored):
    report = load("id,title,public\n1,Horse,yes\n2,Ship,yes\n1,Horse,no\n")
    assert (len(report["rejected"]), stored("published")) == (1, [False, True])
