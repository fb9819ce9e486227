"""Learning models of images."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Unpack

from . import _native
from ._data import Data, DataLike
from ._images import ImageLike, Images
from ._model import Model, native
from ._run import FilePath, Options, Run, check_count
from ._search import names

Features = Literal["built-in", "dinov2"]
Learner = Literal["perceptron", "max-margin", "closed-form"]


@dataclass(frozen=True)
class Recipe:
    """The settings, as the native module reads them. None keeps a default."""

    kind: str
    seed: int
    examples: int | None
    backgrounds: Images
    folds: int | None = None
    features: str | None = None
    learner: str | None = None
    kernel: str | None = None
    graph: FilePath | None = None
    add_to: _native.Model | None = None
    borrow: _native.Model | None = None
    borrow_alternatives: bool = True
    terminals: str | None = None
    depth: int | None = None
    templates: int | None = None
    balance: float | None = None
    rounds: int | None = None
    propagation: str | None = None

    def __post_init__(self) -> None:
        check_count("seed", self.seed, 0, 2**64 - 1)
        check_count("examples", self.examples)
        check_count("folds", self.folds, 2)
        check_count("depth", self.depth, most=7)
        check_count("templates", self.templates, most=30)
        check_count("rounds", self.rounds, 0, 10)
        if self.folds and self.add_to:
            raise TypeError("`folds` cannot be used with `add_to`")


def train_object(
    data: DataLike,
    *,
    classes: str | Iterable[str] = (),
    examples: int | None = None,
    backgrounds: ImageLike | Iterable[ImageLike] | None = None,
    folds: int | None = None,
    features: Features = "built-in",
    learner: Learner | None = None,
    kernel: Literal["linear", "rbf"] = "linear",
    graph: FilePath | None = None,
    add_to: Model | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Learns deformable objects or cells from their masks, keypoints or boxes, as `aog train object` does.

    Args:
        data: One or more paths of labelled data; or `aog.Example`s, or pairs of an image and its mask.
        classes: Those to learn, or the name of the only one.
        examples: Keeps so many objects of each class, drawn by the seed.
        backgrounds: Images, or folders of them, that hold no object.
        folds: Also cross-validates, into `model.report["cross_validation"]`.
        features: "dinov2" also reads a pretrained network, which is fetched once (88 MB).
        learner: What trains the weights. By default, the best for the kind of labels.
        kernel: How a part's score depends on the response of its template.
        graph: A TOML file with AND and OR nodes over the keypoints.
        add_to: A model that the new classes join. It stays as it is.
        options: Those of `aog.Options`: threads, progress, max_pixels and weights.
    """
    with Run.of(options) as run:
        negatives, known = Images.of(backgrounds, "background", run), _optional(add_to)
        recipe = Recipe("object", seed, examples, negatives, folds, features, learner, kernel, graph, known)
        return _train(data, classes, recipe, run)


def train_parts(
    data: DataLike,
    *,
    classes: str | Iterable[str] = (),
    examples: int | None = None,
    backgrounds: ImageLike | Iterable[ImageLike] | None = None,
    folds: int | None = None,
    add_to: Model | None = None,
    borrow: Model | None = None,
    borrow_alternatives: bool = True,
    terminals: Literal["ink", "sketch", "gabor"] | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Learns symbols or rigid objects from their boxes, or from a folder of crops, as `aog train parts` does.

    Args:
        borrow: A parts model whose parts are used wherever they fit. Its classes are not kept.
        borrow_alternatives: Whether a borrowed part brings its whole OR, and not only what the examples show.
        terminals: The bits that are read from images. By default, what suits the data.

    The others are those of `train_object`.
    """
    with Run.of(options) as run:
        recipe = Recipe(
            "parts",
            seed,
            examples,
            Images.of(backgrounds, "background", run),
            folds,
            add_to=_optional(add_to),
            borrow=_optional(borrow),
            borrow_alternatives=borrow_alternatives,
            terminals=terminals,
        )
        return _train(data, classes, recipe, run)


def train_scene(
    data: DataLike,
    *,
    classes: str | Iterable[str] = (),
    examples: int | None = None,
    backgrounds: ImageLike | Iterable[ImageLike] | None = None,
    folds: int | None = None,
    features: Features = "built-in",
    learner: Learner = "max-margin",
    depth: int | None = None,
    templates: int | None = None,
    balance: float | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Learns a class for every pixel from label images, as `aog train scene` does.

    Args:
        depth: Levels of the quadtree; by default 5.
        templates: Uses only the first so many segmentation templates, of 30.
        balance: From 0, where every pixel counts the same, to 1, where every class does; by default 0.5.

    The others are those of `train_object`.
    """
    with Run.of(options) as run:
        negatives = Images.of(backgrounds, "background", run)
        recipe = Recipe(
            "scene",
            seed,
            examples,
            negatives,
            folds,
            features,
            learner,
            depth=depth,
            templates=templates,
            balance=balance,
        )
        return _train(data, classes, recipe, run)


def discover(
    images: FilePath | Iterable[ImageLike],
    *,
    method: Literal["hierarchy", "grammar"] = "hierarchy",
    examples: int | None = None,
    backgrounds: ImageLike | Iterable[ImageLike] | None = None,
    features: Features = "built-in",
    rounds: int | None = None,
    propagation: Literal["none", "mask", "full"] | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Learns what repeats in unlabelled images, as `aog discover` does. If nothing does, it raises `aog.Error`.

    Args:
        images: Images, or folders of them.
        method: A hierarchy of edgelets, for one class; or a grammar of interest points, for several or any turn.
        examples: Keeps so many images, drawn by the seed.
        rounds: For the hierarchy, how often its masks teach an object model; by default once.
        propagation: For the grammar, which models its interest points teach; by default all.

    The others are those of `train_object`.
    """
    with Run.of(options) as run:
        negatives = Images.of(backgrounds, "background", run)
        recipe = Recipe(method, seed, examples, negatives, features=features, rounds=rounds, propagation=propagation)
        return _model(_native.discover(Images.of(images, "image", run), recipe, run), run)


def _optional(model: Model | None) -> _native.Model | None:
    return None if model is None else native(model)


def _train(data: DataLike, classes: str | Iterable[str], recipe: Recipe, run: Run) -> Model:
    return _model(_native.train(Data.of(data, names(classes), recipe.kind == "scene", run), recipe, run), run)


def _model(learned: tuple[_native.Model, str], run: Run) -> Model:
    return Model(learned[0], run.weights, run.figures(learned[1]))
