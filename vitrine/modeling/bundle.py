"""The shape in which learned things are handed to storage."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

# Each value is a numeric array or something that JSON can hold. Arrays come back read-only and memory-mapped.
Bundle = dict[str, Any]
Arrays = Mapping[str, np.ndarray]

Value = TypeVar("Value")


def nest(prefix: str, bundle: Mapping[str, Value]) -> dict[str, Value]:
    return {f"{prefix}.{name}": value for name, value in bundle.items()}


def unnest(prefix: str, bundle: Mapping[str, Value]) -> dict[str, Value]:
    start = f"{prefix}."
    return {name.removeprefix(start): value for name, value in bundle.items() if name.startswith(start)}
