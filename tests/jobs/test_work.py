from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from tests.jobs.chores import tasks as chores
from vitrine.jobs import lifecycle, running, status, tasks, work
from vitrine.jobs.models import Job, Worker

pytestmark = pytest.mark.django_db


def claim(worker="a"):
    return lifecycle.claim(Job.objects.all(), worker)


def let_leases_lapse():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    tasks.sweep()


def run_once(function):
    work.handler("once")(function)
    job = work.enqueue("once")
    running.execute(claim())
    job.refresh_from_db()
    return job


def test_a_job_runs_and_keeps_its_result_and_who_started_it(admin_user):
    job = work.run_here(work.enqueue("square", {"n": 7}, user=admin_user))
    assert (job.state, job.result, job.started_by) == ("done", {"square": 49}, admin_user)
    assert job.created_at - timedelta(seconds=1) <= job.started_at <= job.finished_at


def test_two_clicks_start_one_job_and_a_later_click_another():
    first = work.enqueue("square", {"n": 1}, key="k")
    assert work.enqueue("square", {"n": 2}, key="k") == first
    work.run_here(first)
    assert work.enqueue("square", {"n": 3}, key="k") != first


def test_a_job_is_claimed_once():
    job = work.enqueue("square", {"n": 1})
    assert (claim("a"), claim("b")) == (job, None)


def test_a_parent_resumes_when_its_children_have_ended_well_or_not():
    job = work.run_here(work.enqueue("squares", {"numbers": [1, 2, -1, 3]}))
    assert (job.result, job.done, job.total) == ({"sum": 14}, 4, 4)
    assert job.children.get(state="failed").error == "It is negative."


def test_waiting_for_nothing_resumes_at_once():
    assert work.run_here(work.enqueue("squares", {"numbers": []})).result == {"sum": 0}


def test_shared_parts_come_back_in_order_round_after_round(monkeypatch):
    monkeypatch.setattr(running, "HEAD_START_SECONDS", 0)
    assert work.run_here(work.enqueue("shared_squares", {"numbers": [3, 1, 2]})).result == {"numbers": [81, 1, 16]}


def test_a_new_job_goes_ahead_of_the_parts_of_an_old_one():
    work.enqueue("squares", {"numbers": [1, 2]})
    running.execute(claim())
    assert work.enqueue("square", {"n": 5}) == claim()


def test_progress_is_stored_with_each_figure_as_a_series():
    def fit(run):
        for step, likelihood in enumerate([-3.0, float("nan"), -1.0], 1):
            run.progress("Fitting", step, 3, likelihood=likelihood)

    job = run_once(fit)
    assert (job.stage, job.done, job.total, job.figures) == ("Fitting", 3, 3, {"likelihood": [-3.0, None, -1.0]})


def test_finished_stages_are_listed_once_each_in_order():
    job = run_once(lambda run: [run.progress(stage) for stage in ("Read", "Fit", "Fit", "Read", "Save")] and None)
    assert ([name for name, _seconds in job.stages], job.stage) == (["Read", "Fit"], "Save")


def test_time_left_follows_the_pace_of_the_stage():
    job = Job(state="running", stage_started_at=timezone.now() - timedelta(hours=1), done=1, total=4)
    assert round(job.seconds_left / 3600, 1) == 3


def test_cancelling_stops_running_and_queued_descendants():
    job = work.enqueue("squares", {"numbers": [1, 2]})
    running.execute(claim())
    run = work.Run(claim())
    work.cancel(job)
    with pytest.raises(work.Cancelled):
        run.progress("Going on")
    assert list(Job.objects.values_list("state", flat=True)) == ["cancelled"] * 3


def test_a_worker_given_up_for_dead_can_commit_nothing(tmp_path):
    job = work.enqueue("gated", {"gate": str(tmp_path)})
    slow = claim("slow")
    let_leases_lapse()
    successor = claim("successor")
    running.execute(slow)
    running.execute(successor)
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 2)
    assert [group.name for group in Group.objects.all()] == [f"{job.pk} by {successor.lease}"]


def test_a_live_lease_is_left_alone():
    work.enqueue("square", {"n": 1})
    claim()
    tasks.sweep()
    assert Job.objects.get().state == "running"


def test_a_job_that_keeps_losing_its_worker_is_given_up():
    job = work.enqueue("crash")
    while claim():
        let_leases_lapse()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("failed", 3)
    assert "crashed" in job.error


def test_items_that_keep_crashing_the_worker_are_set_aside_and_the_job_goes_on(monkeypatch):
    def crash(run):
        let_leases_lapse()
        raise work.Cancelled

    monkeypatch.setattr(chores, "crash", crash)
    job = work.run_here(work.enqueue("fragile", {"items": ["good", "bad 1", "bad 2", "fine"]}))
    assert (job.result, job.memory) == (
        {"set_aside": ["bad 1", "bad 2"]},
        {"crashed_on": ["bad 1"] * 2 + ["bad 2"] * 2},
    )


@pytest.mark.parametrize(
    ("error", "state", "reason"),
    [
        (KeyError("x"), "failed", "KeyError: 'x'"),
        (work.Failure("No\0 file \udcff."), "failed", "No file ?."),
        (OSError(28, "No space left on device"), "queued", "OSError: [Errno 28] No space left on device"),
    ],
)
def test_only_trouble_with_the_machine_is_tried_again(error, state, reason):
    def fail(run):
        raise error

    job = run_once(fail)
    assert (job.state, job.error) == (state, reason)
    assert claim() is None


def test_a_result_that_cannot_be_stored_fails_the_job():
    job = run_once(lambda run: {"set": {1}})
    assert job.state == "failed"
    assert "not JSON serializable" in job.error


def test_retry_runs_a_failed_job_again_unless_its_key_is_taken():
    failed = work.run_here(work.enqueue("square", {"n": -1}, key="k"))
    other = work.enqueue("square", {"n": 1}, key="k")
    assert work.retry(failed) == other
    work.run_here(other)
    assert (work.retry(failed).state, failed.attempts, failed.error) == ("queued", 0, "")


def test_a_job_says_when_no_worker_serves_its_queue():
    job = work.enqueue("squares", {"numbers": [1]})
    Worker.objects.create(name="other queue", queue="default")
    Worker.objects.create(name="dead", queue="training", seen_at=timezone.now() - timedelta(minutes=1))
    assert status.lacks_worker(job)
    assert ([worker.name for worker in status.workers()], status.queue_length()) == (["other queue"], 1)
    Worker.objects.create(name="alive", queue="training")
    assert not status.lacks_worker(job)


def test_a_running_job_lacks_a_worker_once_its_own_falls_silent():
    job = work.enqueue("square", {"n": 1})
    claim()
    assert not status.lacks_worker(job)
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=30))
    assert status.lacks_worker(job)


def test_pruning_keeps_the_latest_of_a_kind_its_failed_parts_and_whatever_is_active():
    _, latest = (work.run_here(work.enqueue("squares", {"numbers": [1, -1]})) for _ in range(2))
    Job.objects.update(finished_at=timezone.now() - timedelta(days=100))
    queued = [work.enqueue("square", {"n": n}) for n in (1, 2)]
    tasks.prune()
    assert set(Job.objects.all()) == {latest, latest.children.get(state="failed"), *queued}
