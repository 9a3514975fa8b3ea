import numpy as np
import pytest

from tests.factories import make_work
from vitrine.modeling import comparing, publishing, storage, succession, versions
from vitrine.modeling.models import Group, ModelVersion, Move

pytestmark = pytest.mark.django_db


def flat_version(*leaves, publish=True):
    """A root over one leaf for each list of work numbers."""
    leaf_of = dict(sorted((work, number) for number, works in enumerate(leaves, 1) for work in works))
    version = ModelVersion.objects.create(revision=0, work_count=len(leaf_of), group_count=len(leaves) + 1, seconds=0)
    groups = {
        "parents": np.array([-1] + [0] * len(leaves)),
        "leaf": np.array(list(leaf_of.values())),
        "typicality": np.zeros(len(leaf_of)),
    }
    parts = {"works": {"ids": np.array(list(leaf_of))}, "groups": groups}
    version.manifest = {name: storage.store(bundle, version=version) for name, bundle in parts.items()}
    version.save()
    succession.create_nodes(version, versions.live())
    if publish:
        publishing.publish(version)
    return version


def groups(version):
    return [node.group for node in version.nodes.order_by("number")]


def named(version, number, name):
    group = groups(version)[number]
    group.name = name
    group.save()
    return group


def test_a_group_follows_its_works_to_another_node():
    _, first, second = groups(flat_version([1, 2, 3, 4], [5, 6, 7, 8]))
    assert groups(flat_version([4, 5, 6, 7, 8, 9], [1, 2, 3]))[1:] == [second, first]


def test_the_root_keeps_its_address_though_every_work_is_new():
    assert groups(flat_version([1, 2]))[0] == groups(flat_version([3], [4]))[0]


def test_a_name_with_no_clear_heir_waits_for_review_and_its_address_leads_to_the_nearest():
    horses = named(flat_version([1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]), 1, "Horses")
    new = flat_version([1, 2, 5, 9], [3, 6, 7, 10], [4, 8, 11, 12])
    assert list(succession.unmatched(new)) == [horses]
    assert [group.name for group in groups(new)] == [""] * 4
    horses.refresh_from_db()
    assert horses.successor == groups(new)[1]

    chosen = groups(new)[2]
    succession.reattach(horses, chosen)
    assert groups(new)[2].name == "Horses"
    assert not succession.unmatched(new)
    assert Group.objects.get(pk=chosen.pk).successor == horses


def test_a_group_that_only_holds_a_moved_work_is_reviewed_too():
    target = groups(flat_version([1, 2, 3], [4, 5, 6], [7, 8, 9]))[1]
    Move.objects.create(work=make_work(None), group=target)
    assert list(succession.unmatched(flat_version([1, 4, 7], [2, 5, 8], [3, 6, 9]))) == [target]


def test_a_name_given_while_another_version_waited_reaches_it():
    flat_version([1, 2, 3, 4, 5, 6, 7, 8, 9])
    waiting = flat_version([1, 2, 3], [4, 5, 6], [7, 8, 9], publish=False)
    named(flat_version([7, 8, 9], [1, 2, 3], [4, 5, 6]), 1, "Ships")
    publishing.publish(waiting)
    assert [group.name for group in groups(waiting)] == ["", "", "", "Ships"]


def test_rolling_back_brings_back_a_name_that_had_no_heir():
    old = flat_version([1, 2, 3], [4, 5, 6], [7, 8, 9])
    named(old, 1, "Horses")
    flat_version([1, 4, 7], [2, 5, 8], [3, 6, 9])
    publishing.publish(old)
    assert (groups(old)[1].name, groups(old)[1].successor) == ("Horses", None)


def test_group_changes_lists_the_most_changed_first():
    old = flat_version([1, 2, 3, 4], [5, 6], [7, 8])
    new = flat_version([1, 2, 3], [4, 5, 6], [7, 8], publish=False)
    changes = {change.group_id: change[1:] for change in comparing.group_changes(old, new)}
    root, first, second, third = (group.pk for group in groups(old))
    assert changes == {first: (4, 3, 3 / 4), second: (2, 3, 2 / 3), root: (8, 8, 1), third: (2, 2, 1)}
    assert set(list(changes)[:2]) == {first, second}


@pytest.mark.parametrize("heir", [[1, *range(100, 120)], [*range(1, 11), *range(100, 200)]], ids=["left", "swamped"])
def test_a_name_is_not_put_on_a_group_of_mostly_other_works(heir):
    ships = named(flat_version(range(1, 11), range(11, 21)), 1, "Ships")
    new = flat_version(heir, range(11, 21))
    assert list(succession.unmatched(new)) == [ships]
    assert Group.objects.get(pk=ships.pk).successor == groups(new)[1]


def test_a_name_stays_on_a_group_that_has_tripled():
    named(flat_version(range(1, 11), range(11, 21)), 1, "Ships")
    assert groups(flat_version([*range(1, 11), *range(100, 120)], range(11, 21)))[1].name == "Ships"


def test_the_address_of_a_group_whose_works_have_all_gone_outlives_its_version():
    old = flat_version([1, 2], [3, 4])
    root, gone, _ = groups(old)
    flat_version([3, 4])
    old.delete()
    publishing.prune()
    assert Group.objects.get(pk=gone.pk).successor == root
