"""What a model is asked to search for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal, cast

from ._errors import Error
from ._run import Options, Run

Region = Sequence[float] | str


class Search(Options, total=False):
    """The options of every function that parses."""

    rotate: float | Literal["quarters"] | None
    """Turns of up to so many degrees either way, or the four right angles. By default as in training."""
    size: tuple[float, float] | None
    """Bounds on an object's longer side, in pixels. By default a third to three times those of training."""
    mirror: bool
    """Whether to search mirror images, as is the default."""
    threshold: float
    """The least score of an accepted object; by default 0. Lower finds more."""
    exact: bool
    """Turns pruning off."""
    classes: str | Iterable[str]
    """Those to report. By default all."""
    regions: Region | Iterable[Region]
    """Only objects whose middle lies in one of these boxes are reported. A string is read as by `--region`."""
    exclude: Region | Iterable[Region]
    """Objects whose middle lies in one of these are not."""


@dataclass(frozen=True)
class Settings:
    """A search, as the native module reads it."""

    degrees: float | None
    quarters: bool
    size: tuple[float, ...] | None
    mirror: bool
    threshold: float
    exact: bool
    classes: list[str]
    regions: list[str]
    excluded: list[str]


def split(options: Search, force: bool = False) -> tuple[Settings, Run]:
    rest = options.copy()
    rotate, size = rest.pop("rotate", None), rest.pop("size", None)
    if isinstance(rotate, str) and rotate != "quarters":
        raise Error(f"`rotate` must be a number of degrees or 'quarters', and not {rotate!r}")
    if size is not None and (isinstance(size, Real | str) or len(size) != 2):
        raise Error(f"`size` must be two lengths in pixels, such as (80, 400), and not {size!r}")
    settings = Settings(
        degrees=None if isinstance(rotate, str) else rotate,
        quarters=isinstance(rotate, str),
        size=None if size is None else tuple(size),
        mirror=bool(rest.pop("mirror", True)),
        threshold=float(rest.pop("threshold", 0) or 0),
        exact=bool(rest.pop("exact", False)),
        classes=names(rest.pop("classes", ())),
        regions=_regions(rest.pop("regions", ())),
        excluded=_regions(rest.pop("exclude", ())),
    )
    return settings, Run.of(rest, force)


def names(given: str | Iterable[object] | None) -> list[str]:
    if given is None:
        return []
    return [str(name) for name in given] if isinstance(given, Iterable) and not isinstance(given, str) else [str(given)]


def _regions(given: Region | Iterable[Region] | None) -> list[str]:
    items = [given] if isinstance(given, str) else [] if given is None else list(given)
    is_one = bool(items) and isinstance(items[0], Real)
    return [_spelled(region) for region in cast("list[Region]", [items] if is_one else items)]


def _spelled(region: Region) -> str:
    if isinstance(region, str):
        return region
    if len(region) != 4 or not (region[0] < region[2] and region[1] < region[3]):
        raise Error(f"a region must be a box (left, top, right, bottom) with an area, and not {region!r}")
    left, top, right, bottom = map(float, region)
    return f"{left},{top},{right - left},{bottom - top}"
