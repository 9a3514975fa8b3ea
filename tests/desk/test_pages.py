"""The desk's pages and scripts in Chromium."""

from django.conf import settings
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.desk.addresses import table
from tests.desk.helpers import url, work
from vitrine.collection.models import TagDecision, Work
from vitrine.modeling.models import Group

DOWNLOADS_AND_FRAGMENTS = {"export", "export_list", "export_group", "rejected_rows", "progress", "find_groups"}
HOSTILE = "<script>alert(1)</script>{{ x }}"


def open_as(client, visit, server, address, **options):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client.cookies[name].value, "url": server.url}
    return visit(server.url + address, storage_state={"cookies": [cookie]}, **options)


def decisions():
    return set(TagDecision.objects.values_list("work__identifier", "accepted"))


def test_every_page_is_accessible_and_keeps_text_as_text(live_server, things, admin, visit):
    Work.objects.filter(classification="Paintings").update(title=HOSTILE)
    pages = [(name, row) for name, row in table(things).items() if row.status == 200]
    page = open_as(admin, visit, live_server, url("home"), width=390)
    for number, (name, row) in enumerate(pages):
        if name not in DOWNLOADS_AND_FRAGMENTS:
            assert page.goto(live_server.url + url(name, *row.args) + row.query).ok, name
            # Pages share their styles, so each theme is checked on half of them. A phone is the harder width.
            page.emulate_media(color_scheme="dark" if number % 2 else "light")
            assert_accessible(page)
            assert page.locator("main script").count() == 0


def test_tags_are_reviewed_by_keyboard_and_a_failed_save_is_taken_back(live_server, live, curator, visit):
    page = open_as(curator, visit, live_server, url("review_tag") + "?tag=Horses", expected=[409])
    cards, status = page.locator(".suggestion"), page.locator("[data-status]")
    first, second = (
        Work.objects.get(pk=link.get_attribute("href").split("/")[-1])
        for link in page.locator(".suggestion a").all()[:2]
    )
    expect(cards.first.get_by_role("checkbox")).to_be_focused()

    # Faster than the server answers: accept, reject, undo the rejection.
    page.keyboard.type("aru")
    expect(status).to_contain_text("Undid")
    assert decisions() == {(first.identifier, True)}
    expect(cards.first.get_by_text("Accepted")).to_be_visible()
    expect(cards.nth(1).get_by_role("checkbox")).to_be_focused()

    page.keyboard.press("z")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")

    TagDecision.objects.create(work=second, tag="Horses", accepted=False)
    page.keyboard.press("a")
    expect(status).to_have_text("That has been decided already.")
    expect(cards.nth(1).get_by_role("button", name="Accept")).to_be_visible()

    cards.first.get_by_role("button", name="Undo").click()
    expect(status).to_contain_text("Undid")
    assert decisions() == {(second.identifier, False)}


def test_tags_are_reviewed_and_undone_without_scripts(live_server, live, curator, visit):
    page = open_as(curator, visit, live_server, url("work", work("ship-25").pk), java_script_enabled=False)
    page.locator(".suggestion", has_text="Sea").get_by_role("button", name="Accept").click()
    expect(page.get_by_role("status").first).to_have_text("Accepted “Sea” for “Old ship”.")
    page.goto(live_server.url + url("review_works"))
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status").first).to_contain_text("Undid")
    assert decisions() == set()


def test_works_are_selected_and_moved_and_a_record_is_saved_as_it_was_typed(live_server, groups, curator, visit):
    page = open_as(curator, visit, live_server, url("works"))
    page.get_by_role("checkbox").nth(1).click()
    page.get_by_role("checkbox").nth(3).click(modifiers=["Shift"])
    page.get_by_label("Action").select_option("advise")
    page.get_by_label("Advisory", exact=True).fill("Weapons")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Set a content advisory on 3 works.")).to_be_visible()
    assert {each.identifier for each in Work.objects.filter(advisory="Weapons")} == {"vase-30", "ship-29", "horse-28"}

    Group(pk=groups["ship"].id, name="At sea").save()
    page.get_by_role("checkbox").first.check()
    page.get_by_label("Action").select_option("move")
    page.get_by_label("Find a group by its name").fill("at sea")
    expect(page.get_by_label("Group", exact=True).get_by_role("option")).to_have_count(1)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Moved “Old helmet” to “At sea”.")).to_be_visible()
    assert_accessible(page)

    Work.objects.filter(identifier="horse-0").update(description="Two\nlines", medium="Oil\non canvas")
    page.goto(live_server.url + url("work", work("horse-0").pk))
    page.get_by_label("Title").fill(HOSTILE)
    page.get_by_role("button", name="Save the record").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    assert work("horse-0").edited_fields == ["title"]
