"""One version's knowledge of how its works look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, log_expit

from vitrine.modeling.bundle import Arrays, Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.likeness import colours
from vitrine.modeling.likeness.duplicates import near_duplicates
from vitrine.modeling.likeness.evidence import Evidence, Kernel, Match
from vitrine.modeling.likeness.kinds import Kinds
from vitrine.modeling.likeness.locating import SURE_ODDS, Detail, Found
from vitrine.modeling.likeness.packing import packed, unpacked
from vitrine.modeling.likeness.shelf import STAGE, Shelf
from vitrine.modeling.likeness.spaces import Spaces, as_query

TEACHING_WORKS = 4000
USUAL_WORKS = 500
REGION = Kernel(slope=3.0, rarity=0.02, floor=0.05)
PICTURE = Kernel(slope=1.0, rarity=0.006, floor=0.5)
# The share of a picture's cosine that comes from its best close-up, without and with the encoder.
CLOSE_UP_SHARE = (0.5, 0.15)
# Candidates searched for a copy of the query: the second batch only if the first holds none.
SHORTLISTS = (slice(0, 16), slice(16, 96))
COPY_LOG_RATIO = 11.0
COLOUR_FLOOR = 0.004


class Learned(NamedTuple):
    spaces: Spaces
    kinds: Kinds
    usual: Shelf  # a sample of the collection, standing for P(item)


def _sample(corpus: Corpus, count: int) -> list[Document]:
    """Up to `count` pictured works, the same each time."""
    chosen = []
    for row in np.random.default_rng(0).permutation(len(corpus)).tolist():
        if (document := corpus[row]).regions is not None:
            chosen.append(document)
            if len(chosen) == count:
                break
    return chosen


def _best_first(scores: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return best[np.argsort(-scores[best], kind="stable")]


@dataclass(frozen=True)
class Likeness:
    """Queries are given as the arrays of `regions.analyse` and, where there are any, of `Encoder.describe`."""

    works: int
    learned: Learned | None = None
    shelf: Shelf | None = None
    duplicates: Sequence[tuple[int, int, float]] = field(default_factory=list)

    @classmethod
    def fit(cls, corpus: Corpus, progress: Progress = no_progress) -> Self:
        progress(STAGE, 0, len(corpus))
        if not (sample := _sample(corpus, TEACHING_WORKS)):
            return cls(len(corpus))
        spaces = Spaces.fit(sample)
        kinds = Kinds.fit(sample, spaces)
        usual, shelf = Shelf.build(sample[:USUAL_WORKS], spaces, kinds), Shelf.build(corpus, spaces, kinds, progress)
        assert usual and shelf
        return cls(len(corpus), Learned(spaces, kinds, usual), shelf, near_duplicates(shelf, progress))

    def folded_in(self, documents: Corpus) -> "Likeness":
        """The same judgement over other works."""
        if not self.learned:
            return Likeness.fit(documents)
        return Likeness(len(documents), self.learned, Shelf.build(documents, self.learned.spaces, self.learned.kinds))

    def to_bundle(self) -> Bundle:
        bundle = {"works": self.works, "duplicates": self.duplicates}
        for name, part in (("learned", self.learned), ("shelf", self.shelf)):
            bundle |= nest(name, packed(part)) if part else {}
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        learned, shelf = unnest("learned", bundle), unnest("shelf", bundle)
        return cls(
            bundle["works"],
            unpacked(Learned, learned) if learned else None,
            unpacked(Shelf, shelf) if shelf else None,
            [(one, other, cosine) for one, other, cosine in bundle["duplicates"]],
        )

    def near_duplicates(self, limit: int) -> Sequence[tuple[int, int, float]]:
        """Two rows and their likeness, up to 1, likest first."""
        return self.duplicates[:limit]

    def region(self, regions: Arrays, encoding: Arrays | None, number: int) -> Evidence:
        """One region of a picture, against each work's likest region."""
        if not (self.learned and (shelf := self.shelf)):
            return self._silence()
        query = as_query(self.learned.spaces.regions(regions, encoding)[number])
        ratio, presence = REGION(shelf.regions.best(query), self.learned.usual.regions.best(query))
        return self._evidence(ratio, presence, lambda work: shelf.likest_region(work, query))

    def picture(self, regions: Arrays, encoding: Arrays | None) -> Evidence:
        """A whole picture or a crop, which may be a part of a work, look like it, or be of its kind."""
        if not (self.learned and (shelf := self.shelf)):
            return self._silence()
        spaces, kinds, usual = self.learned
        whole, surface = as_query(spaces.whole(regions, encoding)), spaces.surface(regions["surfaces"][0])
        share = CLOSE_UP_SHARE[spaces.knows(encoding)]
        as_whole, as_part = shelf.wholes.best(whole), shelf.surfaces.best(surface)
        cosines = (1 - share) * as_whole + share * as_part
        ratio, presence = PICTURE(
            cosines, (1 - share) * usual.wholes.best(whole) + share * usual.surfaces.best(surface)
        )
        ratio += kinds.log_ratios(kinds.chances(spaces, regions, encoding))[shelf.kinds]

        copies = _copies(shelf, regions, as_part, cosines)
        for work, (odds, _) in copies.items():
            # The last term keeps the truest of several sure copies first.
            ratio[work] = np.logaddexp(ratio[work], COPY_LOG_RATIO + 2 * log_expit(odds) + 0.05 * odds)
            presence[work] = max(presence[work], expit(odds))
        part = spaces.as_region(regions, encoding)

        def match(work: int) -> Match:
            if work in copies and copies[work].log_odds > 0:
                return Match(None, copies[work].box, copy=True)
            return shelf.likest_region(work, part)

        return self._evidence(ratio, presence, match)

    def colour(
        self, rgb: tuple[int, int, int], place: tuple[float, float] | None = None, size: float | None = None
    ) -> Evidence:
        """A colour anywhere or around x, y, filling about `size` of the picture; all in 0..1."""
        if not (self.learned and (shelf := self.shelf)):
            return self._silence()
        resembles = colours.resemblance(rgb)
        cells = None if place is None else colours.window(place, size)

        def fit(works: Shelf) -> np.ndarray:
            if cells is None:
                return colours.fit_anywhere(works.colour_counts, resembles, size)
            return colours.fit_in_place(works.colour_codes, resembles, cells)

        fits = fit(shelf)
        ratio = np.log((COLOUR_FLOOR + fits**2) / (COLOUR_FLOOR + (fit(self.learned.usual) ** 2).mean()))
        return self._evidence(
            ratio,
            np.minimum(fits / 0.5, 1) ** 2,
            lambda work: (
                Match(None, box) if (box := colours.patch(shelf.colour_codes[:, work], resembles, cells)) else None
            ),
        )

    def similar(self, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        """How like a whole picture each work looks, in standard deviations above a usual work; -inf with no picture."""
        scores = np.full(self.works, -np.inf, np.float32)
        if self.learned and self.shelf:
            query = as_query(self.learned.spaces.whole(regions, encoding))
            usual = self.learned.usual.wholes.best(query)
            scores[self.shelf.rows] = (self.shelf.wholes.best(query) - usual.mean()) / max(usual.std(), 0.05)
        return scores

    def _silence(self) -> Evidence:
        return Evidence(np.zeros(self.works, np.float32), np.zeros(self.works, np.float32), lambda row: None)

    def _evidence(self, ratio: np.ndarray, presence: np.ndarray, match: Callable[[int], Match | None]) -> Evidence:
        """Spread what was found for the pictured works over the whole corpus."""
        assert self.shelf
        rows = self.shelf.rows
        spread = np.zeros((2, self.works), np.float32)
        spread[0, rows], spread[1, rows] = ratio, presence

        def match_row(row: int) -> Match | None:
            work = int(np.searchsorted(rows, row))
            return match(work) if work < len(rows) and rows[work] == row else None

        return Evidence(spread[0], spread[1], match_row)


def _copies(shelf: Shelf, regions: Arrays, *rankings: np.ndarray) -> dict[int, Found]:
    """Look for the query inside the works that lead any of the rankings."""
    leaders = zip(*(_best_first(scores, SHORTLISTS[-1].stop).tolist() for scores in rankings), strict=True)
    shortlist = list(dict.fromkeys(chain.from_iterable(leaders)))
    detail = Detail(regions["miniature"], regions["aspect"][0])
    copies: dict[int, Found] = {}
    for batch in SHORTLISTS:
        works = shortlist[batch]
        found = detail.found_in(list(shelf.miniatures[works]), shelf.aspects[works])
        copies |= {works[number]: each for number, each in found.items() if each.log_odds > -SURE_ODDS}
        if any(each.log_odds > SURE_ODDS for each in copies.values()):
            break
    return copies
