import json
from argparse import ArgumentParser
from itertools import accumulate
from typing import Any

from django.core.management import BaseCommand, CommandError

from vitrine.collection import images
from vitrine.modeling import versions
from vitrine.search import uploads
from vitrine.search.results import Description

SHOWN = 8


class Command(BaseCommand):
    help = "Suggest tags and words for pictures, from the pictures alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="IMAGE")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print a line of JSON for each")

    def handle(self, *args: Any, paths: list[str], as_json: bool, **options: Any) -> None:
        from vitrine.search import describing

        if versions.live() is None:
            self.stderr.write("No model is live yet, so there are no tags or words. Run `vitrine train`.")
        failures = 0
        for path in paths:
            try:
                pixels = images.decode(path, uploads.LONGEST_SIDE)
            except images.BadImage as error:
                self.stderr.write(f"{path}: {error}")
                failures += 1
            else:
                described = describing.describe(pixels, wait=True)
                if described.provisional:
                    self.stderr.write(f"{path}: the encoder did not answer, so these are poorer guesses.")
                self.stdout.write((as_line if as_json else as_text)(path, described))
        if failures:
            raise CommandError(f"{failures} of {len(paths)} pictures could not be read.")


def as_line(path: str, described: Description) -> str:
    # A common tag may be likelier than a telling one before it. Its `p` is lowered, so that sorting keeps the order.
    falling = accumulate((tag.p for tag in described.tags), min)
    tags = [{"tag": tag.text, "p": p, "chance": tag.p} for tag, p in zip(described.tags, falling, strict=True)]
    return json.dumps({"image": path, "tags": tags, "words": [{"word": text, "p": p} for text, p in described.words]})


def as_text(path: str, described: Description) -> str:
    tags = ", ".join(f"{text} {p:.0%}" for text, p in described.tags[:SHOWN])
    return f"{path}\n  tags: {tags}\n  words: {', '.join(word.text for word in described.words[:SHOWN])}"
