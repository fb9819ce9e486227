"""Labelled data in memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error
from ._images import Array, ImageLike, channels_last, is_path, is_pil, photo
from ._run import Run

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
        labels: The class of all objects, or of each. For a scene, the name of each number from 0.
        keypoint_names: By default they are numbered from 1.
        bones: The pairs of points that are joined, counted from 0.
        name: What messages call it.
    """

    image: ImageLike
    mask: ImageLike | None = None
    _: KW_ONLY
    masks: ArrayLike | Sequence[ImageLike] | None = None
    boxes: ArrayLike | None = None
    keypoints: ArrayLike | None = None
    labels: str | Sequence[str] | Mapping[int, str] | None = None
    keypoint_names: Sequence[str] | None = None
    bones: Sequence[tuple[int, int]] = ()
    name: str | None = None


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


def read_example(example: Example, run: Run, label: Callable[[Labelled, Example], Labelled]) -> Labelled:
    """Reads an example, and names it in any error."""
    try:
        return label(Labelled(str(example.name), photo(example.image, run)), example)
    except ValueError as error:
        raise Error(f"{example.name}: {str(error).removeprefix(f'{example.name}: ')}") from None


def check_known(classes: list[str], known: Collection[str]) -> None:
    for name in classes:
        if name not in known:
            raise Error(f"the examples have no class {name!r}, only {', '.join(sorted(known))}")


def label_image(mask: ImageLike, shape: tuple[int, int]) -> NDArray[Any]:
    if is_path(mask):
        import PIL.Image

        with PIL.Image.open(mask) as opened:
            return label_image(opened, shape)
    if is_pil(mask):
        from PIL import ImageOps

        # A picture of two tones may be dark on light, which only bytes can be.
        mask = ImageOps.exif_transpose(mask.convert("L") if mask.mode == "1" else mask)
    given = np.asarray(mask)
    if given.ndim == 3 and given.shape[1:] == shape and len(given) > 1:
        raise Error("`mask` is one label image; a mask for each object goes in `masks`")
    pixels = channels_last(given)
    if pixels.shape[:2] != shape or (pixels.shape[2] > 1 and pixels.dtype != np.uint8):
        raise Error(f"its mask has the shape {given.shape}, and its image {shape}")
    return pixels
