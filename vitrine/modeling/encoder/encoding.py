"""Pictures, regions and texts as vectors in one space."""

from collections.abc import Sequence

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.encoder.naming import EncoderError, available

# The longest side worth passing in: the model squeezes every picture into a square, long scrolls too.
INPUT_SIZE = 800
PICTURES_AT_ONCE = 4
TEXTS_AT_ONCE = 16
# Far more than the 64 tokens that the model reads.
MAX_TEXT_LENGTH = 1000


def region_vectors(encoding: Arrays) -> np.ndarray:
    """The unit vectors (R, E) of an encoding's regions, which are stored as int8 directions."""
    directions = np.asarray(encoding["regions"], np.float32)
    return directions / np.linalg.norm(directions, axis=-1, keepdims=True)


def _patch_shares(labels: np.ndarray, grid: int) -> np.ndarray:
    """How much of each of the grid's patches lies in each region: (R, grid * grid)."""
    rows, columns = (((np.arange(side) + 0.5) * grid / side).astype(int) for side in labels.shape)
    cells = labels.astype(int) * grid**2 + rows[:, None] * grid + columns
    counts = np.bincount(cells.ravel(), minlength=(int(labels.max()) + 1) * grid**2).reshape(-1, grid**2)
    return counts / np.maximum(counts.sum(0), 1)


class Encoder:
    """A loaded model. Text fits a picture with probability sigmoid(scale * cosine + bias), as it was trained."""

    def __init__(self, name: str) -> None:
        if not available(name):
            raise EncoderError("No encoder is set, or its libraries are missing: install vitrine[vision].")
        try:
            from vitrine.modeling.encoder.towers import Towers

            self.towers = Towers(name)
        except Exception as error:  # the hub, safetensors and PyTorch share no narrower base
            reason = str(error).strip().partition("\n")[0]
            raise EncoderError(f"The encoder {name} could not be loaded: {reason}") from error
        self.scale: float = self.towers.scale
        self.bias: float = self.towers.bias

    def describe(self, pictures: Sequence[np.ndarray], regions: Sequence[Arrays | None]) -> list[Arrays]:
        """For each picture, "image": unit float16 (E,), and "regions": int8 (R, E), empty where regions is None."""
        starts = range(0, len(pictures), PICTURES_AT_ONCE)
        tokens = (each for start in starts for each in self.towers.tokens(pictures[start : start + PICTURES_AT_ONCE]))
        return [self.pool(*pair) for pair in zip(tokens, regions, strict=True)]

    def pool(self, tokens: np.ndarray, regions: Arrays | None) -> Arrays:
        """The cheap half of `describe`: from one picture's patch tokens to its vectors."""
        masks = np.ones((1, len(tokens)))
        if regions is not None:
            # Attention is so peaked that a patch which barely overlaps a region could otherwise speak for it.
            masks = np.vstack([masks, _patch_shares(regions["labels"], self.towers.grid) ** 4])
        vectors = self.towers.pooled(tokens, masks)
        directions = 127 * vectors[1:] / np.abs(vectors[1:]).max(1, keepdims=True)
        return {"image": vectors[0].astype(np.float16), "regions": directions.round().astype(np.int8)}

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """Unit float32 vectors: (texts, E)."""
        vectors = np.empty((len(texts), self.towers.dimensions), np.float32)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            batch = slice(start, start + TEXTS_AT_ONCE)
            vectors[batch] = self.towers.sentences([text[:MAX_TEXT_LENGTH] for text in texts[batch]])
        return vectors
