import numpy as np
from sklearn.linear_model import Ridge as Reference

from vitrine.modeling.ridge import Ridge


def test_weights_and_left_out_predictions_equal_refitting_without_each_row():
    random = np.random.default_rng(0)
    features, targets = random.normal(2, 1, (20, 6)), random.random((20, 3))
    ridge, left_out = Ridge.fit(features, targets, 0.7)

    np.testing.assert_allclose(
        ridge.predict(features), Reference(0.7).fit(features, targets).predict(features), 0, 1e-4
    )
    for row in range(20):
        others = Reference(0.7).fit(np.delete(features, row, 0), np.delete(targets, row, 0))
        np.testing.assert_allclose(left_out[row], others.predict(features[[row]])[0], 0, 1e-4)


def test_identical_rows_predict_the_mean_and_one_row_predicts_itself():
    ridge, left_out = Ridge.fit(np.ones((4, 9)), np.array([[1], [0], [0], [0]]), 0.0)
    np.testing.assert_allclose(ridge.predict(np.ones((1, 9))), [[0.25]])
    np.testing.assert_allclose(left_out[:, 0], [0, 1 / 3, 1 / 3, 1 / 3], 0, 1e-6)
    assert Ridge.fit(np.ones((1, 2)), np.ones((1, 1)), 1.0)[0].predict(np.zeros((1, 2))) == 1
