import numpy as np
import pytest

from tests.factories import make_work, picture_bytes
from tests.training import train
from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.modeling import analyses, analysing, regions, training
from vitrine.modeling.models import Analysis, SenseCorrection
from vitrine.modeling.spool import Spool

pytestmark = pytest.mark.django_db


def documents():
    return analyses.documents(Work.objects.all(), training.current_methods())


def analysed_images():
    return set(Analysis.objects.made().filter(method__startswith="regions").values_list("input_hash", flat=True))


def test_one_image_shared_by_two_works_is_analysed_once():
    first, _ = make_work(picture_bytes()), make_work(picture_bytes())
    train()
    assert analysed_images() == {first.cover_id}
    assert all(len(document.regions["areas"]) >= 2 for document in documents())


def test_private_pictures_are_neither_analysed_nor_handed_to_the_model():
    shown, _, _ = make_work(), make_work(image_withheld=True), make_work(published=False)
    train()
    assert analysed_images() == {shown.cover_id}
    Work.objects.filter(pk=shown.pk).update(image_withheld=True)
    assert [document.regions for document in documents()] == [None] * 3


def test_new_code_makes_its_analyses_again(monkeypatch):
    make_work()
    train()
    monkeypatch.setattr(regions, "VERSION", "next")
    assert analyses.missing("regions").count() == 1
    assert train().methods["regions"] == "regions/next"
    assert analyses.missing("regions").count() == 0


def test_words_that_no_worker_has_read_are_read_on_the_spot():
    make_work(None, title="Horses")
    assert "horse" in {term.label for term in documents()[0].terms}


def test_an_image_that_fails_is_set_aside_with_its_reason_and_the_rest_go_on(monkeypatch):
    good, bad = make_work(), make_work(picture_bytes(size=(33, 33)))
    analyse = regions.analyse
    monkeypatch.setattr(regions, "analyse", lambda pixels: 1 / 0 if len(pixels) == 33 else analyse(pixels))
    assert train().work_count == 2
    assert analysed_images() == {good.cover_id}
    ((item, failure),) = analyses.set_aside()
    assert (item, failure.error) == (bad, "ZeroDivisionError: division by zero")


class Crash(BaseException):
    """Stands for the death of a worker: nothing after it runs."""


def test_an_image_that_crashes_its_worker_three_times_alone_is_set_aside(monkeypatch):
    bad, good = make_work(picture_bytes(size=(33, 33))), make_work()
    analyse = regions.analyse

    def crashing(pixels):
        if len(pixels) == 33:
            raise Crash
        return analyse(pixels)

    monkeypatch.setattr(regions, "analyse", crashing)
    monkeypatch.setattr(work.Run, "progress", lambda *_: None)
    job = work.enqueue("analyse_regions", {"inputs": [bad.cover_id, good.cover_id]})
    for job.attempts in (1, 2, 3, 1):
        with pytest.raises(Crash):
            analysing.analyse_batch(work.Run(job), "regions")
    analysing.analyse_batch(work.Run(job), "regions")
    assert analysed_images() == {good.cover_id}
    assert [(item, failure.error) for item, failure in analyses.set_aside()] == [(bad, analysing.CRASHED)]


def test_a_works_own_sense_correction_outranks_the_collections(wordnet):
    first, _ = make_work(None, title="A crane"), make_work(None, title="The crane")
    train()
    SenseCorrection.objects.create(lemma="crane", synset="crane.n.04")
    SenseCorrection.objects.create(work=first, lemma="crane", synset="crane.n.05")
    senses = [[term.key for term in document.terms if term.label == "crane"] for document in documents()]
    assert senses == [["crane.n.05"], ["crane.n.04"]]


def test_spooled_arrays_equal_the_stored_ones(tmp_path):
    make_work(), make_work(picture_bytes(size=(40, 120), shape="box"))
    methods = train().methods
    plain = analyses.documents(Work.objects.all(), methods)
    spooled = analyses.documents(Work.objects.all(), methods, Spool(tmp_path))
    for expected, found in zip(plain, spooled, strict=True):
        np.testing.assert_equal({**found.regions, "labels": expected.regions["labels"]}, expected.regions)
