"""Training inside a test's own process."""

from vitrine.jobs import work
from vitrine.modeling import training
from vitrine.modeling.models import ModelVersion


def finish(job):
    job = work.run_here(job)
    assert job.state == "done", job.error
    return job.result


def train(**options):
    """A new version, which is live unless it was held back."""
    return ModelVersion.objects.get(pk=finish(training.start(options=options or None))["version"])


def catch_up():
    finish(work.enqueue("catch_up"))
