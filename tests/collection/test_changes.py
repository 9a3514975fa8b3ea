import pytest

from tests.factories import make_work, picture_bytes
from vitrine.collection import changes, editing
from vitrine.collection.models import Artist, TagDecision, Work, WorkImage

pytestmark = pytest.mark.django_db


def bulk_retitle(work):
    work.title = "In bulk"
    Work.objects.bulk_update([work], ["title"])


WRITES = {
    "save": lambda work: work.save(),
    "save some fields": lambda work: work.save(update_fields=["title"]),
    "update": lambda work: Work.objects.filter(pk=work.pk).update(published=False),
    "bulk update": bulk_retitle,
    "delete": lambda work: work.delete(),
    "delete a queryset": lambda work: Work.objects.filter(pk=work.pk).delete(),
    "touch": lambda work: changes.touch([work.pk]),
    "add an image": lambda work: editing.add_image(work, picture_bytes(seed=999)),
    "remove an image": lambda work: work.images.get().delete(),
    "move an image": lambda work: WorkImage.objects.filter(work=work).update(position=3),
    "decide a tag": lambda work: work.tag_decisions.create(tag="Dogs", accepted=False),
    "decide in bulk": lambda work: TagDecision.objects.bulk_create([TagDecision(work=work, tag="A", accepted=True)]),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_every_kind_of_write_is_reported_for_that_work_alone(write):
    work, _ = make_work(), make_work()
    before = changes.current()
    write(work)
    revision, keys = changes.since(before)
    assert keys == {work.pk}
    assert changes.since(revision) == (revision, set())


def test_the_text_hash_follows_public_text_however_it_is_written():
    work, twin = make_work(None, title="Old"), make_work(None, title="New")
    Work.objects.filter(pk=work.pk).update(title="New", extra={"Valuation": "1,000"}, highlight=True)
    work.refresh_from_db()
    assert work.text_hash == twin.text_hash


def test_accepted_tags_join_the_text_and_leave_it_when_undone():
    work = make_work(None, tags=["Horses"])
    original = work.text_hash
    TagDecision.objects.create(work=work, tag="Trees", accepted=True)
    TagDecision.objects.create(work=work, tag="Dogs", accepted=False)
    work.save()
    work.refresh_from_db()
    assert (work.text_fields()["tags"], work.rejected_tags) == (["Horses", "Trees"], ["Dogs"])
    assert work.text_hash != original
    work.tag_decisions.all().delete()
    work.refresh_from_db()
    assert (work.text_hash, work.rejected_tags) == (original, [])


def test_an_extra_column_is_text_only_while_it_is_public():
    work = make_work(None, extra={"Inscription": "Anno 1650", "Valuation": "1,000"})
    assert work.text_fields()["extra"] == []
    assert editing.set_column_public("Inscription", True) == 1
    work.refresh_from_db()
    assert work.text_fields()["extra"] == ["Anno 1650"]
    editing.set_column_public("Inscription", False)
    work.refresh_from_db()
    assert work.public_extra == {}


def test_artists_keep_their_slugs_and_follow_their_works():
    work = make_work(None, artists=["Red Kiln"])
    make_work(None, artists=["Red kiln.", "窯"])
    editing.edit(work, artists=["Blue Kiln"])
    assert Artist.objects.get(slug="red-kiln").name == "Red Kiln"
    assert list(work.makers.values_list("slug", flat=True)) == ["blue-kiln"]
    assert Artist.objects.count() == 4


def test_replacing_the_first_image_changes_the_cover_and_is_remembered():
    work = make_work([picture_bytes(seed=1), picture_bytes(seed=2)])
    first, second = editing.image_ids(work)
    new = editing.add_image(work, picture_bytes(seed=3), replacing=first)
    assert (editing.image_ids(work), work.cover_id, work.edited_fields) == ([new.pk, second], new.pk, ["images"])


@pytest.mark.parametrize("name", ['Size 12" x 8"', "2020", "Höhe", "a\\b", "a.b[0]"])
def test_a_column_of_any_name_is_made_public_and_private_again(name):
    work = make_work(None, extra={name: "secret"})
    make_work(None, extra={"other": name})
    assert editing.set_column_public(name, True) == 1
    work.refresh_from_db()
    assert work.public_extra == {name: "secret"}
    work.save()
    editing.set_column_public(name, False)
    assert Work.objects.get(pk=work.pk).public_extra == {}
