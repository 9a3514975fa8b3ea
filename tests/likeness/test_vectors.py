import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vitrine.modeling.likeness import vectors
from vitrine.modeling.likeness.vectors import Index, quantised, unit


@given(st.lists(st.integers(1, 14), min_size=1, max_size=30), st.integers(0, 99))
@settings(max_examples=30)
def test_a_works_score_is_its_best_vectors_cosine(counts, seed):
    query, *rows = unit(np.random.default_rng(seed).normal(size=(sum(counts) + 1, 24)))
    expected = [max(part @ query) for part in np.split(np.array(rows), np.cumsum(counts)[:-1])]
    np.testing.assert_allclose(
        Index.build(quantised(np.array(rows)), np.array(counts)).best(query), expected, atol=0.01
    )


def test_a_large_index_scores_the_best_exactly_and_the_rest_roughly(monkeypatch):
    random = np.random.default_rng(0)
    rows = unit(random.normal(size=(60, 24))[random.integers(60, size=12_000)] + random.normal(0, 0.4, (12_000, 24)))
    exact = Index.build(quantised(rows), np.full(4000, 3))
    monkeypatch.setattr(vectors, "EXACT_VECTORS", 1000)
    monkeypatch.setattr(vectors, "VECTORS_PER_CELL", 100)
    pruned = Index.build(quantised(rows), np.full(4000, 3))

    assert sorted(np.concatenate(pruned.groups())) == list(range(12_000))
    for query in rows[:10]:
        wanted, found = exact.best(query), pruned.best(query)
        best = np.argsort(-wanted)[:20]
        np.testing.assert_allclose(found[best], wanted[best], atol=1e-5)
        assert 0.8 < np.corrcoef(wanted, found)[0, 1] < 0.9999
