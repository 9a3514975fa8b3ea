from django.urls import reverse

from tests.desk.helpers import last_change, press, url, work
from tests.factories import make_collection, make_work, themed
from tests.training import train
from vitrine.search.models import EmptySearch


def test_a_ships_record_with_a_horses_picture_is_a_misfit_and_a_duplicate_until_dismissed(curator):
    make_collection(32)
    muddled = make_work(themed(0)[1], **themed(33)[0])
    train()
    pair = {muddled, work("horse-0")}

    def misfits():
        return [misfit.work for misfit in curator.get(url("misfits")).context["page"]]

    def pairs():
        return [{found.first, found.second} for found in curator.get(url("duplicates")).context["page"]]

    assert misfits()[0] == muddled
    assert pairs()[0] == pair
    press(curator, url("dismiss"), work=muddled.pk)
    assert (muddled in misfits(), pair in pairs()) == (False, True)
    press(curator, url("dismiss"), work=muddled.pk, other=work("horse-0").pk)
    press(curator, url("restore"))
    assert (muddled in misfits(), pair in pairs()) == (True, False)
    press(curator, url("restore"), pairs="")
    assert pair in pairs()


def test_searches_that_found_nothing_are_counted_and_can_be_forgotten(curator, client):
    make_work(title="A bowl")
    for text in ("zebra", "bowl", "quagga", "quagga"):
        client.get(reverse("site:search"), {"q": text})
    listed = curator.get(url("empty_searches")).context["page"]
    assert [(search.text, search.times) for search in listed] == [("quagga", 2), ("zebra", 1)]
    press(curator, url("forget_search"), search=listed[0].pk)
    assert [search.text for search in EmptySearch.objects.all()] == ["zebra"]
    assert "quagga" not in str(last_change())
