"""The model of a whole collection: works in, groups and words out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.tree import information
from vitrine.modeling.tree.estimator import HierarchicalMixture
from vitrine.modeling.tree.observations import Observations, distribution
from vitrine.modeling.tree.options import TreeOptions
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.placement import Placement
from vitrine.modeling.tree.reading import Reader
from vitrine.modeling.tree.shape import Sizes
from vitrine.modeling.tree.shards import MapShards, map_here
from vitrine.modeling.tree.summary import Summary, held_out, summarise
from vitrine.modeling.tree.training import Start

# Measured on held-out works; docs/model.md says how.
WEIGHTS: dict[str, Any] = {"word_weight": 0.3, "region_weight": 0.1, "vector_precision": 150.0}
MAX_WORDS = 8000
# A word that is nearly always inferred as a hypernym, such as "external body part", is not shown to people.
MIN_WRITTEN_SHARE = 0.2
# The table of P(word | node) is dense, so a very large tree gets a smaller vocabulary.
MAX_WORD_CELLS = 25_000_000
# A collection that has changed size by more than this factor needs a tree of another size.
MAX_GROWTH = 1.6
OWN = ("size", "informative", "summary")


@dataclass
class Tree:
    options: TreeOptions
    reader: Reader
    model: HierarchicalMixture
    size: int
    informative: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # a mask over the vocabulary
    summary: Summary = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        options: TreeOptions | None = None,
        progress: Progress = no_progress,
        previous: "Tree | None" = None,
        map_shards: MapShards | None = None,
    ) -> Self:
        """Train on all but a few held-out works. The groups of `previous` are the starting point where they suit."""
        if not corpus:
            raise ValueError("There are no works to train on.")
        options, hidden = options or TreeOptions(), held_out(corpus)
        training = [document for document, held in zip(corpus, hidden, strict=True) if not held]
        model = _estimator(options)
        leaves = len(training) / Sizes.of(len(training), model).typical
        most_words = min(MAX_WORDS, int(MAX_WORD_CELLS / leaves * (1 - 1 / options.branching)))
        progress("Reading the works", 0, 2)
        reader = Reader.fit(training, options.features, most_words, np.random.default_rng(options.seed))
        progress("Reading the works", 1, 2)
        tree, start = cls(options, reader, model, len(corpus)), None
        if previous is not None and previous._suits(tree):
            start = Start(previous.parents, previous.place(training).membership.best)
        works = reader.read(training)
        model.fit(works, start=start, progress=progress, map_shards=map_shards or map_here)
        progress("Scoring the tree", 0, 1)
        groups = model.parameters_.topology.level(information.GROUPS)[model.labels_]
        tree.informative = ~information.uninformative(works.words, groups)
        tested = [corpus[row] for row in np.flatnonzero(hidden).tolist()]
        tree.summary = summarise(tree, tested, np.bincount(model.labels_)) | {"warm_start": start is not None}
        return tree

    def _suits(self, new: "Tree") -> bool:
        """Whether the new tree has this one's options, about its size, and the same kinds of feature."""
        return (
            self.options == new.options
            and 1 / MAX_GROWTH <= new.size / self.size <= MAX_GROWTH
            and self.reader.whitening.mean.shape == new.reader.whitening.mean.shape
            and self.reader.guide.encoding_width == new.reader.guide.encoding_width
        )

    @property
    def parameters(self) -> Parameters:
        return self.model.parameters_

    @property
    def parents(self) -> np.ndarray:
        """(nodes,): -1 for the root, which is node 0. Parents come before their children."""
        return self.parameters.topology.parents

    @property
    def leaves(self) -> np.ndarray:
        """The node of each cluster."""
        return self.parameters.topology.leaves

    @property
    def vocabulary(self) -> list[str]:
        return self.reader.vocabulary.keys

    @property
    def word_labels(self) -> list[str]:
        return self.reader.vocabulary.labels

    @property
    def word_prior(self) -> np.ndarray:
        return self.parameters.word_prior

    @property
    def uninformative(self) -> list[str]:
        """The keys of words that all groups emit alike. They stay searchable, but describe nothing."""
        return [self.vocabulary[column] for column in np.flatnonzero(~self.informative)]

    def place(self, documents: Corpus) -> Placement:
        works = self.reader.read(documents)
        return Placement.of(self.parameters, self.model.membership(works), works.vectors)

    def points(self, documents: Corpus) -> np.ndarray:
        """A vector for each work, close for works that the tree would put together."""
        return self.reader.read(documents).vectors

    def query(self, keys: Iterable[str] = (), regions: np.ndarray | None = None) -> Observations:
        """Words and regions' features as a query for `model.rank`, `model.sample` or `model.illustrate`.

        Words outside the vocabulary are left out.
        """
        columns, whitening = self.reader.vocabulary.columns, self.reader.whitening
        counts = Counter(columns[key] for key in keys if key in columns)
        entries = np.array(list(counts.values()), np.float32), np.array(list(counts), np.int32), [0, len(counts)]
        words = sparse.csr_array(entries, shape=(1, len(columns)))
        return Observations.of(words, [whitening(regions) if regions is not None and len(whitening.mean) else ()])

    def node_words(self, node: int, count: int) -> list[str]:
        """The words that the node itself emits most, above their share of the collection: general near the root."""
        emitted = self.parameters.words[:, node]
        return self.top_words(emitted * np.log(emitted / self.word_prior) if node else emitted, count)

    def top_words(self, scores: np.ndarray, count: int) -> list[str]:
        """The labels of the informative words with the highest scores above zero."""
        vocabulary = self.reader.vocabulary
        scores = scores * self.informative * (vocabulary.written >= MIN_WRITTEN_SHARE * vocabulary.holders)
        best = np.argsort(-scores, kind="stable")[: 2 * count]
        return list(dict.fromkeys(self.word_labels[column] for column in best if scores[column] > 0))[:count]

    def annotate(self, documents: Corpus, strategy: str = "average", training: Corpus | None = None) -> np.ndarray:
        """P(word | picture) by equation 5: (documents, vocabulary). The documents' text is not looked at."""
        pictures = self.reader.read([replace(document, text={}, terms=()) for document in documents])
        return self.model.predict_words(pictures, strategy, None if training is None else self.reader.read(training))

    def region_words(self, document: Document) -> np.ndarray:
        """P(word | region) over the informative words, for each of the work's regions: (regions, vocabulary)."""
        return distribution(self.model.region_words(self.reader.read([document])) * self.informative)

    def to_bundle(self) -> Bundle:
        own = {name: getattr(self, name) for name in OWN} | {"options": asdict(self.options)}
        return own | nest("reader", self.reader.to_bundle()) | nest("model", self.model.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        reader = Reader.from_bundle(unnest("reader", bundle))
        model = HierarchicalMixture.from_bundle(unnest("model", bundle))
        return cls(TreeOptions(**bundle["options"]), reader, model, *(bundle[name] for name in OWN))


def _estimator(options: TreeOptions) -> HierarchicalMixture:
    shared = {name: getattr(options, name) for name in ("model", "depth", "branching", "shape", "scaling")}
    blocks = _feature_blocks() if options.covariance == "block" else None
    return HierarchicalMixture(**shared | WEIGHTS, covariance_blocks=blocks, random_state=options.seed)


def _feature_blocks() -> Sequence[Sequence[int]]:
    from vitrine.modeling.regions import FEATURE_BLOCKS  # It loads OpenCV, which nothing else here needs.

    return [list(range(block.start, block.stop)) for block in FEATURE_BLOCKS.values()]
