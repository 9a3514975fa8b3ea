"""Works' arrays kept in temporary files, so that training on a large collection holds little of them in memory."""

import os
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from vitrine.modeling.bundle import Arrays

# The map of regions is larger than the other arrays together, and no training reads it.
LEFT_OUT = "labels"


class Spool:
    """A file for each name of array, so that a pass over the works reads from the disk only what it uses.

    The files last as long as any of the arrays that it handed out.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tables: dict[str, dict[str, _Column]] = defaultdict(dict)

    def keep(self, kind: str, arrays: Arrays) -> Arrays:
        """Analyses of one kind have the same arrays, which differ only in length."""
        columns = self.tables[kind]
        if not columns:
            columns |= {name: _Column(self.folder, like) for name, like in arrays.items() if name != LEFT_OUT}
        (row,) = {column.append(arrays[name]) for name, column in columns.items()}
        return _Row(columns, row)


class _Column:
    def __init__(self, folder: Path, like: np.ndarray) -> None:
        self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.dtype, self.shape = like.dtype, (-1, *like.shape[1:])
        self.starts = array("q", [0])

    def append(self, values: np.ndarray) -> int:
        self.starts.append(self.starts[-1] + self.file.write(values.tobytes()))
        return len(self.starts) - 2

    def read(self, row: int) -> np.ndarray:
        self.file.flush()
        start, end = self.starts[row : row + 2]
        return np.frombuffer(os.pread(self.file.fileno(), end - start, start), self.dtype).reshape(self.shape)


class _Row(Mapping[str, np.ndarray]):
    __slots__ = ("columns", "row")

    def __init__(self, columns: dict[str, _Column], row: int) -> None:
        self.columns, self.row = columns, row

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name].read(self.row)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)
