"""Pictures from words, and words for regions."""

import numpy as np
import pytest

from vitrine.modeling.tree import HierarchicalMixture, Observations, make_works
from vitrine.modeling.tree.retrieval import cluster_scores


@pytest.fixture(scope="module")
def planted():
    works, paths = make_works(450, words=14, regions=10)
    model = HierarchicalMixture(depth=2, branching=3, max_passes=30, tolerance=0).fit(works)
    return model, works, paths, model.membership(works)


def asking(model, words):
    return Observations.of([np.bincount(words, minlength=len(model.parameters_.words))])


def test_sampling_draws_each_cluster_as_often_as_it_would_emit_the_query(planted):
    model, _, _, placed = planted
    query = asking(model, [6])
    firsts = [placed.best[model.with_settings(random_state=seed).sample(query, placed)[0]] for seed in range(400)]
    chances = np.exp(cluster_scores(model.parameters_, query))
    np.testing.assert_allclose(np.bincount(firsts, minlength=9) / 400, chances / chances.sum(), atol=0.07)
    assert sorted(model.sample(query, placed)) == list(range(450))


def test_contradictory_words_lead_the_conjunction_astray_and_not_the_robust_fit():
    # Horses and ships never meet, except in a few cluttered works that have every word of a large vocabulary.
    rng = np.random.default_rng(0)
    chances = np.zeros((3, 40))
    chances[0, :4], chances[1, 4:8], chances[2] = 1 / 4, 1 / 4, 1 / 40
    kinds = np.repeat([0, 1, 2], [100, 100, 40])
    works = Observations.of([rng.multinomial(20, chances[kind]) for kind in kinds])
    model = HierarchicalMixture(depth=1, branching=3).fit(works)
    passage, placed = asking(model, [0, 1, 2, 3, 4, 20]), model.membership(works)
    assert kinds[model.rank(passage, placed).argmax()] == 2
    assert kinds[model.illustrate(passage, placed).argmax()] == 0


def test_a_passage_may_be_as_long_as_a_book(planted):
    model, _, paths, placed = planted
    words = np.r_[np.random.default_rng(0).integers(78, size=100_000), np.tile(6 * 12 + np.arange(6), 20_000)]
    scores = model.illustrate(asking(model, words), placed)
    assert np.isfinite(scores).all()
    assert paths[scores.argmax(), 2] == 12


def test_each_region_gets_the_words_of_the_node_that_emitted_it(planted):
    model, works, paths, _ = planted
    nodes = model.region_words(works[:1]).argmax(1) // 6
    assert set(nodes) == set(paths[0])
    for node in set(nodes):
        assert works[:1].regions[nodes == node].std(0).mean() < 1.3
