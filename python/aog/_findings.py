"""What a model found in one image."""

from __future__ import annotations

import json
import pickle
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native, _tables
from ._detection import Detection, Floats
from ._errors import Error
from ._images import ImageLike, photo
from ._run import Run

if TYPE_CHECKING:
    import pandas as pd
    import PIL.Image
    import supervision as sv

# A notebook keeps every picture in its file.
NOTEBOOK_SIDE = 1000


class Findings:
    """The objects in an image, best first, or the class of each of its pixels.

    Coordinates are pixels from the top left corner of the upright image.
    """

    def __init__(self, parsed: str, file: str | None, page: int, pixels: _native.Photo | None = None) -> None:
        self._json = parsed
        self._pixels = pixels
        self._path = None if file is None else Path(file).absolute()
        self.image = file
        """The file, unless the image was in memory."""
        self.page = page
        """From 1."""

    @cached_property
    def _parsed(self) -> dict[str, Any]:
        parsed: dict[str, Any] = json.loads(self._json)
        return parsed

    @property
    def shape(self) -> tuple[int, int]:
        """The image's height and width."""
        return self._parsed["line"]["height"], self._parsed["line"]["width"]

    @cached_property
    def objects(self) -> list[Detection]:
        return self._detections("objects")

    @cached_property
    def near_misses(self) -> list[Detection]:
        """The best candidates below the threshold, without masks."""
        return self._detections("near_misses")

    @property
    def classes(self) -> list[str]:
        """Those that were searched for."""
        colours = self._parsed["classes"]["colours"]
        return [name for name, _ in colours] if colours else list(self._parsed["classes"]["labels"])

    @property
    def boxes(self) -> Floats:
        """Objects x (left, top, right, bottom)."""
        return np.array([found.box for found in self.objects]).reshape(-1, 4)

    @property
    def scores(self) -> Floats:
        return np.array([found.score for found in self.objects], float)

    @property
    def labels(self) -> list[str]:
        return [found.label for found in self.objects]

    @property
    def masks(self) -> NDArray[np.bool_] | None:
        """Objects x height x width, if the model has masks. For many objects, `instances` is far smaller."""
        if not self._parsed["classes"]["segments"]:
            return None
        masks = np.zeros((len(self), *self.shape), bool)
        for row, found in zip(masks, self.objects, strict=True):
            row[...] = False if (mask := found.mask) is None else mask
        return masks

    @property
    def instances(self) -> NDArray[np.int32] | None:
        """A label image, if the model has masks: 0 on the ground, and the objects from 1."""
        if not self._parsed["classes"]["segments"]:
            return None
        numbers = np.zeros(self.shape, np.int32)
        for at in reversed(range(len(self))):
            if (mask := self.objects[at].mask) is not None:
                numbers[mask] = at + 1
        return numbers

    @property
    def keypoints(self) -> Floats | None:
        """Objects x points x (x, y), if the model has any. NaN fills up where a class has fewer points."""
        return self._of_points("keypoints", (2,))

    @cached_property
    def scene(self) -> NDArray[np.uint8] | None:
        """From a scene model, each pixel's place in `classes`; or, if those have only numbers, that number."""
        if not self._parsed["maps"]:
            return None
        numbers, lengths = np.array(self._parsed["maps"][0]["runs"]).T
        return np.repeat(self._scene_numbers()[numbers], lengths).reshape(self.shape)

    @property
    def shares(self) -> dict[str, float]:
        """From a scene model, the share of the image that each class has."""
        return dict(self._parsed["line"].get("classes", {}))

    def to_pandas(self, table: _tables.Table | None = None) -> pd.DataFrame:
        """A row for each of the "objects", their "keypoints", the "images", or a scene's "shares".

        By default it is the first, and for a scene the last. The first two are the command's CSV files.
        """
        return _tables.frame([self], [], _tables.choose(table, bool(self._parsed["maps"])))

    @overload
    def to_supervision(self, kind: Literal["detections"] = "detections") -> sv.Detections: ...
    @overload
    def to_supervision(self, kind: Literal["keypoints"]) -> sv.KeyPoints: ...
    def to_supervision(self, kind: str = "detections") -> sv.Detections | sv.KeyPoints:
        """For the library supervision. A confidence is the logistic function of a score, so 0.5 at the threshold.

        A scene gives a detection for each class that it shows.
        """
        import supervision as sv

        if kind not in ("detections", "keypoints"):
            raise Error(f"`kind` must be 'detections' or 'keypoints', and not {kind!r}")
        classes = self.classes
        labels = self.labels if self.scene is None else list(self.shares)
        numbers = np.array([classes.index(label) for label in labels], int)
        data = {"class_name": np.array(labels, str)}
        if kind == "keypoints":
            points, scores = self.keypoints, self._of_points("keypoint_scores", ())
            if points is None or scores is None:
                raise Error("the model was learned without keypoints")
            return sv.KeyPoints(
                np.nan_to_num(points).astype(np.float32),
                class_id=numbers,
                keypoint_confidence=np.nan_to_num(_logistic(scores)),
                detection_confidence=_logistic(self.scores),
                visible=self._of_points("keypoint_visible", ()) == 1,
                data=data,
            )
        if self.scene is not None:
            masks = self.scene == self._scene_numbers()[numbers, None, None]
            return sv.Detections(sv.mask_to_xyxy(masks), masks, class_id=numbers, data=data)
        return sv.Detections(self.boxes, self.masks, _logistic(self.scores), numbers, data=data)

    def draw(self, image: ImageLike | None = None) -> PIL.Image.Image:
        """The image with its objects in the colours of their parts. After pickling, one from memory must be given."""
        import PIL.Image

        run = Run()
        if image is not None:
            pixels = photo(image, run)
        elif self._pixels is not None:
            pixels = self._pixels
        elif self._path is not None:
            pixels = photo(self._path, run, self.page)
        else:
            raise Error("these findings no longer hold their image; give it to `draw`")
        if pixels.shape != self.shape:
            raise Error(f"the image has the shape {pixels.shape}, and the one that was parsed {self.shape}")
        return PIL.Image.frombytes("RGB", self.shape[::-1], _native.overlay(pixels, self._json, run))

    def _repr_png_(self) -> bytes | None:
        try:
            picture = self.draw()
        except (Error, OSError):
            return None
        picture.thumbnail((NOTEBOOK_SIDE, NOTEBOOK_SIDE))
        picture.save(png := BytesIO(), "PNG")
        return png.getvalue()

    def __len__(self) -> int:
        return len(self.objects)

    def __bool__(self) -> bool:
        return bool(self.objects or self._parsed["maps"])

    def __getitem__(self, index: int) -> Detection:
        return self.objects[index]

    def __iter__(self) -> Iterator[Detection]:
        return iter(self.objects)

    def __repr__(self) -> str:
        counts = [f"{count} {label}" for label, count in Counter(self.labels).items()]
        shares = [f"{share:.0%} {label}" for label, share in self.shares.items()]
        return f"<Findings in {self.image or 'an image'}: {', '.join(counts + shares) or 'nothing'}>"

    def __reduce__(self) -> tuple[Callable[[], Findings], tuple[()], dict[str, Path | None]]:
        return partial(Findings, self._json, self.image, self.page), (), {"_path": self._path}

    def __copy__(self) -> Findings:
        copy: Findings = pickle.loads(pickle.dumps(self))
        copy._pixels = self._pixels
        return copy

    def __deepcopy__(self, _: object) -> Findings:
        return self.__copy__()

    def _scene_numbers(self) -> NDArray[np.uint8]:
        are_numbers = all(name.isdecimal() and int(name) < 256 for name in self.classes)
        return np.array([int(name) if are_numbers else at for at, name in enumerate(self.classes)], np.uint8)

    def _detections(self, key: str) -> list[Detection]:
        skeletons = self._parsed["classes"]["skeletons"]
        listed = self._parsed["line"].get(key, [])
        return [Detection._of(found, skeletons.get(found["label"], [()])[0]) for found in listed]

    def _of_points(self, attribute: str, shape: tuple[int, ...]) -> Floats | None:
        counts = [len(names) for names, _ in self._parsed["classes"]["skeletons"].values()]
        if not counts:
            return None
        stacked = np.full((len(self), max(counts), *shape), np.nan)
        for row, found in zip(stacked, self.objects, strict=True):
            if (values := getattr(found, attribute)) is not None:
                row[: len(values)] = values
        return stacked


def _logistic(scores: Floats) -> NDArray[np.float32]:
    return (0.5 + 0.5 * np.tanh(scores / 2)).astype(np.float32)
