"""Examples whose masks give each pixel a class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ._errors import Error
from ._examples import VOID, Example, Labelled, check_known, label_image, read_example
from ._run import Run
from ._search import names


def read_scenes(examples: list[Example], classes: list[str], run: Run) -> list[Labelled]:
    """All get one list of classes: their `labels`, or else `classes`, or else the numbers that occur in any."""
    given = {tuple(_scene_names(example.labels)) for example in examples if example.labels is not None}
    if len(given) > 1:
        raise Error("the `labels` of a scene name its numbers, and must be the same for all examples")
    listed = list(given.pop()) if given else classes
    check_known(classes, listed)
    scenes = [read_example(example, run, partial(_with_scene, named=len(listed))) for example in examples]
    planes = [np.frombuffer(scene.scene[0], np.uint8) for scene in scenes if scene.scene]
    numbers = sorted({int(number) for plane in planes for number in np.unique(plane)} - {VOID})
    named = enumerate(listed[:VOID]) if listed else ((number, str(number)) for number in numbers)
    kept = [(number, name) for number, name in named if not classes or name in classes]
    places = np.full(VOID + 1, VOID, np.uint8)
    places[[number for number, _ in kept]] = np.arange(len(kept))
    return [replace(scene, scene=(places[plane].tobytes(), kept)) for scene, plane in zip(scenes, planes, strict=True)]


def _scene_names(labels: str | Sequence[str] | Mapping[int, str]) -> list[str]:
    if not isinstance(labels, Mapping):
        return names(labels)
    if sorted(labels) != list(range(len(labels))):
        raise Error(f"`labels` must name every number from 0, and names {sorted(labels)}")
    return names(labels[number] for number in range(len(labels)))


def _with_scene(plain: Labelled, example: Example, named: int) -> Labelled:
    if example.mask is None:
        raise Error("a scene needs a `mask`, with the number of each pixel's class")
    pixels = label_image(example.mask, plain.photo.shape).astype(float)
    if pixels.shape[2] > 1 or np.any(pixels != np.round(pixels)) or pixels.max() > VOID:
        raise Error(f"a scene's `mask` must hold one whole number for each pixel, up to {VOID}")
    numbers = np.where(pixels < 0, VOID, pixels).astype(np.uint8)
    highest = numbers.max(where=numbers < VOID, initial=0)
    if 0 < named <= highest:
        raise Error(f"its mask has the class {highest}, and only 0 to {named - 1} have names")
    return replace(plain, scene=(numbers.tobytes(), []))
