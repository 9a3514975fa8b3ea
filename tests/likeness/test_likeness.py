import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.likeness.pictures import banded, document, museum, painting, stone
from vitrine.modeling.corpus import Document
from vitrine.modeling.likeness import Likeness, index
from vitrine.modeling.regions import analyse, cropped


@pytest.fixture(scope="module")
def likeness():
    return Likeness.fit(museum())


def with_meaning(work, meaning):
    """As if the encoder had seen subject number `meaning` in the whole picture and in every region."""
    vector = np.eye(16)[meaning] + np.random.default_rng(work.id).normal(0, 0.03, 16)
    directions = np.tile(vector * 100, (len(work.regions["areas"]), 1))
    return replace(work, encoding={"image": vector.astype(np.float16), "regions": directions.astype(np.int8)})


@pytest.mark.parametrize("box", [(0.2, 0.3, 0.6, 0.7), (0, 0, 0.35, 0.5), (0.3, 0.6, 1, 0.95), (0, 0, 1, 1)])
@pytest.mark.parametrize(("row", "draw"), [(3, painting), (27, stone)])
def test_a_crop_finds_its_work_and_its_place_in_it(likeness, row, draw, box):
    evidence = likeness.picture(analyse(cropped(draw(row), box)), None)

    assert evidence.log_ratio.argmax() == row
    assert evidence.presence[row] > 0.95
    assert [other for other in range(40) if evidence.match(other).copy] == [row]
    np.testing.assert_allclose(evidence.match(row).box, box, atol=0.02)


def test_a_dim_and_crooked_photograph_of_a_detail_finds_its_work(likeness):
    tilted = cv2.warpAffine(painting(5), cv2.getRotationMatrix2D((130, 100), 3, 1), (260, 200))
    photograph = (cropped(tilted, (0.25, 0.25, 0.75, 0.75)) * 0.8 + 15).astype(np.uint8)
    assert likeness.picture(analyse(photograph), None).match(5).copy


@pytest.mark.parametrize(("draw", "wanted", "other"), [(painting, 0, 20), (stone, 20, 0)])
def test_a_patch_of_an_unknown_work_asks_for_its_kind_without_drowning_a_word(likeness, draw, wanted, other):
    evidence = likeness.picture(analyse(cropped(draw(99), (0.3, 0.3, 0.7, 0.7))), None)
    same, different = evidence.log_ratio[wanted : wanted + 20], evidence.log_ratio[other : other + 20]

    assert same.min() > different.max() + 2
    assert np.ptp(same) < 2
    assert not any(evidence.match(row).copy for row in range(40))
    assert np.exp(evidence.log_ratio[:40]).mean() == pytest.approx(1, rel=0.6)


def test_the_record_decides_a_works_kind_and_the_picture_where_the_record_is_silent(likeness):
    added = [document(0, stone(50), classification="Paintings", medium="Oil"), document(1, painting(51))]
    kinds = likeness.folded_in(added).shelf.kinds
    assert kinds.tolist() == [likeness.shelf.kinds[0]] * 2
    assert likeness.shelf.kinds[0] != likeness.shelf.kinds[20]


def test_a_detail_of_a_known_work_asks_for_the_kind_that_its_record_names_in_later_works_too():
    painted_stone = document(41, stone(60), classification="Paintings", medium="Oil")
    likeness = Likeness.fit([*museum(), painted_stone])
    detail = analyse(cropped(stone(60), (0.3, 0.3, 0.7, 0.7)))

    ratio = likeness.picture(detail, None).log_ratio

    assert np.median(ratio[:20]) > np.median(ratio[20:40]) + 2
    later = likeness.folded_in([museum()[0], museum()[20]])
    np.testing.assert_allclose(later.picture(detail, None).log_ratio, ratio[[0, 20]], atol=1e-3)


def test_a_region_finds_the_like_region_of_another_work():
    red, blue, green, white = (200, 30, 30), (40, 80, 190), (40, 150, 60), (240, 240, 235)
    flags = [
        document(0, banded(blue, red, red)),
        document(1, banded(blue, green, white)),
        document(2, banded(white, red)),
    ]
    works = [*flags, *museum()[20:]]
    sky = int(flags[0].regions["labels"][0, 0])

    evidence = Likeness.fit(works).region(flags[0].regions, None, sky)

    assert set(np.flatnonzero(evidence.presence > 0.5)) == {0, 1}
    assert evidence.log_ratio[1] > evidence.log_ratio[2:].max() + 1
    assert evidence.match(1).region == flags[1].regions["labels"][0, 0]
    np.testing.assert_allclose(evidence.match(1).box, (0, 0, 1, 1 / 3), atol=0.02)


def test_the_encoder_joins_works_that_share_a_subject_and_little_else():
    works = [with_meaning(work, row % 10) for row, work in enumerate(museum()[:40])]
    likeness = Likeness.fit(works)
    query = works[2]

    assert set(np.argsort(-likeness.similar(query.regions, query.encoding))[:4]) == {2, 12, 22, 32}
    assert set(np.argsort(-likeness.region(query.regions, query.encoding, 0).log_ratio)[:2]) == {2, 12}
    assert np.argsort(-likeness.picture(query.regions, query.encoding).log_ratio)[:2].tolist() == [2, 12]


@pytest.mark.parametrize("encoding", [None, {"image": np.ones(7, np.float16), "regions": np.ones((1, 7), np.int8)}])
def test_a_missing_or_foreign_encoding_falls_back_on_the_plain_features(encoding):
    works = [with_meaning(work, row % 10) if row % 3 else work for row, work in enumerate(museum()[:40])]
    likeness = Likeness.fit(works)
    for row in (3, 4):
        assert likeness.picture(works[row].regions, encoding).log_ratio.argmax() == row
        assert likeness.region(works[row].regions, encoding, 0).presence[row] > 0.5


def everything(likeness, work):
    arrays = work.regions, work.encoding
    colours = likeness.colour((200, 40, 40)), likeness.colour((0, 0, 0), (1, 1), 0.01)
    return [likeness.region(*arrays, 0), likeness.picture(*arrays), *colours]


def test_a_work_with_no_picture_is_neither_helped_nor_harmed(likeness):
    for evidence in everything(likeness, museum()[0]):
        assert (evidence.log_ratio[40], evidence.presence[40], evidence.match(40)) == (0, 0, None)
    assert likeness.similar(museum()[0].regions, None)[40] == -np.inf


def test_works_folded_in_score_as_they_would_have_in_training(likeness):
    rows = [40, 7, 33]
    folded = likeness.folded_in([museum()[row] for row in rows])
    for own, added in zip(everything(likeness, museum()[7]), everything(folded, museum()[7]), strict=True):
        np.testing.assert_allclose(added.log_ratio, own.log_ratio[rows], atol=1e-3)
        assert added.match(1) == own.match(7)


def test_a_pruned_model_finds_the_same_best_work_and_gives_exact_scores_for_the_rows_asked_for(monkeypatch):
    works, query = [museum()[40], *museum(), museum()[40]], museum()[7]
    exact = Likeness.fit(works)
    wanted = everything(exact, query)[:2]
    monkeypatch.setattr(index, "SCANNED_BYTES", 800)
    pruned = replace(Likeness.fit(works), learned=exact.learned)
    rows = np.array([42, 0, 30, 8, 41, 12])

    for right, rough in zip(wanted, everything(pruned, query)[:2], strict=True):
        assert right.sharpened(rows) is right
        assert rough.log_ratio.argmax() == right.log_ratio.argmax() == 8
        assert not np.allclose(rough.log_ratio[rows], right.log_ratio[rows], atol=1e-3)
        np.testing.assert_allclose(rough.sharpened(rows).log_ratio[rows], right.log_ratio[rows], atol=1e-3)
        np.testing.assert_allclose(rough.sharpened(rows).presence[rows], right.presence[rows], atol=1e-3)


def test_a_bundle_holds_only_arrays_and_json_and_gives_the_same_answers(likeness, tmp_path):
    def stored(name, value):
        if not isinstance(value, np.ndarray):
            return json.loads(json.dumps(value))
        np.save(tmp_path / f"{name}.npy", value, allow_pickle=False)
        return np.load(tmp_path / f"{name}.npy", mmap_mode="r")

    loaded = Likeness.from_bundle({name: stored(name, value) for name, value in likeness.to_bundle().items()})

    for own, again in zip(everything(likeness, museum()[7]), everything(loaded, museum()[7]), strict=True):
        np.testing.assert_equal(again.log_ratio, own.log_ratio)
        assert again.match(3) == own.match(3)


def test_the_same_corpus_gives_the_same_model(likeness):
    np.testing.assert_equal(Likeness.fit(museum()).to_bundle(), likeness.to_bundle())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0, 1, 2, 30])
@pytest.mark.parametrize("kind", ["imageless", "blank", "identical", "thin", "encoded"])
def test_degenerate_collections_give_finite_evidence(kind, size):
    pixels = {"blank": np.zeros((1, 1, 3), np.uint8), "thin": painting(0, 3000, 2)}.get(kind, painting(0))
    work = document(0, pixels, classification="Print")
    work = with_meaning(work, 0) if kind == "encoded" else work
    fitted = Likeness.fit([Document(0) if kind == "imageless" else work] * size)
    likeness = Likeness.from_bundle(fitted.to_bundle())

    for model, count in ((likeness, size), (likeness.folded_in([work]), 1), (likeness.folded_in([]), 0)):
        for evidence in everything(model, work) + everything(model, museum()[20]):
            assert evidence.log_ratio.shape == (count,)
            assert np.isfinite(evidence.log_ratio).all()
            assert ((evidence.presence >= 0) & (evidence.presence <= 1)).all()


def test_near_duplicates_survive_a_new_margin_size_and_tone_and_look_alikes_are_left_out():
    retaken = cv2.resize(cropped(painting(4), (0.03, 0.02, 0.97, 0.98)), (400, 314))
    again = [document(41, (retaken * 0.96 + 4).astype(np.uint8)), document(42, stone(30))]
    pairs = Likeness.fit([*museum(), *again]).near_duplicates(10)
    assert [pair[:2] for pair in pairs] == [(30, 42), (4, 41)]
