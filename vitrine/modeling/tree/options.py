"""What an admin may choose about a training."""

from dataclasses import dataclass

from vitrine.modeling.tree import settings

CHOICES = settings.CHOICES | {"features": ("both", "words", "regions"), "covariance": ("diagonal", "block")}
MAX_DEPTH = 8
MAX_BRANCHING = 16


@dataclass(frozen=True)
class TreeOptions:
    """`features` says whether the tree learns from words, from pictures or from both. For the others see `Settings`."""

    model: str = "II"
    depth: int | None = None
    branching: int = 8
    features: str = "both"
    covariance: str = "diagonal"
    shape: str = "data"
    scaling: str = "subsets"
    seed: int = 0

    def __post_init__(self) -> None:
        settings.check_choices(self, CHOICES)
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise ValueError(f"depth must be from 1 to {MAX_DEPTH}, not {self.depth!r}.")
        if not 2 <= self.branching <= MAX_BRANCHING:
            raise ValueError(f"branching must be from 2 to {MAX_BRANCHING}, not {self.branching!r}.")
