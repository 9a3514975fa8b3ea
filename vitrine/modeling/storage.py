"""Bundles as files: kept in the database in chunks, and mapped from a local cache that processes share.

A file is named by its SHA-256 and checked against it as it enters the cache. Checking gigabytes again in every new
process would take seconds, so it is then sealed with a modification time that any later write would change.
"""

import hashlib
import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from django.conf import settings

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.models import Chunk

CHUNK_BYTES = 8 * 2**20
# A file this young may belong to a version whose transaction is still open.
UNCOMMITTED_SECONDS = 600
SEALED_AT = 1_000_000_000
# The name under which a bundle's values other than arrays are kept together.
VALUES = ""

Manifest = dict[str, str]


class Damaged(Exception):
    """The database no longer holds a file as it was stored."""


def store(bundle: Bundle, **owner: Any) -> Manifest:
    """Write a bundle for its owner, `version=` or `job=`, and return the hash of each of its files."""
    arrays = {name: value for name, value in bundle.items() if isinstance(value, np.ndarray)}
    values = {name: value for name, value in bundle.items() if name not in arrays}
    manifest = {}
    for name, value in (arrays | {VALUES: values}).items():
        with _new_file() as file:
            if name == VALUES:
                file.write(json.dumps(value, allow_nan=False).encode())
            else:
                np.save(file, value, allow_pickle=False)
            manifest[name] = digest = _digest(file)
            if not Chunk.objects.filter(digest=digest, **owner).exists():
                file.seek(0)
                for position, data in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
                    Chunk.objects.create(digest=digest, position=position, data=data, **owner)
            _seal(file, digest)
    return manifest


def fetch(manifest: Manifest) -> Bundle:
    paths = {name: _cached(digest) for name, digest in manifest.items()}
    values = json.loads(paths.pop(VALUES).read_bytes())
    # A plain view of the mapping, because slicing np.memmap itself is several times slower.
    return values | {name: np.asarray(np.load(path, mmap_mode="r")) for name, path in paths.items()}


def _cache_folder() -> Path:
    folder = Path(settings.VITRINE_HOME) / "cache" / "models"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _path(digest: str) -> Path:
    return _cache_folder() / f"{digest}.bin"


@contextmanager
def _new_file() -> Iterator[IO[bytes]]:
    with tempfile.TemporaryDirectory(dir=_cache_folder()) as folder, (Path(folder) / "part").open("w+b") as file:
        yield file


def _seal(file: IO[bytes], digest: str) -> None:
    file.flush()
    os.fsync(file.fileno())
    os.utime(file.name, (SEALED_AT, SEALED_AT))
    Path(file.name).replace(_path(digest))


def _cached(digest: str) -> Path:
    with suppress(FileNotFoundError):
        if _path(digest).stat().st_mtime == SEALED_AT:
            return _path(digest)
    evict_dropped_files()
    with _new_file() as file:
        file.writelines(_chunks(digest))
        if _digest(file) != digest:
            raise Damaged(f"The stored model file {digest[:12]} is missing or damaged. Train again, or roll back.")
        _seal(file, digest)
    return _path(digest)


def evict_dropped_files() -> None:
    """Free the cache of what the database no longer holds. A process that still maps such a file keeps its copy."""
    stored = set(Chunk.objects.filter(position=0).values_list("digest", flat=True))
    for path in _cache_folder().glob("*.bin"):
        with suppress(FileNotFoundError):
            if path.stem not in stored and time.time() - path.stat().st_ctime > UNCOMMITTED_SECONDS:
                path.unlink()


def _chunks(digest: str) -> Iterator[bytes]:
    # Several owners may hold the same file; any one copy of each position will do.
    rows = dict(Chunk.objects.filter(digest=digest).values_list("position", "pk"))
    for position in sorted(rows):
        yield from Chunk.objects.filter(pk=rows[position]).values_list("data", flat=True)


def _digest(file: Any) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()
