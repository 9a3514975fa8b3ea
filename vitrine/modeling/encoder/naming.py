"""What can be said of an encoder from its name, without loading it."""

import hashlib
from importlib.util import find_spec
from pathlib import Path

DEFAULT_NAME = "google/siglip2-base-patch16-224"
# Change it whenever the same weights would give different stored arrays.
RECIPE = 1
SAMPLED_BLOCKS = 64
BLOCK_BYTES = 1024


class EncoderError(Exception):
    """The encoder can't be used; the message says why, in words for an admin."""


def available(name: str) -> bool:
    """Whether an encoder is asked for and its libraries are installed. Its download may still fail."""
    return name.strip().lower() not in ("", "none") and all(map(find_spec, ("torch", "transformers")))


def version(name: str) -> str:
    """A short key under which vectors can be compared. A folder is known by its content, wherever it lies."""
    folder = Path(name)
    if not folder.is_dir():
        return f"{RECIPE}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        size = path.stat().st_size
        with path.open("rb") as file:
            for block in range(SAMPLED_BLOCKS):
                file.seek(size * block // SAMPLED_BLOCKS)
                digest.update(file.read(BLOCK_BYTES))
    return f"{RECIPE}-{digest.hexdigest()[:16]}"
