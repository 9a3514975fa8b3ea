"""Jobs in real processes: Celery workers on PostgreSQL with Redis, and the helpers of a command."""

import json
from contextlib import closing

from tests.services import Installation
from vitrine.jobs.processes import cores

SETTINGS = {"DJANGO_SETTINGS_MODULE": "tests.jobs.chores.settings"}
PRELUDE = """
import json, time
from vitrine.jobs import work
def until(job, state):
    while job.state != state:
        assert job.is_active, job.error
        time.sleep(0.05)
        job.refresh_from_db()
    return job
"""


def evaluate(site, *expressions):
    return json.loads(site.python(f"{PRELUDE}\nprint(json.dumps([{', '.join(expressions)}]))"))


def test_workers_share_parts_survive_a_crash_and_hand_back_their_job_when_stopped(tmp_path, postgres, redis_server):
    servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url}
    with closing(Installation(tmp_path, **SETTINGS, **servers)) as site:
        workers = site.start("worker", "default", "training", "--processes", "2")
        workers.wait_for(r"(?s)(is ready.*){3}")
        result, attempts, crash, gated = evaluate(
            site,
            "(job := until(work.enqueue('squares', {'numbers': list(range(100))}), 'done')).result",
            "list(job.children.values_list('attempts', flat=True))",
            "until(work.enqueue('crash'), 'failed').error",
            "until(work.enqueue('gated', {'gate': 'never'}), 'running').pk",
        )
        assert (result, attempts) == ({"sum": sum(n * n for n in range(100))}, [1] * 100)
        assert crash == "Its worker crashed or was killed (attempt 3 of 3)."

        assert workers.stop() == 0
        assert workers.family() == {}
        assert evaluate(site, f"(job := Job.objects.get(pk={gated})).state", "job.attempts") == ["queued", 0]


def test_a_job_can_be_queued_while_the_broker_is_down(tmp_path, redis_server):
    site = Installation(tmp_path, **SETTINGS, REDIS_URL=redis_server.url)
    redis_server.stop()
    try:
        code = "Worker.objects.create(name='w', queue='default'); print(work.enqueue('square', {'n': 2}).state)"
        result = site.run("shell", "--verbosity", "0", "--command", PRELUDE + code)
    finally:
        redis_server.start()
    assert result.stdout == "queued\n"
    assert "The broker can't be reached" in result.stderr


def test_a_command_runs_jobs_with_no_worker_and_keeps_analysis_to_one_thread(tmp_path):
    with closing(Installation(tmp_path, **SETTINGS, OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="2")) as site:
        total, analysis, training = evaluate(
            site,
            "work.run_here(work.enqueue('squares', {'numbers': [1, 2, 3]})).result['sum']",
            "work.run_here(work.enqueue('threads')).result['threads']",
            "work.run_here(work.enqueue('training_threads')).result['threads']",
        )
    assert (total, analysis, training) == (14, 1, min(2, cores()))
