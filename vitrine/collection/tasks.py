from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.utils import timezone

from vitrine.collection.importing import uploads
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.running import import_source, summary
from vitrine.collection.models import ImportRun
from vitrine.jobs import work

DRY_RUNS_KEPT_FOR = timedelta(days=7)


@work.handler("import")
def import_catalogue(run: work.Run) -> dict[str, Any]:
    options = Options(**run.params.get("options", {}))
    with _as_job(run) as about:
        return summary(import_source(run.params["source"], options, run.progress, **about))


@work.handler("import_sample")
def import_sample(run: work.Run) -> dict[str, Any]:
    from vitrine.collection.sample import importing

    with _as_job(run) as about:
        return importing.import_sample(run.progress, **about)


@contextmanager
def _as_job(run: work.Run) -> Iterator[dict[str, Any]]:
    """Gives the arguments that tie an import to its job, and makes a fault in the source the job's reason."""
    try:
        yield {
            "job_key": run.job.pk,
            "started_by_id": run.job.started_by_id,
            "trying": run.trying if run.is_repeat else None,
        }
    except SourceError as error:
        raise work.Failure(str(error)) from None


@work.periodic(3600)
def forget_old_uploads_and_dry_runs() -> None:
    uploads.delete_expired()
    ImportRun.objects.filter(dry_run=True, started_at__lt=timezone.now() - DRY_RUNS_KEPT_FOR).delete()
