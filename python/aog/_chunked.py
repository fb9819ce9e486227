"""A mixture's rows in a Dask array, of which no process ever holds more than some chunks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from . import _bits, _native
from ._errors import Error
from ._run import Run

# Statistics that one task merges.
FAN_IN = 8


class Chunked:
    def __init__(self, values: Any, threshold: float | None) -> None:
        values = values.to_dask_array(lengths=True) if hasattr(values, "to_dask_array") else values
        if values.ndim != 2:
            raise Error(f"expected rows and columns, and not an array of the shape {values.shape}")
        if np.isnan(values.shape).any():
            values = values.copy().compute_chunk_sizes()
        if values.numblocks[1] > 1:
            values = values.rechunk({0: "auto", 1: -1})
        self.count: int = values.shape[0]
        self.columns: int = values.shape[1]
        chunks = (values.chunks[0], (_bits.width(self.columns),))
        self._packed = values.map_blocks(_bits.pack, threshold, chunks=chunks, meta=np.empty((0, 0), np.uint8))

    def sample(self, count: int, seed: int) -> _bits.Packed:
        """Rows that do not depend on the chunks."""
        chosen = np.sort(np.random.default_rng(seed).choice(self.count, min(count, self.count), replace=False))
        starts = np.cumsum((0, *self._packed.chunks[0]))[:-1]
        shares = zip(self._blocks(), np.split(chosen, np.searchsorted(chosen, starts[1:])), starts, strict=True)
        taken = [dask.delayed(np.take)(block, own - start, axis=0) for block, own, start in shares]
        return np.concatenate(dask.compute(*taken))

    def statistics(self, mixture: _native.Mixture) -> str:
        """One E-step. The tree of merges is fixed, so the sums do not depend on the workers."""
        shared = dask.delayed(mixture, traverse=False)
        parts = [dask.delayed(_statistics)(shared, block, self.columns) for block in self._blocks()]
        while len(parts) > 1:
            parts = [dask.delayed(_merged)(parts[at : at + FAN_IN]) for at in range(0, len(parts), FAN_IN)]
        total: str = parts[0].compute()
        return total

    def map(self, work: Callable[[_bits.Packed, Run], NDArray[np.float64]], columns: int) -> da.Array:
        """Lazily, so many numbers for each row."""
        chunks = (self._packed.chunks[0], (columns,))
        return self._packed.map_blocks(partial(_apply, work), chunks=chunks, meta=np.empty((0, 0)))

    def _blocks(self) -> list[Any]:
        return list(self._packed.to_delayed().ravel())


def _run() -> Run:
    return Run(threads=1, progress_bar=False)


def _apply(work: Callable[[_bits.Packed, Run], NDArray[np.float64]], block: _bits.Packed) -> NDArray[np.float64]:
    return work(block, _run())


def _statistics(mixture: _native.Mixture, block: _bits.Packed, columns: int) -> str:
    return mixture.statistics(_bits.rows(block, columns), _run())


def _merged(parts: list[str]) -> str:
    return _native.merge_statistics(parts, _run())
