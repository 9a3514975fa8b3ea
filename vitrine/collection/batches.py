from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH_SIZE = 900


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    """Lists of up to `size` items. The default fits in one SQL `IN` on every database."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
