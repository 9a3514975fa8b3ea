"""Reading model versions: which one is live, and its parts, loaded once in each process."""

from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from vitrine.modeling.models import ModelVersion, Publication

if TYPE_CHECKING:
    import numpy as np

    from vitrine.modeling.bundle import Bundle
    from vitrine.modeling.likeness import Likeness
    from vitrine.modeling.ranking import Ranker
    from vitrine.modeling.tree import Tree


class Model:
    """One version's parts, each mapped on first use."""

    def __init__(self, version: ModelVersion) -> None:
        self.version = version

    def bundle(self, part: str) -> "Bundle":
        from vitrine.modeling import storage

        return storage.fetch(self.version.manifest[part])

    @cached_property
    def work_ids(self) -> "np.ndarray":
        """The works that it was trained on, ascending. Every part's rows are in this order."""
        return self.bundle("works")["ids"]

    @cached_property
    def groups(self) -> "Bundle":
        return self.bundle("groups")

    @cached_property
    def tree(self) -> "Tree":
        from vitrine.modeling.tree import Tree

        return Tree.from_bundle(self.bundle("tree"))

    @cached_property
    def likeness(self) -> "Likeness":
        from vitrine.modeling.likeness import Likeness

        return Likeness.from_bundle(self.bundle("likeness"))

    @cached_property
    def ranker(self) -> "Ranker":
        from vitrine.modeling.ranking import Ranker

        return Ranker.from_bundle(self.bundle("ranker"), self.tree)


Identity = tuple[int, datetime]


def state() -> tuple[Identity | None, int]:
    """The live version's identity and the stamp of curators' latest change, in one small query."""
    row = Publication.objects.values_list("live", "live__created_at", "curation").first()
    pk, created_at, curation = row or (None, None, 0)
    return ((pk, created_at) if pk and created_at else None), curation


def live() -> ModelVersion | None:
    current, _ = state()
    return model_of(current).version if current else None


def identity(version: ModelVersion) -> Identity:
    return version.pk, version.created_at


def model(version: ModelVersion) -> Model:
    return model_of(identity(version))


# Room for the live version and one that an admin previews. The time tells a restored database's versions apart.
@lru_cache(maxsize=2)
def model_of(which: Identity) -> Model:
    return Model(ModelVersion.objects.get(pk=which[0]))
