from datetime import timedelta

from django.utils import timezone

from tests.desk.helpers import filled_in, last_change, press, url, work
from tests.factories import make_work
from tests.training import catch_up, finish
from vitrine.desk import plots
from vitrine.jobs.models import Job, Worker
from vitrine.modeling import analyses, versions
from vitrine.modeling.models import Analysis, Publication


def test_two_clicks_start_one_run_and_visitors_keep_the_old_version_until_it_ends(admin, live):
    assert press(admin, url("train")) == ["Started a training."]
    assert press(admin, url("train")) == ["A training is under way already, so no other was started."]
    job = Job.objects.active().get()
    assert (job.started_by, versions.live()) == (admin.user, live)
    finish(job)
    assert f"Version {versions.live().pk} was trained and published." in admin.get(url("job", job.pk)).text
    assert versions.live() != live
    assert admin.get(url("progress", job.pk))["HX-Refresh"] == "true"


def test_only_options_that_differ_from_the_defaults_are_kept_and_later_runs_keep_them(admin, live):
    def options_after(**data):
        press(admin, url("train"), **data)
        finish(Job.objects.active().get())
        return versions.live().options

    form = admin.get(url("training")).context["options"]
    assert press(admin, url("train"), chosen="", **filled_in(form, depth=99)) == ["depth must be from 1 to 8, not 99."]
    chosen = {"model": "I", "depth": 1, "features": "words"}
    assert options_after(chosen="", **filled_in(form, **chosen)) == chosen
    assert "Group works by: Words alone" in last_change()[2]
    assert options_after() == chosen
    assert options_after(defaults="") == {}


def test_an_empty_collection_is_not_trained(admin):
    assert press(admin, url("train")) == ["There are no published works to train on."]


def test_the_policy_is_saved_within_bounds(admin):
    press(admin, url("policy"), retrain_every_days=7, retrain_after_percent="", require_approval="on")
    assert press(admin, url("policy"), retrain_after_percent=0) == ["Ensure this value is greater than or equal to 1."]
    policy = Publication.get()
    assert (policy.retrain_every_days, policy.retrain_after_percent, policy.require_approval) == (7, None, True)


def test_progress_shows_the_stage_the_time_left_and_the_curve(admin):
    Worker.objects.create(name="one", queue="default")
    began = timezone.now() - timedelta(hours=1, seconds=1)
    figures = {"log_likelihood": [-30.0, None, -20.0, -10.0]}
    job = Job.objects.create(
        kind="refresh", state="running", stage="Fitting", stage_started_at=began, done=3, total=6, figures=figures
    )
    panel = admin.get(url("progress", job.pk)).text
    for part in (
        "Fitting",
        "3 of 6",
        "About 1 h 0 min left in this stage",
        'points="70.0,186.0 350.0,100.0 630.0,14.0 "',
    ):
        assert part in panel

    stages = [["Reading", 5], ["Fitting", 9], ["Naming", 3600], ["Saving", 120]]
    Job.objects.create(kind="refresh", state="done", result={"skipped": False}, stages=stages)
    Job.objects.filter(pk=job.pk).update(stages=[["Reading", 65]])
    panel = admin.get(url("progress", job.pk)).text
    assert "About 2 h 2 min left<" in panel
    assert ("Reading" in panel, "1 min 5 s" in panel, "Naming" in panel) == (True, True, False)


def test_a_flat_curve_is_drawn_and_a_single_pass_is_put_in_words(admin):
    job = Job.objects.create(kind="refresh", state="done", figures={"log_likelihood": [-62.0]})
    assert "one pass, at a log likelihood of -62.0" in admin.get(url("job", job.pk)).text
    assert plots.curve([1.0, 1.0]).points == [("70.0", "186.0"), ("630.0", "186.0")]


def test_a_job_with_no_worker_says_so_and_only_an_admin_cancels_it(admin, curator):
    make_work()
    assert "No worker is running for this job" in admin.post(url("train"), follow=True).text
    job = Job.objects.get()
    Worker.objects.create(name="one", queue="training")
    assert "No worker" not in admin.get(url("progress", job.pk)).text
    assert admin.get(url("status")).context["queues"] == [("default", 0, 0), ("training", 1, 1), ("encoding", 0, 0)]

    assert curator.post(url("cancel", job.pk)).status_code == 404
    press(admin, url("cancel", job.pk))
    assert Job.objects.get().state == "cancelled"
    assert press(admin, url("cancel", job.pk)) == ["It had ended already."]


def test_a_failed_job_is_listed_with_its_reason_until_it_is_retried_or_made_good(admin):
    made_good, standing = (
        Job.objects.create(kind=kind, key=kind, state="failed", error="The disk is full.")
        for kind in ("encode", "catch_up")
    )
    Job.objects.create(kind=made_good.kind, key=made_good.key, state="done")
    page = admin.get(url("status"))
    assert list(page.context["failed"]) == [standing]
    assert "The disk is full." in page.text
    press(admin, url("retry", standing.pk))
    assert Job.objects.active().get() == standing


def test_the_status_page_shows_staleness_and_retries_a_picture_that_was_set_aside(admin, live):
    horse = work("horse-0")
    Analysis.objects.filter(input_hash=horse.cover_id).update(data=None, attempts=3, error="It ran out of memory.")
    assert "It ran out of memory." in admin.get(url("status")).text
    assert press(admin, url("retry_items")) == ["Asked for another try at “Small horse”."]
    catch_up()
    assert horse in analyses.analysed(analyses.REGIONS)
    page = admin.get(url("status"))
    assert "Added or changed since: 1 work (3%)." in page.text
    assert "Nothing has failed." in page.text
    assert "Switched off" in page.text
