"""A picture given as a query: how like it each work looks, and which works it is a part of."""

from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.likeness.locating import SURE_ODDS, Detail, Found
from vitrine.modeling.likeness.shelf import Shelf
from vitrine.modeling.likeness.spaces import Looks, as_query
from vitrine.modeling.vectors import leading

# The share of a picture's cosine that comes from its best close-up, without and with the encoder.
CLOSE_UP_SHARE = (0.5, 0.15)
# Candidates searched for a copy of the query: a batch only if those before it hold none.
SHORTLISTS = (slice(0, 8), slice(8, 96))


class Cosines(NamedTuple):
    as_part: np.ndarray
    blended: np.ndarray


class Search(NamedTuple):
    cosines: np.ndarray  # of every work
    copies: dict[int, Found]


# Each batch of works folded in asks the training's shelf about the same picture.
_latest: WeakKeyDictionary[Shelf, tuple[bytes, Search]] = WeakKeyDictionary()


class Example:
    def __init__(self, regions: Arrays, looks: Looks) -> None:
        self.looks, self.detail = looks, Detail(regions["miniature"], regions["aspect"][0])

    def cosines(self, shelf: Shelf, works: np.ndarray | None = None) -> Cosines:
        share = CLOSE_UP_SHARE[bool(self.looks.encoded.any())]
        as_whole = shelf.wholes.best(as_query(self.looks.wholes[0]), works)
        as_part = shelf.surfaces.best(self.looks.surfaces[0, 0], works)
        return Cosines(as_part, (1 - share) * as_whole + share * as_part)

    def search(self, shelf: Shelf) -> Search:
        key = self.detail.miniature.tobytes() + self.looks.wholes.tobytes()
        if (latest := _latest.get(shelf)) is None or latest[0] != key:
            _latest[shelf] = latest = key, self._search(shelf)
        return latest[1]

    def _search(self, shelf: Shelf) -> Search:
        """Copies are looked for inside the works that lead on either cosine."""
        cosines = self.cosines(shelf)
        leaders = zip(*(leading(each, SHORTLISTS[-1].stop).tolist() for each in cosines), strict=True)
        shortlist = list(dict.fromkeys(chain.from_iterable(leaders)))
        copies: dict[int, Found] = {}
        for batch in SHORTLISTS:
            found = self.detail.found_in({work: shelf.miniatures.of(work) for work in shortlist[batch]})
            copies |= {work: each for work, each in found.items() if each.log_odds > -SURE_ODDS}
            if any(each.log_odds > SURE_ODDS for each in copies.values()):
                break
        return Search(cosines.blended, copies)
