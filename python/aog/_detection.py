"""One object that was found, and its parse tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _native

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Part:
    """A node of a parse tree. `print` shows the tree below it.

    Attributes:
        name: The part's name in the model.
        branch: Which of its types was chosen.
        position: x and y of its centre.
        angle: Degrees, clockwise.
        scale: Image pixels for each of the model's.
        box: Left, top, right and bottom.
        score: How well it and the parts below it match.
        visible: False if it was not seen, and is placed where the others suggest.
    """

    name: str
    branch: int
    position: Floats
    angle: float
    scale: float
    box: Floats
    score: float
    visible: bool
    children: tuple[Part, ...] = field(repr=False)

    @classmethod
    def _of(cls, node: Mapping[str, Any]) -> Self:
        return cls(
            name=node["node"],
            position=np.array([node["x"], node["y"]]),
            box=_corners(node["box"]),
            children=tuple(map(cls._of, node["children"])),
            **{key: node[key] for key in ("branch", "angle", "scale", "score", "visible")},
        )

    def walk(self) -> Iterator[Part]:
        """This part and all below it, each before its children."""
        yield self
        for child in self.children:
            yield from child.walk()

    def __str__(self) -> str:
        x, y = self.position
        own = f"{self.name} at ({x:.1f}, {y:.1f}), score {self.score:.2f}{'' if self.visible else ', hidden'}"
        return "\n".join([own, *map(str, self.children)]).replace("\n", "\n  ")


@dataclass(frozen=True, eq=False)
class Detection:
    """An object, or a candidate for one. What its model does not give is None.

    Attributes:
        score: Higher is better, and 0 is the model's own threshold.
        box: Left, top, right and bottom.
        corners: Of a rigid part, the four of its example's box as that lies on it.
        mirrored: Whether it faces the other way than the model does.
        cut: Whether the image's edge cuts it.
        area: The pixels of its mask.
        mean_intensity: Under its mask or box, in the image's own levels.
        oddness: How odd its shape is: about 1 for a usual one, and above 2 for few.
        keypoints: x and y of each point.
        keypoint_errors: How far from the true point each is expected to lie, in pixels.
    """

    label: str
    score: float
    box: Floats
    corners: Floats | None = field(repr=False)
    mirrored: bool = field(repr=False)
    cut: bool = field(repr=False)
    centroid: Floats | None = field(repr=False)
    area: int | None = field(repr=False)
    mean_intensity: float | None = field(repr=False)
    oddness: float | None = field(repr=False)
    keypoints: Floats | None = field(repr=False)
    keypoint_names: tuple[str, ...] = field(repr=False)
    keypoint_visible: NDArray[np.bool_] | None = field(repr=False)
    keypoint_scores: Floats | None = field(repr=False)
    keypoint_errors: Floats | None = field(repr=False)
    _found: Mapping[str, Any] = field(repr=False)

    @classmethod
    def _of(cls, found: Mapping[str, Any], keypoint_names: Sequence[str]) -> Self:
        arrays = ("corners", "centroid", "keypoint_scores", "keypoint_errors")
        points = np.array(found["keypoints"], float) if "keypoints" in found else None
        given: dict[str, Any] = {key: np.array(found[key], float) if key in found else None for key in arrays}
        given |= {
            key: found.get(key) for key in ("label", "score", "mirrored", "cut", "area", "mean_intensity", "oddness")
        }
        return cls(
            box=_corners(found["box"]),
            keypoints=None if points is None else points[:, :2].copy(),
            keypoint_names=tuple(keypoint_names),
            keypoint_visible=None if points is None else points[:, 2] > 0,
            _found=found,
            **given,
        )

    @property
    def mask(self) -> NDArray[np.bool_] | None:
        """Its pixels, at the image's size. It is made anew each time, so that a thousand cells need little memory."""
        if (runs := self._found.get("mask")) is None:
            return None
        height, width = runs["size"]
        return np.frombuffer(_native.decode_mask(runs["counts"], (height, width)), np.bool_).reshape(height, width)

    @property
    def parse(self) -> Part:
        """Which part was seen where."""
        return Part._of(self._found["parse"])


def _corners(box: Sequence[float]) -> Floats:
    x, y, width, height = box
    return np.array([x, y, x + width, y + height])
