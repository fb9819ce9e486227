"""How many examples suffice, and what noise can be borne. Each function gives the figures of `aog bounds --json`."""

from __future__ import annotations

import json

from . import _native
from ._model import Model, native
from ._run import Figures, Run

__all__ = ["capacity", "em", "model", "part"]


def capacity(
    *,
    depth: int,
    and_branching: int,
    or_branching: int,
    terminals: int,
    locality: int | None = None,
    negation: bool = False,
    epsilon: float = 0.1,
    delta: float = 0.05,
    examples: int | None = None,
) -> Figures:
    """The "capacity" of AND/OR graphs of a size, and the "examples" that suffice to learn one.

    Args:
        depth: Levels, each an OR over ANDs.
        and_branching: The most children of an AND.
        or_branching: The most children of an OR.
        terminals: Bits in an input.
        locality: The terminals of a lowest AND lie among this many neighbours of its first.
        negation: Whether leaves may also ask for a bit to be OFF.
        epsilon: The error to stay below.
        delta: The probability that the guarantee fails.
        examples: Also gives the "error_bound" that this many guarantee.
    """
    size = {"depth": depth, "and": and_branching, "or": or_branching, "terminals": terminals, "locality": locality}
    words = ["capacity", "--negation"] if negation else ["capacity"]
    return _ask(words, size | {"epsilon": epsilon, "delta": delta, "examples": examples})


def model(model: Model, *, epsilon: float = 0.1, delta: float = 0.05, examples: int | None = None) -> Figures:
    """The same for each of the "classes" of a model."""
    return _ask(["model", "the model"], {"epsilon": epsilon, "delta": delta, "examples": examples}, native(model))


def em(
    *,
    clusters: int,
    noise: float,
    separation: float,
    least_weight: float | None = None,
    bits: int | None = None,
    examples: int | None = None,
    epsilon: float = 0.1,
    delta: float = 0.05,
) -> Figures:
    """The "least_bits" and "least_examples" with which two rounds of EM are sure to learn a mixture.

    Args:
        noise: The probability that a bit is flipped.
        separation: The share of bits in which the two closest templates differ.
        least_weight: The share of examples that the rarest template has. By default all are equal.
        bits: With `examples`, also says whether each of the "conditions" holds for data of that size.
    """
    problem = {"clusters": clusters, "noise": noise, "separation": separation, "least-weight": least_weight}
    return _ask(["em"], problem | {"bits": bits, "examples": examples, "epsilon": epsilon, "delta": delta})


def part(*, bits: int, noise: float, differing: int | None = None, threshold: int | None = None) -> Figures:
    """The rates of a "miss" and a "false_alarm" for a noisy part.

    Args:
        noise: The probability that a bit is flipped.
        differing: Bits in which other content differs from the part. By default all.
        threshold: The greatest Hamming distance that is a detection. By default the best.
    """
    return _ask(["part"], {"bits": bits, "noise": noise, "differing": differing, "threshold": threshold})


def _ask(words: list[str], values: dict[str, float | None], model: _native.Model | None = None) -> Figures:
    flags = [f"--{name}={value}" for name, value in values.items() if value is not None]
    figures: Figures = json.loads(_native.bounds(words + flags, model, Run()))
    return figures
