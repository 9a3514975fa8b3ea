"""CPU time of word analysis on the museum's records, and of labelling a tree of 500,000 works made from them.

python -m benchmarks.words [../shared/data]
"""

import csv
import sys
from pathlib import Path
from time import process_time

import numpy as np

WORKS, BRANCHES, DEPTH = 500_000, 4, 6
COLUMNS = ("title", "description", "classification", "object_name", "medium", "culture", "period", "department")


def records(data: Path) -> list[dict[str, list[str]]]:
    with (data / "museum/benchmark/catalogue.csv").open(encoding="utf-8") as file:
        return [
            {name: [row[name]] for name in COLUMNS if row[name]}
            | {"tags": row["tags"].split("|") if row["tags"] else [], "artists": row["artist"].split("|")}
            for row in csv.DictReader(file)
        ]


def main(data: Path) -> None:
    texts = records(data)
    start = process_time()
    from vitrine.modeling import language

    language.query_terms("two horses in a field")
    print(f"Importing the package and reading a first query: {process_time() - start:.2f} s")

    from vitrine.modeling.corpus import Document
    from vitrine.modeling.labels import label_groups

    start = process_time()
    documents = [Document(number, text, language.analyse(text)) for number, text in enumerate(texts)]
    print(f"Analysing {len(texts):,} records from a cold start: {len(texts) / (process_time() - start):,.0f} a second")

    # Sorted by kind and roughly shuffled, so that a group is a mixture of a few dozen related works.
    documents.sort(key=lambda work: [work.text.get(name, []) for name in ("department", "classification", "title")])
    places = np.arange(WORKS) * len(documents) // WORKS + np.random.default_rng(0).integers(0, 30, WORKS)
    corpus = [documents[place % len(documents)] for place in places]
    members = [rows for depth in range(DEPTH + 1) for rows in np.array_split(np.arange(WORKS), BRANCHES**depth)]
    parents = [(node - 1) // BRANCHES for node in range(len(members))]
    start = process_time()
    label_groups(corpus, parents, members)
    print(f"Labelling {len(parents):,} groups of {WORKS:,} works: {process_time() - start:.0f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"))
