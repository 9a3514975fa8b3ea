"""Bundles as files: kept in the database in chunks, and mapped from a local cache that processes share.

A bundle's file is its arrays in NumPy's .npy format, end to end. It is named by its SHA-256 and checked against that
as it enters the cache. Checking gigabytes again in every new process would take seconds, so it is then sealed with a
modification time that any later write would change.
"""

import fcntl
import hashlib
import json
import mmap
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypedDict

import numpy as np
from django.conf import settings

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.models import Chunk

CHUNK_BYTES = 8 * 2**20
# A file this young may belong to a version whose transaction is still open.
UNCOMMITTED_SECONDS = 600
# An unfinished file this old was left by a process that was killed.
ABANDONED_SECONDS = 24 * 3600
SEALED_AT = 1_000_000_000
# The name under which a bundle's values other than arrays are kept together, as the bytes of their JSON.
VALUES = ""


class Manifest(TypedDict):
    digest: str
    offsets: dict[str, int]


class Damaged(Exception):
    """The database no longer holds a file as it was stored."""


class Draft:
    """A bundle on disk only, so that its memory is free long before the transaction that stores it."""

    def __init__(self, bundle: Bundle, file: IO[bytes]) -> None:
        arrays = {name: value for name, value in bundle.items() if isinstance(value, np.ndarray)}
        values = {name: value for name, value in bundle.items() if name not in arrays}
        arrays[VALUES] = np.frombuffer(json.dumps(values, allow_nan=False).encode(), np.uint8)
        offsets = {}
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % np.lib.format.ARRAY_ALIGN))
            offsets[name] = file.tell()
            np.lib.format.write_array(file, array, version=(1, 0), allow_pickle=False)
        self.file, self.manifest = file, Manifest(digest=_digest(file), offsets=offsets)

    def store(self, **owner: Any) -> Manifest:
        """Write it to the database for its owner, `version=` or `job=`."""
        digest = self.manifest["digest"]
        if not Chunk.objects.filter(digest=digest, **owner).exists():
            self.file.seek(0)
            for position, data in enumerate(iter(partial(self.file.read, CHUNK_BYTES), b"")):
                Chunk.objects.create(digest=digest, position=position, data=data, **owner)
        _seal(self.file, digest)
        return self.manifest


@contextmanager
def new_file() -> Iterator[IO[bytes]]:
    with tempfile.TemporaryDirectory(dir=_cache_folder()) as folder, (Path(folder) / "part").open("w+b") as file:
        yield file


def store(bundle: Bundle, **owner: Any) -> Manifest:
    with new_file() as file:
        return Draft(bundle, file).store(**owner)


def fetch(manifest: Manifest) -> Bundle:
    with _cached(manifest["digest"]).open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    arrays = {name: _array_at(mapped, offset) for name, offset in manifest["offsets"].items()}
    return json.loads(arrays.pop(VALUES).tobytes()) | arrays


def evict_dropped_files() -> None:
    """Free the cache of what the database no longer holds. A process that still maps such a file keeps its copy."""
    stored = set(Chunk.objects.filter(position=0).values_list("digest", flat=True))
    for path in _cache_folder().glob("*.bin"):
        with suppress(FileNotFoundError):
            if path.stem not in stored and time.time() - path.stat().st_ctime > UNCOMMITTED_SECONDS:
                path.unlink()
    for path in _cache_folder().glob("*/part"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_ctime > ABANDONED_SECONDS:
                path.unlink()


def _array_at(mapped: mmap.mmap, offset: int) -> np.ndarray:
    mapped.seek(offset + np.lib.format.MAGIC_LEN)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(mapped)
    return np.ndarray(shape, dtype, mapped, mapped.tell(), order="F" if is_fortran else "C")


def _cache_folder() -> Path:
    folder = Path(settings.VITRINE_HOME) / "cache" / "models"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _path(digest: str) -> Path:
    return _cache_folder() / f"{digest}.bin"


def _seal(file: IO[bytes], digest: str) -> None:
    file.flush()
    os.fsync(file.fileno())
    os.utime(file.name, (SEALED_AT, SEALED_AT))
    Path(file.name).replace(_path(digest))


def _cached(digest: str) -> Path:
    if not _is_sealed(digest):
        # One process downloads, and the others wait for it.
        with (_cache_folder() / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _is_sealed(digest):
                _download(digest)
    return _path(digest)


def _is_sealed(digest: str) -> bool:
    with suppress(FileNotFoundError):
        return _path(digest).stat().st_mtime == SEALED_AT
    return False


def _download(digest: str) -> None:
    evict_dropped_files()
    # Several owners may hold the same file; the newest copy is the one that a training made to replace a bad one.
    rows = dict(Chunk.objects.filter(digest=digest).order_by("pk").values_list("position", "pk"))
    with new_file() as file:
        for position in sorted(rows):
            file.writelines(Chunk.objects.filter(pk=rows[position]).values_list("data", flat=True))
        if _digest(file) != digest:
            raise Damaged(
                f"The stored model file {digest[:12]} is missing or damaged. Roll back, or run `vitrine train --force`."
            )
        _seal(file, digest)


def _digest(file: Any) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()
