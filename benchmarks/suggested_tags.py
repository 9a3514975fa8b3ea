"""How often suggested tags are right at each stated confidence, on works whose own tags were hidden from training.

    vitrine import_works BENCHMARK/catalogue.csv && vitrine train
    python -m benchmarks.suggested_tags BENCHMARK

A right tag that the cataloguer left out counts as wrong.
"""

import argparse
import os
from pathlib import Path

import django
import numpy as np

BANDS = ((0.25, 0.45), (0.45, 0.55), (0.55, 0.65), (0.65, 0.75), (0.75, 0.85), (0.85, 1.0), (0.8, 1.0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", type=Path, nargs="?", default=Path("../shared/data/museum/benchmark"))
    lines = (parser.parse_args().benchmark / "test_tags.tsv").read_text("utf-8").splitlines()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vitrine.settings")
    django.setup()
    from vitrine.collection.models import Work
    from vitrine.modeling.ranking.values import tag_key
    from vitrine.search import indexing, tagging

    hidden = {name: set(map(tag_key, tags.split("|"))) for name, tags in (line.split("\t") for line in lines)}
    truth = {
        pk: hidden[name] for pk, name in Work.objects.filter(tags=[]).values_list("pk", "identifier") if name in hidden
    }
    snapshot = indexing.current(wait=True)
    if len(truth) < len(hidden) or not snapshot.model:
        parser.error("VITRINE_HOME must hold this benchmark's catalogue.csv, trained.")
    names, waiting = snapshot.model.ranker.knowledge.tags.names, tagging.waiting(snapshot)
    suggestions = zip(snapshot.stack.ids[waiting.rows].tolist(), waiting.tags, waiting.chances, strict=True)
    stated, right = np.array([(p, tag_key(names[tag]) in truth[pk]) for pk, tag, p in suggestions if pk in truth]).T
    print("| Shown at | Suggestions | Mean confidence | Right |\n|---|---|---|---|")
    for low, high in BANDS:
        if (band := (stated >= low) & (stated < high)).any():
            print(
                f"| {low:.0%} to {high:.0%} | {band.sum():,} | {stated[band].mean():.0%} | {right[band].mean():.0%} |"
            )


if __name__ == "__main__":
    main()
