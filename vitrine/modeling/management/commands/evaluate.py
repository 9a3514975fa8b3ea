import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.template.loader import render_to_string

from vitrine.collection.models import Work
from vitrine.jobs.bars import Bars
from vitrine.modeling import analyses, versions


class Command(BaseCommand):
    help = (
        "Train a few trees with the live model's options on four fifths of the collection, score them on the rest "
        "and write a report. The live model is not changed."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, default=Path("evaluation.html"), metavar="FILE", help="the report")
        parser.add_argument("--department", help="the department or classification to leave out of one training")
        parser.add_argument("--json", action="store_true", dest="as_json", help="also print every figure as JSON")

    def handle(self, *args: Any, out: Path, department: str | None, as_json: bool, **options: Any) -> None:
        from vitrine.modeling import evaluation
        from vitrine.modeling.evaluation import plots
        from vitrine.modeling.spool import Spool
        from vitrine.modeling.tree import TreeOptions

        if not (live := versions.live()):
            raise CommandError("There is no model to evaluate yet. Run `vitrine train` first.")
        if out.is_dir() or not out.parent.is_dir():
            raise CommandError(f"Can't write {out}: name a file in a folder that exists.")
        with Bars() as bars:

            def progress(stage: str, done: int, total: int, **figures: float) -> None:
                bars.draw({stage: (done, total)})

            progress("Reading the collection", 0, 0)
            corpus = analyses.documents(Work.objects.public(), live.methods, Spool(settings.VITRINE_HOME))
            try:
                findings = evaluation.evaluate(corpus, TreeOptions(**live.options), department, progress)
            except evaluation.TooFewWorks as error:
                raise CommandError(error) from error

        context = findings | {"plots": plots.of(findings), "museum": settings.VITRINE_MUSEUM_NAME}
        try:
            out.write_text(render_to_string("evaluation/report.html", context), "utf-8")
        except OSError as error:
            raise CommandError(f"Can't write {out}: {error.strerror}.") from error
        self.stdout.write(json.dumps(findings) if as_json else f"Wrote {out}.")
