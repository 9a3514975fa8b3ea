"""Everything that search keeps about one set of works: those of a training, or some added since."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ranking.postings import tables_from_bundle, tables_to_bundle
from vitrine.modeling.ranking.records import Records
from vitrine.modeling.ranking.senses import Senses
from vitrine.modeling.ranking.sightings import Sightings
from vitrine.modeling.ranking.values import Values
from vitrine.modeling.tree.membership import Membership


@dataclass(frozen=True)
class Inferences:
    """What a trained model makes of the works."""

    membership: Membership
    learned: np.ndarray  # (taught tags, works)
    sightings: Sightings | None

    def to_bundle(self) -> Bundle:
        parts = nest("membership", vars(self.membership))
        sightings = nest("sightings", self.sightings.to_bundle()) if self.sightings else {}
        return {"learned": self.learned} | parts | sightings

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        sightings = unnest("sightings", bundle)
        return cls(
            membership=Membership(**unnest("membership", bundle)),
            learned=bundle["learned"],
            sightings=Sightings.from_bundle(sightings) if sightings else None,
        )


@dataclass(frozen=True)
class Index:
    """Rows follow the documents that it was made of. Before any training it has no inferences."""

    ids: np.ndarray
    describable: np.ndarray
    records: Records
    senses: Senses
    values: Values
    inferences: Inferences | None

    @classmethod
    def of(cls, corpus: Corpus, inferences: Inferences | None = None) -> Self:
        ids = np.array([document.id for document in corpus], np.int64)
        describable = np.array([document.describable for document in corpus], bool)
        return cls(ids, describable, Records.of(corpus), Senses.of(corpus), Values.of(corpus), inferences)

    def __len__(self) -> int:
        return len(self.ids)

    def to_bundle(self) -> Bundle:
        bundle: Bundle = {"ids": self.ids, "describable": self.describable}
        for name in ("records", "senses", "values"):
            bundle |= nest(name, tables_to_bundle(getattr(self, name)))
        return bundle | nest("inferences", self.inferences.to_bundle() if self.inferences else {})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            ids=bundle["ids"],
            describable=bundle["describable"],
            records=Records(**tables_from_bundle(unnest("records", bundle))),
            senses=Senses(**tables_from_bundle(unnest("senses", bundle))),
            values=Values(**tables_from_bundle(unnest("values", bundle))),
            inferences=Inferences.from_bundle(unnest("inferences", bundle)),
        )
