"""In an empty installation: train, name every group, add a tenth more works, train again, and count the names kept.

python -m benchmarks.scaling.naming SOURCE_HOME
"""

import sys

import numpy as np
from django.core.management import call_command

from benchmarks.scaling.growing import Source, grow
from vitrine.modeling.models import Group
from vitrine.search import browsing


def members_by_name() -> dict[str, set[int]]:
    return {branch.label: set(branch.members().tolist()) for branch in browsing.current().branches()[1:]}


def main(source: Source) -> None:
    grow(source, round(len(source.works) / 1.1))
    call_command("train")
    for group in Group.objects.all():
        group.name = f"Named {group.pk}"
        group.save()
    before = members_by_name()
    grow(source, len(source.works))
    call_command("train")
    after, old_works = members_by_name(), set().union(*before.values())

    overlaps = np.array(
        [
            len(works & after.get(name, set())) / len(works | after.get(name, set()) & old_works)
            for name, works in before.items()
        ]
    )
    print(f"  Of {len(before)} names, {np.mean(overlaps > 0):.1%} are still on a group.")
    for least in (0.5, 0.8):
        print(f"  {np.mean(overlaps >= least):.1%} are on a group whose old works overlap theirs by {least} or more.")


if __name__ == "__main__":
    main(Source(sys.argv[1]))
