"""A curator's day and an admin's, in Chromium, against `vitrine up` with its real workers."""

import contextlib
import csv
import html
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.desk.helpers import PASSWORD
from tests.factories import write_catalogue, write_csv
from tests.services import PATIENCE_SECONDS, Installation, wait_until

UNTAGGED = {"horse-32", "horse-36"}
PATIENCE = {"timeout": PATIENCE_SECONDS * 1000}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with contextlib.closing(Installation(folder / "installation")) as installation:
        installation.up(write_catalogue(folder / "first", 32))
        yield installation


def signed_in(visit, site, name, password):
    page = visit(f"{site.url}/desk/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Desk", exact=True)).to_be_visible()
    return page


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click(**PATIENCE)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def public_labels(site):
    """The top groups on a visitor's first page."""
    links = re.findall(r'<a class="cover-link" href="/groups/[^>]*>([^<]+)</a>', site.get("/").text)
    return set(map(html.unescape, links))


def larger_export(folder):
    """The first catalogue and eight more works, two of them untagged, as a ZIP."""
    path = write_catalogue(folder / "export", 40)
    write_csv(path, [row | {"tags": ""} if row["id"] in UNTAGGED else row for row in read_csv(path)])
    return shutil.make_archive(folder / "export", "zip", folder / "export")


def test_a_curator_imports_names_groups_accepts_tags_and_keeps_it_all_through_a_retraining(site, visit, tmp_path):
    admin = signed_in(visit, site, site.username, site.password)
    follow(admin, "Access")
    admin.get_by_label("Username").fill("curator")
    admin.get_by_label("Password", exact=True).fill(PASSWORD)
    admin.get_by_label("Password confirmation").fill(PASSWORD)
    press(admin, "Add")
    expect(admin.get_by_text("Added curator")).to_be_visible()

    page = signed_in(visit, site, "curator", PASSWORD)
    follow(page, "Data")
    page.get_by_label("A file").set_input_files(larger_export(tmp_path))
    press(page, "Preview")
    expect(page.locator(".tiles img")).to_have_count(8)
    press(page, "See what would change")
    expect(page.locator(".figures")).to_contain_text("8 New", **PATIENCE)
    press(page, "Confirm the import")
    expect(page.get_by_text("The import is complete.")).to_be_visible(**PATIENCE)

    follow(page, "Groups", "Name groups")
    page.locator("[data-naming] [name=name]").first.click()
    page.keyboard.type("Our first\nOur second\n")
    expect(page.get_by_text("Saved", exact=True)).to_have_count(2)
    addresses = [link.get_attribute("href") for link in page.locator(".group-card > a").all()[:2]]

    # The new works get suggestions as soon as a worker has analysed their pictures.
    wait_until(lambda: "These 2 works" in page.request.get(f"{site.url}/desk/tags/by-tag?tag=Horses").text(), "tags")
    follow(page, "Tags", "Horses 2")
    for number in range(2):
        page.get_by_role("checkbox").nth(number).check()
    press(page, "Accept selected")
    expect(page.get_by_text("Accepted “Horses” for 2 works.")).to_be_visible()

    follow(admin, "Desk")
    press(admin, "Retrain now")
    expect(admin.get_by_text("was trained and published.")).to_be_visible(**PATIENCE)

    assert {"Our first", "Our second"} <= public_labels(site)
    for address, name in zip(addresses, ("Our first", "Our second"), strict=True):
        page.goto(site.url + address)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)

    page.goto(f"{site.url}/search?q=horse")
    with page.expect_download() as download:
        follow(page, "Export as CSV")
    rows = {row["id"]: row for row in read_csv(download.value.path())}
    assert set(rows) == {f"horse-{number}" for number in range(0, 40, 4)}
    assert {rows[name]["tags"] for name in UNTAGGED} == {"Horses"}


def test_an_admin_trains_compares_publishes_and_rolls_back(site, visit):
    page = signed_in(visit, site, site.username, site.password)
    before = public_labels(site)
    follow(page, "Model", "Status")
    expect(page.get_by_role("row", name="training 1 0")).to_be_visible()

    follow(page, "Training")
    page.get_by_label("An admin approves every new version").check()
    press(page, "Save")
    page.get_by_text("Choose the model, depth and features").click()
    page.get_by_label("Levels of groups").fill("1")
    page.get_by_label("Subgroups in a group").fill("2")
    page.get_by_label("Shape of the tree").select_option("fixed")
    press(page, "Train with these options")
    expect(page.get_by_text("not published automatically")).to_be_visible(**PATIENCE)
    expect(page.get_by_role("img", name="The log likelihood went from")).to_be_visible()
    assert public_labels(site) == before

    follow(page, "See what changed")
    page.get_by_label("A search that matters").fill("ship")
    press(page, "Save and compare")
    expect(page.locator(".compared .strip").last.get_by_role("link", name="ship")).to_have_count(6)
    follow(page, "Preview its tree")
    expect(page.locator(".group .cover-link")).to_have_count(2)
    previewed = set(page.locator(".group .cover-link").all_inner_texts())
    assert before and previewed != before

    follow(page, "Back to the comparison")
    page.get_by_role("button", name="Publish version").click()
    expect(page.get_by_text("Published version")).to_be_visible()
    assert public_labels(site) == previewed
    page.get_by_role("button", name="Roll back to version").click()
    expect(page.get_by_text("Rolled back to version")).to_be_visible()
    assert public_labels(site) == before

    follow(page, "Log")
    expect(page.locator(".log tbody tr").first).to_contain_text("admin Rolled back to version")
