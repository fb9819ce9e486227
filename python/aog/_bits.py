"""Rows of numbers as packed bits."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from ._errors import Error

Packed = NDArray[np.uint8]
# The bytes of packed rows, their number and their columns.
Rows = tuple[bytes, int, int]

# Sparse rows are made dense so many values at a time.
BLOCK = 1 << 22


def width(columns: int) -> int:
    """The bytes of a row, which is padded to 64 bits."""
    return (columns + 63) // 64 * 8


def pack(values: Any, threshold: float | None) -> Packed:
    """A value above the threshold is ON. Without one, all must be 0 or 1."""
    values = check_array(values, accept_sparse="csr", ensure_min_samples=0)
    count, columns = values.shape
    packed = np.zeros((count, width(columns)), np.uint8)
    step = max(BLOCK // columns, 1)
    for start in range(0, count, step):
        block = values[start : start + step]
        block = block.toarray() if sparse.issparse(block) else block
        if threshold is None and np.any((block != 0) & (block != 1)):
            raise Error("with `binarize=None`, every value must be 0 or 1")
        bits = np.packbits(block > float(threshold or 0), axis=1, bitorder="little")
        packed[start : start + step, : bits.shape[1]] = bits
    return packed


def unpack(data: bytes, columns: int) -> Packed:
    packed = np.frombuffer(data, np.uint8).reshape(-1, width(columns))
    return np.unpackbits(packed, axis=1, count=columns, bitorder="little")


def rows(packed: Packed, columns: int) -> Rows:
    return packed.tobytes(), len(packed), columns
