import numpy as np

from vitrine.modeling import grouping

#      0
#   1     2
#  3 4   5 6
PARENTS = np.array([-1, 0, 0, 1, 1, 2, 2])


def test_a_nodes_members_are_its_leaves_in_turn_with_the_most_typical_first():
    placed, typicality = np.array([5, 3, 4, 3, 6]), np.array([0.9, 0.2, 0.5, 0.8, 0.1])
    rows = grouping.members(PARENTS, placed, typicality, np.arange(5))
    assert [each.tolist() for each in rows] == [[3, 1, 2, 0, 4], [3, 1, 2], [0, 4], [3, 1], [2], [0], [4]]


def blobs(sizes, rng):
    """Points around one axis for each size."""
    kinds = np.repeat(np.arange(len(sizes)), sizes)
    return kinds, np.eye(8)[kinds] + rng.normal(0, 0.05, (len(kinds), 8))


def test_representatives_show_each_large_kind_early_and_skip_strays():
    kinds, points = blobs([30, 22, 16, 3], np.random.default_rng(0))
    (chosen,) = grouping.representatives(np.array([-1]), [np.arange(71)], points, np.full(71, 50.0))
    assert set(kinds[chosen[:4]]) == {0, 1, 2}


def test_a_flat_picture_gives_way_to_a_clear_one():
    _, points = blobs([30], np.random.default_rng(0))
    (chosen,) = grouping.representatives(np.array([-1]), [np.arange(30)], points, np.tile([5.0, 50.0], 15))
    assert all(row % 2 for row in chosen[:4])


def test_a_child_does_not_repeat_its_parents_tile_or_show_works_without_pictures():
    kinds, points = blobs([20] * 4, np.random.default_rng(1))
    pictured = np.arange(80) % 5 > 0
    rows = grouping.members(PARENTS, kinds + 3, np.zeros(80), np.arange(80))
    chosen = grouping.representatives(PARENTS, rows, points, np.where(pictured, 50, np.nan))
    for child in (3, 4, 5, 6):
        assert not set(chosen[child][:4]) & set(chosen[PARENTS[child]][:4])
        assert set(chosen[child]) <= set(rows[child].tolist())
    assert all(pictured[picks].all() for picks in chosen)


def test_the_nearest_neighbour_may_be_in_another_branch():
    centres = np.array([[0, 0], [1, 0], [-1, 0], [1, 1], [1, -1], [0.2, 1], [-1, -0.2]])
    assert grouping.neighbours(PARENTS, centres)[3] == [5, 4, 6]


def test_overlaps_compare_nodes_at_any_depth():
    found = grouping.overlaps(PARENTS, np.array([3, 4, 4, 5, 6]), np.array([-1, 0, 0]), np.array([2, 2, 2, 2, 1]))
    overlap = {(old, new): value for value, old, new in found}
    assert overlap[0, 0] == overlap[6, 1] == 1
    assert overlap[1, 2] == 3 / 4
    assert (3, 1) not in overlap
