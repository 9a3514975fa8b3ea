"""What each part of the word ranker adds, and the weights that it ships with. No test answer is read.

    python -m benchmarks.mixture FOLDER [--analysed HOME] [--benchmark DIR] [--defaults]

The benchmark's catalogue is split again by make_benchmark.py, once for each salt. Each part is left out in turn, the
other weights are fitted again, and the inferred chance is scored on the tags that the split hid. "unseen" ranks the
same tags with all that was learned of them set aside. --defaults instead fits the whole catalogue, and
ships the weights.
"""

import csv
import json
import pickle
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.homes import Home
from benchmarks.options import parser_for
from vitrine.modeling import language
from vitrine.modeling.corpus import Corpus, Document, no_progress
from vitrine.modeling.encoder import DEFAULT_NAME, Encoder
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import Ranker, weights
from vitrine.modeling.ranking.concepts import Concept
from vitrine.modeling.ranking.held_out import HeldOut
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.tree import Tree

SALTS = "abc"
MIN_WORKS = 4
PARTS = {
    "nothing": (),
    "the work's own words": ("title", "description", "named", "other", "partial", "title_learned"),
    "WordNet and stems": ("synonym", "kind"),
    "the encoder's kindred words": ("kindred",),
    "the whole picture": ("picture", "fit"),
    "the best region": ("region",),
    "the picture and its regions": ("picture", "fit", "region"),
    "learned tags": ("learned", "well_learned", "estimate", "title_learned"),
    "the echo": ("echo",),
    "the tree": ("group",),
}


class Texts:
    """The text model, with what it has said kept in a file."""

    def __init__(self, path: Path) -> None:
        self.path, self.encoder = path, None
        self.known = pickle.loads(path.read_bytes()) if path.exists() else {}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if missing := [text for text in texts if text not in self.known]:
            self.encoder = self.encoder or Encoder(DEFAULT_NAME)
            self.known |= zip(missing, self.encoder.texts(missing), strict=True)
            self.path.write_bytes(pickle.dumps(self.known))
        return np.array([self.known[text] for text in texts])


def trained(corpus: Corpus, texts: Texts) -> Iterator[tuple[str, Corpus, Ranker]]:
    for name, works in (("encoder", corpus), ("plain", [replace(work, encoding=None) for work in corpus])):
        yield name, works, Ranker.fit(works, Tree.fit(works), texts)


def retagged(document: Document, tags: str) -> Document:
    text = {**document.text, "tags": tuple(filter(None, tags.split("|")))}
    return (
        document
        if set(text["tags"]) == set(document.tags)
        else replace(document, text=text, terms=language.analyse(text))
    )


def ablate(corpus: Corpus, ranker: Ranker, hidden: dict[int, set[str]]) -> dict[str, list[float]]:
    """For each part left out, the mean average precision of subjects, unseen subjects and pairs."""
    tags, rows = ranker.knowledge.tags, np.array(sorted(hidden))
    held_out = HeldOut([corpus[row] for row in tags.teachers], ranker.knowledge, ranker.index, {})
    examples = held_out.word_examples(no_progress)[0]
    counts = Counter(key for keys in hidden.values() for key in keys)
    asked = {key: column for key, column in tags.columns.items() if column < tags.taught and counts[key] >= MIN_WORKS}
    truth = np.array([[key in hidden[row] for key in asked] for row in rows])
    first, second = np.nonzero(np.triu(truth.T.astype(int) @ truth, 1) >= MIN_WORKS)
    evidence = defaultdict(list)
    for column in asked.values():
        concept = Concept(held_out.stack, tags.names[column], NeverInferred(()), blind=True)
        evidence["taught"].append(concept.exactly(concept.evidence(column), rows))
        evidence["untaught"].append(concept.exactly(concept.evidence(None), rows))

    def chances(way: str, without: Sequence[str]) -> np.ndarray:
        prior = {name: weight for name, weight in ranker.knowledge.weights[way].items() if name not in without}
        fitted = weights.fit(examples[way], prior)
        return weights.chance(np.array([weights.log_odds(fitted, each, len(rows)) for each in evidence[way]])).T

    scores = {}
    for part, names in PARTS.items():
        taught, untaught = chances("taught", names), chances("untaught", names)
        pairs = truth[:, first] & truth[:, second], taught[:, first] * taught[:, second]
        scores[part] = [average_precision_score(*each) for each in ((truth, taught), (truth, untaught), pairs)]
    return scores


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--prefix", default="met-", help="only works whose id starts so are tested")
    parser.add_argument("--defaults", action="store_true")
    args = parser.parse_args()
    catalogue, texts = args.benchmark / "catalogue.csv", Texts(args.folder / "texts.pickle")
    documents = Home(args.folder / "catalogue", catalogue, encoder=True, analysed=args.analysed).documents()

    if args.defaults:
        shipped = {name: ranker.knowledge.weights for name, _, ranker in trained(list(documents.values()), texts)}
        # For pictures that were encoded while the text model failed: the same evidence as a gist has.
        shipped["plain"]["by_encoding"] = shipped["plain"]["by_gist"]
        lines = {
            name: ",\n".join(f'"{way}": {json.dumps(each)}' for way, each in ways.items())
            for name, ways in shipped.items()
        }
        weights.DEFAULTS_FILE.write_text(
            "{" + ",\n".join(f'"{name}": {{\n{text}}}' for name, text in lines.items()) + "}\n"
        )
        return

    results = defaultdict(list)
    for salt in SALTS:
        if not (split := args.folder / f"split-{salt}").exists():
            command = [args.tools / "make_benchmark.py", catalogue, split, "--prefix", args.prefix, "--salt", salt]
            subprocess.run([sys.executable, *command], check=True, stdout=sys.stderr)
        with (split / "catalogue.csv").open(encoding="utf-8", newline="") as file:
            works = {work["id"]: retagged(documents[work["id"]], work["tags"]) for work in csv.DictReader(file)}
        answers = dict(line.split("\t") for line in (split / "test_tags.tsv").read_text("utf-8").splitlines())
        hidden = {row: set(map(tag_key, answers[name].split("|"))) for row, name in enumerate(works) if name in answers}
        for name, corpus, ranker in trained(list(works.values()), texts):
            results[name].append(ablate(corpus, ranker, hidden))
    print(f"{'Without':30}subject, unseen and pair with the encoder, then without it")
    for part in PARTS:
        means = [np.mean([scores[part] for scores in splits], axis=0) for splits in results.values()]
        print(f"{part:30}" + " ".join(f"{score:.3f}" for score in np.concatenate(means)))


if __name__ == "__main__":
    main()
