"""Learn an object's parts from a few labelled images, then find, parse and segment it in new ones.

    model = aog.train_object("wings/train")
    found = model.parse(image)
    found.objects[0].keypoints

`aog.dask` does the same on many machines, and `aog.bounds` says how many examples suffice.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import bounds
from ._batch import Parses, parse, parse_to_folder
from ._detection import Detection, Part
from ._errors import AogWarning, Error, SkippedWarning
from ._evaluation import evaluate
from ._examples import Example
from ._findings import Findings
from ._model import Model, load
from ._native import VERSION
from ._run import Options, Skipped
from ._search import Search
from ._training import discover, train_object, train_parts, train_scene

__version__ = VERSION
__all__ = [
    "AogWarning",
    "BernoulliMixture",
    "Detection",
    "Error",
    "Example",
    "Findings",
    "Model",
    "Options",
    "Parses",
    "Part",
    "Search",
    "Skipped",
    "SkippedWarning",
    "bounds",
    "discover",
    "evaluate",
    "load",
    "parse",
    "parse_to_folder",
    "train_object",
    "train_parts",
    "train_scene",
]

if TYPE_CHECKING:
    from . import dask as dask
    from ._mixture import BernoulliMixture
else:

    def __dir__() -> list[str]:
        return [*__all__, "dask"]

    def __getattr__(name: str) -> object:
        # scikit-learn and Dask take a second to import, and Dask may be absent.
        if name == "BernoulliMixture":
            return import_module("._mixture", __name__).BernoulliMixture
        if name == "dask":
            return import_module(".dask", __name__)
        raise AttributeError(f"module 'aog' has no attribute {name!r}")
