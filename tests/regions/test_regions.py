import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vitrine.modeling import regions
from vitrine.modeling.regions.features import features_of
from vitrine.modeling.regions.ncuts import best_cut
from vitrine.modeling.regions.planes import planes_of

BLOCK = regions.FEATURE_BLOCKS
BSDS = Path(__file__).parents[3] / "shared/data/segmentation"


def scene():
    """A red disc and a striped square on grey, and the map that they were drawn from."""
    truth = np.zeros((240, 320), np.uint8)
    cv2.circle(truth, (90, 120), 60, 1, -1)
    truth[80:160, 200:280] = 2
    pixels = np.array([(200, 200, 200), (255, 0, 0), (20, 40, 160)], np.uint8)[truth]
    pixels[80:160, 200:280][:, np.arange(80) % 4 < 2] = (60, 90, 220)
    return pixels, truth


@pytest.mark.parametrize(("method", "overlap"), [("ncuts", 0.93), ("blobworld", 0.7)])
def test_drawn_shapes_come_back(method, overlap):
    pixels, truth = scene()
    found = regions.segment(pixels, method)
    for shape in range(3):
        best = np.bincount(found[truth == shape]).argmax()
        assert ((found == best) & (truth == shape)).sum() / ((found == best) | (truth == shape)).sum() > overlap


def test_a_faint_picture_is_cut_like_a_bold_one():
    pixels, truth = scene()
    assert (regions.segment(pixels // 8 + 100) == truth).mean() > 0.97


def test_a_graded_studio_ground_stays_whole():
    pixels = np.broadcast_to(np.linspace(90, 200, 240).astype(np.uint8)[:, None, None], (240, 320, 3)).copy()
    cv2.circle(pixels, (160, 120), 50, (160, 60, 20), -1)
    assert len(regions.analyse(pixels)["areas"]) == 2


def test_features_say_what_was_drawn():
    pixels, truth = scene()
    ground, disc, square = features_of(planes_of(pixels), truth[::2, ::2])

    np.testing.assert_allclose(disc[BLOCK["colour"]], (53.2, 80.1, 67.2), atol=1.5)
    np.testing.assert_allclose(disc[BLOCK["position"]], (90 / 320, 0.5), atol=0.005)
    assert np.exp(square[BLOCK["size"]]) == pytest.approx(80 * 80 / truth.size)
    np.testing.assert_allclose(disc[BLOCK["shape"]], (1, 0, 1), atol=0.08)
    np.testing.assert_allclose(square[BLOCK["shape"]], (1, np.log(np.pi / 3), np.sqrt(np.pi) / 2), atol=0.01)
    assert ground[BLOCK["shape"]][0] == pytest.approx((truth == 0).mean(), abs=0.01)
    # Upright stripes, two pixels wide, excite the finest filter that looks across them.
    assert square[BLOCK["texture"]][:4].argmax() == 0
    assert square[BLOCK["texture"]][0] > disc[BLOCK["texture"]][0] + 1


def test_colour_deviation_is_that_of_the_pixels():
    pixels = np.zeros((160, 160, 3), np.uint8)
    pixels[80:] = 255
    (features,) = features_of(planes_of(pixels), np.zeros((160, 160), np.uint8))
    np.testing.assert_allclose(np.exp(features[BLOCK["colour_deviation"]]) - 0.5, (50, 0, 0), atol=0.2)


@given(st.integers(0, 1000), st.integers(2, 8), st.integers(2, 8))
@settings(max_examples=25)
def test_the_cut_parts_two_cliques_at_the_papers_cost(seed, first, second):
    random = np.random.default_rng(seed)
    side = random.permutation(np.arange(first + second) < first)
    weights = random.uniform(0.5, 1, (len(side),) * 2) * np.where(side == side[:, None], 1, 0.01)
    weights += weights.T

    cost, kept, parted = best_cut(weights, np.full(len(side), 1 / len(side)))

    assert set(np.flatnonzero(side)) in (set(kept), set(parted))
    crossing = weights[np.ix_(kept, parted)].sum()
    assert cost == pytest.approx(crossing / weights[kept].sum() + crossing / weights[parted].sum())


@given(st.integers(0, 1000), st.sampled_from([1, 2, 3, 17, 160, 901]), st.sampled_from([1, 2, 9, 161, 2500]))
@settings(max_examples=25)
def test_any_picture_gets_a_consistent_analysis_and_the_same_one_again(seed, height, width):
    coarse = np.random.default_rng(seed).integers(0, 256, (1 + seed % 40, 1 + seed % 23, 3), np.uint8)
    pixels = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_NEAREST)

    arrays = regions.analyse(pixels)

    np.testing.assert_equal(arrays, regions.analyse(np.asfortranarray(pixels)))
    np.testing.assert_allclose(arrays["areas"], np.bincount(arrays["labels"].ravel()) / arrays["labels"].size)
    assert (np.diff(arrays["areas"]) <= 0).all()
    assert arrays["features"].shape == (len(arrays["areas"]), regions.FEATURE_COUNT)
    assert np.isfinite(arrays["features"]).all()
    assert all(regions.outlines(arrays))
    centres = arrays["features"][:, BLOCK["position"]]
    assert ((arrays["boxes"][:, :2] < centres) & (centres < arrays["boxes"][:, 2:])).all()


@pytest.mark.parametrize("method", regions.METHODS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (100, 100)])
def test_a_blank_picture_is_one_region(method, shape):
    np.testing.assert_equal(regions.segment(np.full((*shape, 3), 255, np.uint8), method), np.zeros(shape))


def test_outlines_enclose_their_regions():
    arrays = regions.analyse(scene()[0])
    for region, path in enumerate(regions.outlines(arrays)):
        loops = [np.array(re.findall(r"([\d.]+),([\d.]+)", loop), float) for loop in path.split("Z")[:-1]]
        drawn = cv2.fillPoly(
            np.zeros((120, 160), np.uint8), [(loop * (159, 119)).round().astype(int) for loop in loops], 1
        )
        assert (drawn == (arrays["labels"] == region)).mean() > 0.97


def test_an_outline_is_straight_along_battlements_and_survives_round_a_hairline():
    labels = np.zeros((100, 160), np.uint8)
    labels[50:] = labels[49, np.arange(160) % 4 < 2] = 1
    labels[90] = 2
    upper, _, hairline = regions.outlines({"labels": labels, "areas": np.ones(3)})
    assert upper.count(",") <= 6
    assert hairline.count(",") >= 4


def test_other_arrays_and_methods_are_refused():
    with pytest.raises(ValueError, match="uint8 pixels"):
        regions.analyse(np.zeros((4, 4)))
    with pytest.raises(ValueError, match="choose from ncuts, blobworld"):
        regions.segment(scene()[0], "magic")


@pytest.mark.skipif(not BSDS.exists(), reason="the segmentation data is absent")
def test_regions_cover_what_people_drew():
    from PIL import Image

    from benchmarks.regions import covering

    scores = []
    for path in BSDS.glob("images/*.jpg"):
        found = regions.segment(np.asarray(Image.open(path)))[::3, ::3]
        truths = [np.asarray(Image.open(each))[::3, ::3] for each in BSDS.glob(f"truth/{path.stem}-*.png")]
        scores.append(np.mean([covering(drawn, found) for drawn in truths]))
    assert np.mean(scores) >= 0.55
