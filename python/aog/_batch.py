"""Parsing many files."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, SupportsIndex, Unpack, cast, overload

from . import _native, _tables
from ._errors import Error
from ._findings import Findings
from ._images import is_path
from ._model import Model, native
from ._run import Figures, FilePath, Run, Skipped
from ._search import Search, Settings, split

if TYPE_CHECKING:
    import pandas as pd

Paths = FilePath | Iterable[FilePath]
# A file, and a page of it from 1.
Page = tuple[str, int]
# Whether a page was parsed; and its results, or else the cause.
Outcome = tuple[bool, str]


class Parses(list[Findings]):
    """The findings of each image, in order. Those that could not be read are in `skipped`."""

    def __init__(self, parses: Iterable[Findings] = (), skipped: Iterable[Skipped] = (), is_scene: bool = False):
        super().__init__(parses)
        self.skipped = list(skipped)
        self._is_scene = is_scene

    @overload
    def __getitem__(self, index: SupportsIndex) -> Findings: ...
    @overload
    def __getitem__(self, index: slice) -> Parses: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Findings | Parses:
        if isinstance(index, slice):
            return Parses(super().__getitem__(index), (), self._is_scene)
        return super().__getitem__(index)

    def to_pandas(self, table: _tables.Table | None = None) -> pd.DataFrame:
        """As `Findings.to_pandas`. The table of "images" also has those that were skipped, with their `error`."""
        return _tables.frame(self, self.skipped, _tables.choose(table, self._is_scene))


class FolderOptions(Search, total=False):
    """What `parse_to_folder` also writes, as the command's flags of these names do."""

    report: bool
    coco: bool | FilePath
    labelme: bool
    imagej: bool
    tps: bool
    deeplabcut: bool
    scale: str


@dataclass(frozen=True)
class Output:
    """A folder, as the native module reads it."""

    folder: FilePath
    resume: bool
    coco_ids: FilePath | None
    coco: bool = False
    report: bool = False
    labelme: bool = False
    imagej: bool = False
    tps: bool = False
    deeplabcut: bool = False
    scale: str | None = None

    @classmethod
    def split(cls, folder: FilePath, resume: bool, options: FolderOptions) -> tuple[Output, Search]:
        rest = options.copy()
        coco, scale = rest.pop("coco", False), rest.pop("scale", None)
        flags = {name: bool(dict(rest).get(name)) for name in ("report", "labelme", "imagej", "tps", "deeplabcut")}
        search = cast(Search, {name: value for name, value in rest.items() if name not in flags})
        return cls(folder, resume, coco if is_path(coco) else None, bool(coco), scale=scale, **flags), search


class Workers(Protocol):
    """Parses a folder's pages elsewhere."""

    def begin(self, pages: list[Page]) -> None: ...
    def take(self, index: int) -> Outcome: ...


def parse(model: Model, images: Paths, **options: Unpack[Search]) -> Parses:
    """Parses every page of some files, on all cores. One that cannot be read is skipped with a warning.

    Args:
        images: Image files, folders of them, or COCO or TPS files that list them.
        options: Those of `aog.Search`.
    """
    search, run = split(options)
    with run:
        pages = list_pages(model, images, search, run)
        parses, skipped = collect(pages, _native.parse_pages(native(model), pages, search, run))
        for file, cause in skipped:
            run.skip(file, cause)
    return Parses(parses, run.skipped, model.kind == "scene")


def parse_to_folder(
    model: Model,
    images: Paths,
    folder: FilePath,
    *,
    resume: bool = False,
    force: bool = False,
    **options: Unpack[FolderOptions],
) -> Figures:
    """Writes the output folder of `aog parse`, and returns the figures of its `--json`.

    Args:
        images: As for `aog.parse`.
        resume: Keeps what an interrupted run finished.
        force: Whether earlier results may be overwritten. Labels and corrections never are.
        options: Those of `aog.Search`; and the command's report, labelme, imagej, coco, tps, deeplabcut and scale.
    """
    output, rest = Output.split(folder, resume, options)
    search, run = split(rest, force)
    with run:
        return run.figures(_native.parse_to_folder(native(model), paths(images), output, search, None, run))


def paths(images: Paths) -> list[FilePath]:
    is_one = is_path(images) or not isinstance(images, Iterable)
    items = [images] if is_one else list(cast("Iterable[FilePath]", images))
    if not all(map(is_path, items)):
        raise TypeError("expected paths; an image in memory is for `Model.parse`")
    return cast("list[FilePath]", items)


def list_pages(model: Model, images: Paths, search: Settings, run: Run) -> list[Page]:
    """Refuses at once what would fail on every image."""
    native(model).check(search)
    named = paths(images)
    if named and not any(Path(path).exists() for path in named):
        raise FileNotFoundError(f"{named[0]}: no such file or folder")
    pages = _native.pages(named, run)
    if not pages:
        raise Error("there is no image to parse" + "".join(f"; {file}: {cause}" for file, cause in run.skipped[:1]))
    return pages


def collect(pages: list[Page], outcomes: list[Outcome]) -> tuple[list[Findings], list[Skipped]]:
    parses, skipped = [], []
    for (file, page), (is_parsed, text) in zip(pages, outcomes, strict=True):
        if is_parsed:
            parses.append(Findings(text, file, page))
        else:
            skipped.append(Skipped(file if page == 1 else f"{file}, page {page}", text))
    return parses, skipped
