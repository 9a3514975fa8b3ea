import numpy as np
from scipy import sparse
from scipy.special import expit

from vitrine.modeling.ranking import annotating, learning, weights
from vitrine.modeling.ranking.evidence import Sparse, at
from vitrine.modeling.ranking.held_out import honesty
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.vectors import leading


def test_the_learner_is_kernel_ridge_regression_and_left_out_scores_never_saw_their_row():
    random, kernel = np.random.default_rng(0), learning.Kernel(2.0, 0.5, 1.0)
    pictures, words = (unit(random.normal(size=(30, 5))).astype(np.float32) for _ in range(2))
    held = random.random((30, 3)) < 0.3
    learner, left_out = learning.Learner.fit(kernel, pictures, sparse.csr_array(words), held)
    likeness = np.exp(2 * (pictures @ pictures.T - 1)) + 0.5 * words @ words.T

    def literal(row, taught):
        # A large constant in the kernel stands for the free intercept.
        shares = np.linalg.solve(
            likeness[np.ix_(taught, taught)].astype(float) + 1e6 + np.eye(len(taught)), held[taught]
        )
        return (likeness[row, taught].astype(float) + 1e6) @ shares

    scores, everyone = learner(pictures, sparse.csr_array(words)), np.arange(30)
    for row in everyone:
        for found, taught in ((scores, everyone), (left_out, np.delete(everyone, row))):
            np.testing.assert_allclose(
                np.sinh(found[row]) * learner.spreads + learner.shares, literal(row, taught), 0, 0.02
            )


def test_teachers_beyond_the_landmarks_still_teach(monkeypatch):
    monkeypatch.setattr(learning, "MAX_LANDMARKS", 20)
    pictures = unit(np.random.default_rng(0).normal(size=(400, 4))).astype(np.float32)
    held = (pictures[:, :1] > 0.5) & (np.arange(400) % 20 > 0)[:, None]
    learner, _ = learning.Learner.fit(learning.KERNELS["by_gist"], pictures, sparse.csr_array((400, 0)), held)
    assert len(learner.landmarks) == 20
    assert (pictures[leading(learner(pictures)[:, 0], 50), 0] > 0.5).all()


def test_planted_weights_come_back_and_few_examples_barely_move_the_shipped_ones():
    random, prior = np.random.default_rng(0), {"base": 0.0, "title": 1.0, "absent": 0.7}
    title = random.normal(size=20_000)
    truth = random.random(20_000) < expit(2.5 * title - 2)

    def fit(count):
        examples = weights.Examples({"title": title[:count]}, truth[:count], np.ones(count))
        return list(weights.fit([examples], prior).values())

    np.testing.assert_allclose(fit(20_000), [-2, 2.5, 0.7], atol=0.1)
    np.testing.assert_allclose(fit(3), [0, 1, 0.7], atol=0.25)


def test_evidence_adds_up_alike_whether_dense_sparse_or_constant():
    few = Sparse.strongest([(np.array([3, 1, 3]), np.array([0.2, 0.5, 0.9])), (np.array([1]), 0.1)], 5)
    evidence = {"few": few, "all": np.arange(5, dtype=np.float32), "same": 2.0, "unweighed": 9.0}
    fitted, rows = {"base": -1, "few": 10, "all": 1, "same": 0.5}, np.array([4, 3, 0])
    np.testing.assert_allclose(weights.log_odds(fitted, evidence, 5), [0, 6, 2, 12, 4], atol=1e-5)
    np.testing.assert_allclose(weights.log_odds(fitted, at(evidence, rows), 3), [4, 12, 0], atol=1e-5)


def test_a_likely_rare_tag_comes_before_a_common_one_but_an_unlikely_one_does_not():
    chances, shares = np.array([0.9, 0.4, 0.05, 0.08]), np.array([0.4, 0.01, 0.001, 0.2])
    assert np.argsort(-annotating.worth(chances, shares, 0.1)).tolist() == [1, 0, 3, 2]


def test_honesty_counts_how_often_each_confidence_was_right():
    chances, truth = np.array([0.5, 0.52, 0.9, 0.1]), np.array([True, False, True, True])
    assert honesty(chances, truth) == [[0.5, 0.5, 2], [0.9, 1.0, 1]]


def test_equal_scores_lead_in_their_order():
    assert leading(np.array([1, 3, 1, 3, 2, 1]), 4).tolist() == [1, 3, 4, 0]
