"""The fast code against a literal loop over each of the papers' equations, on small random models."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.tree.literal import Literal, items_of
from vitrine.modeling.tree import HierarchicalMixture, Observations, expectation
from vitrine.modeling.tree.gaussians import Gaussians
from vitrine.modeling.tree.observations import distribution
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.shards import Shards
from vitrine.modeling.tree.topology import Topology

WORDS, FEATURES, WORKS = 5, 3, 7
TREES = [[-1], [-1, 0, 0], [-1, 0, 0, 1, 1, 2, 2], [-1, 0, 0, 0, 2, 2, 5, 5]]
few = settings(max_examples=15)


@pytest.fixture(scope="module", autouse=True)
def tiny_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expectation, "BLOCK_WORKS", 5)
        patch.setattr(expectation, "CACHED_WORKS", 2)
        yield


@st.composite
def cases(draw, models=("I", "II")):
    """A fitted model, its literal twin, its refits, and works of which some lack words or regions."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    topology = Topology(np.array(draw(st.sampled_from(TREES))))
    blocks = draw(st.sampled_from([None, [[0, 2]], [[0, 1, 2]]]))
    nodes, clusters = len(topology), len(topology.leaves)
    gaussians = Gaussians.around(rng.normal(5, 1, (9, FEATURES)).astype(np.float32), blocks)
    samples = rng.normal(rng.normal(5, 1, (nodes, 1, FEATURES)), 1, (nodes, 12, FEATURES))
    model = HierarchicalMixture(draw(st.sampled_from(models)), smoothing=0, negligible=0)
    model.history_, model.parameters_ = (
        [],
        Parameters(
            topology,
            gaussians.fitted(np.array([gaussians.expand(rows).sum(0) for rows in samples]), 0),
            distribution(rng.random(clusters, np.float32) + 0.1),
            distribution((rng.random(topology.paths.shape, np.float32) + 0.1) * topology.on_path),
            distribution(rng.random((WORDS, nodes), np.float32) + 0.01, axis=0),
            np.zeros((clusters, 0), np.float32),
        ),
    )
    counts = rng.poisson(0.7, (WORKS, WORDS)) * (np.arange(WORKS) != 1)[:, None]
    works = Observations.of(counts, [rng.normal(5, 1, (count, FEATURES)) for count in (2, 3, 0, 1, 3, 2, 2)])
    return model, Literal(model.parameters_), model.refits * (model.model == "I"), works


@few
@given(cases())
def test_equations_1_and_2_give_the_likelihood_and_the_membership(case):
    model, literal, refits, works = case
    joint = np.array([literal.joint(items_of(works, row), refits) for row in range(WORKS)])
    assert_allclose(model.score_samples(works), np.log(joint.sum(1)), atol=1e-3)
    assert_allclose(model.predict_proba(works), distribution(joint / joint.max(1, keepdims=True)), atol=1e-3)


@few
@given(cases())
def test_equations_3_and_4_rank_works_for_words_and_regions(case):
    model, literal, refits, works = case
    expected = [literal.query(items_of(works, 0), items_of(works, row), refits) for row in range(WORKS)]
    assert_allclose(model.rank(works[:1], model.membership(works)), np.log(expected), atol=1e-3)


@few
@given(cases(), st.sampled_from(["average", "regions"]))
def test_equation_5_with_the_clusters_level_weights_or_with_those_fitted_to_the_regions(case, strategy):
    model, literal, _, works = case
    refits = model.refits * (strategy == "regions")
    expected = [literal.annotation(items_of(works.without_words(), row), refits) for row in range(WORKS)]
    assert_allclose(model.predict_words(works, strategy), expected, atol=1e-3)


@few
@given(cases(["I"]))
def test_equation_5_with_level_weights_fitted_to_the_regions_and_each_word(case):
    model, literal, refits, works = case
    regions = items_of(works.without_words(), 0)
    joint = np.array([literal.joint([word, *regions], refits).sum() for word in range(WORDS)])
    assert_allclose(model.predict_words(works[:1], "regions and words")[0], joint / joint.sum(), atol=1e-3)


@few
@given(cases(["I"]))
def test_equation_5_with_the_level_weights_of_the_training_works(case):
    model, literal, refits, works = case
    regions, expected = items_of(works.without_words(), 0), np.zeros(WORDS)
    for items in (items_of(works, row) for row in range(1, WORKS)):
        joint = literal.joint(items, refits)
        for c in literal.clusters:
            weights = literal.level_weights(items, c, refits)
            for word in range(WORDS):
                expected[word] += joint[c] / joint.sum() * literal.in_cluster([word, *regions], c, weights)
    found = model.predict_words(works[:1], "training works", works[1:])[0]
    assert_allclose(found, expected / expected.sum(), atol=1e-3)


@few
@given(cases())
def test_a_pass_of_em_gives_the_weighted_counts_means_and_covariances(case):
    model, literal, refits, works = case
    before = model.parameters_
    words, levels = np.zeros(before.words.shape), np.zeros(before.level_weights.shape)
    regions = [[] for _ in range(len(before.topology))]
    for row in range(WORKS):
        for item, c, level, node, chance in literal.responsibilities(items_of(works, row), refits):
            levels[c, level] += chance
            if isinstance(item, int):
                words[item, node] += chance
            else:
                regions[node].append([chance, *item])

    after = Shards(works, model).step(before).parameters
    assert_allclose(after.priors, model.predict_proba(works).mean(0), atol=1e-4)
    used, counted = levels.sum(1) > 1e-3, words.sum(0) > 1e-3
    assert_allclose(after.level_weights[used], distribution(levels)[used], atol=1e-3)
    assert_allclose(after.words[:, counted], distribution(words, axis=0)[:, counted], atol=1e-3)
    for node, rows in enumerate(map(np.array, regions)):
        if rows[:, 0].sum() > 1e-3:
            mean = np.average(rows[:, 1:], axis=0, weights=rows[:, 0])
            covariance = np.cov(rows[:, 1:].T, aweights=rows[:, 0], bias=True)
            assert_allclose(after.gaussians.means[node] + after.gaussians.origin, mean, atol=2e-3)
            assert_allclose(after.gaussians.covariances[node], covariance[after.gaussians.pairs], atol=1e-2)


@few
@given(cases(["II"]))
def test_weights_are_exponents_and_a_vector_adds_a_round_gaussian(case):
    model, literal, _, works = case
    rng = np.random.default_rng(0)
    centres, vectors = rng.random((len(literal.paths), 2), np.float32), rng.random((WORKS, 2), np.float32)
    model = model.with_settings(word_weight=0.5, region_weight=0.2, vector_precision=3)
    model.parameters_ = replace(model.parameters_, centres=centres)
    expected = sum(
        model.parameters_.priors[c]
        * literal.in_cluster(items_of(works.without_regions(), 0), c, weights) ** 0.5
        * literal.in_cluster(items_of(works.without_words(), 0), c, weights) ** 0.2
        * np.exp(-1.5 * np.square(vectors[0] - centres[c]).sum())
        for c, weights in enumerate(model.parameters_.level_weights)
    )
    assert model.score_samples(replace(works, vectors=vectors))[0] == pytest.approx(np.log(expected), abs=1e-3)
