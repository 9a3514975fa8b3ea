"""Search and tagging through Vitrine's commands, beside BM25, SigLIP 2 and their fusion.

    python -m benchmarks.search FOLDER [--analysed HOME] [--benchmark DIR] [--only ROW ...]

FOLDER keeps the data folders, runs and scores; a row that has its score is not run again. HOME is any embedded data
folder that has already encoded the same pictures. Scores come from score.py.
"""

import csv
import json
import subprocess
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from PIL import Image
from scipy.stats import rankdata, zscore

from benchmarks.homes import Home
from benchmarks.options import parser_for
from vitrine.modeling.encoder import DEFAULT_NAME, Encoder

NOT_TEXT = {"id", "accession_number", "date_begin", "date_end", "rights", "source", "url", "image"}
FUSION_K = 60
# The peer for a word plus a picture is the best of these weights on the picture.
PICTURE_WEIGHTS = (0.5, 1.0, 2.0)
COLUMNS = ("subject", "unseen", "pair", "title", "detail", "mixed", "f1")

Scores = dict[str, float]


class Trial:
    def __init__(self, folder: Path, benchmark: Path, tools: Path, analysed: Path | None) -> None:
        self.folder, self.benchmark, self.tools, self.analysed = folder, benchmark, tools, analysed
        with (benchmark / "catalogue.csv").open(encoding="utf-8", newline="") as file:
            self.works = list(csv.DictReader(file))
        self.queries = [line.split("\t") for line in (benchmark / "queries.tsv").read_text("utf-8").splitlines()]
        self.tested = {line.split("\t")[0] for line in (benchmark / "test_tags.tsv").read_text("utf-8").splitlines()}

    def rows(self) -> dict[str, Callable[[], Scores]]:
        return {
            "vitrine": partial(self.search, "catalogue", encoder=True),
            "vitrine-plain": partial(self.search, "catalogue", encoder=False),
            "vitrine-untagged": partial(self.search, "untagged", encoder=True),
            "vitrine-untagged-plain": partial(self.search, "untagged", encoder=False),
            "bm25": lambda: self.ranked("bm25", self.bm25),
            "siglip": self.siglip,
            "fusion": lambda: self.ranked("fusion", sum(map(reciprocal_ranks, (self.bm25, sum(self.cosines))))),
            "tags": partial(self.annotate, encoder=True),
            "tags-plain": partial(self.annotate, encoder=False),
        }

    def home(self, catalogue: str, *, encoder: bool) -> Home:
        path = self.benchmark / f"{catalogue}.csv"
        if catalogue == "untagged":
            with (path := self.folder / "untagged.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(self.works[0]))
                writer.writeheader()
                writer.writerows(work | {"tags": "", "image": self.image_of(work)} for work in self.works)
        name = catalogue if encoder else f"{catalogue}-plain"
        home = Home(self.folder / name, path, encoder=encoder, analysed=self.analysed)
        self.analysed = self.analysed or home.folder
        return home

    def image_of(self, work: dict[str, str]) -> Path:
        return (self.benchmark / work["image"]).resolve()

    def search(self, catalogue: str, *, encoder: bool) -> Scores:
        home = self.home(catalogue, encoder=encoder)
        home.run("train")
        run = home.run("search", "--queries", self.benchmark / "queries.tsv", "--trec")
        return self.scored("search", f"{home.folder.name}.run", run)

    def annotate(self, *, encoder: bool) -> Scores:
        home = self.home("without_test_works", encoder=encoder)
        home.run("train")
        pictures = (self.image_of(work) for work in self.works if work["id"] in self.tested)
        return self.scored("tags", f"{home.folder.name}.jsonl", home.run("annotate", *pictures, "--json"))

    @cached_property
    def bm25(self) -> np.ndarray:
        tokenize = partial(bm25s.tokenize, stemmer=Stemmer.Stemmer("english"), return_ids=False, show_progress=False)
        texts = [" ".join(value for name, value in work.items() if name not in NOT_TEXT) for work in self.works]
        index = bm25s.BM25()
        index.index(tokenize(texts), show_progress=False)
        asked = tokenize([text for _, text, _ in self.queries])
        return np.array([index.get_scores(words) if words else np.zeros(len(texts)) for words in asked])

    @cached_property
    def cosines(self) -> np.ndarray:
        """Each query's text, and its picture, against each work, in standard deviations: (2, queries, works)."""
        documents, encoder = self.home("catalogue", encoder=True).documents(), Encoder(DEFAULT_NAME)
        pictures = np.array([documents[work["id"]].encoding["image"] for work in self.works], np.float32)
        cosines = np.zeros((2, len(self.queries), len(pictures)))
        worded = [row for row, (_, text, _) in enumerate(self.queries) if text]
        cosines[0, worded] = zscore(encoder.texts([self.queries[row][1] for row in worded]) @ pictures.T, axis=1)
        for row, (_, _, path) in enumerate(self.queries):
            if path:
                [crop] = encoder.describe([np.asarray(Image.open(self.benchmark / path).convert("RGB"))], [None])
                cosines[1, row] = zscore(pictures @ crop["image"].astype(np.float32))
        return cosines

    def siglip(self) -> Scores:
        tries = [self.ranked("siglip", self.cosines[0] + weight * self.cosines[1]) for weight in PICTURE_WEIGHTS]
        return {kind: max(scores[kind] for scores in tries) for kind in tries[0]}

    def ranked(self, name: str, scores: np.ndarray) -> Scores:
        lines = (
            f"{query} Q0 {self.works[row]['id']} {rank} 0 {name}\n"
            for (query, _, _), own in zip(self.queries, scores, strict=True)
            for rank, row in enumerate(np.argsort(-own, kind="stable").tolist(), 1)
            if self.works[row]["id"] in self.tested
        )
        return self.scored("search", f"{name}.run", "".join(lines).encode())

    def scored(self, measure: str, name: str, output: bytes) -> Scores:
        (path := self.folder / name).write_bytes(output)
        command = [sys.executable, self.tools / "score.py", measure, self.benchmark, path]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def reciprocal_ranks(scores: np.ndarray) -> np.ndarray:
    """A score of zero means that the work was not found."""
    return (scores != 0) / (FUSION_K + rankdata(-scores, "ordinal", axis=1))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", nargs="+", metavar="ROW")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    rows = Trial(args.folder.resolve(), args.benchmark.resolve(), args.tools, args.analysed).rows()
    if set(args.only or ()) - set(rows):
        parser.error(f"the rows are {', '.join(rows)}")

    table = [f"{'':24}" + "".join(f"{column:>9}" for column in COLUMNS)]
    for name in args.only or rows:
        if not (kept := args.folder / f"{name}.json").exists():
            kept.write_text(json.dumps(rows[name]()))
        scores = json.loads(kept.read_text())
        table.append(f"{name:24}" + "".join(f"{scores.get(column, ''):>9}" for column in COLUMNS))
    print(*table, sep="\n")


if __name__ == "__main__":
    main()
