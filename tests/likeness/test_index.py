import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vitrine.modeling.likeness import index
from vitrine.modeling.likeness.index import Index
from vitrine.modeling.likeness.vectors import quantised, unit


@given(st.lists(st.integers(1, 14), min_size=1, max_size=30), st.integers(0, 99))
@settings(max_examples=30)
def test_a_works_score_is_its_best_vectors_cosine(counts, seed):
    random = np.random.default_rng(seed)
    query, *rows = unit(random.normal(size=(sum(counts) + 1, 24)))
    expected = np.array([max(part @ query) for part in np.split(np.array(rows), np.cumsum(counts)[:-1])])
    built, some = Index.build(quantised(np.array(rows)), np.array(counts)), random.integers(len(counts), size=seed % 5)

    np.testing.assert_allclose(built.best(query), expected, atol=0.01)
    np.testing.assert_allclose(built.best(query, some), expected[some], atol=0.01)


def test_a_large_index_scores_the_best_and_the_asked_for_exactly_and_the_rest_roughly(monkeypatch):
    random = np.random.default_rng(0)
    rows = unit(random.normal(size=(60, 24))[random.integers(60, size=12_000)] + random.normal(0, 0.4, (12_000, 24)))
    vectors = quantised(rows)
    monkeypatch.setattr(index, "SCANNED_BYTES", vectors.nbytes // 12)
    pruned = Index.build(vectors, np.full(4000, 3))

    for query in rows[:10]:
        wanted, found = (vectors @ query / 127).reshape(-1, 3).max(1), pruned.best(query)
        best = np.argsort(-wanted)[:20]
        np.testing.assert_allclose(found[best], wanted[best], atol=1e-5)
        assert 0.8 < np.corrcoef(wanted, found)[0, 1] < 0.9999
        np.testing.assert_allclose(pruned.best(query, np.arange(4000)), wanted, atol=1e-5)
        np.testing.assert_allclose(pruned.of_work(7, query), vectors[21:24] @ query / 127, atol=1e-5)
