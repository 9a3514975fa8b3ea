"""Each flow on a phone and on a desk. `visit` fails a test on any console error or breach of the security policy."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from pytest_django.live_server_helper import LiveServer

from tests.browser import TRANSFERRED, WIDTHS, assert_accessible
from tests.factories import picture_bytes, themed
from tests.site.pages import HOSTILE
from vitrine.collection import images
from vitrine.collection.models import Rendition, Work
from vitrine.search import browsing

expect.set_options(timeout=20_000)
at_both_widths = pytest.mark.parametrize("width", WIDTHS)
SEND_FILE = """([type, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "mine.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
}"""


@pytest.fixture(scope="module")
def server(collection):
    running = LiveServer("localhost")
    yield running
    running.stop()


@pytest.fixture(autouse=True)
def db(server, django_db_blocker):
    """In place of pytest-django's, whose transaction would lock the server's threads out."""
    with django_db_blocker.unblock():
        yield


def asked(page):
    return parse_qs(urlsplit(page.url).query)


def expect_results(page, noun):
    page.wait_for_url("**/search?*")
    expect(page.locator(".work-title").first).to_contain_text(noun)


def point_in_picture(page, x, y):
    """Where on the screen this point of the picture is."""
    script = (
        "(unit, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(unit.getScreenCTM()); return [p.x, p.y] }"
    )
    return page.locator(".unit").evaluate(script, [x, y])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()


@at_both_widths
def test_browse_to_a_work_and_search_with_one_of_its_regions_and_a_word(server, visit, width):
    page = visit(server.url, width)
    assert_accessible(page)
    ships = browsing.current().place_of(Work.objects.get(identifier="ship-1").pk)
    page.locator(f'main a[href="/groups/{[*ships.ancestors, ships][1].id}"]').first.click()
    page.wait_for_url("**/groups/*")
    assert_accessible(page)
    page.locator(".work").get_by_role("link", name="Old ship").first.click()
    expect(page.locator("#similar .work").first).to_contain_text("ship")
    expect(page.locator(".unit [data-region]").first).to_be_attached()

    page.mouse.move(*point_in_picture(page, 0.5, 0.6))
    expect(page.locator(".unit .lit")).to_have_count(1)
    expect(page.locator(".unit .shade")).not_to_have_attribute("d", "")
    expect(page.locator(".tip span")).to_have_text(page.locator(".details .lit .detail-words").inner_text())
    page.mouse.click(*point_in_picture(page, 0.5, 0.6))
    expect(page.locator(".chip")).to_have_text([re.compile("Detail")])
    assert_accessible(page)

    page.get_by_role("combobox").fill("large")
    page.keyboard.press("Enter")
    expect_results(page, "Large ship")
    assert asked(page).keys() == {"q", "region"}
    expect(page.locator(".work .match").first).to_be_visible()
    page.get_by_role("button", name="Why this?").first.click()
    expect(page.locator(".reasons").first).to_be_visible()
    expect(page.locator(".reasons").first).to_contain_text("“large” is in the title")
    assert_accessible(page)


@at_both_widths
def test_suggestions_chips_filters_groups_and_back(server, visit, width):
    page = visit(server.url + "/artists", width, color_scheme="dark")
    page.get_by_role("combobox").fill("helm")
    expect(page.get_by_role("option").first).to_contain_text(re.compile("helmet", re.IGNORECASE))
    page.keyboard.press("ArrowDown")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect_results(page, "helmet")

    page.get_by_role("combobox").fill("smal")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="smal", exact=True)).to_be_visible()
    page.wait_for_load_state()
    page.get_by_role("combobox").press("Backspace")
    expect(page.get_by_role("combobox")).to_have_value("smal")
    page.keyboard.press("l")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="small", exact=True)).to_be_visible()
    assert "smal" not in asked(page)["q"]
    expect(page.locator(".work-title").first).to_have_text("Small helmet")
    page.get_by_role("button", name="small", exact=True).click()
    assert_accessible(page)
    page.get_by_role("link", name="Find works without this").click()
    expect(page.locator(".chip.negated")).to_be_visible()
    expect(page.locator(".work-title").first).to_have_text(re.compile("(Old|Large) helmet"))
    page.go_back()
    expect(page.locator(".work-title").first).to_have_text("Small helmet")

    page.get_by_role("button", name="Medium").click()
    page.get_by_role("link", name="Steel").click()
    page.get_by_role("link", name="By group").click()
    expect(page.locator(".shelf .work-title").first).to_have_text("Small helmet")
    assert asked(page)["medium"] == ["Steel"]
    assert_accessible(page)


@at_both_widths
def test_a_sketch_becomes_colours_with_places(server, visit, width):
    page = visit(server.url + "/search", width)
    page.get_by_role("button", name="Search by colour").click()
    page.get_by_role("radio", name="Blue", exact=True).check()
    for column in range(1, 9):
        page.get_by_role("button", name=f"Row 1, column {column}").hover()
        if column == 1:
            page.mouse.down()
    page.mouse.up()
    page.get_by_role("radio", name="White").check()
    page.get_by_role("button", name="Row 3, column 4").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    assert_accessible(page)
    page.get_by_role("button", name="Add to the search").click()
    expect_results(page, "ship")
    assert asked(page) == {"colour": ["2b4f96@0.5,0.08,0.17", "f7f5f0@0.44,0.58,0.02"]}
    expect(page.locator(".chip > button")).to_have_text(["Blue, top", "White, centre"])


@pytest.mark.parametrize(("width", "event"), list(zip(WIDTHS, ["paste", "drop"], strict=True)))
def test_a_picture_joins_the_query_or_is_described(server, visit, width, event):
    picture = themed(402)[1]
    page = visit(server.url + "/search?q=old", width)
    page.evaluate(SEND_FILE, [event, list(picture)])
    expect(page.locator(".chip > button")).to_have_text(["old", "Your picture"])
    expect(page.locator(".work-title").first).to_have_text("Old vase")

    page.get_by_role("link", name="Describe").click()
    page.wait_for_url("**/describe")
    assert_accessible(page)
    page.get_by_label("Choose a picture").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture})
    expect(page.locator(".guesses li").first).to_contain_text(re.compile("Vases|Flowers"))
    expect(page.get_by_role("heading", name="Nearest group")).to_be_visible()
    expect(page.locator(".work-title").first).to_contain_text("vase")
    assert_accessible(page)
    page.locator(".details a").last.click()
    page.get_by_role("button", name="Show results").click()
    expect_results(page, "vase")


@at_both_widths
def test_a_picture_zooms_and_pans_and_a_drag_adds_a_box(server, visit, width):
    page = visit(server.url + "/works/ship-1", width)
    drag(page, point_in_picture(page, 0.2, 0.3), point_in_picture(page, 0.8, 0.9))
    expect(page.locator(".chip")).to_have_count(1)
    edges, source = asked(page)["box"][0].split("@")
    assert source == "work:ship-1"
    assert list(map(float, edges.split(","))) == pytest.approx([0.2, 0.3, 0.8, 0.9], abs=0.01)

    def across():
        return point_in_picture(page, 1, 0)[0] - point_in_picture(page, 0, 0)[0]

    whole = across()
    page.get_by_role("button", name="Zoom in").click()
    assert across() == pytest.approx(1.6 * whole, abs=1)
    x, y = point_in_picture(page, 0.5, 0.5)
    drag(page, (x, y), (x - 48, y))
    assert point_in_picture(page, 0.5, 0.5) == pytest.approx([x - 48, y], abs=1)
    page.get_by_role("button", name="Show the whole").click()
    assert across() == pytest.approx(whole, abs=1)
    expect(page.locator(".chip")).to_have_count(1)


def test_a_finger_taps_once_for_a_regions_words_and_again_to_choose_it(server, visit):
    page = visit(server.url + "/works/ship-1", 390, has_touch=True)
    expect(page.locator(".unit [data-region]").first).to_be_attached()
    page.touchscreen.tap(*point_in_picture(page, 0.5, 0.6))
    expect(page.locator(".tip")).to_be_visible()
    assert asked(page) == {}
    page.touchscreen.tap(*point_in_picture(page, 0.5, 0.6))
    expect(page.locator(".chip")).to_have_count(1)


def test_regions_and_boxes_can_be_picked_by_keyboard(server, visit):
    page = visit(server.url + "/works/ship-1?q=old")
    page.get_by_role("link", name="Add detail 2").focus()
    expect(page.locator(".unit .lit")).to_have_attribute("data-region", "1")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Select an area").focus()
    for key in ("Enter", "ArrowLeft", "ArrowLeft", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".chip")).to_have_count(3)
    assert asked(page) == {"q": ["old"], "region": ["1@work:ship-1"], "box": ["0.25,0.3,0.65,0.725@work:ship-1"]}


@at_both_widths
def test_the_overview_zooms_from_the_whole_collection_to_a_group(server, visit, width):
    page = visit(server.url + "/overview", width)
    expect(page.locator(".thumbnails img:visible").first).to_be_visible()
    assert (
        page.locator(".layer > .cells > .cell").evaluate_all("all => all.reduce((n, c) => n + +c.dataset.count, 0)")
        == 68
    )
    assert_accessible(page)
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator(".layer").bounding_box()["width"] > 1.5 * page.locator(".stage").bounding_box()["width"]
    page.get_by_role("button", name="Show the whole").click()

    broad = page.locator(".cell[data-below]").first
    broad.locator("> a").focus()
    page.keyboard.press("Space")
    narrow = broad.locator(".cell > a").first
    expect(narrow).to_be_visible()
    assert broad.locator("> a").bounding_box()["y"] >= page.locator(".stage").bounding_box()["y"]
    page.keyboard.press("Tab")
    expect(narrow).to_be_focused()
    address = narrow.get_attribute("href")
    broad.locator(".cell > .thumbnails").first.click()
    page.wait_for_url(f"**{address}")


@at_both_widths
def test_a_passage_is_illustrated_paragraph_by_paragraph(server, visit, width):
    page = visit(server.url + "/illustrate", width)
    page.get_by_label("Your text").fill("The ship left at dawn.\n\nHe put on his helmet.")
    page.get_by_role("button", name="Find works").click()
    for verse, noun in enumerate(["ship", "helmet"]):
        expect(page.locator(".verse").nth(verse).locator(".work-title").first).to_contain_text(noun)
        expect(page.locator(".verse").nth(verse).locator(".pill", has_text=noun)).to_be_visible()
    assert_accessible(page)


@at_both_widths
def test_advisories_odd_titles_and_dead_ends_are_accessible(server, visit, width):
    page = visit(server.url + "/works/cautioned", width, expected=[404])
    expect(page.locator(".picture img")).to_have_count(0)
    assert_accessible(page)
    page.get_by_role("link", name="Show the image").click()
    expect(page.locator(".details a").first).to_be_visible()
    page.get_by_role("button", name="Light or dark").click()
    for path, heading in [
        ("/works/hostile", HOSTILE),
        ("/search?q=qqqzzz", "Nothing found"),
        ("/artists/red-kiln", "Red Kiln"),
        ("/no", "Nothing hangs here"),
    ]:
        page.goto(server.url + path)
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        assert_accessible(page)


def test_the_grid_is_justified_and_stays_put_when_its_pictures_load(server, visit):
    page = visit("about:blank")
    held = []
    page.route("**/images/**", lambda route: held.append(route))
    page.goto(server.url + "/search?q=vase", wait_until="domcontentloaded")
    expect(page.locator(".asking")).to_have_css("margin-top", "4px")
    boxes = "all => all.map(frame => frame.getBoundingClientRect().toJSON())"
    before = page.locator(".frame").evaluate_all(boxes)
    page.unroute("**/images/**")
    expect(page.locator(".frame img").first).not_to_have_js_property("naturalWidth", 0)
    assert page.locator(".frame").evaluate_all(boxes) == before
    row, grid = [box for box in before if box["top"] == before[0]["top"]], page.locator(".works").first.bounding_box()
    assert row[-1]["right"] == pytest.approx(grid["x"] + grid["width"], abs=12)
    assert row[0]["width"] / row[0]["height"] == pytest.approx(96 / 72, abs=0.01)


def test_results_weigh_under_600_kb_until_they_are_scrolled(server, visit, monkeypatch):
    heavy = picture_bytes().ljust(40_000, b"\0")
    monkeypatch.setattr(images, "rendition", lambda *_: Rendition(size=96, content_type="image/png", data=heavy))
    page = visit(server.url + "/search?year_from=1600", 390)
    pictures = page.locator(".frame img")
    expect(pictures.nth(7)).not_to_have_js_property("naturalWidth", 0)
    page.wait_for_load_state("networkidle")
    assert 400_000 < page.evaluate(TRANSFERRED) < 600_000
    page.locator(".work").last.scroll_into_view_if_needed()
    expect(pictures.last).not_to_have_js_property("naturalWidth", 0)


def test_browsing_search_and_details_work_without_javascript(server, visit):
    page = visit(server.url, java_script_enabled=False)
    page.get_by_role("searchbox").fill("ship")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Old ship").first.click()
    page.get_by_role("link", name="Similar works").click()
    expect(page.locator("#similar .work-title").first).to_contain_text("ship")
    page.get_by_role("link", name="Show this picture’s details").click()
    page.get_by_role("link", name="Add detail 2").click()
    expect_results(page, "ship")
    assert asked(page).keys() == {"q", "region"}
    page.get_by_role("link", name="Overview").click()
    page.locator(".group a").first.click()
    expect(page.locator(".work").first).to_be_visible()
