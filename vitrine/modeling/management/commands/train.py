from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.modeling import encoding, publishing, training
from vitrine.modeling.models import ModelVersion


class Command(BaseCommand):
    help = "Bring the analyses up to date, train a model and publish it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--force", action="store_true", help="train even if nothing has changed")
        parser.add_argument("--publish", action="store_true", help="publish even a version that would be held back")

    def handle(self, *args: Any, force: bool, publish: bool, **options: Any) -> None:
        if encoding.available():
            encoded = work.run_here(work.enqueue("encode", key="encode"))
            if encoded.state != Job.State.DONE:
                self.stderr.write(f"Training without the encoder. {encoded.error}")
        # One that is under way may have read the collection before its latest changes.
        if earlier := Job.objects.active().filter(kind=training.KIND).first():
            work.run_here(earlier)
        job = work.run_here(training.start(force=force))
        if job.state != Job.State.DONE:
            raise CommandError(job.error or "The training was cancelled.")
        if job.result["version"] is None:
            self.stdout.write("There are no published works to train on. Import some with `vitrine import_works`.")
            return

        version = ModelVersion.objects.get(pk=job.result["version"])
        if publish:
            publishing.publish(version)
        made = "Nothing has changed since version" if job.result["skipped"] else "Trained version"
        self.stdout.write(f"{made} {version.pk}: {version.work_count:,} works in {version.group_count:,} groups.")
        if not (publish or job.result["published"]):
            self.stdout.write(f"It is not live. {version.held_because} Use --publish to publish it.".replace("  ", " "))
