import re

from django.urls import reverse

from tests.desk.helpers import filled_in, last_change, press, rows_of, url, work
from tests.training import train
from vitrine.collection.models import Work
from vitrine.desk import group_choice
from vitrine.modeling.models import Group, Move
from vitrine.search import browsing


def shown(client, group, **query):
    return [row[0].identifier for row in client.get(url("group", group.id), query).context["rows"]]


def test_before_the_first_training_the_tree_says_so(curator):
    for name in ("tree", "outline", "unmatched"):
        assert "No groups yet" in curator.get(url(name)).text


def test_a_group_shows_its_works_words_and_tightness(curator, groups):
    horses = groups["horse"]
    page = curator.get(url("group", horses.id))
    assert sorted(shown(curator, horses)) == sorted(f"horse-{number}" for number in range(0, 32, 4))
    assert [level.id for level, _ in page.context["levels"]] == [*(above.id for above in horses.ancestors), horses.id]
    assert "horse" in " ".join(page.context["levels"][-1][1]).lower()
    assert f'<meter value="{horses.tightness:.2f}"' in page.text
    assert shown(curator, horses, list="least_typical") == shown(curator, horses)[::-1]
    assert shown(curator, horses, list="between") == []


def test_a_name_a_description_and_hiding_reach_the_public_site(curator, client, groups):
    page, public = url("group", groups["ship"].id), reverse("site:group", args=[groups["ship"].id])
    form = curator.get(page).context["form"]
    press(curator, page, **filled_in(form, name="<b>At sea</b>", description="Two\r\nlines"))
    assert "&lt;b&gt;At sea&lt;/b&gt;" in client.get(public).text
    assert Group.objects.get(pk=groups["ship"].id).description == "Two\nlines"

    # A colleague's page was opened before the name was given.
    press(curator, page, **filled_in(form, hidden=True))
    assert last_change() == ("curator", "Edited the group “<b>At sea</b>”.", "Hidden from visitors: no → yes")
    assert browsing.current().group(groups["ship"].id) is None
    assert curator.get(page).context["branch"].label == "<b>At sea</b>"


def test_a_cover_is_one_work_that_visitors_may_see(curator, groups):
    address, chosen = url("cover", groups["vase"].id), work("vase-30")
    Work.objects.filter(identifier="vase-2").update(advisory="Sharp edges")
    assert press(curator, address, works=[chosen.pk, work("vase-6").pk]) == ["Select just one work as the cover."]
    assert press(curator, address, works=work("vase-2").pk) == ["A cover needs a public image and no content advisory."]
    press(curator, address, works=chosen.pk)
    assert browsing.current().group(groups["vase"].id).representatives[0] == chosen.pk
    press(curator, address, clear="")
    assert Group.objects.get(pk=groups["vase"].id).cover is None


def test_names_and_moves_survive_retraining_and_a_move_can_be_taken_back(curator, groups):
    ships, horse = groups["ship"], work("horse-4")
    press(curator, url("name", ships.id), name="At sea")
    assert press(curator, url("bulk"), works=horse.pk, action="move") == ["Choose a group first."]
    said = press(curator, url("bulk"), works=horse.pk, action="move", target=ships.id)
    assert said == ["Moved “Old horse” to “At sea”."]
    train()
    assert browsing.current().place_of(horse.pk).label == "At sea"
    assert shown(curator, ships, list="moved") == ["horse-4"]
    exported = [row["id"] for row in rows_of(curator.get(url("export_group", ships.id)))]
    assert exported == shown(curator, ships)
    assert {"horse-4", "ship-1"} <= set(exported)

    press(curator, url("bulk"), works=horse.pk, action="unmove")
    assert browsing.current().place_of(horse.pk).id == groups["horse"].id


def test_a_group_that_is_too_deep_for_the_menu_is_found_by_name_and_takes_a_work(curator, groups, monkeypatch):
    def menu(**query):
        return re.findall(r'<option value="(\d+)">(.*?)</option>', curator.get(url("find_groups"), query).text)

    ships, atlas = groups["ship"], browsing.current()
    assert {int(pk) for pk, _label in menu()} == {branch.id for branch in atlas.branches()[1:]}
    monkeypatch.setattr(group_choice, "MOST_LISTED", 0)
    press(curator, url("name", ships.id), name="<At sea>")
    assert menu() == menu(q="sea zebra") == []
    ((pk, label),) = menu(q="SEA> <at")
    assert label.startswith(f"&lt;At sea&gt; ({ships.count})")

    def move(target):
        return press(curator, url("bulk"), works=work("horse-4").pk, action="move", target=target)

    assert move(pk) == ["Moved “Old horse” to “<At sea>”."]
    assert move(atlas.root.id) == move(10**30) == ["That group is no longer in the tree."]


def test_a_group_that_lost_its_match_waits_until_a_curator_places_or_discards_it(curator, groups):
    for theme in ("ship", "vase"):
        press(curator, url("name", groups[theme].id), name=f"My {theme}s")
    Move.objects.create(work=work("horse-0"), group_id=groups["vase"].id)
    Work.objects.filter(classification__in=["Prints", "Ceramics"]).update(published=False)
    train()
    assert curator.get(url("home")).context["unmatched"] == 2
    assert curator.get(url("group", groups["ship"].id)).url == url("unmatched")
    assert [row["group"].name for row in curator.get(url("unmatched")).context["rows"]] == ["My ships", "My vases"]

    helmet = work("helmet-3").pk
    press(curator, url("reattach", groups["ship"].id), target=browsing.current().place_of(helmet).id)
    assert browsing.current().place_of(helmet).label == "My ships"
    assert press(curator, url("discard", groups["ship"].id)) == ["That group is no longer waiting for review."]

    press(curator, url("discard", groups["vase"].id))
    assert last_change()[1:] == ("Discarded the unmatched group “My vases”.", "horse-0 “Small horse”")
    assert curator.get(url("unmatched")).context["rows"] == []
    assert not Move.objects.exists()
