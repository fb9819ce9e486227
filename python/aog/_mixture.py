"""Bernoulli mixtures as an estimator of scikit-learn."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _bits, _native
from ._errors import Error
from ._run import FilePath, Run, check_count, warn

# Of a Dask array, the search sees so many rows. EM then converges on all.
SAMPLE_ROWS = 50_000


@dataclass(frozen=True)
class Learner:
    """The settings, as the native module reads them."""

    components: int | None
    noise: str
    method: str
    seed: int
    tolerance: float
    max_rounds: int


class BernoulliMixture(DensityMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters rows of bits: dense, sparse, or in a Dask array, of which predictions are lazy too.

    Args:
        n_components: Their number, or "auto" to choose it by BIC.
        noise: "per-bit" gives each bit of each component a probability. With "shared", as is the default of
            `aog cluster`, they are binary templates whose bits all flip with one probability.
        method: "best" is EM with split-merge moves, which needs no restarts. "two-round" is the paper's algorithm.
        binarize: A value above this is ON. With None, all must be 0 or 1.
        tol: EM has converged when a round gains less than so many nats a row.
        max_iter: The most rounds of one run of EM.
        random_state: A whole number is the command's `--seed`.
        threads: By default one for each core. Results are the same for any number.

    Attributes:
        weights_: The share of the rows that each component makes.
        means_: For each component and bit, the probability that it is ON.
        templates_: The likeliest row of each component.
        noise_level_: The mean share of a row's bits that differ from its template.
        n_components_, n_iter_, converged_: What fitting came to.
        lower_bound_: The mean log-likelihood of a training row.
    """

    def __init__(
        self,
        n_components: int | Literal["auto"] = 1,
        *,
        noise: Literal["per-bit", "shared"] = "per-bit",
        method: Literal["best", "two-round"] = "best",
        binarize: float | None = 0.0,
        tol: float = 1e-3,
        max_iter: int = 200,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.noise = noise
        self.method = method
        self.binarize = binarize
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Any, y: object = None) -> Self:
        self.__dict__.pop("_mixture", None)
        components = None if self.n_components == "auto" else self.n_components
        if self.n_components != "auto" and not (isinstance(components, Integral) and components > 0):
            raise Error(f"`n_components` must be 'auto' or a whole number of at least 1, and not {self.n_components!r}")
        check_count("max_iter", self.max_iter or 0)
        learner = Learner(components, self.noise, self.method, self._seed(), self.tol, self.max_iter)
        rows = self._read(X, reset=True)
        packed = rows if isinstance(rows, np.ndarray) else rows.sample(SAMPLE_ROWS, learner.seed)
        count = len(rows) if isinstance(rows, np.ndarray) else rows.count
        if len(packed) > 1 and (packed == packed[0]).all():
            warn(f"all rows have the same bits, where values above {self.binarize or 0} are ON; see `binarize`")
        with self._run() as run:
            mixture, text = _native.Mixture.fit(_bits.rows(packed, self.n_features_in_), learner, run)
            if count > len(packed):
                mixture, text = mixture.refine(learner, rows.statistics, run)
        report = json.loads(text)
        self._adopt(mixture)
        self.n_iter_, self.converged_ = report["rounds"], report["converged"]
        self.lower_bound_ = report["log_likelihood"] / count
        if not self.converged_:
            warn(f"EM was still gaining after {self.max_iter} rounds; raise `max_iter` or `tol`", ConvergenceWarning)
        return self

    def fit_predict(self, X: Any, y: object = None) -> NDArray[np.intp]:
        return self.fit(X).predict(X)

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The likeliest component of each row."""
        return self._each_row(X, _assignments, 2)[:, 0].astype(np.intp)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each component."""
        check_is_fitted(self)
        return self._each_row(X, _responsibilities, self.n_components_)

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        """The log-likelihood of each row, in nats."""
        return self._each_row(X, _assignments, 2)[:, 1]

    def score(self, X: Any, y: object = None) -> float:
        """Their mean."""
        return float(self.score_samples(X).mean())

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion; lower is better. A bit of a binary template costs 2 ln 2."""
        scores = self.score_samples(X)
        return self._mixture.penalty(len(scores)) - 2 * float(scores.sum())

    def sample(self, n_samples: int = 1) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
        """Rows of 0 and 1, and the component that each came from."""
        check_is_fitted(self)
        check_count("n_samples", n_samples)
        # Lets numpy refuse what memory cannot hold, where Rust would end the process.
        np.empty((n_samples, self.n_features_in_ + 64), np.uint8)
        data, sources = self._mixture.sample(n_samples, self._seed(), self._run())
        return _bits.unpack(data, self.n_features_in_), np.array(sources, np.intp)

    def save(self, path: FilePath) -> None:
        """Writes the file that `aog cluster --model` reads. Unlike a pickle, it knows columns only by their order."""
        check_is_fitted(self)
        least = None if self.binarize is None else _next_after(self.binarize, np.inf)
        self._mixture.save(path, least, Run(force=True))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens such a file, or the `model.aog` of `aog cluster`."""
        mixture, least = _native.Mixture.load(path, Run())
        threshold = None if least is None else _next_after(least, -np.inf)
        estimator = cls(len(mixture.weights), noise=mixture.noise[0], binarize=threshold)
        estimator._adopt(mixture)
        return estimator

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_mixture")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _adopt(self, mixture: _native.Mixture) -> None:
        self._mixture = mixture
        self.weights_ = np.array(mixture.weights)
        self.means_ = np.frombuffer(mixture.probabilities, "<f8").reshape(len(self.weights_), -1).copy()
        self.templates_ = self.means_ > 0.5
        self.noise_level_ = mixture.noise[1]
        self.n_components_: int = self.means_.shape[0]
        self.n_features_in_: int = self.means_.shape[1]

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            check_count("random_state", self.random_state, 0)
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _run(self) -> Run:
        return Run.of({"threads": self.threads})

    def _read(self, X: Any, reset: bool) -> Any:
        """Packed rows, or `Chunked` ones."""
        if not hasattr(X, "__dask_graph__"):
            return _bits.pack(validate_data(self, X, accept_sparse="csr", reset=reset), self.binarize)
        from ._chunked import Chunked

        rows = Chunked(X, self.binarize)
        if rows.count == 0:
            raise Error("there are no rows")
        is_frame = hasattr(X, "columns")
        validate_data(self, X._meta if is_frame else np.empty((0, rows.columns)), reset=reset, skip_check_array=True)
        return rows

    def _each_row(self, X: Any, ask: Callable[..., bytes], columns: int) -> NDArray[np.float64]:
        check_is_fitted(self)
        rows = self._read(X, reset=False)
        work = partial(_numbers, ask, self._mixture, self.n_features_in_, columns)
        numbers: NDArray[np.float64] = (
            work(rows, self._run()) if isinstance(rows, np.ndarray) else rows.map(work, columns)
        )
        return numbers


def _next_after(value: float, towards: float) -> float:
    """A file's threshold is the least value that is ON. The step is of single precision, in which data may be."""
    return float(np.nextafter(np.float32(value), np.float32(towards)))


def _assignments(mixture: _native.Mixture, rows: _bits.Rows, run: Run) -> bytes:
    return mixture.assignments(rows, run)


def _responsibilities(mixture: _native.Mixture, rows: _bits.Rows, run: Run) -> bytes:
    return mixture.responsibilities(rows, run)


def _numbers(
    ask: Callable[..., bytes], mixture: _native.Mixture, bits: int, columns: int, packed: _bits.Packed, run: Run
) -> NDArray[np.float64]:
    return np.frombuffer(ask(mixture, _bits.rows(packed, bits), run), "<f8").reshape(-1, columns).copy()
