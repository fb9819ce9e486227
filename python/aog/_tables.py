"""Findings as data frames, whose columns and types do not depend on what was found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np

from ._detection import Detection
from ._errors import Error
from ._run import Skipped

if TYPE_CHECKING:
    import pandas as pd

Table = Literal["objects", "keypoints", "images", "shares"]


class Parsed(Protocol):
    """What a table needs of `Findings`."""

    image: str | None
    page: int

    @property
    def objects(self) -> list[Detection]: ...
    @property
    def shares(self) -> dict[str, float]: ...


def _floats(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "float64")


_OBJECT = {"image": "string", "page": "int64", "object": "int64", "label": "string"}
COLUMNS = {
    "objects": _OBJECT
    | _floats("score", "x", "y", "width", "height", "area", "angle")
    | {"mirrored": "bool", "cut": "bool"}
    | _floats("centroid_x", "centroid_y", "mean_intensity", "centroid_size", "oddness"),
    "keypoints": _OBJECT | {"point": "string"} | _floats("x", "y") | {"visible": "bool"} | _floats("score", "error"),
    "images": {"image": "string", "page": "Int64", "objects": "Int64", "error": "string"},
    "shares": {"image": "string", "page": "int64", "label": "string", "share": "float64"},
}


def choose(table: Table | None, is_scene: bool) -> Table:
    if table is not None and table not in COLUMNS:
        raise Error(f"`table` must be one of {', '.join(COLUMNS)}, and not {table!r}")
    return table or ("shares" if is_scene else "objects")


def frame(parses: Iterable[Parsed], skipped: Iterable[Skipped], table: Table) -> pd.DataFrame:
    import pandas as pd

    rows = [(_printable(found.image), found.page, *row) for found in parses for row in _rows(found, table)]
    if table == "images":
        rows += [(_printable(file), None, None, cause) for file, cause in skipped]
    return pd.DataFrame(rows, columns=list(COLUMNS[table]), dtype=object).astype(COLUMNS[table])


def _printable(file: str | None) -> str | None:
    """Arrow refuses a name that is not UTF-8."""
    return file and file.encode(errors="surrogateescape").decode(errors="replace")


def _rows(found: Parsed, table: Table) -> Iterator[tuple[object, ...]]:
    if table == "images":
        yield len(found.objects), None
    elif table == "shares":
        yield from found.shares.items()
    else:
        for number, one in enumerate(found.objects, 1):
            rows = [_measures(one)] if table == "objects" else _points(one)
            yield from ((number, one.label, *row) for row in rows)


def _measures(one: Detection) -> tuple[object, ...]:
    points, raw = one.keypoints, one._found
    size = None if points is None else round(float(np.linalg.norm(points - points.mean(axis=0))), 2)
    pose = (raw["parse"]["angle"], one.mirrored, one.cut)
    return (one.score, *raw["box"], one.area, *pose, *raw["centroid"], one.mean_intensity, size, one.oddness)


def _points(one: Detection) -> list[tuple[object, ...]]:
    raw = one._found
    errors = raw.get("keypoint_errors") or [None] * len(one.keypoint_names)
    columns = zip(one.keypoint_names, raw.get("keypoints", ()), raw.get("keypoint_scores", ()), errors, strict=True)
    return [(name, *point, score, error) for name, point, score, error in columns]
