import io
import json

import pytest
from django.core.management import call_command

from tests.factories import make_collection, make_work
from tests.training import finish, train
from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.modeling import fitting, publishing, training, versions
from vitrine.modeling.models import Chunk, Group, ModelVersion, Publication
from vitrine.search import browsing

pytestmark = pytest.mark.django_db


def output(*arguments):
    stream = io.StringIO()
    call_command(*arguments, stdout=stream, stderr=io.StringIO())
    return stream.getvalue()


def test_train_then_tree_prints_groups_that_keep_the_themes_apart():
    make_collection(48)
    assert "48 works" in output("train")
    root, *nodes = json.loads(output("tree", "--json"))["nodes"]
    assert root["parent"] is None
    assert len(root["works"]) == 48
    leaves = [node for node in nodes if node["id"] not in {other["parent"] for other in nodes}]
    assert sorted(identifier for leaf in leaves for identifier in leaf["works"]) == sorted(root["works"])
    assert all(len({identifier.split("-")[0] for identifier in leaf["works"]}) == 1 for leaf in leaves)


def test_both_commands_work_on_an_empty_installation():
    assert "no published works" in output("train")
    assert json.loads(output("tree", "--json")) == {"nodes": []}


def test_five_works_train_though_some_have_no_image_or_no_text():
    make_work(), make_work(None), make_work(title=""), make_work(None, title=""), make_work(tags=["Horses"])
    train()
    assert browsing.current().root.count == 5


def test_nothing_is_trained_again_until_something_that_training_reads_changes():
    first, *_ = make_collection(8)
    version = train()
    Work.objects.filter(pk=first.pk).update(highlight=True)
    assert finish(training.start(force=False))["skipped"]
    assert "Nothing has changed" in output("train")
    Work.objects.filter(pk=first.pk).update(title="Pony")
    assert finish(training.start(force=False))["version"] == versions.live().pk != version.pk


def test_two_clicks_start_one_run():
    assert training.start() == training.start()


def test_a_job_delivered_again_after_saving_stores_no_second_version():
    make_collection(8)
    job = training.start()
    result = finish(job)
    assert training.refresh(work.Run(job))["version"] == result["version"]
    assert ModelVersion.objects.count() == 1


def test_a_training_that_fails_while_saving_leaves_the_old_model_and_no_trace(monkeypatch):
    make_collection(8)
    old, chunks = train(), Chunk.objects.count()
    monkeypatch.setattr(publishing, "prune", lambda: 1 / 0)
    assert work.run_here(training.start()).state == "failed"
    assert (versions.live(), ModelVersion.objects.count(), Chunk.objects.count()) == (old, 1, chunks)


def test_a_training_cancelled_at_the_last_moment_publishes_nothing(monkeypatch):
    make_collection(8)
    job, fit = training.start(), fitting.fit_around
    monkeypatch.setattr(fitting, "fit_around", lambda *a, **k: (fit(*a, **k), work.cancel(job))[0])
    assert work.run_here(job).state == "cancelled"
    assert not ModelVersion.objects.exists()


def test_bad_options_fail_with_a_reason():
    make_collection(4)
    assert "options can't be used" in work.run_here(training.start(options={"model": "III"})).error


def test_later_trainings_keep_the_live_versions_options():
    make_collection(8)
    train(model="I")
    assert train().options == {"model": "I"}


def test_a_version_waits_for_approval_where_the_museum_asks_for_that():
    make_collection(8)
    old = train()
    Publication.objects.update(require_approval=True)
    new = train()
    assert versions.live() == old
    assert "approval" in new.held_because
    assert browsing.current(new).root.count == 8
    output("train", "--publish")
    assert versions.live() == new


def test_a_clearly_worse_version_is_held_back():
    make_collection(200)
    old = train()
    new = train(features="words")
    assert versions.live() == old
    assert "fell from" in new.held_because


def test_rolling_back_returns_to_the_previous_version():
    make_collection(8)
    old, new = train(), train()
    publishing.publish(Publication.get().previous)
    assert (versions.live(), Publication.get().previous) == (old, new)


def test_pruning_keeps_the_live_version_its_predecessor_and_the_newest_others(monkeypatch):
    monkeypatch.setattr(publishing, "VERSIONS_KEPT", 1)
    make_collection(4)
    previous, live = train(), train()
    Publication.objects.update(require_approval=True)
    _, newest = train(), train()
    assert list(ModelVersion.objects.all()) == [newest, live, previous]
    assert set(Chunk.objects.values_list("version", flat=True)) == {newest.pk, live.pk, previous.pk}
    assert not Group.objects.filter(nodes=None).exists()


def test_training_again_replaces_a_version_whose_files_the_database_has_lost(settings, tmp_path):
    make_collection(8)
    train().chunks.all().delete()
    settings.VITRINE_HOME = tmp_path
    assert train() == versions.live()


def test_a_lost_version_is_replaced_though_the_collection_has_changed(settings, tmp_path):
    make_collection(8)
    train().chunks.all().delete()
    settings.VITRINE_HOME = tmp_path
    make_work()
    assert train() == versions.live()


def test_the_printed_tree_has_works_that_no_worker_has_placed_yet():
    make_collection(4)
    train()
    make_work(identifier="late"), make_work(published=False)
    root = json.loads(output("tree", "--json"))["nodes"][0]
    assert (len(root["works"]), root["works"][-1]) == (5, "late")
