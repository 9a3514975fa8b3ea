"""What is kept of each pictured work for searching by look: about four kilobytes."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.corpus import Corpus, Progress, no_progress
from vitrine.modeling.likeness import colours
from vitrine.modeling.likeness.evidence import Match
from vitrine.modeling.likeness.kinds import Kinds
from vitrine.modeling.likeness.spaces import Spaces
from vitrine.modeling.likeness.vectors import Index, quantised

STAGE = "Indexing pictures"


@dataclass(frozen=True)
class Shelf:
    """Every array but `rows` is in the order of `rows`, which says where in the corpus each pictured work is."""

    rows: np.ndarray
    wholes: Index
    surfaces: Index
    regions: Index
    boxes: np.ndarray  # (regions, 4) in 255ths
    kinds: np.ndarray
    miniatures: np.ndarray
    aspects: np.ndarray
    colour_codes: np.ndarray  # (cells, works), so that a query reads only the rows that it needs
    colour_counts: np.ndarray  # (palette, works)

    @classmethod
    def build(cls, corpus: Corpus, spaces: Spaces, kinds: Kinds, progress: Progress = no_progress) -> Self | None:
        """None if no work has a picture."""
        # Bytes appended in place cost no more than the result; a list of small arrays would cost thrice as much.
        buffers: dict[str, bytearray] = defaultdict(bytearray)
        entry: dict[str, np.ndarray] = {}
        for row, document in enumerate(corpus):
            progress(STAGE, row, len(corpus))
            if (regions := document.regions) is None:
                continue
            codes = colours.codes_of(regions["swatches"])
            entry = {
                "rows": np.array([row]),
                "wholes": quantised(spaces.whole(regions, document.encoding))[None],
                "surfaces": quantised(spaces.surface(regions["surfaces"])),
                "regions": quantised(spaces.regions(regions, document.encoding)),
                "region_counts": np.array([len(regions["boxes"])]),
                "boxes": np.round(regions["boxes"] * 255).astype(np.uint8),
                "kinds": np.array([kinds.kind_of(spaces, document.text, regions, document.encoding)], np.uint8),
                "miniatures": regions["miniature"][None],
                "aspects": regions["aspect"],
                "colour_codes": codes[None],
                "colour_counts": colours.counts_of(codes)[None],
            }
            for name, array in entry.items():
                buffers[name] += array.tobytes()
        if not entry:
            return None
        arrays = {name: np.frombuffer(buffers[name], a.dtype).reshape(-1, *a.shape[1:]) for name, a in entry.items()}
        works = len(arrays["rows"])
        return cls(
            wholes=Index.build(arrays.pop("wholes"), np.ones(works, int)),
            surfaces=Index.build(arrays.pop("surfaces"), np.full(works, len(entry["surfaces"]))),
            regions=Index.build(arrays.pop("regions"), arrays.pop("region_counts")),
            colour_codes=arrays.pop("colour_codes").T.copy(),
            colour_counts=arrays.pop("colour_counts").T.copy(),
            **arrays,
        )

    def likest_region(self, work: int, query: np.ndarray) -> Match:
        number = int(self.regions.of_work(work, query).argmax())
        left, top, right, bottom = (self.boxes[self.regions.starts[work] + number] / 255).tolist()
        return Match(number, (left, top, right, bottom))
