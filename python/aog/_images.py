"""From arrays, PIL images and paths to photos."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error
from ._run import FilePath, Run, check_count

if TYPE_CHECKING:
    import PIL.Image

ImageLike: TypeAlias = "ArrayLike | PIL.Image.Image | FilePath"

# A longer first axis is more likely a stack of images.
MOST_CHANNELS_FIRST = 4
MOST_CHANNELS_LAST = 7
PLAIN_MODES = ("1", "L", "RGB", "RGBA", "I", "F", "I;16", "I;16B", "I;16L")


@dataclass(frozen=True)
class Array:
    """Pixels, as the native module reads them."""

    data: bytes
    dtype: str
    shape: tuple[int, ...]
    has_alpha: bool

    @classmethod
    def of(cls, pixels: NDArray[Any]) -> Array:
        """From rows, columns and channels."""
        kind, size = pixels.dtype.kind, pixels.dtype.itemsize
        dtype = np.dtype("<f8" if kind == "f" else f"<u{size}" if kind == "u" and size <= 2 else "<i8")
        return cls(pixels.astype(dtype, copy=False).tobytes(), dtype.name, pixels.shape, _has_alpha(pixels))


@dataclass(frozen=True)
class Images:
    """Several images, as the native module reads them."""

    paths: list[FilePath]
    photos: list[tuple[str, _native.Photo]]

    @classmethod
    def of(cls, given: ImageLike | Iterable[ImageLike] | None, noun: str, run: Run) -> Images:
        is_one = is_path(given) or _is_pil(given) or (hasattr(given, "ndim") and not _is_stack(np.shape(given)))  # type: ignore[arg-type]
        items: list[Any] = [] if given is None else [given] if is_one else list(cast("Iterable[Any]", given))
        photos = [(f"{noun} {at}", photo(item, run)) for at, item in enumerate(items) if not is_path(item)]
        return cls([item for item in items if is_path(item)], photos)


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def photo(image: ImageLike, run: Run, page: int | None = None) -> _native.Photo:
    if is_path(image):
        check_count("page", page)
        return _native.Photo.read(image, page, run)
    if page is not None:
        raise Error("`page` picks a page of a file, and this image is in memory")
    pixels = channels_last(_upright(image) if _is_pil(image) else image)
    return _native.Photo.from_array(Array.of(pixels * np.uint8(255) if pixels.dtype == bool else pixels), run)


def channels_last(image: object) -> NDArray[Any]:
    """Rows, columns and channels, from any of the usual layouts."""
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "buif":
        what = f"an array of {pixels.dtype}" if isinstance(image, np.ndarray) else type(image).__name__
        raise TypeError(f"expected an array of numbers, a PIL image or a path, and not {what}")
    shape = pixels.shape
    while pixels.ndim > 3 and pixels.shape[0] == 1:
        pixels = pixels[0]
    if pixels.ndim == 2:
        return pixels[..., None]
    if pixels.ndim != 3 or _is_stack(pixels.shape):
        raise Error(
            f"an array of the shape {shape} is not one image; expected (height, width), "
            "(height, width, channels) or (channels, height, width)"
        )
    return pixels if pixels.shape[2] <= MOST_CHANNELS_LAST else np.moveaxis(pixels, 0, 2)


def _is_stack(shape: tuple[int, ...]) -> bool:
    return len(shape) not in (2, 3) or (
        len(shape) == 3 and shape[2] > MOST_CHANNELS_LAST and shape[0] > MOST_CHANNELS_FIRST
    )


def _has_alpha(pixels: NDArray[Any]) -> bool:
    """A fourth channel is opacity if it is of bytes, or mostly clear or opaque. Otherwise it is a microscope's."""
    if pixels.shape[2] != 4 or pixels.size == 0:
        return False
    last = pixels[..., 3]
    peak = last.max()
    return pixels.dtype == np.uint8 or bool(peak in (1, 255, 65535) and np.mean((last == 0) | (last == peak)) > 0.5)


def _is_pil(value: object) -> TypeGuard[PIL.Image.Image]:
    return hasattr(value, "getexif")


def _upright(image: PIL.Image.Image) -> PIL.Image.Image:
    """As its file would be read."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    return image if image.mode in PLAIN_MODES else image.convert("RGBA" if image.has_transparency_data else "RGB")
