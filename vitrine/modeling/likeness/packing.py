"""Nested records of arrays to a flat bundle, and back."""

from typing import Any, TypeVar, get_type_hints

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest

Record = TypeVar("Record")


def _is_record(kind: Any) -> bool:
    return hasattr(kind, "__dataclass_fields__") or hasattr(kind, "_fields")


def packed(record: Any) -> Bundle:
    bundle: Bundle = {}
    for name, kind in get_type_hints(type(record)).items():
        value = getattr(record, name)
        bundle |= nest(name, packed(value)) if _is_record(kind) else {name: value}
    return bundle


def unpacked(record: type[Record], bundle: Bundle) -> Record:
    values = {}
    for name, kind in get_type_hints(record).items():
        value = unpacked(kind, unnest(name, bundle)) if _is_record(kind) else bundle[name]
        # A plain view of a mapped file is several times quicker to slice than np.memmap.
        values[name] = np.asarray(value) if kind is np.ndarray else value
    return record(**values)
