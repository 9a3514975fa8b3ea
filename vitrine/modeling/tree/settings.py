"""The choices that define a model and how it is trained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

CHOICES = {"model": ("I", "II"), "shape": ("data", "fixed"), "scaling": ("none", "subsets", "top", "deepen")}


def check_choices(chosen: object, offered: Mapping[str, Sequence[str]]) -> None:
    for name, choices in offered.items():
        if getattr(chosen, name) not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(chosen, name)!r}.")


@dataclass
class Settings:
    """
    model: "I" gives each work its own level weights (equation 1), "II" each cluster (equation 2).
    depth: levels below the root; None sizes the tree to the number of works.
    branching: children of a node: on average where `shape` is "data", exactly where it is "fixed".
    leaf_size: works in a typical leaf, where `depth` is None; None suits it to the number of works.
    shape: "data" splits, merges and prunes by held-out likelihood; "fixed" is the papers' rigid tree.
    covariance_blocks: groups of feature columns that covary; None is a diagonal covariance.
    scaling: the papers' ways to scale: rounds on random "subsets", membership kept for the "top" clusters,
        a shallow tree first and then "deepen", or "none".
    word_weight, region_weight: exponents on the probability of each word and each region.
    vector_precision: one over the variance of works' vectors around their leaf's centre; at 0 they only shape the tree.
    smoothing: strength of the priors on all parameters; 0 is plain maximum likelihood.
    top_clusters, negligible: a work keeps at most this many clusters, and none under this share of its best.
    refits: EM steps that fit one work's level weights in Model I.
    max_passes, tolerance: EM stops after this many passes, or when a pass gains fewer nats a work.
    """

    model: str = "II"
    depth: int | None = None
    branching: int = 8
    leaf_size: float | None = None
    shape: str = "data"
    covariance_blocks: Sequence[Sequence[int]] | None = None
    scaling: str = "none"
    word_weight: float = 1.0
    region_weight: float = 1.0
    vector_precision: float = 0.0
    smoothing: float = 1.0
    top_clusters: int = 20
    negligible: float = 1e-3
    refits: int = 3
    max_passes: int = 12
    tolerance: float = 0.01
    random_state: int = 0

    def __post_init__(self) -> None:
        check_choices(self, CHOICES)
        least = {
            "branching": 2,
            "leaf_size": 1,
            "top_clusters": 1,
            "max_passes": 1,
            "depth": 0,
            "refits": 0,
            "smoothing": 0,
        }
        for name, bound in (least | {"word_weight": 0, "region_weight": 0, "vector_precision": 0}).items():
            if (value := getattr(self, name)) is not None and not value >= bound:
                raise ValueError(f"{name} must be at least {bound}, not {value!r}.")
        if not 0 <= self.negligible < 1:
            raise ValueError(f"negligible must be at least 0 and under 1, not {self.negligible!r}.")

    def get_params(self) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(Settings)}
