"""A trained model."""

from __future__ import annotations

import os
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, Unpack

from . import _native
from ._findings import Findings
from ._images import ImageLike, is_path, photo
from ._run import Figures, FilePath, Options, Run
from ._search import Search, split

if TYPE_CHECKING:
    import PIL.Image


class Model:
    """From `aog.load`, `aog.discover` or one of the `aog.train_` functions. Threads may share it, and it pickles."""

    def __init__(self, native: _native.Model, weights: FilePath | None, report: Figures | None = None) -> None:
        self._native = native
        self._weights = weights
        self.report = report
        """What training learned, as the command's `--json` says it. A model's file does not hold this."""

    @property
    def kind(self) -> str:
        """One of "object", "parts", "scene" and "discovered"."""
        return self._native.kind

    @property
    def classes(self) -> list[str]:
        return self._native.labels

    @property
    def features(self) -> str | None:
        """The pretrained network that it reads, if any."""
        return self._native.features

    def parse(self, image: ImageLike, *, page: int | None = None, **options: Unpack[Search]) -> Findings:
        """Finds, parses and segments the objects in an image, or labels its pixels.

        Args:
            image: A path, a PIL image, or an array of any type: grey, or with RGB or other channels first or last.
            page: Of a TIFF or PDF that has several, from 1.
            options: Those of `aog.Search`: rotate, size, threshold, classes, regions, exclude, mirror and exact.
        """
        search, run = split(options)
        file = os.fspath(image) if is_path(image) else None
        with run:
            pixels = photo(image, run, page)
            parsed = self._native.parse(pixels, (file or "", page or 1), search, run)
        return Findings(parsed, file, page or 1, pixels if file is None else None)

    def save(self, path: FilePath) -> None:
        """Writes the file that the command reads. It replaces an older model, and never a photo or labels."""
        self._native.save(path, Run(force=True))

    def draw(self) -> PIL.Image.Image:
        """What its classes look like, and their parts."""
        import PIL.Image

        return PIL.Image.open(BytesIO(self._repr_png_()))

    def _repr_png_(self) -> bytes:
        return self._native.draw(Run())

    def __repr__(self) -> str:
        return f"<Model of the kind {self.kind}: {', '.join(self.classes)}>"

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[bytes, FilePath | None, Figures | None]]:
        return restore, (self._native.to_bytes(Run()), self._weights, self.report)


def restore(data: bytes, weights: FilePath | None, report: Figures | None) -> Model:
    """Pickles name this function, so it must stay where it is."""
    with Run(weights=weights) as run:
        return Model(_native.Model.from_bytes(data, run), weights, report)


def load(path: FilePath, **options: Unpack[Options]) -> Model:
    """Opens a model of this or any earlier release, with the pretrained network if it reads one."""
    with Run.of(options) as run:
        return Model(_native.Model.load(path, run), run.weights)


def native(model: Model) -> _native.Model:
    if not isinstance(model, Model):
        raise TypeError(f"expected an `aog.Model`, such as `aog.load` gives, and not {type(model).__name__}")
    return model._native
