import pytest

from tests.desk.helpers import press, url, work
from tests.factories import make_work
from vitrine.modeling import language, word_rules
from vitrine.modeling.language.sensitive import DEFAULT_NEVER_INFERRED
from vitrine.modeling.models import WordRule
from vitrine.search import browsing, tagging


def test_a_never_inferred_word_is_not_suggested_while_it_is_listed(curator, live):
    def suggested():
        return {suggestion.tag for suggestion in tagging.for_work(work("horse-24"))} & {"Horses", "Animals"}

    assert press(curator, url("add_word"), word=" Horse ", kind="never_inferred") == ["“horse” is now never inferred."]
    assert suggested() == {"Animals"}
    assert press(curator, url("add_word"), word="horse", kind="never_inferred") == ["“horse” is on that list already."]
    press(curator, url("remove_word"), word="horse", kind="never_inferred")
    assert suggested() == {"Horses", "Animals"}


def test_a_default_word_is_taken_off_the_list_and_put_back(curator):
    word = DEFAULT_NEVER_INFERRED[0]
    press(curator, url("remove_word"), word=word, kind="never_inferred")
    assert word not in word_rules.never_inferred_words()
    assert curator.get(url("words")).context["allowed"] == [word]
    press(curator, url("add_word"), word=word, kind="never_inferred")
    assert word in word_rules.never_inferred_words()
    assert not WordRule.objects.exists()


def test_an_excluded_word_leaves_the_labels_at_once(curator, groups):
    word = groups["vase"].label.split()[-1].lower()
    press(curator, url("add_word"), word=word, kind="not_in_labels")
    assert word not in browsing.current().group(groups["vase"].id).label.lower()


@pytest.mark.skipif(not language.wordnet_status().available, reason="WordNet is not installed.")
def test_a_sense_is_corrected_in_one_work_or_in_all(curator):
    first, second = (make_work(title="A crane among reeds", image=None) for _ in range(2))
    address = f"{url('sense')}?word=Crane&work={first.pk}"

    def senses():
        pages = (curator.get(url("work", each.pk)) for each in (first, second))
        return [next(read.sense for read in page.context["senses"] if read.word == "crane") for page in pages]

    bird, machine = "crane.n.05", "crane.n.04"
    assert senses() == [bird, bird]
    press(curator, address, sense=machine)
    assert senses() == [machine, bird]
    press(curator, address, sense=machine, everywhere="on")
    assert senses() == [machine, machine]
    assert list(curator.post(address, {"sense": "horse.n.01"}).context["form"].errors) == ["sense"]
    press(curator, f"{url('sense')}?word=crane", sense="")
    assert senses() == [bird, bird]
