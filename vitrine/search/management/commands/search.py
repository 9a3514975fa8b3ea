import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from vitrine.search.query import METHODS, Query, QueryError


class Command(BaseCommand):
    help = "Search the published works, or rank them all for each line of a file of queries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("text", nargs="*", metavar="TEXT", help='such as: horse "still life" -dog')
        parser.add_argument("--limit", type=int, default=20, metavar="N", help="how many results (default: 20)")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the results as JSON")
        parser.add_argument("--method", choices=METHODS, default=METHODS[0], help="the last two use the tree alone")
        parser.add_argument("--queries", type=Path, metavar="FILE", help="lines of ID<tab>TEXT<tab>PICTURE")
        parser.add_argument("--trec", action="store_true", help="print a TREC run for --queries")

    def handle(self, *args: Any, text: list[str], queries: Path | None, method: str, **options: Any) -> None:
        if bool(text) == bool(queries) or bool(queries) != options["trec"]:
            raise CommandError("Give either TEXT, or --queries FILE with --trec.", returncode=2)
        if options["limit"] < 1:
            raise CommandError("--limit must be at least 1.", returncode=2)
        try:
            if queries:
                self.print_run(queries, method)
            else:
                query = replace(Query.from_text(" ".join(text)), method=method)
                self.print_results(query, options["limit"], options["as_json"])
        except QueryError as error:
            raise CommandError(str(error)) from error

    def print_results(self, query: Query, limit: int, as_json: bool) -> None:
        from vitrine.search import searching

        found = searching.search(query, 1, limit, facets=False, wait=True)
        for notice in found.notices:
            self.stderr.write(notice)
        if found.spelling:
            self.stderr.write(f"Did you mean: {found.spelling.text}")
        if as_json:
            results = [
                {"id": hit.work.identifier, "title": hit.work.title, "score": hit.score, "sure": hit.sure}
                for hit in found.hits
            ]
            self.stdout.write(json.dumps({"results": results, "total": found.total}))
            return
        for hit in found.hits:
            texts = (
                "".join(c if c.isprintable() else " " for c in each) for each in (hit.work.identifier, hit.work.title)
            )
            self.stdout.write("\t".join([f"{hit.score:.2f}", "sure" if hit.sure else "likely", *texts]))
        self.stderr.write(f"{len(found.hits):,} of {found.total:,} results.")

    def print_run(self, path: Path, method: str) -> None:
        from vitrine.search import runs

        try:
            topics = runs.read(path, method)
        except (OSError, UnicodeDecodeError) as error:
            raise CommandError(f"{path} can't be read as UTF-8 text: {error}") from error
        said: set[str] = set()
        for lines, notices in runs.trec(topics):
            self.stdout.write(lines, ending="")
            for notice in set(notices) - said:
                self.stderr.write(notice)
                said.add(notice)
