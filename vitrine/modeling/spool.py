"""Works' arrays kept in a temporary file, so that training on a large collection holds little of them in memory."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vitrine.modeling.bundle import Arrays

# Larger than all the others together and read for a few works only, so it stays packed.
SELDOM_READ = "labels"


class _Place(NamedTuple):
    start: int
    size: int
    dtype: np.dtype
    shape: tuple[int, ...]


class Spool:
    """The file lasts as long as any of the arrays that it handed out."""

    def __init__(self, folder: Path) -> None:
        self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._layouts: dict[tuple[object, ...], dict[str, _Place]] = {}

    def keep(self, packed: bytes, unpack: Callable[[bytes], Arrays]) -> Arrays:
        arrays = dict(sorted(unpack(packed).items()))
        rest = b"" if arrays.pop(SELDOM_READ, None) is None else packed
        start = self.file.tell()
        self.file.write(b"".join([rest, *(array.tobytes() for array in arrays.values())]))
        self.file.flush()
        return _Spooled(self, start + len(rest), self._layout(arrays), len(rest), unpack)

    def _layout(self, arrays: Arrays) -> dict[str, _Place]:
        key = tuple((name, array.dtype, array.shape) for name, array in arrays.items())
        if key not in self._layouts:
            ends = np.cumsum([array.nbytes for array in arrays.values()]).tolist()
            self._layouts[key] = {
                name: _Place(end - array.nbytes, array.nbytes, array.dtype, array.shape)
                for (name, array), end in zip(arrays.items(), ends, strict=True)
            }
        return self._layouts[key]

    def read(self, start: int, size: int) -> bytes:
        return os.pread(self.file.fileno(), size, start)


class _Spooled(Mapping[str, np.ndarray]):
    __slots__ = ("layout", "packed_size", "spool", "start", "unpack")

    def __init__(
        self, spool: Spool, start: int, layout: dict[str, _Place], packed_size: int, unpack: Callable[[bytes], Arrays]
    ) -> None:
        self.spool, self.start, self.layout, self.packed_size, self.unpack = spool, start, layout, packed_size, unpack

    def __getitem__(self, name: str) -> np.ndarray:
        if name == SELDOM_READ and self.packed_size:
            return self.unpack(self.spool.read(self.start - self.packed_size, self.packed_size))[name]
        start, size, dtype, shape = self.layout[name]
        return np.ndarray(shape, dtype, self.spool.read(self.start + start, size))

    def __iter__(self) -> Iterator[str]:
        return iter([*self.layout, SELDOM_READ] if self.packed_size else self.layout)

    def __len__(self) -> int:
        return len(self.layout) + bool(self.packed_size)
