import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.core.management import BaseCommand

from vitrine.collection.models import Work
from vitrine.search import browsing

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch


class Command(BaseCommand):
    help = "Print the live tree of groups, as visitors see it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json", help="print every group with its works")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        atlas = browsing.current()
        if atlas is None:
            self.stderr.write("No model is live yet. Run `vitrine train`.")
        branches = list(depth_first(atlas.root)) if atlas else []
        if not as_json:
            for branch in branches:
                self.stdout.write(f"{'  ' * len(branch.ancestors)}{branch.label} ({branch.count:,})")
            return
        identifiers = dict(Work.objects.public().order_by("pk").values_list("pk", "identifier"))
        nodes: list[dict[str, Any]] = [
            {
                "id": branch.id,
                "parent": branch.parent and branch.parent.id,
                "label": branch.label,
                "works": [identifiers[pk] for pk in branch.members().tolist() if pk in identifiers],
            }
            for branch in branches
        ]
        if atlas:
            # With no worker running, works that came after the training have no group yet.
            placed = set(atlas.ids.tolist())
            nodes[0]["works"] += [identifier for pk, identifier in identifiers.items() if pk not in placed]
        self.stdout.write(json.dumps({"nodes": nodes}))


def depth_first(branch: "Branch") -> Iterator["Branch"]:
    yield branch
    for child in branch.children:
        yield from depth_first(child)
