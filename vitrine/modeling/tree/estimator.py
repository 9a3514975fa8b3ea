"""The papers' model as an estimator in scikit-learn's manner."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.corpus import Progress, no_progress
from vitrine.modeling.tree import annotation, retrieval
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shards import MapShards, map_here
from vitrine.modeling.tree.training import Start, Training


@dataclass
class HierarchicalMixture(Settings):
    """A tree whose nodes emit words and regions. A work belongs to a leaf, and draws each item from a node above it.

    The constructor's arguments are described in `Settings`. After `fit`:

    parameters_: the tree and all its distributions.
    labels_: the cluster of each training work.
    history_: the mean log likelihood of a work at each pass; with `scaling="subsets"`, of those it holds out.
    """

    def fit(
        self,
        works: Observations,
        *,
        start: Start | None = None,
        progress: Progress = no_progress,
        map_shards: MapShards = map_here,
    ) -> Self:
        if not len(works):
            raise ValueError("There are no works to train on.")
        training = Training(works, self, progress, map_shards)
        self.parameters_, self.history_ = training.run(start), training.history
        self.labels_ = training.best
        return self

    def with_settings(self, **changes: Any) -> Self:
        """The same fitted model, to be used with other settings, such as another weight for regions."""
        model = replace(self, **changes)
        model.parameters_, model.history_ = self.parameters_, self.history_
        return model

    def membership(self, works: Observations) -> Membership:
        works = self._checked(works)
        return Membership.of(self.parameters_, self, works)

    def predict(self, works: Observations) -> np.ndarray:
        """Each work's likeliest cluster."""
        return self.membership(works).best

    def predict_proba(self, works: Observations) -> np.ndarray:
        """P(c | D): (works, clusters)."""
        return self.membership(works).matrix(len(self.parameters_.priors)).toarray()

    def score_samples(self, works: Observations) -> np.ndarray:
        """log P(D) for each work, by equation 1 or 2."""
        return self.membership(works).log_likelihood

    def score(self, works: Observations) -> float:
        return float(self.score_samples(works).mean())

    def predict_words(
        self, works: Observations, strategy: str = "average", training: Observations | None = None
    ) -> np.ndarray:
        """P(word | regions) by equation 5: (works, vocabulary).

        A new picture's level weights are its cluster's "average", are fitted to its "regions" or to its
        "regions and words", or are those of the "training works", which are then passed as `training`.
        """
        works = self._checked(works)
        return annotation.annotate(self.parameters_, self, works, strategy, training)

    def region_words(self, works: Observations) -> np.ndarray:
        """P(word | region) for every region of the works: (all regions, vocabulary)."""
        works = self._checked(works)
        return annotation.region_words(self.parameters_, self, works)

    def rank(self, query: Observations, works: Membership) -> np.ndarray:
        """log P(Q | D) for each work, by equation 3 or 4. The query is one row of words and regions."""
        query = self._checked(query)
        return retrieval.rank(self.parameters_, query, works)

    def sample(self, query: Observations, works: Membership) -> np.ndarray:
        """The works' numbers, drawn from clusters by how likely each is to emit the query."""
        rng = np.random.default_rng(self.random_state)
        query = self._checked(query)
        return retrieval.sample(self.parameters_, query, works, rng)

    def illustrate(self, passage: Observations, works: Membership) -> np.ndarray:
        """How well each work illustrates a passage, whose words may contradict each other."""
        passage = self._checked(passage)
        return retrieval.illustrate(self.parameters_, passage, works)

    def _checked(self, works: Observations) -> Observations:
        """The works, with blanks of the fitted widths for the kinds of item that were left out."""
        if not hasattr(self, "parameters_"):
            raise ValueError("The model has not been fitted: call `fit` first.")
        vocabulary, dimensions = len(self.parameters_.words), self.parameters_.centres.shape[1]
        widths = {
            "words": (works.words.shape[1], vocabulary),
            "regions": (works.regions.shape[1], len(self.parameters_.gaussians.origin)),
            "vectors": (works.vectors.shape[1], dimensions),
        }
        for name, (given, fitted) in widths.items():
            if given not in (0, fitted):
                raise ValueError(f"The {name} have {given} columns, but the model was fitted on {fitted}.")
        if not works.words.shape[1]:
            works = replace(works, words=sparse.csr_array((len(works), vocabulary), dtype=np.float32))
        if not works.vectors.shape[1]:
            works = replace(works, vectors=np.zeros((len(works), dimensions), np.float32))
        return works

    def to_bundle(self) -> Bundle:
        return self.parameters_.to_bundle() | {"settings": self.get_params(), "history": self.history_}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        model = cls(**bundle["settings"])
        model.parameters_, model.history_ = Parameters.from_bundle(bundle), bundle["history"]
        return model
