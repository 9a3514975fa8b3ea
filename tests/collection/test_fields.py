"""What columns and cells become."""

import pytest

from vitrine.collection.importing.columns import recognise
from vitrine.collection.models import Work
from vitrine.collection.visibility import COPYRIGHT_SIZE


@pytest.fixture
def work_from(load):
    def work_from(**cells):
        work_from.report = load([{"id": "1", "title": "Jug", **cells}])
        return Work.objects.get()

    return work_from


@pytest.mark.parametrize(
    "expected",
    [
        {"ObjectID": "id", "ObjectNumber": "accession_number", "Dated": "date", "DateBegin": "year_from"},
        {"Object ID": "id", "Artist Display Name": "artists", "Artist Begin Date": "extra", "Object Date": "date"},
        {"id": "id", "dateText": "date", "year": "extra", "thumbnailUrl": "thumbnail"},
        {"Date": "date", "ArtistBio": "extra", "BeginDate": "extra", "DateAcquired": "extra"},
        {"dc:identifier": "id", "dcterms:title": "title", "Dublin Core:Creator": "artists", "dc.subject": "tags"},
        {"objectid": "id", "identifier": "accession_number", "parentid": "extra", "location": "extra"},
        {"Artist 1": "artists", "Artist 2": "artists", "Description (internal)": "extra", "Notes": "extra"},
        {"Inv.-Nr.": "accession_number", "Künstler": "artists", "Maße": "dimensions", "Standort": "extra"},
        {"N° d'inventaire": "accession_number", "Millésime de création": "date", "Date de création": "extra"},
        {"Название": "title", "Автор": "artists", "作品名": "extra", "Public (Y/N)": "published"},
        {"Title of Artwork": "title", "Medium/Support": "medium", "Item Value": "extra", "Date of Gift": "extra"},
        {"Title": "title", "Full Title": "extra", "Full Name": "extra", "Source/Donor": "extra"},
        {"Titolo": "title", "Data": "date", "Access": "extra", "Source": "source"},
        {"Source": "extra", "Acquisition method": "extra", "Data": "extra"},
        {"ca_objects.idno": "accession_number", "ca_objects.preferred_labels": "title", "access": "published"},
    ],
)
def test_columns_are_recognised_by_their_usual_names_and_no_others(expected):
    assert recognise(list(expected), {}) == expected


def test_lists_split_in_list_columns_only(work_from):
    work = work_from(title="Day | Night; again", artist="Blake, William", tags="Sea|Ships; old| Sea", medium="Oil; wax")
    assert (work.title, work.medium) == ("Day | Night; again", "Oil; wax")
    assert (work.artists, work.tags) == (["Blake, William"], ["Sea", "Ships; old"])


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("sea; ships (tall; old)", ["sea", "ships (tall; old)"]),
        ("sea, ships", ["sea", "ships"]),
        ("Washington, George", ["Washington, George"]),
        ('["Sea", "Ships"]', ["Sea", "Ships"]),
        ("[{'term': 'Sea', 'AAT_URL': None}, {'term': 'Ships'}]", ["Sea", "Ships"]),
        ("[unidentified]", ["[unidentified]"]),
    ],
)
def test_tags_are_read_however_they_are_listed(work_from, cell, tags):
    assert work_from(tags=cell).tags == tags


@pytest.mark.parametrize(
    ("cells", "artists"),
    [
        ({"artist": "Red Kiln|Blue Kiln|A Lender", "Artist Role": "Maker|Painter|Lender"}, ["Red Kiln", "Blue Kiln"]),
        ({"Artist": "Red Kiln, Blue Kiln", "ConstituentID": "1, 2"}, ["Red Kiln", "Blue Kiln"]),
        ({"Artist": "Blake, William", "ConstituentID": "1"}, ["Blake, William"]),
        ({"creators": "Thomas Cole (American, 1801-1848), artist"}, ["Thomas Cole"]),
        ({"artist_display": "Thomas Cole\nAmerican, 1801–1848"}, ["Thomas Cole"]),
        ({"Artist Surname": "Cole", "Artist First Name": "Thomas", "Last Name": "Neighbour"}, ["Thomas Cole"]),
        ({"artist": "Print made by: Cole, Thomas; Donated by: A Neighbour; 6229"}, ["Cole, Thomas"]),
        ({"creators": "Red Kiln (Dutch), maker"}, ["Red Kiln"]),
        ({"artist": "Bronzino (Agnolo di Cosimo)"}, ["Bronzino (Agnolo di Cosimo)"]),
    ],
)
def test_artists_are_the_makers_without_their_biographies(work_from, cells, artists):
    assert work_from(**cells).artists == artists


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (
            "<p>A <i>fine</i> jug &amp; lid.</p><p>Two<br>lines<script>x()</script></p>",
            "A fine jug & lid.\n\nTwo\nlines",
        ),
        ("Marked <AB> where h < 3 & w > 2", None),
        ("Caf&eacute; R&D", "Café R&D"),
    ],
)
def test_html_in_a_description_becomes_text_and_text_stays(work_from, cell, words):
    assert work_from(description=cell).description == (words or cell)


@pytest.mark.parametrize(
    ("cells", "span", "warnings"),
    [
        ({"date": "ca. 1825", "date_begin": "1800", "date_end": "1850"}, (1800, 1850), 0),
        ({"date": "ca. 1825", "date_begin": "0", "date_end": "0"}, (1825, 1825), 0),
        ({"date": "17th century", "date_begin": "17", "date_end": "17"}, (1600, 1699), 0),
        ({"date": "400-375 BC", "date_begin": "400", "date_end": "375"}, (-400, -375), 1),
        ({"date": "", "date_begin": "-375.0", "date_end": ""}, (-375, -375), 0),
        ({"date": "", "date_begin": "1,909", "date_end": "1 912"}, (1909, 1912), 0),
        ({"date": "", "date_begin": "1.909", "date_end": "1.912E+03"}, (1909, 1912), 0),
        ({"date": "18877"}, (None, None), 1),
        ({"date": "n.d."}, (None, None), 0),
    ],
)
def test_a_date_keeps_its_wording_and_gets_its_years(work_from, cells, span, warnings):
    work = work_from(**cells)
    assert (work.date, (work.year_from, work.year_to)) == (cells["date"], span)
    assert len(work_from.report["warnings"]) == warnings


def test_a_whole_number_that_a_script_wrote_with_a_point_is_the_same_id(load):
    load("id,title,year\n7,Cup,1830\n")
    assert load("id,title,year\n7.0,Cup,1830.0\n")["unchanged"] == 1


def test_accession_numbers_stay_text_and_need_not_be_unique(load, stored):
    load("id,title,accession number\n1,Cup,0012.10\n2,Saucer,0012.10\n")
    assert stored("accession_number") == ["0012.10", "0012.10"]


def test_unrecognised_columns_are_kept_but_are_no_part_of_the_public_text(work_from):
    work = work_from(Valuation="90,000", url="javascript:alert(1)", **{"Donor address": "1 High Street"})
    assert work.extra == {"Valuation": "90,000", "Donor address": "1 High Street", "url": "javascript:alert(1)"}
    assert work.url == ""
    assert [words for texts in work.text_fields().values() for words in texts] == ["Jug"]


def test_only_a_clear_yes_publishes(load, stored):
    answers = ["yes", "Y", "TRUE", "1", "no", "", "maybe", "yes?", "2"]
    report = load([{"id": n, "title": "Jug", "Public": answer} for n, answer in enumerate(answers)])
    assert stored("published") == [True] * 4 + [False] * 5
    assert report["hidden"] == 5


def test_a_record_that_omits_the_published_field_that_others_have_is_not_published(load, stored):
    load('{"id": 1, "title": "A", "public": true}\n{"id": 2, "title": "B"}\n', "works.jsonl")
    assert stored("published") == [True, False]


def test_a_restriction_holds_unless_it_is_clearly_lifted(work_from):
    work = work_from(private="ask first", image_withheld="until May", image_max_size="small")
    assert (work.published, work.image_withheld, work.image_max_size) == (False, True, 0)


@pytest.mark.parametrize(
    ("cells", "is_capped"),
    [
        ({"Is Public Domain": "False"}, True),
        ({"Is Public Domain": "True"}, False),
        ({"share_license_status": "Copyrighted"}, True),
        ({"share_license_status": "CC0"}, False),
        ({"rights": "© 2001 the artist"}, True),
        ({"rights": "Not in the public domain"}, True),
        ({"rights": "http://rightsstatements.org/vocab/InC-EDU/1.0/"}, True),
        ({"rights": "No known copyright restrictions"}, False),
        ({"rights": "© the museum, CC BY 4.0"}, False),
        ({"copyright": "Estate of the artist"}, True),
        ({"copyright": ""}, False),
    ],
)
def test_a_work_in_copyright_is_capped_and_counted(work_from, cells, is_capped):
    assert work_from(**cells).image_max_size == (COPYRIGHT_SIZE if is_capped else None)
    assert work_from.report["capped"] == is_capped


def test_rows_that_repeat_a_work_for_each_artist_are_one_work(load, stored):
    report = load("id,title,artist\n1,Jug,Red Kiln\n1,Jug,Blue Kiln\n")
    assert (stored("artists"), report["rejected"]) == ([["Red Kiln", "Blue Kiln"]], [])


def test_the_views_of_a_compound_object_are_its_images(load, stored):
    load(
        "objectid,parentid,title,display_template,object_location,image_small,public\n"
        "front,card,Front,image,front.jpg,,yes\ncard,,Postcard,multiple,,small.jpg,yes\n"
        "back,card,Back,image,back.jpg,,no\nfilm,,Film,video,https://video.example/1,still.jpg,yes\n",
        images=False,
    )
    assert stored("identifier", "image_sources") == [("card", ["front.jpg"]), ("film", ["still.jpg"])]
