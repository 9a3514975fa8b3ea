"""Loading ahead what a search needs, so that the first is quick and processes forked afterwards share the memory."""

import numpy as np

from vitrine.modeling import versions, word_rules
from vitrine.modeling.ranking.lexicon import EVERYDAY
from vitrine.search.indexing.layers import Layer
from vitrine.search.indexing.snapshot import Contents, Snapshot
from vitrine.search.items import Colour, Words
from vitrine.search.scoring import Verdict


def warm() -> None:
    """It starts no thread and doesn't wake the encoder."""
    live, curation = versions.state()
    if live:
        model = versions.model_of(live)
        contents = Contents(model, {Layer.trained(model): np.ones(len(model.work_ids), bool)})
        snapshot = Snapshot(contents, word_rules.never_inferred(curation), behind=False, wait=False)
        verdict = Verdict(snapshot, [Words(EVERYDAY[0]), Colour((0, 0, 0))])
        verdict.hits(verdict.best(np.flatnonzero(verdict.listed), 1))
