"""What training and evaluation take as labelled data."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias, cast

from ._errors import Error
from ._examples import Example, Labelled, check_known, read_example
from ._images import ImageLike, is_path
from ._objects import with_objects
from ._run import FilePath, Run
from ._scenes import read_scenes

UNNAMED = "object"

DataLike: TypeAlias = "FilePath | Example | Iterable[FilePath] | Iterable[Example | tuple[ImageLike, ImageLike]]"


@dataclass(frozen=True)
class Data:
    """Files, or else examples, as the native module reads them."""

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
        examples = [_example(item, at) for at, item in enumerate(items)]
        if is_scene:
            return cls([], read_scenes(examples, classes, run), [])
        default = classes if len(classes) == 1 else [UNNAMED]
        labelled = [read_example(example, run, partial(with_objects, default=default)) for example in examples]
        known = {it.label for one in labelled for it in one.objects} | {
            it.instances[1] for it in labelled if it.instances
        }
        check_known(classes, known)
        return cls([], [_only(one, classes) for one in labelled] if classes else labelled, [])


def _example(item: object, at: int) -> Example:
    example = Example(*item) if isinstance(item, tuple | list) and len(item) == 2 else item
    if not isinstance(example, Example):
        raise TypeError(
            f"the data must be paths alone, or each an `aog.Example` or a pair of an image and its mask; "
            f"item {at} is a {type(item).__name__}"
        )
    name = example.name or (os.fspath(example.image) if is_path(example.image) else f"example {at}")
    return replace(example, name=name)


def _only(labelled: Labelled, classes: list[str]) -> Labelled:
    objects = [it for it in labelled.objects if it.label.split("/")[0] in classes]
    instances = labelled.instances if labelled.instances and labelled.instances[1] in classes else None
    return replace(labelled, objects=objects, instances=instances)
