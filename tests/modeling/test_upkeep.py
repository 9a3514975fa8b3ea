from datetime import timedelta

import pytest
from django.db import models
from django.utils import timezone

from tests.factories import make_collection, make_work, themed
from tests.training import catch_up, finish, train
from vitrine.collection.models import ImportRun, Work
from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.modeling import analyses, publishing, regions, training, upkeep
from vitrine.modeling.models import Analysis, Publication, SenseCorrection
from vitrine.search import browsing

pytestmark = pytest.mark.django_db


@pytest.fixture
def works():
    made = make_collection(40)
    train()
    return made


def starts_training():
    upkeep.start_training_if_due()
    return Job.objects.active().filter(kind="refresh").exists()


def an_hour_passes():
    models.QuerySet(Work).update(updated_at=timezone.now() - timedelta(hours=1))


def test_a_new_work_joins_its_kind_without_retraining(works):
    fields, image = themed(41)
    ship = make_work(image, **fields)
    upkeep.start_catching_up()
    finish(Job.objects.get(kind="catch_up"))
    atlas = browsing.current()
    assert atlas.root.count == 41
    companions = Work.objects.filter(pk__in=atlas.place_of(ship.pk).members().tolist())
    assert {item.classification for item in companions} == {"Prints"}


def test_catching_up_comes_to_rest(works):
    make_work()
    catch_up()
    upkeep.start_catching_up()
    assert not Job.objects.active().exists()


def test_after_a_roll_back_works_that_the_old_version_never_saw_are_placed_again(works):
    late = make_work()
    train()
    publishing.publish(Publication.get().previous)
    upkeep.start_catching_up()
    finish(Job.objects.get(kind="catch_up"))
    assert browsing.current().place_of(late.pk)


def test_training_starts_when_a_tenth_has_changed_and_the_edits_have_paused(works):
    Work.objects.filter(pk__in=[item.pk for item in works[:3]]).update(title="Changed")
    an_hour_passes()
    assert not starts_training()
    Work.objects.filter(pk=works[3].pk).update(title="Changed")
    assert upkeep.staleness().share == 0.1
    assert not starts_training()
    an_hour_passes()
    assert starts_training()


def test_changes_that_training_does_not_read_are_checked_once(works):
    Work.objects.update(rights="CC0")
    assert starts_training()
    assert finish(training.start())["skipped"]
    assert not starts_training()


def test_a_schedule_trains_only_when_it_is_due_and_something_has_changed(works):
    Publication.objects.update(retrain_every_days=7, retrain_after_percent=None)
    Job.objects.update(created_at=timezone.now() - timedelta(days=8))
    assert not starts_training()
    make_work()
    Publication.objects.update(retrain_every_days=9)
    assert not starts_training()
    Publication.objects.update(retrain_every_days=7)
    assert starts_training()


def test_a_cancelled_training_is_not_started_again_at_once():
    make_work()
    assert starts_training()
    work.cancel(training.start())
    assert not starts_training()


def test_an_upgrade_of_the_analyses_retrains_and_old_ones_go_with_their_last_version(works, monkeypatch):
    old = analyses.method("regions")
    monkeypatch.setattr(regions, "VERSION", "next")
    assert starts_training()
    finish(training.start())
    upkeep.drop_outdated_analyses()
    assert Analysis.objects.filter(method=old).count() == 40
    Publication.get().previous.delete()
    upkeep.drop_outdated_analyses()
    assert Analysis.objects.filter(method=old).count() == 0
    assert analyses.analysed("regions").count() == analyses.analysed("words").count() == 40


def test_workers_that_analyse_differently_from_the_scheduler_train_once(monkeypatch):
    make_collection(4)
    train()
    with monkeypatch.context() as scheduler:
        scheduler.setattr(regions, "VERSION", "next")
        assert starts_training()
    assert finish(training.start())["skipped"]
    monkeypatch.setattr(regions, "VERSION", "next")
    assert not starts_training()


def test_a_schedule_takes_up_a_corrected_sense():
    make_collection(4)
    train()
    Publication.objects.update(retrain_every_days=7)
    Job.objects.update(created_at=timezone.now() - timedelta(days=8))
    assert not starts_training()
    SenseCorrection.objects.create(lemma="horse", synset="knight.n.02")
    assert starts_training()


def test_catching_up_looks_only_at_the_works_that_changed():
    make_collection(4)
    train()
    Analysis.objects.all().delete()
    make_work()
    catch_up()
    assert analyses.analysed("regions").count() == 1


def test_training_waits_for_an_import_from_the_command_line_but_not_for_one_that_was_killed():
    make_work(None, created_in=ImportRun.objects.create(source="catalogue.csv"))
    assert not starts_training()
    an_hour_passes()
    assert starts_training()
