from tests.desk.helpers import last_change, press, rows_of, url, work
from vitrine.collection.models import TagDecision, Work
from vitrine.desk.templatetags.desk import confidence
from vitrine.modeling import analyses

JSON = {"Accept": "application/json"}


def cards(client, tag):
    return {
        card.suggestion.work.identifier: card for card in client.get(url("review_tag"), {"tag": tag}).context["cards"]
    }


def test_suggestions_are_listed_by_tag_and_by_work_the_likeliest_first(curator, live):
    assert dict(curator.get(url("tags")).context["waiting"]) == {"Horses": 2, "Animals": 2, "Ships": 2, "Sea": 2}
    horses = cards(curator, "Horses")
    assert set(list(horses)[:2]) == {"horse-24", "horse-28"}
    chances = [card.suggestion.confidence for card in horses.values()]
    assert chances == sorted(chances, reverse=True)
    by_work = {each.identifier: shown for each, shown in curator.get(url("review_works")).context["rows"]}
    assert {card.suggestion.tag for card in by_work["ship-25"][:2]} == {"Ships", "Sea"}


def test_an_accepted_tag_records_its_origin_is_exported_and_is_trained_on(curator, live):
    shown = cards(curator, "Horses")
    tokens = [shown[name].token for name in ("horse-24", "horse-28")]
    assert press(curator, url("decide"), accept="", picked=tokens) == ["Accepted “Horses” for 2 works."]
    decision = TagDecision.objects.get(work__identifier="horse-24")
    assert (decision.accepted, decision.source, decision.decided_by) == (True, f"model version {live.pk}", curator.user)
    assert decision.confidence == round(shown["horse-24"].suggestion.confidence, 4)
    assert not {"horse-24", "horse-28"} & set(cards(curator, "Horses"))

    (row,) = rows_of(curator.get(url("export_list"), {"public": "", "q": "horse-24"}))
    assert row["tags"] == "Horses"
    assert f"model version {live.pk}" in row["accepted_tags"]
    assert analyses.documents(Work.objects.filter(identifier="horse-24"), live.methods)[0].tags == ("Horses",)


def test_a_rejected_tag_stops_matching_in_search_until_that_is_undone(curator, live):
    def found():
        return [row["id"] for row in rows_of(curator.get(url("export"), {"q": "sea"}))]

    assert "ship-25" in found()
    shown = cards(curator, "Sea")
    # A card's own button ignores what is ticked.
    press(curator, url("decide"), reject=shown["ship-25"].token, picked=shown["ship-29"].token)
    assert "ship-25" not in [*found(), *cards(curator, "Sea")]
    assert "ship-29" in found()

    (last,) = curator.get(url("review_tag"), {"tag": "Sea"}).context["last_decisions"]
    assert press(curator, url("undo"), decisions=last.pk) == ["Undid the decision on “Sea” for “Old ship”."]
    assert "ship-25" in found()
    assert "ship-25" in cards(curator, "Sea")
    assert press(curator, url("undo"), decisions=last.pk) == ["That has been undone already."]


def test_a_colleagues_decision_stands_and_a_script_is_told(curator, admin, live):
    shown = cards(curator, "Ships")
    theirs, ours = shown["ship-25"].token, shown["ship-29"].token
    press(admin, url("decide"), reject=theirs)
    reply = curator.post(url("decide"), {"accept": "", "picked": [theirs, ours]}, headers=JSON).json()
    assert reply == {
        "message": "Accepted “Ships” for “Large ship”. 1 was decided already.",
        "decisions": {ours: TagDecision.objects.get(accepted=True).pk},
    }
    assert (work("ship-25").rejected_tags, work("ship-29").accepted_tags) == (["Ships"], ["Ships"])
    assert last_change()[2] == "Ships: ship-29 “Large ship”"

    for data, refusal in [
        ({"accept": ours}, "That has been decided already."),
        ({"accept": ""}, "Select at least one suggestion first."),
        ({"accept": ours[1:]}, "This page is out of date. Reload it and try again."),
    ]:
        response = curator.post(url("decide"), data, headers=JSON)
        assert (response.status_code, response.text) == (409, refusal)


def test_a_confidence_is_never_rounded_up():
    assert [confidence(chance) for chance in (0.29, 0.799, 0.8, 1.0)] == ["29%", "79%", "80%", "99%"]
