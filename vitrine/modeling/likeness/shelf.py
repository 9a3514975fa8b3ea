"""What is kept of each pictured work for searching by look: a little over two kilobytes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.likeness import colours
from vitrine.modeling.likeness.evidence import Match
from vitrine.modeling.likeness.index import Index
from vitrine.modeling.likeness.kinds import Kinds
from vitrine.modeling.likeness.miniatures import Miniatures, compressed
from vitrine.modeling.likeness.spaces import Spaces, pictures_of, stacked
from vitrine.modeling.likeness.vectors import quantised

STAGE = "Indexing pictures"
WORKS_AT_ONCE = 256


def _entries(rows: Sequence[int], documents: Sequence[Document], spaces: Spaces, kinds: Kinds) -> Arrays:
    pictures = pictures_of(documents)
    looks, codes = spaces.looks(pictures), colours.codes_of(stacked(pictures, "swatches"))
    boxes = [each.regions["boxes"] for each in pictures]
    miniatures = [compressed(each.regions["miniature"]) for each in pictures]
    return {
        "rows": np.array(rows),
        "wholes": quantised(looks.wholes),
        "surfaces": quantised(looks.surfaces),
        "regions": quantised(spaces.regions(pictures)),
        "region_counts": np.array(list(map(len, boxes))),
        "boxes": np.round(np.concatenate(boxes) * 255).astype(np.uint8),
        "kinds": kinds.of(documents, looks).astype(np.uint8),
        "miniatures": np.concatenate(miniatures),
        "miniature_sizes": np.array(list(map(len, miniatures))),
        "aspects": stacked(pictures, "aspect")[:, 0],
        "colour_codes": codes,
        "colour_counts": colours.counts_of(codes),
    }


def _all_entries(corpus: Corpus, spaces: Spaces, kinds: Kinds, progress: Progress) -> dict[str, np.ndarray]:
    """One pass over the corpus. Bytes appended in place cost no more than the result; joining a list costs twice."""
    buffers: dict[str, bytearray] = defaultdict(bytearray)
    entries: Arrays = {}
    pictured = ((row, document) for row, document in enumerate(corpus) if document.regions is not None)
    while block := dict(islice(pictured, WORKS_AT_ONCE)):
        progress(STAGE, min(block), len(corpus))
        entries = _entries(list(block), list(block.values()), spaces, kinds)
        for name, array in entries.items():
            buffers[name] += array.tobytes()
    return {
        name: np.frombuffer(buffers[name], each.dtype).reshape(-1, *each.shape[1:]) for name, each in entries.items()
    }


@dataclass(frozen=True, eq=False)
class Shelf:
    """Everything else is in the order of `rows`, which says where in the corpus each pictured work is."""

    rows: np.ndarray
    wholes: Index
    surfaces: Index
    regions: Index
    boxes: np.ndarray  # (regions, 4) in 255ths
    kinds: np.ndarray
    miniatures: Miniatures
    colour_codes: np.ndarray  # (cells, works), so that a query reads only the rows that it needs
    colour_counts: np.ndarray  # (palette, works)

    @classmethod
    def build(cls, corpus: Corpus, spaces: Spaces, kinds: Kinds, progress: Progress = no_progress) -> Self | None:
        """None if no work has a picture."""
        if not (arrays := _all_entries(corpus, spaces, kinds, progress)):
            return None
        works, views, width = arrays["surfaces"].shape
        starts = np.concatenate([[0], arrays.pop("miniature_sizes").cumsum()])
        return cls(
            regions=Index.build(arrays.pop("regions"), arrays.pop("region_counts")),
            wholes=Index.build(arrays.pop("wholes"), np.ones(works, int)),
            surfaces=Index.build(arrays.pop("surfaces").reshape(-1, width), np.full(works, views)),
            miniatures=Miniatures(arrays.pop("miniatures"), starts, arrays.pop("aspects")),
            colour_codes=arrays.pop("colour_codes").T.copy(),
            colour_counts=arrays.pop("colour_counts").T.copy(),
            **arrays,
        )

    @property
    def is_pruned(self) -> bool:
        return any(index.is_pruned for index in (self.wholes, self.surfaces, self.regions))

    def likest_region(self, work: int, query: np.ndarray) -> Match:
        number = int(self.regions.of_work(work, query).argmax())
        left, top, right, bottom = (self.boxes[self.regions.starts[work] + number] / 255).tolist()
        return Match(number, (left, top, right, bottom))
