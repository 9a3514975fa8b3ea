"""The whole evaluation: a few trees are trained on most of a collection and judged on the rest."""

from collections import Counter
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.evaluation import annotation, groups
from vitrine.modeling.evaluation.annotation import Guesses
from vitrine.modeling.tree import Tree, TreeOptions
from vitrine.modeling.tree.information import GROUPS
from vitrine.modeling.tree.scores import estimate
from vitrine.modeling.tree.summary import lot

MIN_WORKS = 30
# A larger collection is represented by a sample, so that an evaluation takes minutes at any size.
MAX_WORKS = 20_000
TESTED_SHARE = 0.2
SEEDS = 3
DEPARTMENT_FIELDS = ("department", "classification")
MIN_DEPARTMENT_WORKS = 10
MAX_DEPARTMENT_SHARE = 0.4

# Numbers, text, lists and dicts alone, so that JSON can hold it.
Findings = dict[str, Any]


class TooFewWorks(ValueError):
    pass


def evaluate(
    corpus: Corpus, options: TreeOptions, department: str | None = None, progress: Progress = no_progress
) -> Findings:
    """`department` is left out of one training; by default it is the largest that the collection can spare."""
    if len(corpus) < MIN_WORKS:
        raise TooFewWorks(f"An evaluation needs at least {MIN_WORKS} works, and there are {len(corpus)}.")
    drawn = sorted(corpus, key=lambda document: lot(f"evaluation {document.id}"))[:MAX_WORKS]
    left_out = _department(drawn, department)
    study = Study(drawn, replace(options, features="both"), progress)
    tree, guesses = study.tree, Guesses.of(study.tree, study.training, study.tested)
    words, placed = guesses.words(), groups.levels(tree, study.hidden)
    return {
        "works": {"collection": len(corpus), "training": len(study.training), "tested": len(study.tested)},
        "options": asdict(study.options),
        "encoder": bool(tree.reader.guide.encoding_width),
        "subject_fields": list(study.fields),
        "shape": {
            "groups": np.bincount(tree.parameters.topology.depths)[1:].tolist(),
            "leaf_sizes": np.bincount(tree.model.labels_).tolist(),
        },
        "likelihood": {
            "passes": tree.model.history_,
            "held_out": estimate(tree.place(study.tested).membership.log_likelihood),
        },
        "annotation": {"subjects": guesses.scores(), "all": guesses.scores(subjects_only=False)},
        "information": guesses.information(),
        "tagging": annotation.overall(words),
        "words": words,
        "uninformative": tree.top_words(tree.word_prior, 40, informative=False),
        "coherence": [{"level": level} | study.coherence(found) for level, found in enumerate(placed, 1)],
        "features": study.features(),
        "stability": study.stability(placed),
        "department": left_out and study.unseen(*left_out),
    }


class Study:
    def __init__(self, drawn: Corpus, options: TreeOptions, progress: Progress) -> None:
        self.options, self.progress, self.trained = options, progress, 0
        count = round(TESTED_SHARE * len(drawn))
        self.tested, self.training = drawn[:count], drawn[count:]
        self.fields = tuple(annotation.subject_fields(self.training))
        # Groups are judged by subjects that the tree was not shown.
        self.hidden = [groups.without(document, self.fields) for document in self.tested]
        self.tree = self.fit(self.training)
        self.subjects = groups.by_rarity(annotation.written(self.tree, self.tested, self.fields))
        self.looks = self.tree.reader.guide.sketcher.of_regions(self.tree.reader.read(self.tested))

    def fit(self, corpus: Corpus, **changes: Any) -> Tree:
        self.progress("Training trees to compare", self.trained, SEEDS + 4)
        self.trained += 1
        return Tree.fit(corpus, replace(self.options, **changes))

    def coherence(self, found: np.ndarray) -> Findings:
        return {"subjects": groups.coherence(self.subjects, found), "looks": groups.coherence(self.looks, found)}

    def features(self) -> list[Findings]:
        """The same collection learned from its words, its pictures and both."""
        trees = {name: self.fit(self.training, features=name) for name in ("words", "regions")} | {"both": self.tree}
        if self.tree.reader.guide.encoding_width:
            trees["both, without the encoder"] = self.fit([replace(work, encoding=None) for work in self.training])
        found = []
        for name, tree in trees.items():
            level = tree.parameters.topology.level(GROUPS)
            row = {"features": name, "groups": len(np.unique(level))}
            row |= self.coherence(level[tree.place(self.hidden).membership.best])
            if name.startswith("both"):
                guesses = Guesses.of(tree, self.training, self.tested)
                row |= {"annotation": guesses.scores(), "information": guesses.information()}
            found.append(row)
        return found

    def stability(self, placed: np.ndarray) -> list[Findings]:
        others = (self.fit(self.training, seed=self.options.seed + step) for step in range(1, SEEDS))
        return groups.stability([placed, *(groups.levels(tree, self.hidden) for tree in others)])

    def unseen(self, field: str, name: str) -> Findings:
        """Annotation of a department's tested works by a tree that saw none of it, and by the one that did."""
        tested = [document for document in self.tested if _value(document, field) == name]
        others = [document for document in self.training if _value(document, field) != name]
        unseen = Guesses.of(self.fit(others), others, tested).scores()
        seen = Guesses.of(self.tree, self.training, tested).scores()
        return {"name": name, "works": len(tested), "unseen": unseen, "seen": seen}


def _value(document: Document, field: str) -> str:
    return next(iter(document.text.get(field, ())), "")


def _department(corpus: Corpus, wanted: str | None) -> tuple[str, str] | None:
    """A field and a value of it."""
    for field in DEPARTMENT_FIELDS:
        for name, count in Counter(_value(document, field) for document in corpus).most_common():
            fits = name and MIN_DEPARTMENT_WORKS <= count <= MAX_DEPARTMENT_SHARE * len(corpus)
            if fits and (wanted is None or name.casefold() == wanted.casefold()):
                return field, name
    if wanted is not None:
        raise TooFewWorks(
            f"No department or classification called {wanted!r} has at least {MIN_DEPARTMENT_WORKS} works"
            f" and at most {MAX_DEPARTMENT_SHARE:.0%} of the collection."
        )
    return None
