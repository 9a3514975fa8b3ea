"""The desk's pages and scripts in Chromium."""

from django.conf import settings
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.desk.addresses import table
from tests.desk.helpers import url, work
from vitrine.collection.models import TagDecision, Work

DOWNLOADS_AND_FRAGMENTS = {"export", "export_list", "export_group", "rejected_rows", "progress", "find_groups"}
HOSTILE = "<script>alert(1)</script>{{ x }}"


def open_as(client, visit, server, address, **options):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client.cookies[name].value, "url": server.url}
    return visit(server.url + address, storage_state={"cookies": [cookie]}, **options)


def decisions():
    return set(TagDecision.objects.values_list("work__identifier", "accepted"))


def test_every_page_is_accessible_on_a_desk_and_on_a_phone(live_server, things, admin, visit):
    Work.objects.filter(classification="Paintings").update(title=HOSTILE)
    pages = [(name, row) for name, row in table(things).items() if row.status == 200]
    page = open_as(admin, visit, live_server, url("home"))
    for number, (name, row) in enumerate(pages):
        if name not in DOWNLOADS_AND_FRAGMENTS:
            # Each page is checked at both widths and in both themes.
            for width, theme in zip((1440, 390), ("light", "dark")[:: 1 if number % 2 else -1], strict=True):
                page.set_viewport_size({"width": width, "height": 900})
                page.emulate_media(color_scheme=theme)
                if width == 1440:
                    page.goto(live_server.url + url(name, *row.args) + row.query)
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


def test_a_range_of_works_is_selected_and_a_record_is_saved_as_it_was_typed(live_server, live, curator, visit):
    page = open_as(curator, visit, live_server, url("works"))
    page.get_by_role("checkbox").nth(1).click()
    page.get_by_role("checkbox").nth(3).click(modifiers=["Shift"])
    page.get_by_label("Action").select_option("advise")
    page.get_by_label("Advisory", exact=True).fill("Weapons")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Set a content advisory on 3 works.")).to_be_visible()
    assert {each.identifier for each in Work.objects.filter(advisory="Weapons")} == {"ship-1", "vase-2", "helmet-3"}

    Work.objects.filter(identifier="horse-0").update(description="Two\nlines", medium="Oil\non canvas")
    page.goto(live_server.url + url("work", work("horse-0").pk))
    page.get_by_label("Title").fill(HOSTILE)
    page.get_by_role("button", name="Save the record").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    assert work("horse-0").edited_fields == ["title"]
