"""The encoder's vectors for training's words, stored like analyses so that each is made once."""

import hashlib
from collections.abc import Sequence

import numpy as np

from vitrine.collection.batches import batched
from vitrine.modeling import analyses
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import TextEncoder
from vitrine.modeling.models import Analysis


def remembering(encode: TextEncoder) -> TextEncoder:
    method = analyses.method(analyses.TEXT)

    def vectors(texts: Sequence[str]) -> np.ndarray | None:
        keys = {text: hashlib.sha256(text.encode()).hexdigest() for text in texts}
        found: dict[str, Arrays] = {}
        for batch in batched(keys.values()):
            found |= analyses.read(analyses.TEXT, method, batch)
        if missing := [text for text, key in keys.items() if key not in found]:
            if (made := encode(missing)) is None:
                return None
            new = {keys[text]: {"vector": vector} for text, vector in zip(missing, made, strict=True)}
            rows = (Analysis(method=method, input_hash=key, data=analyses.pack(analyses.TEXT, new[key])) for key in new)
            Analysis.objects.bulk_create(rows, ignore_conflicts=True)
            found |= new
        return np.array([found[keys[text]]["vector"] for text in texts])

    return vectors
