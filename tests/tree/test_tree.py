"""The tree of a collection."""

import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import homogeneity_score

from tests.tree.museum import KINDS, SUBJECTS, kind_of, museum
from vitrine.modeling.corpus import Document, Term
from vitrine.modeling.grouping import overlaps
from vitrine.modeling.tree import Tree, TreeOptions, changes, clearly_worse, reading
from vitrine.modeling.tree import tree as tree_module
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shape import Sizes


@pytest.fixture(scope="module")
def works():
    return museum(700)


@pytest.fixture(scope="module")
def tree(works):
    return Tree.fit(works)


def branches(tree, works):
    return tree.branch_of[tree.place(works).membership.best]


def share_kept(old, new, works):
    found = overlaps(old.parents, old.place(works).leaf, new.parents, new.place(works).leaf)
    return len({node for overlap, node, _ in found if overlap >= 0.5}) / len(old.parents)


def test_the_top_is_the_kinds_of_thing_even_for_unclassified_works_and_the_leaves_are_subjects(tree, works):
    assert 7 <= len(set(tree.branch_of)) <= 10
    assert homogeneity_score(list(map(kind_of, works)), branches(tree, works)) > 0.99
    assert homogeneity_score([work.text["shows"][0] for work in works], tree.place(works).leaf) > 0.95


def test_tagged_works_do_not_gather_apart_from_untagged_ones(tree, works):
    assert homogeneity_score([bool(work.tags) for work in works], tree.place(works).leaf) < 0.15


@pytest.mark.parametrize(("works", "depth"), [(1, 1), (60, 1), (500, 2), (5_000, 3), (50_000, 4), (500_000, 5)])
def test_larger_collections_get_more_levels_and_leaves_stay_readable(works, depth):
    sizes = Sizes.of(works, Settings())
    assert sizes.depth == depth
    assert sizes.most <= 130


def test_words_that_all_groups_use_alike_are_found_and_describe_nothing(tree):
    assert {"smith", "object"} <= set(tree.uninformative) <= {"smith", "object", "luck"}
    assert not {"smith", "object"} & {word for node in range(len(tree.parents)) for word in tree.node_words(node, 15)}
    assert tree.query(["smith"]).words.nnz == 1


@pytest.mark.parametrize("encoded", [True, False])
def test_a_new_picture_gets_its_subject_and_a_group_of_its_kind(tree, works, encoded):
    tree = tree if encoded else Tree.fit([replace(work, encoding=None) for work in works])
    new, columns = museum(50, first=1000, encoded=encoded), [tree.vocabulary.index(word) for word in SUBJECTS]
    guessed = np.array(SUBJECTS)[tree.annotate(new)[:, columns].argmax(1)]
    assert np.mean(guessed == [work.text["shows"][0] for work in new]) > 0.9
    assert homogeneity_score(list(map(kind_of, new)), tree.place_pictures(new).best) > 0.9
    assert_allclose(tree.region_words(replace(new[0], text={}, terms=())).sum(1), np.ones(4), atol=1e-4)


def test_annotation_never_looks_at_the_text(tree, works):
    assert_array_equal(tree.annotate(works[:9]), tree.annotate([replace(w, text={}, terms=()) for w in works[:9]]))


def test_a_tenth_more_works_leave_nine_groups_in_ten_as_they_were(tree, works):
    again = Tree.fit(works + museum(70, first=701), previous=tree)
    assert again.summary["warm_start"]
    assert len(set(again.branch_of)) == len(set(tree.branch_of))
    assert share_kept(tree, again, works) >= 0.9


def test_a_new_kind_of_thing_gets_a_branch_and_the_old_groups_stay(tree, works):
    grown = works + museum(70, first=701, kinds=[KINDS[-1]])
    again = Tree.fit(grown, previous=tree)
    assert homogeneity_score(list(map(kind_of, grown)), branches(again, grown)) > 0.99
    assert len(set(again.branch_of)) == len(set(tree.branch_of)) + 1
    assert again.summary["largest_leaf"] < 40
    assert share_kept(tree, again, works) >= 0.9


def test_a_tree_from_before_the_encoder_can_be_continued_with_it(works):
    plain = Tree.fit([replace(work, encoding=None) for work in works[:300]])
    assert share_kept(plain, Tree.fit(works[:300], previous=plain), works[:300]) > 0.7


def test_other_options_or_mostly_other_works_start_afresh(works):
    small = Tree.fit(works[:60])
    assert Tree.fit(works[:60], previous=small).summary["warm_start"]
    for corpus, options in [(works[:60], TreeOptions(seed=1)), (works[:120], None), (works[60:120], None)]:
        assert not Tree.fit(corpus, options, previous=small).summary["warm_start"]


def test_a_very_large_collection_is_learned_from_a_sample_and_all_of_it_is_placed(works, monkeypatch):
    monkeypatch.setattr(tree_module, "MAX_TRAINING_WORKS", 350)
    monkeypatch.setattr(tree_module, "SAMPLE", 300)
    monkeypatch.setattr(tree_module, "LEAST_SAMPLED_LEAF", 4)
    sampled = Tree.fit(works)
    assert 300 < len(sampled.model.labels_) < 400
    assert homogeneity_score(list(map(kind_of, works)), sampled.place(works).leaf) > 0.99


def test_a_stored_tree_places_works_alike_whatever_the_batches(tree, works, monkeypatch):
    def stored(value):
        if isinstance(value, np.ndarray):
            return np.frombuffer(value.tobytes(), value.dtype).reshape(value.shape)
        return json.loads(json.dumps(value))

    placed, loaded = tree.place(works), Tree.from_bundle({k: stored(v) for k, v in tree.to_bundle().items()})
    monkeypatch.setattr(reading, "BATCH", 300)
    again = loaded.place(works)
    assert_array_equal(again.leaf, placed.leaf)
    assert_allclose(again.membership.chances, placed.membership.chances, atol=1e-2)
    assert_allclose(again.points, placed.points, atol=1e-2)
    assert len(loaded.place([]).leaf) == 0


def test_each_kind_of_evidence_can_be_left_out(works):
    blind = [replace(work, regions=None, encoding=None) for work in works[:150]]
    mute = [replace(work, text={}, terms=()) for work in works[:150]]
    for features, stripped in [("words", blind), ("regions", mute)]:
        whole, part = (Tree.fit(corpus, TreeOptions(features=features)) for corpus in (works[:150], stripped))
        assert_array_equal(whole.place(works[:150]).leaf, part.place(stripped).leaf)


def test_a_tree_whose_pictures_were_mixed_up_is_clearly_worse_and_another_seed_is_not(tree, works):
    pictures = zip(works, reversed(works), strict=True)
    mixed = Tree.fit([replace(work, regions=other.regions, encoding=other.encoding) for work, other in pictures])
    assert "What a picture tells" in clearly_worse(mixed.summary, tree.summary)
    other = Tree.fit(works, TreeOptions(seed=1, model="I", covariance="block"))
    assert {change.verdict for change in changes(other.summary, tree.summary)} == {"about the same"}


WORD = [Term("vase", "vase", "title")]
PICTURE = {"regions": {"features": np.ones((2, 24), np.float32)}, "encoding": {"image": np.ones(8, np.float16)}}
ODD = {
    "one work": [Document(1, terms=WORD, **PICTURE)],
    "blank works": [Document(n) for n in range(120)],
    "identical works": [Document(n, {"tags": ["vase"]}, WORD, **PICTURE) for n in range(120)],
    "identical pictures and no words": [Document(n, **PICTURE) for n in range(120)],
    "one word and no pictures": [Document(n, terms=WORD) for n in range(120)],
    "a few of each": [*museum(5), Document(8), Document(9, terms=WORD)],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD)
def test_odd_collections_train_and_retrain_without_nan(name):
    corpus = ODD[name]
    odd = Tree.fit(corpus, previous=Tree.fit(corpus))
    placed = odd.place(corpus)
    results = [placed.typicality, placed.points, placed.chance, odd.annotate(corpus), odd.region_words(corpus[0])]
    assert all(np.isfinite(result).all() for result in results)
    json.dumps(odd.summary, allow_nan=False)
