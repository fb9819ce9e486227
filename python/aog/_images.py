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
    def of(cls, pixels: NDArray[Any], is_rgba: bool = False) -> Array:
        """From rows, columns and channels."""
        pixels, has_alpha = (pixels, True) if is_rgba else _with_opacity(pixels)
        kind, size = pixels.dtype.kind, pixels.dtype.itemsize
        dtype = np.dtype("<f8" if kind == "f" else f"<u{size}" if kind == "u" and size <= 2 else "<i8")
        return cls(pixels.astype(dtype, copy=False).tobytes(), dtype.name, pixels.shape, has_alpha)


@dataclass(frozen=True)
class Images:
    """Several images, as the native module reads them."""

    paths: list[FilePath]
    photos: list[tuple[str, _native.Photo]]

    @classmethod
    def of(cls, given: ImageLike | Iterable[ImageLike] | None, noun: str, run: Run) -> Images:
        shape: tuple[int, ...] = getattr(given, "shape", ())
        # Where several images are expected, a short first axis counts them too.
        is_one = (
            is_path(given) or is_pil(given) or len(shape) == 2 or (len(shape) == 3 and shape[2] <= MOST_CHANNELS_LAST)
        )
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
    image = _upright(image) if is_pil(image) else image
    pixels = channels_last(image)
    pixels = pixels * np.uint8(255) if pixels.dtype == bool else pixels
    return _native.Photo.from_array(Array.of(pixels, is_pil(image) and image.mode == "RGBA"), run)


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
    if pixels.ndim != 3 or (pixels.shape[2] > MOST_CHANNELS_LAST and pixels.shape[0] > MOST_CHANNELS_FIRST):
        raise Error(
            f"an array of the shape {shape} is not one image; expected (height, width), "
            "(height, width, channels) or (channels, height, width)"
        )
    return pixels if pixels.shape[2] <= MOST_CHANNELS_LAST else np.moveaxis(pixels, 0, 2)


def _with_opacity(pixels: NDArray[Any]) -> tuple[NDArray[Any], bool]:
    """A second or fourth channel is opacity if it is mostly opaque where it is not clear. Otherwise it is a stain."""
    if pixels.shape[2] not in (2, 4) or pixels.size == 0:
        return pixels, False
    colours, last = pixels[..., :-1], pixels[..., -1:]
    peak = last.max()
    if last.min() == peak:
        return colours, False
    is_full = peak in (255, 65535) or (peak == 1 and pixels.dtype.kind == "f")
    # A sparse stain is mostly clear too, but seldom saturated.
    if not (is_full and np.mean(last == peak) > 0.5 * np.mean(last > 0)):
        return pixels, False
    white = next((level for level in (1, 255) if colours.max() <= level), 65535) if pixels.dtype.kind == "f" else peak
    return (pixels if white == peak else np.dstack([colours, last * (white / peak)])), True


def is_pil(value: object) -> TypeGuard[PIL.Image.Image]:
    return hasattr(value, "getexif")


def _upright(image: PIL.Image.Image) -> PIL.Image.Image:
    """As its file would be read."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    return image if image.mode in PLAIN_MODES else image.convert("RGBA" if image.has_transparency_data else "RGB")
