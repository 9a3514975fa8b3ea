"""What one training learned about words and tags, apart from the works that it is applied to."""

from dataclasses import dataclass
from typing import Self

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.ranking.features import Features
from vitrine.modeling.ranking.learning import Learner
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.modeling.ranking.tags import Tags
from vitrine.modeling.ranking.weights import Weights
from vitrine.modeling.tree import Tree


@dataclass(frozen=True)
class Knowledge:
    """`learners` give tags from a "whole" work, or from its picture alone: "by_encoding" and "by_gist"."""

    tree: Tree
    features: Features
    tags: Tags
    learners: dict[str, Learner]
    lexicon: Lexicon | None
    weights: dict[str, Weights]

    def to_bundle(self) -> Bundle:
        bundle: Bundle = {"weights": self.weights, "learners": list(self.learners)}
        for name, learner in self.learners.items():
            bundle |= nest(name, vars(learner))
        bundle |= nest("features", self.features.to_bundle()) | nest("tags", self.tags.to_bundle())
        return bundle | nest("lexicon", self.lexicon.to_bundle() if self.lexicon else {})

    @classmethod
    def from_bundle(cls, bundle: Bundle, tree: Tree) -> Self:
        lexicon = unnest("lexicon", bundle)
        return cls(
            tree=tree,
            features=Features.from_bundle(unnest("features", bundle)),
            tags=Tags(**unnest("tags", bundle)),
            learners={name: Learner(**unnest(name, bundle)) for name in bundle["learners"]},
            lexicon=Lexicon(**lexicon) if lexicon else None,
            weights=bundle["weights"],
        )
