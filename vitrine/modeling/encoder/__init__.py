"""The optional image and text encoder. Importing this package loads neither PyTorch nor the model."""

from vitrine.modeling.encoder.encoding import INPUT_SIZE, Encoder, region_vectors
from vitrine.modeling.encoder.naming import DEFAULT_NAME, EncoderError, available, version

__all__ = ["DEFAULT_NAME", "INPUT_SIZE", "Encoder", "EncoderError", "available", "region_vectors", "version"]
