"""Labelled data in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error
from ._images import Array, ImageLike, channels_last, is_path, photo
from ._run import FilePath, Run
from ._search import names

UNNAMED = "object"
VOID = 255


@dataclass(frozen=True, eq=False)
class Example:
    """An image with its labels. One without any is known to hold no object.

    Attributes:
        image: An array, a PIL image or a path.
        mask: A label image: 0 on the ground, and a number for each object or one for all. For a scene model, the
            number of each pixel's class, and 255 or a negative number where it has none.
        masks: In place of that, a boolean mask for each object.
        boxes: Left, top, right and bottom of each object.
        keypoints: Each object's x and y of each point, and NaN where one is not labelled. COCO's flags may follow.
        labels: The class of all objects, or of each. For a scene, the name of each number.
        keypoint_names: By default they are numbered from 1.
        bones: The pairs of points that are joined, counted from 0.
        name: What messages call it.
    """

    image: ImageLike
    mask: ImageLike | None = None
    _: KW_ONLY
    masks: ArrayLike | None = None
    boxes: ArrayLike | None = None
    keypoints: ArrayLike | None = None
    labels: str | Sequence[str] | None = None
    keypoint_names: Sequence[str] | None = None
    bones: Sequence[tuple[int, int]] = ()
    name: str | None = None


DataLike: TypeAlias = "FilePath | Example | Iterable[FilePath] | Iterable[Example | tuple[ImageLike, ImageLike]]"


@dataclass(frozen=True)
class Marked:
    """An object, as the native module reads it."""

    label: str
    corners: list[float]
    mask: bytes | None
    points: list[tuple[float, float, bool] | None]
    names: list[str]
    bones: list[list[int]]


@dataclass(frozen=True)
class Labelled:
    """The same for an example."""

    name: str
    photo: _native.Photo
    objects: list[Marked] = field(default_factory=list)
    instances: tuple[Array, str] | None = None
    scene: tuple[bytes, list[tuple[int, str]]] | None = None


@dataclass(frozen=True)
class Data:
    """The same for all of them: files, or else examples."""

    paths: list[FilePath]
    examples: list[Labelled]
    classes: list[str]

    @classmethod
    def of(cls, data: DataLike, classes: list[str], is_scene: bool, run: Run) -> Data:
        items = [data] if is_path(data) or isinstance(data, Example) else list(cast("Iterable[Any]", data))
        if not items:
            raise Error("the data is empty")
        if all(map(is_path, items)):
            return cls(cast("list[FilePath]", items), [], classes)
        return cls([], [_labelled(item, at, classes, is_scene, run) for at, item in enumerate(items)], [])


def _labelled(item: object, at: int, classes: list[str], is_scene: bool, run: Run) -> Labelled:
    example = Example(*item) if isinstance(item, tuple | list) and len(item) == 2 else item
    if not isinstance(example, Example):
        raise TypeError(
            f"the data must be paths alone, or each an `aog.Example` or a pair of an image and its mask; "
            f"item {at} is a {type(item).__name__}"
        )
    name = example.name or (os.fspath(example.image) if is_path(example.image) else f"example {at}")
    try:
        plain = Labelled(name, photo(example.image, run))
        return _with_scene(plain, example, classes) if is_scene else _with_objects(plain, example, classes)
    except ValueError as error:
        raise Error(f"{name}: {str(error).removeprefix(f'{name}: ')}") from None


def _label_image(mask: ImageLike, shape: tuple[int, int]) -> NDArray[Any]:
    if is_path(mask):
        import PIL.Image

        with PIL.Image.open(mask) as opened:
            mask = np.asarray(opened)
    pixels = channels_last(mask)
    if pixels.shape[:2] != shape:
        raise Error(f"its mask has the shape {np.shape(mask)}, and its image {shape}")  # type: ignore[arg-type]
    if pixels.shape[2] > 1 and pixels.dtype != np.uint8:
        raise Error("`mask` is one label image; a mask for each object goes in `masks`")
    return pixels


def _with_scene(plain: Labelled, example: Example, classes: list[str]) -> Labelled:
    if example.mask is None:
        raise Error("a scene needs a `mask`, with the number of each pixel's class")
    pixels = _label_image(example.mask, plain.photo.shape)
    present = np.unique(pixels)
    if pixels.shape[2] > 1 or np.any(present != np.round(present)) or present[-1] > VOID:
        raise Error(f"a scene's `mask` must hold one whole number for each pixel, up to {VOID}")
    numbers = [int(number) for number in present if 0 <= number < VOID]
    named = dict(enumerate(names(example.labels))) or {number: str(number) for number in numbers}
    if numbers and numbers[-1] not in named:
        raise Error(f"its mask has the class {numbers[-1]}, and `labels` names only 0 to {len(named) - 1}")
    kept = [(number, name) for number, name in named.items() if number < VOID and (not classes or name in classes)]
    places = np.full(VOID + 1, VOID, np.uint8)
    places[[number for number, _ in kept]] = np.arange(len(kept))
    return replace(plain, scene=(places[np.maximum(pixels.astype(np.int16), -1)].tobytes(), kept))


def _with_objects(plain: Labelled, example: Example, classes: list[str]) -> Labelled:
    shape = plain.photo.shape
    labels = names(example.labels) if example.labels is not None else classes if len(classes) == 1 else [UNNAMED]
    for label in labels:
        if classes and label.split("/")[0] not in classes:
            raise Error(f"it has the label {label!r}, which is not among `classes`; those pick only from files")
    each = {"masks": _masks(example, shape), "boxes": _boxes(example), "keypoints": _keypoints(example)}
    counts = {key: len(values) for key, values in each.items() if values is not None}
    if example.mask is not None:
        if counts or len(labels) != 1:
            raise Error("`mask` is for one class and stands alone; beside other labels, give `masks`")
        pixels = _label_image(example.mask, shape)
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
    masks = np.asarray(example.masks)
    if masks.size and masks.shape[-2:] != shape:
        raise Error(f"`masks` must have the shape (objects, {shape[0]}, {shape[1]}), and not {masks.shape}")
    masks = masks.reshape(-1, *shape)
    return masks if masks.dtype == bool else masks > masks.max(axis=(1, 2), keepdims=True) / 2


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
