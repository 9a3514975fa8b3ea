import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.desk.helpers import filled_in, last_change, press, rows_of, text_of, url
from tests.factories import make_work, picture_bytes, write_csv
from vitrine.collection import editing
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.running import import_source
from vitrine.collection.models import TagDecision, Work
from vitrine.desk.models import Change
from vitrine.desk.showing import PER_PAGE
from vitrine.desk.views.bulk import EDITS


def edit(client, work, **changes):
    form = client.get(url("work", work.pk)).context["form"]
    response = client.post(url("work", work.pk), filled_in(form, **changes))
    work.refresh_from_db()
    return response


def listed(client, **query):
    return [work.title for work in client.get(url("works"), query).context["works"]]


def test_an_edit_saves_and_logs_only_what_changed(curator):
    work = make_work(title="A bowl", artists=["Red Kiln"], medium="Clay\nand glaze")
    edit(curator, work, artists="Red Kiln\r\n Blake, William \r\n", published=False, no_machine_description=True)
    assert (work.artists, work.published, work.medium) == (["Red Kiln", "Blake, William"], False, "Clay\nand glaze")
    assert work.edited_fields == ["artists", "no_machine_description", "published"]
    details = "Published: yes → no\nNo machine description: no → yes\nArtists: Red Kiln → Red Kiln; Blake, William"
    assert last_change() == ("curator", "Edited “A bowl”.", details)

    edit(curator, work)
    assert Change.objects.count() == 1
    press(curator, url("release", work.pk))
    assert Work.objects.get().edited_fields == []


def test_two_curators_editing_one_record_keep_each_others_changes(curator):
    work = make_work(title="A bowl", tags=["Bowls"])
    stale = curator.get(url("work", work.pk)).context["form"]
    edit(curator, work, title="A dish", tags="Dishes", published=False)
    curator.post(url("work", work.pk), filled_in(stale, medium="Clay"))
    work.refresh_from_db()
    assert (work.title, work.tags, work.published, work.medium) == ("A dish", ["Dishes"], False, "Clay")


def test_a_new_date_sets_the_years_unless_they_were_typed_too(curator):
    work = make_work(date="1900", year_from=1900, year_to=1900)
    edit(curator, work, date="600–550 B.C.")
    assert (work.year_from, work.year_to) == (-600, -550)
    edit(curator, work, date="Late Edo", year_from=1800, year_to=1868)
    assert (work.year_from, work.year_to) == (1800, 1868)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"year_from": 1900}, "year_to"),
        ({"year_from": 1900, "year_to": 1800}, "year_to"),
        ({"date": "9999"}, "date"),
        ({"url": "javascript:alert(1)"}, "url"),
        ({"image_max_size": 0}, "image_max_size"),
        ({"tags": "a\0b"}, "tags"),
    ],
)
def test_a_bad_value_is_marked_and_nothing_is_saved(curator, changes, field):
    work = make_work(image=None, title="A bowl")
    response = edit(curator, work, title="A dish", **changes)
    assert list(response.context["form"].errors) == [field]
    assert work.title == "A bowl"
    assert 'value="A dish"' in response.text


def test_images_are_added_reordered_replaced_and_removed(curator):
    work = make_work()

    def upload(width, **data):
        file = SimpleUploadedFile("new.png", picture_bytes(size=(width, 50)))
        press(curator, url("add_image", work.pk), file=file, **data)

    def widths():
        return [link.image.width for link in work.images.all()]

    upload(60)
    assert widths() == [96, 60]
    first, second = editing.image_ids(work)
    press(curator, url("arrange_images", work.pk), first=second)
    upload(70, replacing=second)
    assert widths() == [70, 96]
    assert press(curator, url("arrange_images", work.pk), remove=second) == ["The work no longer has that image."]
    press(curator, url("arrange_images", work.pk), remove=first)
    (refusal,) = press(curator, url("add_image", work.pk), file=SimpleUploadedFile("notes.png", b"Not a picture"))
    assert refusal.startswith("notes.png can’t be used: ")
    assert widths() == [70]


def test_each_bulk_action_changes_the_selected_works_only(curator):
    *chosen, other = (make_work(image=None).pk for _ in range(3))
    untouched = Work.objects.values().get(pk=other)
    steps = [
        *[("highlight", "highlight", True), ("unhighlight", "highlight", False)],
        *[("unpublish", "published", False), ("publish", "published", True)],
        *[("withhold", "image_withheld", True), ("show", "image_withheld", False)],
        *[("cap", "image_max_size", 400), ("uncap", "image_max_size", None)],
        *[("undescribed", "no_machine_description", True), ("described", "no_machine_description", False)],
        *[("advise", "advisory", "Violence"), ("unadvise", "advisory", "")],
    ]
    assert {action for action, *_ in steps} == {*EDITS, "advise"}
    for action, field, value in steps:
        (said,) = press(curator, url("bulk"), works=chosen, action=action, advisory="Violence")
        assert "2 works" in said
        assert list(Work.objects.filter(pk__in=chosen).values_list(field, flat=True)) == [value, value]
    assert Work.objects.values().get(pk=other) == untouched
    assert press(curator, url("bulk"), action="publish") == ["Select at least one work first."]
    assert press(curator, url("bulk"), works=chosen, action="advise") == ["Write the advisory first."]


def test_unpublishing_takes_a_work_off_the_public_site_at_once(curator, client):
    work = make_work()
    public = reverse("site:work", args=[work.identifier])
    assert client.get(public).status_code == 200
    press(curator, url("bulk"), works=work.pk, action="unpublish")
    assert client.get(public).status_code == 404


def test_records_are_found_by_words_and_by_what_they_lack(curator):
    make_work(title="Bowl", artists=["Red Kiln"], tags=["Bowls"], accession_number="17.136")
    make_work(title="Hidden bowl", published=False, image=None)
    TagDecision.objects.create(work=make_work(title="Jug"), tag="Jugs", accepted=True)
    assert listed(curator, q="bowl") == ["Hidden bowl", "Bowl"]
    assert listed(curator, q="kiln BOWL") == listed(curator, q="17.136") == ["Bowl"]
    for lack in ("no_tags", "no_image", "unpublished"):
        assert listed(curator, show=lack) == ["Hidden bowl"]
    assert listed(curator, show="nonsense") == []


def test_a_list_that_was_read_once_follows_every_change(curator, transactional_db):
    first, second = make_work(None, title="A"), make_work(None, title="B", tags=["Bowls"])
    make_work(None, title="C")
    assert listed(curator, show="no_tags") == ["C", "A"]
    editing.edit(second, tags=[])
    assert listed(curator, show="no_tags") == ["C", "B", "A"]
    TagDecision.objects.create(work=second, tag="Bowls", accepted=True)
    first.delete()
    make_work(image=None, title="D")
    page = curator.get(url("works"), {"show": "no_tags"}).context
    assert ([work.title for work in page["works"]], page["page"].paginator.count) == (["D", "C"], 2)


def test_a_list_neither_holds_nor_asks_for_more_than_its_page(curator, django_assert_max_num_queries):
    Work.objects.bulk_create(Work(identifier=f"w{number}", title=f"Bowl {number}.") for number in range(PER_PAGE + 1))
    with django_assert_max_num_queries(8):
        page = curator.get(url("works")).text
    assert ("Bowl 1." in page, "Bowl 0." in page) == (True, False)


def test_an_image_in_copyright_waits_until_any_decision_is_made(curator):
    works = [make_work(title=title, in_copyright=True, image_max_size=400) for title in "ABCD"]
    for work, action in zip(works, ("cap", "uncap", "withhold", "highlight"), strict=True):
        press(curator, url("bulk"), works=work.pk, action=action)
    assert listed(curator, show="copyright") == ["D"]


def test_only_the_staff_export_has_private_things(curator):
    make_work(title="=Bowl", extra={"valuation": "9000"})
    make_work(title="Hidden", published=False)
    staff = rows_of(curator.get(url("export_list")))
    assert [(row["title"], row["extra.valuation"]) for row in staff] == [("'=Bowl", "9000"), ("Hidden", "")]
    assert [row["title"] for row in rows_of(curator.get(url("export_list"), {"show": "unpublished"}))] == ["Hidden"]
    for extension in ("csv", "jsonl"):
        response = curator.get(url("export_list"), {"public": "", "format": extension})
        assert response["Content-Disposition"] == f'attachment; filename="works.{extension}"'
        text = text_of(response)
        assert ("Bowl" in text, "Hidden" in text, "9000" in text) == (True, False, False)


def test_a_column_is_public_only_while_a_curator_says_so(curator, client, tmp_path):
    row = {"id": "1", "title": "A bowl", "Donor X": "Made for a friend"}
    import_source(str(write_csv(tmp_path / "works.csv", [row])), Options())
    public = reverse("site:work", args=["1"])
    assert ("A bowl" in client.get(public).text, "Made for a friend" in client.get(public).text) == (True, False)
    press(curator, url("columns"), publish="Donor X")
    assert "Made for a friend" in client.get(public).text
    press(curator, url("columns"), hide="Donor X")
    assert "Made for a friend" not in client.get(public).text
    assert press(curator, url("columns"), publish="Other") == ["No work has that column."]
