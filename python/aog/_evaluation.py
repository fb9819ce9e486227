"""Measuring a model on labelled data."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from ._data import Data, DataLike
from ._model import Model, native
from ._run import Figures, FilePath
from ._search import Search, split


def evaluate(
    model: Model,
    data: DataLike,
    *,
    report: FilePath | None = None,
    unit: str | None = None,
    limbs: str | None = None,
    overlap: float | None = None,
    force: bool = False,
    **options: Unpack[Search],
) -> Figures:
    """The figures of `aog eval --json`, such as "iou", "f1" and, for each of the "classes", "landmark_error".

    Args:
        data: Labelled data, as for training.
        report: A page of HTML to write, with each miss and false find.
        unit: The landmark error's unit is the distance between these keypoints, such as "left_eye:right_eye".
        limbs: Those of PCP, such as "hip:knee,knee:ankle".
        overlap: A candidate's keypoints count for an object if their boxes overlap this much; by default 0.3.
        force: Whether an earlier report may be overwritten.
        options: Those of `aog.Search`. `classes` are the classes to measure.
    """
    search, run = split(options, force)
    given = {"unit": unit, "limbs": limbs, "overlap": overlap}
    flags = [f"--{name}={value}" for name, value in given.items() if value is not None]
    with run:
        labelled = Data.of(data, search.classes, native(model).kind == "scene", run)
        # Files are filtered as they are read, and their finds with them.
        search = (
            replace(search, classes=[])
            if labelled.paths or model.kind == "scene" or len(model.classes) == 1
            else search
        )
        return run.figures(native(model).evaluate(labelled, search, flags, report, run))
