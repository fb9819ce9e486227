"""An example's objects, from its masks, boxes and keypoints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._examples import VOID, Example, Labelled, Marked, label_image
from ._images import Array, is_path
from ._search import names


def with_objects(plain: Labelled, example: Example, default: list[str]) -> Labelled:
    shape = plain.photo.shape
    if isinstance(example.labels, Mapping):
        raise Error("the `labels` of objects are one name, or a list with a name for each")
    labels = default if example.labels is None else names(example.labels)
    # Cellpose calls its label image `masks`.
    is_alone = example.mask is None and example.boxes is None and example.keypoints is None and len(labels) == 1
    if is_alone and (is_path(example.masks) or len(getattr(example.masks, "shape", ())) == 2):
        example = replace(example, mask=example.masks, masks=None)  # type: ignore[arg-type]
    each = {"masks": _masks(example, shape), "boxes": _boxes(example), "keypoints": _keypoints(example)}
    counts = {key: len(values) for key, values in each.items() if values is not None}
    if example.mask is not None:
        if counts or len(labels) != 1:
            raise Error(
                "`mask` is for one class and stands alone; beside other labels, give `masks`, one for each object"
            )
        pixels = label_image(example.mask, shape)
        # Bytes are read as a picture is, and True is always the object.
        return replace(plain, instances=(Array.of(pixels), labels[0]))
    if len(labels) != 1:
        counts["labels"] = len(labels)
    if len(set(counts.values())) > 1 or (counts.keys() == {"labels"} and labels):
        raise Error(
            "it needs one of each for every object, and has " + ", ".join(f"{n} {k}" for k, n in counts.items())
        )
    objects = [
        _marked(example, labels[at % len(labels)], shape, *(None if it is None else it[at] for it in each.values()))
        for at in range(max(counts.values(), default=0))
    ]
    return replace(plain, objects=objects)


def _masks(example: Example, shape: tuple[int, int]) -> NDArray[Any] | None:
    if example.masks is None:
        return None
    given: Iterable[Any] = (
        [example.masks] if len(getattr(example.masks, "shape", ())) == 2 else cast("Iterable[Any]", example.masks)
    )
    planes = [label_image(plane, shape)[..., :3].max(axis=2) for plane in given]
    for plane in planes:
        if (
            plane.max() != VOID
            and np.all(plane == np.round(plane.astype(float)))
            and len(np.unique(plane[plane > 0])) > 1
        ):
            raise Error("one of `masks` numbers several objects; give a mask for each, or the label image as `mask`")
    return np.array([plane > plane.max() / 2 for plane in planes], bool).reshape(-1, *shape)


def _boxes(example: Example) -> NDArray[Any] | None:
    if example.boxes is None:
        return None
    boxes = np.asarray(example.boxes, float)
    if boxes.size and (boxes.shape[-1:] != (4,) or not np.all(boxes[..., :2] < boxes[..., 2:])):
        raise Error("each of `boxes` must be (left, top, right, bottom), and not a corner with a width and a height")
    return boxes.reshape(-1, 4)


def _keypoints(example: Example) -> NDArray[Any] | None:
    """With COCO's flag: 0 unlabelled, 1 hidden, 2 visible."""
    if example.keypoints is None:
        return None
    points = np.asarray(example.keypoints, float)
    if points.size == 0:
        return np.zeros((0, 0, 3))
    if points.ndim not in (2, 3) or points.shape[-1] not in (2, 3):
        raise Error(f"`keypoints` must have the shape (points, 2) or (objects, points, 2), and not {points.shape}")
    points = points.reshape(-1, *points.shape[-2:])
    flags = points[..., 2] if points.shape[2] == 3 else np.full(points.shape[:2], 2.0)
    if not (np.isin(flags, (0, 1, 2)).all() and flags.max() == 2):
        raise Error("a third column of `keypoints` must be COCO's flag: 0 if unlabelled, 1 if hidden, 2 if visible")
    return np.dstack([points[..., :2], flags * np.isfinite(points[..., :2]).all(axis=2)])


def _marked(
    example: Example,
    label: str,
    shape: tuple[int, int],
    mask: NDArray[Any] | None = None,
    box: NDArray[Any] | None = None,
    points: NDArray[Any] | None = None,
) -> Marked:
    points = np.zeros((0, 3)) if points is None else points
    if box is None:
        inside = points[points[:, 2] > 0, :2] if mask is None else np.argwhere(mask)[:, ::-1]
        if len(inside) == 0:
            raise Error("one of its objects has an empty mask, or no labelled point")
        box = np.concatenate([inside.min(axis=0), inside.max(axis=0) + (mask is not None)])
    left, top, right, bottom = box
    if not (left < right and top < bottom):
        raise Error("its points span no area, so the object's size is unknown; give `boxes` too")
    if not all(len(set(bone)) == 2 and 0 <= min(bone) <= max(bone) < len(points) for bone in example.bones):
        raise Error("each of `bones` must be two different keypoints, counted from 0")
    if right <= 0 or bottom <= 0 or left >= shape[1] or top >= shape[0]:
        raise Error(f"an object at {box.tolist()} lies outside its {shape[1]} by {shape[0]} pixels")
    if mask is None and box.max() <= 1:
        raise Error("coordinates must be pixels, and these seem to be shares of the image's size")
    return Marked(
        label,
        corners=box.tolist(),
        mask=None if mask is None else np.packbits(mask, bitorder="little").tobytes(),
        points=[(x, y, flag == 2) if flag else None for x, y, flag in points.tolist()],
        names=names(example.keypoint_names) or [str(number + 1) for number in range(len(points))],
        bones=[list(bone) for bone in example.bones],
    )
