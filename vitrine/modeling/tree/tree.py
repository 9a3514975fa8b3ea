"""The model of a whole collection: works in, groups and words out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.tree import branches, information
from vitrine.modeling.tree.estimator import HierarchicalMixture
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations, distribution
from vitrine.modeling.tree.options import TreeOptions
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.placement import Placement
from vitrine.modeling.tree.reading import Reader
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shape import Sizes
from vitrine.modeling.tree.shards import MapShards, map_here
from vitrine.modeling.tree.summary import Summary, divide, summarise
from vitrine.modeling.tree.topology import Topology
from vitrine.modeling.tree.training import Start
from vitrine.modeling.tree.viewer import Viewer

# Measured on held-out works; docs/model.md says how.
WEIGHTS: dict[str, Any] = {"word_weight": 0.3, "region_weight": 0.1, "vector_precision": 150.0}
# At most, in a round. Further passes fit the training works better and held-out works no better.
PASSES = 5
MAX_WORDS = 8000
# The vocabulary and the works' vectors are learned from this many works.
SAMPLE = 20_000
# A larger collection gets a tree of the size that suits it, learned from this many of its works.
MAX_TRAINING_WORKS = 160_000
LEAST_SAMPLED_LEAF = 16
# A word that is nearly always inferred as a hypernym, such as "external body part", is not shown to people.
MIN_WRITTEN_SHARE = 0.2
# The table of P(word | node) is dense, so a very large tree gets a smaller vocabulary.
MAX_WORD_CELLS = 25_000_000
# A collection that has changed size by more than this factor needs a tree of another size.
MAX_GROWTH = 1.6
OWN = ("size", "newest", "informative", "summary")


@dataclass
class Tree:
    options: TreeOptions
    reader: Reader
    model: HierarchicalMixture
    viewer: Viewer
    size: int
    newest: int  # the highest id among its works
    informative: np.ndarray  # a mask over the vocabulary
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
        options = options or TreeOptions()
        rng, (training, tested) = np.random.default_rng(options.seed), divide(corpus, MAX_TRAINING_WORKS)
        model = _estimator(options, len(training), len(corpus) - len(tested))
        sizes = Sizes.of(len(training), model)
        most_words = min(MAX_WORDS, int(MAX_WORD_CELLS / (1 + sum(sizes.groups))))
        progress("Reading the works", 0, 2)
        sampled = np.sort(rng.permutation(len(training))[:SAMPLE])
        sample = [training[row] for row in sampled.tolist()]
        reader, points = Reader.fit(sample, options.features, most_words, options.seed)
        progress("Reading the works", 1, 2)

        new = np.array([previous is None or document.id > previous.newest for document in training])
        if previous is not None and previous._suits(options, len(corpus), new):
            clusters, known = previous.place(training).membership.best, ~new[sampled]
            kept = branches.of_groups(points[known], previous.branch_of[clusters[sampled][known]])
            parents, added = previous.parents, branches.added(kept, points, ~known, sizes, rng)
        else:
            clusters, kept = np.zeros(len(training), int), points[:0]
            parents, added = np.array([-1]), branches.chosen(points, sizes, model, rng)
        reader = reader.with_branches(np.vstack([kept, added]))
        works = reader.read(training)
        # Each added branch begins as one leaf below the root.
        parents = np.append(parents, np.zeros(len(added), int))
        first, fresh = len(Topology(parents).leaves) - len(added), reader.guide.branch_of(works.vectors) - len(kept)
        start = Start(parents, np.where(fresh >= 0, first + fresh, clusters), finished=len(kept) > 0)
        model.fit(works, start=start, progress=progress, map_shards=map_shards or map_here)

        progress("Scoring the tree", 0, 1)
        groups = model.parameters_.topology.level(information.GROUPS)[model.labels_]
        pictures, centres = reader.pictures(sample)[1], model.parameters_.centres
        viewer = Viewer.fit(pictures, works.vectors[sampled], model.labels_[sampled], centres)
        informative = ~information.uninformative(works.words, groups)
        tree = cls(options, reader, model, viewer, len(corpus), max(document.id for document in corpus), informative)
        tree.summary = summarise(tree, tested, np.bincount(model.labels_)) | {"warm_start": start.finished}
        return tree

    def _suits(self, options: TreeOptions, size: int, new: np.ndarray) -> bool:
        """Whether a tree of these options and this many works, of which some are `new`, can start from this one."""
        return self.options == options and size * MAX_GROWTH >= self.size and (~new).mean() * MAX_GROWTH >= 1

    @property
    def branch_of(self) -> np.ndarray:
        """The node at the top level above each cluster."""
        return self.parameters.topology.paths[:, :2][:, -1]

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
        """The works are read a batch at a time, so that only the result grows with their number."""
        return Placement.joined(map(self._place, self.reader.batches(documents)), len(documents))

    def _place(self, works: Observations) -> Placement:
        membership, points = self.model.membership(works), self.reader.guide.without_branches(works.vectors)
        leaves = self.leaves[membership.clusters[:, :2]].astype(np.int32)
        typicality = np.exp(-np.square(works.vectors - self.parameters.centres[membership.best]).sum(1))
        return Placement(leaves[:, 0], leaves[:, -1], typicality, points.astype(np.float16), membership)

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

    def top_words(self, scores: np.ndarray, count: int, informative: bool = True) -> list[str]:
        """The labels of the informative words, or of the others, with the highest scores above zero."""
        vocabulary = self.reader.vocabulary
        scores = (
            scores * (self.informative == informative) * (vocabulary.written >= MIN_WRITTEN_SHARE * vocabulary.holders)
        )
        best = np.argsort(-scores, kind="stable")[: 2 * count]
        return list(dict.fromkeys(self.word_labels[column] for column in best if scores[column] > 0))[:count]

    def annotate(self, documents: Corpus, strategy: str = "average", training: Corpus | None = None) -> np.ndarray:
        """P(word | picture) by equation 5: (documents, vocabulary). The documents' text is not looked at."""
        known = None
        if training is not None:
            known = replace(self._pictures(training), words=self.reader.vocabulary.counts(d.terms for d in training))
        return self._seeing.predict_words(self._pictures(documents), strategy, known)

    def place_pictures(self, documents: Corpus) -> Membership:
        """The clusters that the works' pictures point to, as for a visitor's upload. `leaves` has their nodes."""
        return self._seeing.membership(self._pictures(documents))

    def region_words(self, document: Document) -> np.ndarray:
        """P(word | region) over the informative words, for each of the work's regions: (regions, vocabulary)."""
        if document.terms:
            chances = self.model.region_words(self.reader.read([document]))
        else:
            chances = self._seeing.region_words(self._pictures([document]))
        return distribution(chances * self.informative)

    def _pictures(self, documents: Corpus) -> Observations:
        return self.viewer(*self.reader.pictures(documents))

    @cached_property
    def _seeing(self) -> HierarchicalMixture:
        return self.viewer.model(self.model)

    def to_bundle(self) -> Bundle:
        own = {name: getattr(self, name) for name in OWN} | {"options": asdict(self.options)}
        own |= nest("viewer", self.viewer.to_bundle())
        return own | nest("reader", self.reader.to_bundle()) | nest("model", self.model.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        reader = Reader.from_bundle(unnest("reader", bundle))
        model = HierarchicalMixture.from_bundle(unnest("model", bundle))
        viewer = Viewer.from_bundle(unnest("viewer", bundle))
        return cls(TreeOptions(**bundle["options"]), reader, model, viewer, *(bundle[name] for name in OWN))


def _estimator(options: TreeOptions, sampled: int, works: int) -> HierarchicalMixture:
    shared = {name: getattr(options, name) for name in ("model", "depth", "branching", "shape", "scaling")}
    if sampled < works:
        shared["leaf_size"] = max(Sizes.of(works, Settings()).typical * sampled / works, LEAST_SAMPLED_LEAF)
    blocks = _feature_blocks() if options.covariance == "block" else None
    return HierarchicalMixture(
        **shared | WEIGHTS, covariance_blocks=blocks, max_passes=PASSES, random_state=options.seed
    )


def _feature_blocks() -> Sequence[Sequence[int]]:
    from vitrine.modeling.regions import FEATURE_BLOCKS  # It loads OpenCV, which nothing else here needs.

    return [list(range(block.start, block.stop)) for block in FEATURE_BLOCKS.values()]
