from django.utils import timezone

from tests.desk.helpers import press, url
from tests.training import train
from vitrine.collection.models import Work
from vitrine.desk.models import SavedQuery
from vitrine.desk.views.comparison import MAX_QUERIES
from vitrine.modeling import versions
from vitrine.modeling.models import ModelVersion


def test_a_version_waits_for_approval_and_a_double_click_rolls_back_once(admin, live):
    press(admin, url("policy"), require_approval="on")
    new = train()
    assert (versions.live(), admin.get(url("home")).context["held"]) == (live, new)
    assert press(admin, url("decline", new.pk)) == [f"Decided not to publish version {new.pk}."]
    assert (versions.live(), admin.get(url("home")).context["held"]) == (live, None)
    assert press(admin, url("decline", new.pk)) == [f"Version {new.pk} is not waiting for a decision."]
    assert press(admin, url("publish", new.pk)) == [f"Published version {new.pk}."]
    assert versions.live() == new
    assert f"Roll back to version {live.pk}" in admin.get(url("versions")).text
    assert press(admin, url("publish", live.pk)) == [f"Rolled back to version {live.pk}."]
    assert press(admin, url("publish", live.pk)) == [f"Version {live.pk} is live already."]
    assert versions.live() == live


def test_the_comparison_shows_what_a_version_would_do_to_groups_names_and_searches(admin, live, groups):
    press(admin, url("policy"), require_approval="on")
    for theme in ("horse", "ship"):
        press(admin, url("name", groups[theme].id), name=f"My {theme}s")
    press(admin, url("save_query"), text="horse")
    ships = Work.objects.filter(classification="Prints")
    ships.update(published=False)
    new = train()
    ships.update(published=True)

    page = admin.get(url("version", new.pk)).context
    assert (page["other"], page["verdict"], page["curated"]) == (live, "unknown", 2)
    assert [group.name for group in page["lost"]] == ["My ships"]
    assert "My ships" in [change.before.branch.label for change in page["changed"] if not change.after]
    assert page["steady"] + page["altered"] + page["gone"] == live.group_count
    assert page["steady"] + page["altered"] + page["added"] == new.group_count
    (search,) = page["searches"]
    assert {hit.work.classification for hit in (*search.before.hits, *search.after.hits)} == {"Paintings"}

    preview = admin.get(url("preview", new.pk, groups["horse"].id)).context
    assert (preview["branch"].label, len(preview["cards"])) == ("My horses", 8)
    assert versions.live() == live


def test_the_comparison_has_example_searches_and_a_verdict_that_follows_the_held_out_scores(admin, live):
    new = train()
    examples = admin.get(url("version", new.pk)).context["searches"]
    assert len(examples) == 3
    assert all(each.saved.text in ("horses", "animals", "ships", "sea") and each.after.hits for each in examples)

    def score(version, value):
        tree = version.summary["tree"] | {"held_out": 50, "scores": {"picture_rank": [value, 0.01]}}
        ModelVersion.objects.filter(pk=version.pk).update(summary=version.summary | {"tree": tree})

    score(live, 0.5)
    for value, verdict in [(0.9, "better than"), (0.51, "about the same as"), (0.2, "clearly worse than")]:
        score(new, value)
        assert f"It scores {verdict} version {live.pk}" in admin.get(url("version", new.pk)).text


def test_a_damaged_version_says_so_and_is_not_published(admin, live):
    new = train()
    manifest = {part: file | {"digest": "0" * 64} for part, file in live.manifest.items()}
    ModelVersion.objects.filter(pk=live.pk).update(manifest=manifest, created_at=timezone.now())
    for response in (admin.get(url("version", live.pk)), admin.post(url("publish", live.pk))):
        assert (response.status_code, "files are damaged" in response.text) == (503, True)
    assert versions.live() == new


def test_saved_searches_are_limited_and_can_be_removed(admin):
    for number in range(MAX_QUERIES):
        press(admin, url("save_query"), text=f"word{number}")
    assert press(admin, url("save_query"), text="more") == ["At most 8 searches can be saved. Remove one first."]
    press(admin, url("remove_query", SavedQuery.objects.first().pk))
    assert press(admin, url("save_query"), text="word1") == ["That search is saved already."]
    assert SavedQuery.objects.count() == MAX_QUERIES - 1
