import pytest

from tests.factories import make_collection
from tests.training import train
from vitrine.collection import changes
from vitrine.collection.models import Work
from vitrine.modeling.models import Group, Move, WordRule
from vitrine.search import browsing
from vitrine.search.browsing import ledger

pytestmark = pytest.mark.django_db


@pytest.fixture
def works():
    made = make_collection(48)
    train()
    return made


def place(work):
    return browsing.current().place_of(work.pk)


def curate(branch, **values):
    group = Group.objects.get(pk=branch.id)
    vars(group).update(values)
    group.save()


def everything_shown(atlas):
    return {pk for branch in atlas.branches() for pk in [*branch.representatives, *branch.members().tolist()]}


def test_there_is_no_tree_before_the_first_training():
    assert browsing.current() is None


def test_counts_members_and_breadcrumbs_agree(works):
    atlas = browsing.current()
    for branch in atlas.branches():
        assert branch.count == len(branch.members())
        assert set(branch.representatives) <= set(branch.members().tolist())
        assert all(child.ancestors == [*branch.ancestors, branch] for child in branch.children)
        assert not branch.children or sum(child.count for child in branch.children) == branch.count
    assert place(works[0]).label in ("Horses", "Paintings")


def test_an_unchanged_tree_costs_two_queries(works, django_assert_num_queries):
    browsing.current()
    with django_assert_num_queries(2):
        assert browsing.current().root.children[0].representatives


def test_an_unpublished_work_leaves_at_once_and_returns_when_published(works):
    gone = Work.objects.filter(pk=place(works[0]).representatives[0])
    gone.update(published=False)
    assert browsing.current().root.count == 47
    assert gone.get().pk not in everything_shown(browsing.current())
    gone.update(published=True)
    assert gone.get().pk in everything_shown(browsing.current())


@pytest.mark.parametrize("change", [{"image_withheld": True}, {"advisory": "Shows a battle."}])
def test_a_withheld_or_cautioned_picture_represents_nothing(works, change):
    branch = place(works[0])
    first = branch.representatives[0]
    curate(branch, cover_id=first)
    Work.objects.filter(pk=first).update(**change)
    assert first in place(works[0]).members()
    assert all(first not in each.representatives for each in browsing.current().branches())


def test_a_label_goes_when_no_public_work_has_its_word(works):
    branch = place(works[0])
    Move.objects.create(work=works[1], group_id=branch.id)
    Work.objects.filter(identifier__startswith="horse").update(published=False)
    assert place(works[1]).id == branch.id
    assert not any("horse" in each.label.lower() for each in browsing.current().branches())


def test_a_word_excluded_from_labels_goes_without_retraining(works):
    WordRule.objects.create(word="horse", kind=WordRule.Kind.NOT_IN_LABELS)
    assert not any("horse" in each.label.lower() for each in browsing.current().branches())


def test_a_hidden_group_is_there_for_staff_alone(works):
    branch = place(works[0])
    curate(branch, hidden=True)
    atlas = browsing.current()
    assert atlas.group(branch.id) is None
    assert atlas.root.count == 48 - branch.count
    assert not set(branch.members().tolist()) & everything_shown(atlas)
    assert atlas.place_of(works[0].pk).id == atlas.successor(branch.id).id == branch.parent.id
    assert browsing.current(staff=True).group(branch.id).hidden


def test_a_name_a_cover_and_a_move_survive_retraining(works):
    horses = place(works[0])
    cover = horses.representatives[-1]
    curate(horses, name="Steeds", cover_id=cover)
    Move.objects.create(work=works[1], group_id=horses.id)
    train()
    after = place(works[1])
    assert (after.id, after.label, after.representatives[0]) == (horses.id, "Steeds", cover)
    assert after.count == horses.count + 1


def test_an_address_that_never_existed_leads_nowhere(works):
    assert browsing.current().successor(10**9) is None


def test_an_edit_costs_the_same_however_many_came_before(works, monkeypatch):
    monkeypatch.setattr(ledger, "FEW", 10)
    Work.objects.update(rights="CC0")
    Work.objects.filter(pk=works[0].pk).update(published=False)
    browsing.current()
    read, since = [], changes.since
    monkeypatch.setattr(changes, "since", lambda revision: (read.append(since(revision)), read[-1])[1])
    Work.objects.filter(pk=works[1].pk).update(image_withheld=True)
    atlas = browsing.current()
    assert [keys for _, keys in read] == [{works[1].pk}]
    assert (atlas.root.count, atlas.pictured.sum()) == (47, 46)
