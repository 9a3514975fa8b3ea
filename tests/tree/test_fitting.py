"""Training on plain arrays."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from vitrine.modeling.tree import HierarchicalMixture, Observations, expectation, make_works, shard_statistics, shards
from vitrine.modeling.tree.annotation import STRATEGIES

PLANTED = {"depth": 2, "branching": 3}


@pytest.fixture(scope="module")
def planted():
    return make_works(450, **PLANTED, words=14, regions=10)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from(["I", "II"]), st.sampled_from([None, [[0, 1], [2, 3]]]))
def test_plain_em_never_lowers_the_likelihood(seed, model, blocks):
    works, _ = make_works(60, depth=2, branching=2, words=4, regions=4, features=4, spread=0.7, random_state=seed)
    plain = {"smoothing": 0, "negligible": 0, "refits": 40, "tolerance": -np.inf, "max_passes": 8}
    fitted = HierarchicalMixture(model, 2, 2, shape="fixed", covariance_blocks=blocks, **plain).fit(works)
    assert len(fitted.history_) == 8
    assert np.diff(fitted.history_).min() > -1e-4
    assert fitted.history_[-1] > fitted.history_[0] + 0.05


@pytest.mark.parametrize(
    "choice",
    [
        {"model": "II"},
        {"model": "I"},
        {"shape": "fixed"},
        {"covariance_blocks": [[0, 1, 2], [3, 4]]},
        *({"scaling": scaling} for scaling in ("none", "subsets", "top", "deepen")),
    ],
    ids=str,
)
def test_a_planted_tree_is_recovered_at_every_level(planted, choice):
    works, paths = planted
    model = HierarchicalMixture(**PLANTED, **choice).fit(works)
    found = model.parameters_.topology.paths[model.predict(works)]
    assert min(adjusted_rand_score(paths[:, level], found[:, level]) for level in (1, 2)) > 0.97


@pytest.mark.parametrize("alone", [Observations.without_words, Observations.without_regions])
def test_words_alone_or_regions_alone_recover_the_leaves(planted, alone):
    works, paths = planted
    assert adjusted_rand_score(paths[:, 2], HierarchicalMixture(**PLANTED).fit(alone(works)).labels_) > 0.85


def test_general_words_and_regions_rise_to_the_nodes_that_emitted_them(planted):
    works, paths = planted
    model = HierarchicalMixture(**PLANTED, max_passes=40, tolerance=0).fit(works)
    found, parameters = model.parameters_.topology.paths[model.labels_], model.parameters_
    for planted_node, node in zip(paths[0], found[0], strict=True):
        assert parameters.words[6 * planted_node : 6 * planted_node + 6, node].sum() > 0.8
    assert_allclose(parameters.level_weights, 1 / 3, atol=0.12)
    assert_allclose(np.median(parameters.gaussians.covariances), 1, atol=0.15)


def test_a_block_covariance_fits_correlated_features_better(planted):
    works = planted[0]
    works = replace(works, regions=np.column_stack([works.regions, works.regions[:, 0] + 0.2 * works.regions[:, 1]]))
    diagonal, block = (
        HierarchicalMixture(**PLANTED, covariance_blocks=blocks).fit(works[:300]).score(works[300:])
        for blocks in (None, [[0, 8]])
    )
    assert block > diagonal + 5


@pytest.mark.parametrize("groups", [4, 6])
def test_the_data_choose_fewer_leaves_than_allowed_where_there_are_fewer(groups):
    works, _ = make_works(300, depth=1, branching=groups, words=30, regions=20)
    assert len(HierarchicalMixture(depth=1, branching=8).fit(works).parameters_.priors) == groups


def test_no_leaf_is_a_dump_or_a_crumb_though_the_works_are_lopsided():
    rng = np.random.default_rng(0)
    vectors = np.vstack([rng.normal(0, 1, (400, 6)), rng.normal(9, 0.3, (90, 6)), rng.normal(9, 30, (6, 6))])
    sizes = np.bincount(HierarchicalMixture(vector_precision=20).fit(Observations.of(vectors=vectors)).labels_)
    assert 2 <= sizes.min() <= sizes.max() <= 25


def test_small_groups_survive_rounds_whose_subsets_miss_them():
    vectors = np.random.default_rng(0).normal(np.eye(12).repeat(3, axis=0), 0.01)
    model = HierarchicalMixture(depth=1, branching=12, scaling="subsets", vector_precision=100)
    assert len(set(model.fit(Observations.of(vectors=vectors)).labels_)) == 12


def test_the_same_seed_gives_the_same_model_and_another_seed_another():
    works, _ = make_works(200, spread=0.5, words=3)
    first, second, other = (HierarchicalMixture(random_state=seed).fit(works).to_bundle() for seed in (1, 1, 2))
    np.testing.assert_equal(first, second)
    assert first["history"] != other["history"]


@pytest.mark.parametrize("choice", [{"model": "I"}, {"scaling": "top", "top_clusters": 3}], ids=str)
def test_sharded_em_equals_em_in_one_piece(planted, monkeypatch, choice):
    def one_at_a_time(request, parts):
        assert len(parts) == 5
        return [shard_statistics(request, part) for part in parts]

    works = planted[0]
    whole = HierarchicalMixture(**PLANTED, **choice).fit(works)
    monkeypatch.setattr(shards, "SHARD_WORKS", 100)
    sharded = HierarchicalMixture(**PLANTED, **choice).fit(works, map_shards=one_at_a_time)
    assert_array_equal(sharded.labels_, whole.labels_)
    assert_allclose(sharded.history_, whole.history_, rtol=1e-5)
    assert_allclose(sharded.parameters_.words, whole.parameters_.words, atol=1e-4)
    assert_allclose(sharded.parameters_.gaussians.means, whole.parameters_.gaussians.means, atol=1e-3)


def test_a_pass_that_loses_a_shard_is_refused(planted, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_WORKS", 100)
    with pytest.raises(ValueError, match="450 works came back with the sums of 350"):
        HierarchicalMixture().fit(planted[0], map_shards=lambda request, parts: [shard_statistics(request, *parts[1:])])


def test_a_large_tree_tries_few_clusters_and_places_works_as_if_it_tried_all(monkeypatch):
    works, _ = make_works(1200, depth=3, branching=4)
    works = replace(works, vectors=works.regions.reshape(1200, -1, 8).mean(1))
    model = HierarchicalMixture(vector_precision=20, max_passes=2, leaf_size=8).fit(works)
    exact = model.predict(works)
    monkeypatch.setattr(expectation, "MAX_CLUSTERS_TRIED", 70)
    assert len(model.parameters_.priors) > 70
    assert np.mean(model.predict(works) == exact) > 0.98


DEGENERATE = {
    "identical pictures": {"words": np.eye(30), "regions": np.ones((30, 2, 3))},
    "identical works": {"words": np.ones((30, 4)), "regions": np.ones((30, 2, 3)), "vectors": np.ones((30, 2))},
    "one word": {"words": np.ones((30, 1))},
    "an empty vocabulary": {"words": np.zeros((30, 0)), "regions": np.random.default_rng(0).random((30, 2, 3))},
    "nothing at all": {"words": np.zeros((30, 3))},
    "one work": {"words": [[1, 2]], "regions": [[[0.0, 1.0]]]},
    "huge features": {"regions": np.random.default_rng(0).normal(1e6, 1e4, (30, 2, 3))},
    "a far outlier": {"words": np.eye(30), "regions": [*np.random.default_rng(0).random((29, 2, 3)), [[1e4] * 3]]},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("choice", [{"model": "I", "smoothing": 0}, {"vector_precision": 9}], ids=str)
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input_gives_no_nan(name, choice):
    works = Observations.of(**DEGENERATE[name])
    model = HierarchicalMixture(**choice).fit(works)
    placed = model.membership(works)
    results = [model.history_, model.score_samples(works), model.region_words(works), model.rank(works[:1], placed)]
    results += [
        model.illustrate(works[:1], placed),
        *(model.predict_words(works[:2], way, works) for way in STRATEGIES),
    ]
    assert all(np.isfinite(result).all() for result in results)
    assert_allclose(model.predict_proba(works).sum(1), 1, atol=1e-4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Observations.of(np.ones((3, 2)), np.ones((4, 1, 2))), "one row for every work"),
        (lambda: Observations.of([[-1]]), "no count negative"),
        (lambda: Observations.of(regions=[[[np.nan]]]), "finite"),
        (lambda: Observations.of(regions=[[[1, 2]], [[1]]]), "the same features"),
        (lambda: HierarchicalMixture(model="III"), "model must be one of I, II"),
        (lambda: HierarchicalMixture(branching=1), "branching must be at least 2"),
        (lambda: HierarchicalMixture().fit(Observations.of(np.ones((0, 2)))), "no works"),
        (lambda: HierarchicalMixture().predict(Observations.of([[1]])), "not been fitted"),
        (lambda: HierarchicalMixture().fit(Observations.of([[1]])).predict(Observations.of([[1, 1]])), "2 columns"),
        (lambda: HierarchicalMixture(covariance_blocks=[[0, 5]]).fit(Observations.of(regions=[[[1]]])), "outside"),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_the_manuals_example_prints_what_it_says(capsys):
    code = re.search(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/model.md").read_text("utf-8"), re.S)[1]
    exec(code, {})
    promised = re.findall(r"^print\(.*# (.*)$", code, re.M)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised
