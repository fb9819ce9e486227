"""Parsing on Dask's workers, which must see the same files. `aog.BernoulliMixture` takes Dask arrays by itself."""

from __future__ import annotations

import ctypes
import math
import platform
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

try:
    import dask
    import dask.dataframe as dd
    import distributed
except ImportError as error:
    raise ImportError("aog.dask needs Dask: pip install 'aog-parse[dask]'") from error

from . import _native, _tables
from ._batch import FolderOptions, Outcome, Output, Page, Paths, collect, list_pages, paths
from ._errors import Error, SkippedWarning
from ._model import Model, native
from ._run import Figures, FilePath, Run, Skipped, check_count
from ._search import Search, Settings, split

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["parse", "parse_to_folder"]

MOST_PAGES = 32


def parse(
    model: Model,
    images: Paths,
    *,
    table: _tables.Table | None = None,
    pages_per_task: int | None = None,
    **options: Unpack[Search],
) -> dd.DataFrame:
    """A lazy data frame with the rows of `aog.parse(model, images).to_pandas(table)`.

    An image that cannot be read is skipped with a warning, and has its `error` in the table of "images".

    Args:
        table: By default a row for each object.
        pages_per_task: By default from 1 to 32, by their number.
        options: Those of `aog.Search`. `threads` are those of a task, and by default one.
    """
    search, run = split(options)
    table = _tables.choose(table, native(model).kind == "scene")
    pages = list_pages(model, images, search, run)
    task = _Task.of(search, run)
    size = _pages_per_task(len(pages), pages_per_task)
    # One node of the graph, so that each worker gets it once, and again only if it was lost.
    restore, state = model.__reduce__()
    shared = dask.delayed(restore)(*state)
    frames = [
        dask.delayed(task.frame)(shared, pages[start : start + size], table, [] if start else run.skipped)
        for start in range(0, len(pages), size)
    ]
    return dd.from_delayed(frames, meta=_tables.frame([], [], table), verify_meta=False)


def parse_to_folder(
    model: Model,
    images: Paths,
    folder: FilePath,
    *,
    resume: bool = False,
    force: bool = False,
    client: distributed.Client | None = None,
    pages_per_task: int | None = None,
    **options: Unpack[FolderOptions],
) -> Figures:
    """`aog.parse_to_folder` on the workers of a client, by default the current one. It returns when all is written.

    The calling process alone writes, so a worker that dies loses nothing. The command can resume its folder too.
    """
    output, rest = Output.split(folder, resume, options)
    search, run = split(rest, force)
    check_count("pages_per_task", pages_per_task)
    try:
        client = client or distributed.get_client()
    except ValueError:
        raise Error("there is no `distributed.Client`; start one, or use `aog.parse_to_folder`") from None
    workers = _Workers(client, model, _Task.of(search, run), pages_per_task)
    try:
        with run:
            return run.figures(_native.parse_to_folder(native(model), paths(images), output, search, workers, run))
    finally:
        client.cancel(list(workers.futures.values()))


def _pages_per_task(pages: int, given: int | None) -> int:
    check_count("pages_per_task", given)
    # Larger tasks spare the scheduler, and more of them keep more workers busy.
    return given or min(max(math.isqrt(pages) // 5, 1), MOST_PAGES)


@cache
def _keep_freed_memory() -> None:
    """Dask has glibc return freed memory at once, which doubles the time of a parse. These are the command's limits."""
    trim_threshold, mmap_threshold = -1, -3
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(trim_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(mmap_threshold, 16 << 20)


@dataclass(frozen=True)
class _Task:
    search: Settings
    run: Run
    # Where relative paths start. A worker has a folder of its own.
    home: Path

    @classmethod
    def of(cls, search: Settings, run: Run) -> _Task:
        return cls(search, replace(run, threads=run.threads or 1, progress_bar=False, skipped=[]), Path.cwd())

    def outcomes(self, model: Model, pages: list[Page]) -> list[Outcome]:
        _keep_freed_memory()
        located = [(str(self.home / file), page) for file, page in pages]
        return _native.parse_pages(native(model), located, self.search, self.run)

    def frame(self, model: Model, pages: list[Page], table: _tables.Table, unlisted: list[Skipped]) -> pd.DataFrame:
        parses, skipped = collect(pages, self.outcomes(model, pages))
        for file, cause in skipped:
            distributed.warn(f"skipped {file}: {cause}", SkippedWarning)
        return _tables.frame(parses, [*unlisted, *skipped], table)


@dataclass
class _Workers:
    client: distributed.Client
    model: Model
    task: _Task
    size: int | None
    # By the index of their first page, until they are fetched.
    futures: dict[int, distributed.Future] = field(default_factory=dict)
    fetched: dict[int, Outcome] = field(default_factory=dict)

    def begin(self, pages: list[Page]) -> None:
        self.size = size = _pages_per_task(len(pages), self.size)
        restore, state = self.model.__reduce__()
        shared = self.client.submit(restore, *state, pure=False)
        # The folder is written in order, so the earliest are needed first.
        for start in range(0, len(pages), size):
            share = pages[start : start + size]
            self.futures[start] = self.client.submit(self.task.outcomes, shared, share, priority=-start, pure=False)

    def take(self, index: int) -> Outcome:
        if index not in self.fetched:
            start = index - index % (self.size or 1)
            self.fetched.update(enumerate(self.futures[start].result(), start))
            del self.futures[start]
        return self.fetched.pop(index)
