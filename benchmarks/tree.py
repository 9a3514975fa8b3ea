"""The tree's speed and quality, beside scikit-learn's mixture and k-means.

    python -m benchmarks.tree FOLDER [--analysed HOME] [--benchmark DIR] [--only PART ...]

FOLDER keeps the imported catalogue between runs. HOME is any embedded data folder that has already encoded the same
pictures. "groups" and "tags" are scored by score.py on the benchmark's hidden tags. "variants", "illustration" and
"retraining" hold out tagged works of the catalogue itself, so choices can be made by them. Times are CPU seconds.
"""

import csv
import json
import pickle
import subprocess
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import average_precision_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from benchmarks.homes import Home
from benchmarks.options import parser_for
from vitrine.modeling import grouping
from vitrine.modeling.corpus import Corpus, Document, Term
from vitrine.modeling.evaluation import annotation, groups
from vitrine.modeling.evaluation.annotation import Guesses
from vitrine.modeling.tree import HierarchicalMixture, Observations, Tree, TreeOptions
from vitrine.modeling.tree.annotation import STRATEGIES
from vitrine.modeling.tree.reading import Reader
from vitrine.modeling.tree.shards import Shards
from vitrine.modeling.vectors import encoding_width, image_vectors

PARTS = ("speed", "groups", "tags", "variants", "illustration", "retraining")


def timed(function: Callable) -> tuple:
    start = time.process_time()
    return function(), time.process_time() - start


def plain(corpus: Corpus) -> list[Document]:
    """With the papers' features alone."""
    return [replace(document, encoding=None) for document in corpus]


class Trial:
    def __init__(self, folder: Path, benchmark: Path, tools: Path, analysed: Path | None) -> None:
        self.folder, self.benchmark, self.tools = folder, benchmark, tools
        if not (kept := folder / "documents.pickle").exists():
            home = Home(folder / "catalogue", benchmark / "catalogue.csv", encoder=True, analysed=analysed)
            if not analysed:
                home.run("train")
            kept.write_bytes(pickle.dumps(home.documents()))
        self.works: dict[str, Document] = pickle.loads(kept.read_bytes())
        self.corpus = list(self.works.values())
        tagged = [document for document in self.corpus if document.tags]
        self.tested = tagged[::3]
        held = {document.id for document in self.tested}
        self.training = [document for document in self.corpus if document.id not in held]

    def speed(self) -> None:
        """Real works, drawn again and given eight of their own regions each, with a little noise."""
        rng = np.random.default_rng(0)
        real = Reader.fit(plain(self.corpus), "both", 8000, 0)[0].read(self.corpus)
        drawn = real[rng.integers(len(real), size=10_000)]
        regions = drawn.regions[drawn.offsets[:-1, None] + np.arange(8) % np.diff(drawn.offsets)[:, None]]
        works = Observations.of(drawn.words, list(rng.normal(regions, 0.2)))
        passes = {}
        for name in ("II", "I"):
            model, seconds = timed(partial(HierarchicalMixture(name, 4, 4, shape="fixed").fit, works))
            leaves, count = len(model.parameters_.priors), len(model.history_)
            print(f"Model {name}: a whole training takes {seconds:.1f} s, for {count} passes and {leaves} leaves")
            passes[f"Model {name}"] = partial(Shards(works, model).step, model.parameters_)
        for kind in (np.float64, np.float32):
            points = works.regions.astype(kind)
            with warnings.catch_warnings(action="ignore"):
                peer = GaussianMixture(341, covariance_type="diag", max_iter=1, init_params="random_from_data")
                peer.fit(points)
            # The body of the loop in its `fit`, which has no public name.
            passes[f"GaussianMixture, {kind.__name__}"] = lambda p=peer, x=points: p._m_step(x, p._e_step(x)[1])
        best = np.min([[timed(step)[1] for step in passes.values()] for _ in range(5)], axis=0)
        for name, seconds in zip(passes, best, strict=True):
            print(f"{name}: one pass takes {seconds:.3f} s, {seconds / best[2]:.2f} of the peer's")

    def groups(self) -> None:
        vectors = image_vectors(self.corpus, encoding_width(self.corpus))
        for name, corpus in (("with the encoder", self.corpus), ("without", plain(self.corpus))):
            tree, seconds = timed(partial(Tree.fit, corpus))
            leaf = tree.place(corpus).leaf
            scores = self.coherence(tree.parents, leaf)
            count, sizes = scores["groups"], np.bincount(leaf)[tree.leaves]
            flat = (KMeans(count, random_state=seed).fit_predict(vectors) + 1 for seed in range(3))
            peer = np.mean([self.coherence(np.array([-1] + [0] * count), found)["coherence"] for found in flat])
            print(f"{name}: {scores}, k-means {peer:.3f}, {scores['coherence'] / peer:.2f} times; {seconds:.1f} s")
            print(f"  levels {np.bincount(tree.parameters.topology.depths)}, leaves of {sizes.min()} to {sizes.max()}")

    def coherence(self, parents: np.ndarray, leaf: np.ndarray) -> dict:
        names = np.array(list(self.works))
        members = grouping.members(parents, leaf, np.zeros(len(leaf)), np.arange(len(leaf)))
        nodes = [
            {"id": node, "parent": parent if node else None, "works": names[members[node]].tolist()}
            for node, parent in enumerate(parents.tolist())
        ]
        return self.scored("groups", json.dumps({"nodes": nodes}))

    def tags(self) -> None:
        """Equation 5 with whole tags for words, by trees that never saw the benchmark's test works."""
        hidden = dict(line.split("\t") for line in (self.benchmark / "test_tags.tsv").read_text("utf-8").splitlines())
        with (self.benchmark / "catalogue.csv").open(encoding="utf-8", newline="") as file:
            images = {row["id"]: row["image"] for row in csv.DictReader(file)}
        training = [whole_tags(work, work.tags) for name, work in self.works.items() if name not in hidden]
        tested = [whole_tags(self.works[name], tags.split("|")) for name, tags in hidden.items()]
        for name, prepared in (("the papers' features", plain), ("with the encoder", list)):
            tree = Tree.fit(prepared(training))
            guesses = Guesses.of(tree, training, prepared(tested))
            columns = np.flatnonzero([key.startswith("tag ") for key in tree.vocabulary])
            ranked = np.argsort(-(guesses.chances / tree.word_prior**annotation.DISCOUNT)[:, columns])[:, :3]
            lines = (
                json.dumps({"image": images[work], "tags": [{"tag": tree.word_labels[n]} for n in columns[best]]})
                for work, best in zip(hidden, ranked, strict=True)
            )
            scores = {key: round(mean, 2) for key, (mean, _) in guesses.scores().items()}
            print(f"{name}: {self.scored('tags', chr(10).join(lines))}, {scores}, bits {guesses.information()}")

    def variants(self) -> None:
        training, tested = plain(self.training), plain(self.tested)
        print(f"{'':34}{'seconds':>9}{'leaves':>9}{'log lik':>9}{'rank':>9}{'prior':>9}{'gain':>9}{'alike':>9}")
        base, seconds = timed(partial(Tree.fit, training))
        subjects = groups.by_rarity(annotation.written(base, tested, ["tags"]))
        untagged = [groups.without(document, ["tags"]) for document in tested]

        def row(name: str, tree: Tree, seconds: float, guesses: Guesses) -> None:
            alike = groups.likeness(subjects, groups.levels(tree, untagged)[:2][-1])
            scores, likelihood = guesses.scores(), tree.place(tested).membership.log_likelihood.mean()
            figures = "".join(f"{scores[key][0]:9.2f}" for key in ("rank", "prior", "gain"))
            print(f"{name:34}{seconds:9.1f}{len(tree.leaves):9}{likelihood:9.1f}{figures}{alike:9.3f}", flush=True)

        row("default", base, seconds, Guesses.of(base, training, tested))
        changes = [{"seed": 1}, {"model": "I"}, {"covariance": "block"}, {"shape": "fixed", "depth": 4, "branching": 4}]
        changes += [{"scaling": scaling} for scaling in ("none", "top", "deepen")]
        fits = {"{} {}".format(*next(iter(change.items()))): (training, TreeOptions(**change)) for change in changes}
        fits["unpredictable words dropped"] = (predictable_words(base, training), None)
        fits["unpredictable regions dropped"] = (predictable_regions(base, training), None)
        for name, arguments in fits.items():
            tree, seconds = timed(partial(Tree.fit, *arguments))
            row(name, tree, seconds, Guesses.of(tree, training, tested))
        for strategy in STRATEGIES:
            guesses, seconds = timed(partial(Guesses.of, base, training, tested[::4], strategy))
            row(f"level weights: {strategy}", base, seconds, guesses)

    def illustration(self) -> None:
        """Passages of four words about a tag, and some about other things. Which works have the tag is hidden."""
        rng, tree = np.random.default_rng(0), Tree.fit(self.training)
        placed = tree.place([groups.without(document, ["tags"]) for document in self.tested]).membership
        counts = Counter(tag for document in self.tested for tag in document.tags)
        words = {
            tag: [
                term.key
                for document in self.training
                if tag in document.tags
                for term in document.terms
                if term.field in ("title", "tags") and not term.depth and term.key in tree.reader.vocabulary.columns
            ]
            for tag, count in counts.items()
            if count >= 8
        }
        for strays in (0, 2, 4, 8):
            found = []
            for tag in list(words) * 5:
                others = rng.choice([other for other in words if other != tag], strays)
                passage = tree.query([*rng.choice(words[tag], 4), *(rng.choice(words[other]) for other in others)])
                wanted = [tag in document.tags for document in self.tested]
                ways = tree.model.rank, tree.model.illustrate
                found.append([average_precision_score(wanted, way(passage, placed)) for way in ways])
            conjunction, robust = np.mean(found, axis=0)
            print(f"{strays} stray words: mean average precision {conjunction:.3f} by conjunction, {robust:.3f} robust")

    def retraining(self) -> None:
        everything = range(len(self.corpus))
        first = {
            "a random tenth": [n for n in everything if n % 11],
            "the last tenth": everything[: -len(everything) // 11],
        }
        for name, rows in first.items():
            for features, corpus in (("with the encoder", self.corpus), ("without", plain(self.corpus))):
                old = [corpus[row] for row in rows]
                added = [replace(corpus[row], id=10**9 + row) for row in sorted(set(everything) - set(rows))]
                before = Tree.fit(old)
                after = Tree.fit(old + added, previous=before)
                pairs = grouping.overlaps(before.parents, before.place(old).leaf, after.parents, after.place(old).leaf)
                kept = len({node for overlap, node, _ in pairs if overlap >= 0.5}) / len(before.parents)
                print(f"{name}, {features}: {kept:.1%} of {len(before.parents)} groups have a counterpart")

    def scored(self, measure: str, output: str) -> dict:
        (path := self.folder / f"{measure}.json").write_text(output, "utf-8")
        command = [sys.executable, self.tools / "score.py", measure, self.benchmark, path]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def whole_tags(document: Document, tags: list[str]) -> Document:
    terms = [*groups.without(document, ["tags"]).terms, *(Term(f"tag {tag}", tag, "tags") for tag in tags)]
    return replace(document, text={**document.text, "tags": tags}, terms=terms)


def predictable_words(tree: Tree, corpus: Corpus) -> list[Document]:
    """Without the uninformative words, nor those that their works' pictures make no likelier. Tags are kept."""
    held = sparse.coo_array(tree.reader.vocabulary.counts(document.terms for document in corpus))
    gains = np.bincount(held.col, np.log(tree.annotate(corpus)[held.row, held.col] / tree.word_prior[held.col]))
    dropped = {*tree.uninformative, *(tree.vocabulary[column] for column in np.flatnonzero(gains <= 0))}
    return [
        replace(document, terms=[term for term in document.terms if term.field == "tags" or term.key not in dropped])
        for document in corpus
    ]


def predictable_regions(tree: Tree, corpus: Corpus) -> list[Document]:
    """Without the regions that their work's words make no likelier, unless that is all of them."""
    works, parameters = tree.reader.read(corpus), tree.parameters
    by_words = tree.model.with_settings(vector_precision=0, word_weight=1).membership(works.without_regions())
    logs = parameters.gaussians.log_density(works.regions)
    surplus = by_words.nodes(parameters)[works.owners].toarray() - parameters.priors @ parameters.mixing
    kept = np.split((np.exp(logs - logs.max(1, keepdims=True)) * surplus).sum(1) > 0, works.offsets[1:-1])
    return [
        replace(document, regions={"features": document.regions["features"][mask]}) if mask.any() else document
        for document, mask in zip(corpus, kept, strict=True)
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    trial = Trial(args.folder, args.benchmark, args.tools, args.analysed)
    for part in args.only:
        print(f"\n{part.capitalize()}", flush=True)
        getattr(trial, part)()


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
