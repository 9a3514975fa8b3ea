"""The word ranker alone at any size: CPU time and memory to fit, CPU time of a query, and what pruning changes.

    python -m benchmarks.pruning FOLDER [--analysed HOME] [--works N]

Works past the catalogue's are its own again, each with its picture's vector blended with another's of its class, plus
noise. The text model is not timed, so words that only the larger collection embeds are given another word's vector.
"""

import argparse
import resource
import time
from dataclasses import fields, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.homes import Home
from benchmarks.mixture import Texts
from benchmarks.options import SHARED
from vitrine.modeling.corpus import Document
from vitrine.modeling.language.sensitive import default_never_inferred
from vitrine.modeling.ranking import Ranker, phrases
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.tree import Membership, Tree
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.vectors import encoding_width, image_vectors, leading

QUERIES, TOP = 24, 20


def grown(real: list[Document], count: int, random: np.random.Generator) -> list[Document]:
    vectors, works = image_vectors(real, encoding_width(real)), list(real)
    classes = np.unique([str(work.text.get("classification")) for work in real], return_inverse=True)[1]
    while len(works) < count:
        others = np.empty(len(real), int)
        others[np.argsort(classes, kind="stable")] = np.lexsort((random.random(len(real)), classes))
        shares = random.uniform(0.15, 0.45, (len(real), 1)).astype(np.float32)
        noise = 0.01 * random.standard_normal(vectors.shape, np.float32)
        blends = unit((1 - shares) * vectors + shares * vectors[others] + noise).astype(np.float16)
        for work, blend in zip(real, blends, strict=True):
            text = {**work.text, "accession_number": (f"{len(works)}.1",)}
            works.append(replace(work, id=len(works), text=text, encoding={**work.encoding, "image": blend}))
    return works[:count]


def asked(stack: Stack, text: str) -> tuple[np.ndarray, float]:
    start = time.process_time()
    phrase = phrases.Reader(stack, default_never_inferred(), None).phrase(text)
    best = leading(phrase.presence * (phrase.matched == phrase.size), TOP)
    phrase.causes(best)
    return phrase.presence, 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--analysed", type=Path, metavar="HOME")
    parser.add_argument("--benchmark", type=Path, default=SHARED / "data/museum/benchmark", metavar="DIR")
    parser.add_argument("--works", type=int, default=500_000)
    args = parser.parse_args()
    home = Home(args.folder / "catalogue", args.benchmark / "catalogue.csv", encoder=True, analysed=args.analysed)
    real, random, texts = list(home.documents().values()), np.random.default_rng(0), Texts(args.folder / "texts.pickle")
    tree = Tree.fit(real)
    small = Ranker.fit(real, tree, texts)
    words, taught = small.knowledge.lexicon.words, small.knowledge.tags.taught
    kinds = {"a tag": words[: min(taught, 150)], "another word": words[len(small.knowledge.tags.names) :][:600]}
    queries = {kind: random.choice(pool, QUERIES, replace=False).tolist() for kind, pool in kinds.items()}
    queries["two words"] = [
        " ".join(pair) for pair in random.choice(words[:40] + kinds["another word"][:40], (QUERIES, 2))
    ]

    def measure(ranker: Ranker) -> None:
        stack = Stack(ranker.knowledge, [ranker.index])
        asked(stack, "a horse by a river")
        for kind, chosen in queries.items():
            times, same = [], []
            for text in chosen:
                chances, spent = asked(stack, text)
                times.append(spent)
                if stack.is_pruned and len(times) <= QUERIES // 2:
                    with patch.object(phrases, "SHARPENED", stack.size):
                        same.append(np.isin(leading(chances, TOP), leading(asked(stack, text)[0], TOP)).mean())
            agreement = f", top {TOP} {np.mean(same):.1%} the same as exact" if same else ""
            print(f"  {kind}: median {np.median(times):.1f} ms, worst {max(times):.1f} ms{agreement}", flush=True)

    print(f"{len(real):,} works")
    measure(small)
    corpus, own, rows = grown(real, args.works, random), small.index.inferences.membership, np.arange(args.works)
    membership = Membership(*(getattr(own, field.name)[rows % len(real)] for field in fields(own)))
    start, before = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    stages = {}

    def progress(stage: str, done: int, total: int) -> None:
        stages.setdefault(stage, time.process_time())

    def encode(batch: list[str]) -> np.ndarray:
        return texts([text if text in texts.known else random.choice(words) for text in batch])

    ranker = Ranker.fit(corpus, tree, encode, progress, membership)
    peak = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 2**20
    stored = sum(getattr(value, "nbytes", 0) for value in ranker.to_bundle().values()) / len(corpus)
    print(f"{len(corpus):,} works: {time.process_time() - start:.0f} s, {peak:.2f} GB more, {stored:,.0f} bytes a work")
    spent = np.diff([*stages.values(), time.process_time()])
    print(*(f"  {stage}: {seconds:.0f} s" for stage, seconds in zip(stages, spent, strict=True)), sep="\n", flush=True)
    measure(ranker)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
