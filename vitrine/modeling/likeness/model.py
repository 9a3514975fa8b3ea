"""One version's knowledge of how its works look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, log_expit

from vitrine.modeling.bundle import Arrays, Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.likeness import colours
from vitrine.modeling.likeness.duplicates import near_duplicates
from vitrine.modeling.likeness.evidence import Evidence, Kernel, Match, Verdict
from vitrine.modeling.likeness.example import Example
from vitrine.modeling.likeness.kinds import Kinds
from vitrine.modeling.likeness.packing import packed, unpacked
from vitrine.modeling.likeness.shelf import STAGE, Shelf
from vitrine.modeling.likeness.spaces import Picture, Spaces, as_query, pictures_of

TEACHING_WORKS = 4000
USUAL_WORKS = 500
REGION = Kernel(slope=3.0, rarity=0.02, floor=0.05)
PICTURE = Kernel(slope=0.5, rarity=0.004, floor=1.0)
COPY_LOG_RATIO = 11.0
COLOUR_FLOOR = 0.004


class Learned(NamedTuple):
    spaces: Spaces
    kinds: Kinds
    usual: Shelf  # a sample of the collection, standing for P(item)


def _sample(corpus: Corpus) -> list[Document]:
    """Pictured works from all over the corpus, the same each time."""
    shuffled = (corpus[row] for row in np.random.default_rng(0).permutation(len(corpus)).tolist())
    return list(islice((each for each in shuffled if each.regions is not None), TEACHING_WORKS))


def _learn(corpus: Corpus) -> Learned | None:
    if not (sample := _sample(corpus)):
        return None
    pictures = pictures_of(sample)
    spaces = Spaces.fit(pictures)
    kinds = Kinds.fit(sample, spaces.looks(pictures))
    usual = Shelf.build(sample[:USUAL_WORKS], spaces, kinds)
    assert usual
    return Learned(spaces, kinds, usual)


@dataclass(frozen=True)
class Likeness:
    """Queries are given as the arrays of `regions.analyse` and, where there are any, of `Encoder.describe`."""

    works: int
    learned: Learned | None = None
    shelf: Shelf | None = None
    duplicates: Sequence[tuple[int, int, float]] = field(default_factory=list)
    trained: Shelf | None = None  # for works that were folded in, the shelf of the training

    @classmethod
    def fit(cls, corpus: Corpus, progress: Progress = no_progress) -> Self:
        progress(STAGE, 0, len(corpus))
        if not (learned := _learn(corpus)):
            return cls(len(corpus))
        shelf = Shelf.build(corpus, learned.spaces, learned.kinds, progress)
        assert shelf
        return cls(len(corpus), learned, shelf, near_duplicates(shelf, progress))

    def folded_in(self, documents: Corpus) -> "Likeness":
        """The same judgement over other works."""
        if not self.learned:
            return Likeness.fit(documents)
        shelf = Shelf.build(documents, self.learned.spaces, self.learned.kinds)
        return Likeness(len(documents), self.learned, shelf, trained=self.trained or self.shelf)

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
        query = as_query(self.learned.spaces.regions([Picture(regions, encoding)])[number])
        kernel = REGION.against(self.learned.usual.regions.best(query))

        def judge(works: np.ndarray | None) -> Verdict:
            return kernel(shelf.regions.best(query, works))

        return self._evidence(judge(None), lambda work: shelf.likest_region(work, query), judge)

    def picture(self, regions: Arrays, encoding: Arrays | None) -> Evidence:
        """A whole picture or a crop, which may be a part of a work, look like it, or be of its kind."""
        if not (self.learned and (shelf := self.shelf)):
            return self._silence()
        spaces, kinds, usual = self.learned
        picture = Picture(regions, encoding)
        example, part = Example(regions, spaces.looks([picture])), spaces.as_region(picture)
        kernel = PICTURE.against(example.cosines(usual).blended)
        cosines, copies = example.search(shelf)

        # If the picture comes from a known work, its record says what kind it is.
        home, chances = self.trained or shelf, kinds.chances(example.looks)[0]
        if sources := example.search(home).copies:
            source = max(sources, key=lambda work: sources[work].log_odds)
            sureness = expit(sources[source].log_odds)
            chances *= 1 - sureness
            chances[home.kinds[source]] += sureness
        by_kind = kinds.ratios(chances)
        # A work that looks very like the picture counts as being of the right kind, whatever its record says.
        shortfall = np.maximum(chances @ by_kind - by_kind, 0).astype(np.float32)

        def judge(works: np.ndarray | None) -> Verdict:
            ratio, presence = kernel(cosines if works is None else example.cosines(shelf, works).blended)
            kind = (shelf.kinds if works is None else shelf.kinds[works]).astype(np.intp)
            ratio += np.log(by_kind.take(kind) + presence**2 * shortfall.take(kind))
            for work, (odds, _) in copies.items():
                place = work if works is None else works == work
                # The last term keeps the truest of several sure copies first.
                ratio[place] = np.logaddexp(ratio[place], COPY_LOG_RATIO + 2 * log_expit(odds) + 0.05 * odds)
                presence[place] = np.maximum(presence[place], expit(odds))
            return ratio, presence

        def match(work: int) -> Match:
            if work in copies and copies[work].log_odds > 0:
                return Match(None, copies[work].box, copy=True)
            return shelf.likest_region(work, part)

        return self._evidence(judge(None), match, judge)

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

        def match(work: int) -> Match | None:
            box = colours.patch(shelf.colour_codes[:, work], resembles, cells)
            return Match(None, box) if box else None

        return self._evidence((ratio, np.minimum(fits / 0.5, 1) ** 2), match)

    def similar(self, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        """How like a whole picture each work looks, in standard deviations above a usual work; -inf with no picture."""
        if not (self.learned and self.shelf):
            return np.full(self.works, -np.inf, np.float32)
        query = as_query(self.learned.spaces.looks([Picture(regions, encoding)]).wholes[0])
        usual = self.learned.usual.wholes.best(query)
        scores = (self.shelf.wholes.best(query) - usual.mean()) / max(usual.std(), 0.05)
        return _spread(scores, self.shelf.rows, self.works, -np.inf)

    def _silence(self) -> Evidence:
        return Evidence(np.zeros(self.works, np.float32), np.zeros(self.works, np.float32), lambda row: None)

    def _evidence(
        self,
        verdict: Verdict,
        match: Callable[[int], Match | None],
        judge: Callable[[np.ndarray], Verdict] | None = None,
    ) -> Evidence:
        """From the shelf's numbering, which has only pictured works, to the rows of the corpus."""
        assert self.shelf
        pictured = self.shelf.rows

        def match_row(row: int) -> Match | None:
            work = int(np.searchsorted(pictured, row))
            return match(work) if work < len(pictured) and pictured[work] == row else None

        def exact(rows: np.ndarray) -> Verdict:
            assert judge
            works = np.searchsorted(pictured[:-1], rows)
            ratio, presence = np.where(pictured[works] == rows, judge(works), 0)
            return ratio, presence

        ratio, presence = (_spread(values, pictured, self.works, 0) for values in verdict)
        return Evidence(ratio, presence, match_row, exact if judge and self.shelf.is_pruned else None)


def _spread(values: np.ndarray, rows: np.ndarray, size: int, elsewhere: float) -> np.ndarray:
    if len(rows) == size:
        return values.astype(np.float32, copy=False)
    spread = np.full(size, elsewhere, np.float32)
    spread[rows] = values
    return spread
