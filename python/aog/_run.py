"""What one call may use, and how it reports."""

from __future__ import annotations

import json
import logging
import os
import sys
import warnings
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self, TypedDict

from ._errors import AogWarning, Error, SkippedWarning

if TYPE_CHECKING:
    from tqdm import tqdm

FilePath = str | os.PathLike[str]
Figures = dict[str, Any]

MOST_THREADS = 1024
# Seconds. Quicker work shows no bar.
BAR_DELAY = 0.5


class Options(TypedDict, total=False):
    """The options of every function."""

    threads: int | None
    """By default one for each core. Results are the same for any number."""
    progress: bool | None
    """Whether to show a bar. By default, in terminals and notebooks."""
    max_pixels: int | None
    """Larger images are refused. By default 256 million."""
    weights: FilePath | None
    """A folder with the pretrained network, in place of the Hugging Face hub."""


class Skipped(NamedTuple):
    """An input that was left out."""

    file: str
    cause: str


def check_count(name: str, value: object, least: int = 1, most: int = 2**63) -> None:
    """Refuses what is neither None nor a whole number in range."""
    if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of at least {least}" if most >= 2**63 else f"from {least} to {most}"
        raise Error(f"`{name}` must be a whole number {span}, and not {value!r}")


def warn(text: str, category: type[Warning] = AogWarning) -> None:
    """Warns at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, category, stacklevel=level)


@dataclass
class Run:
    """The native module reads its fields, and calls its methods on the caller's thread."""

    threads: int | None = None
    progress_bar: bool | None = None
    max_pixels: int | None = None
    weights: FilePath | None = None
    force: bool = False
    skipped: list[Skipped] = field(default_factory=list)
    _bar: tqdm[NoReturn] | None = None

    @classmethod
    def of(cls, options: Options, force: bool = False) -> Self:
        for name in options.keys() - Options.__annotations__.keys():
            raise TypeError(f"there is no option {name!r}")
        threads, max_pixels, weights = options.get("threads"), options.get("max_pixels"), options.get("weights")
        check_count("threads", threads, most=MOST_THREADS)
        check_count("max_pixels", max_pixels)
        return cls(threads, options.get("progress"), max_pixels, Path(weights).absolute() if weights else None, force)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def figures(self, text: str) -> Figures:
        """A summary from the native module, with the inputs that were left out."""
        return {**json.loads(text), "skipped": [skip._asdict() for skip in self.skipped]}

    def note(self, text: str) -> None:
        logging.getLogger("aog").info(text)
        if self._is_watched():
            self._close_bar()
            print(text, file=sys.stderr)

    def warn(self, text: str) -> None:
        self._close_bar()
        warn(text)

    def skip(self, file: str, cause: str) -> None:
        self._close_bar()
        self.skipped.append(Skipped(file, cause))
        warn(f"skipped {file}: {cause}", SkippedWarning)

    def progress(self, task: str, done: int, total: int) -> None:
        """A total of 0 is unknown."""
        if not self._is_watched():
            return
        if self._bar is not None and (self._bar.total != (total or None) or done < self._bar.n):
            self._close_bar()
        if self._bar is None:
            from tqdm import tqdm

            delay = 0 if self.progress_bar else BAR_DELAY
            self._bar = tqdm(desc=task, total=total or None, unit="", leave=False, delay=delay, miniters=0)
        self._bar.set_description_str(task, refresh=False)
        self._bar.update(done - self._bar.n)

    def _is_watched(self) -> bool:
        if self.progress_bar is not None:
            return self.progress_bar
        return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
