from collections.abc import Callable
from typing import Any

import numpy as np

from ._bridge import Array, native, shared_device, to_numpy

_FITTED = ("length_scales", "signal", "noise", "mean", "jitter", "log_likelihood", "failed")


def _doubles(values: Any) -> Array:
    return np.ascontiguousarray(to_numpy(values), np.float64)


def _points(values: Any) -> Array:
    points = _doubles(values)
    if points.ndim not in (1, 2):
        raise ValueError(f"inputs must have the shape (rows, inputs), not {points.shape}")
    return points if points.ndim == 2 else points[:, None]


def _is_batch(x: Any) -> bool:
    return len(x) > 0 and np.ndim(x[0]) == 2


class GaussianProcess:
    """One Gaussian process, or many independent ones that are fitted together, in float64.

    What is not given is fitted. `signal` and `noise` are standard deviations. `mean` is a number or
    a function of the inputs; by default it is the mean of the data.
    """

    def __init__(
        self,
        kernel: str = "squared_exponential",
        *,
        length_scales: Any = None,
        signal: float | None = None,
        noise: float | None = None,
        mean: float | Callable[[Array], Any] | None = None,
        device: str = "auto",
    ) -> None:
        if kernel not in ("squared_exponential", "matern52"):
            raise ValueError("kernel must be squared_exponential or matern52")
        self._matern = kernel == "matern52"
        self._lengths = [] if length_scales is None else _doubles(length_scales).ravel().tolist()
        self._signal, self._noise, self._mean, self._device = signal, noise, mean, device
        self._native: Any = None
        self.fitted: dict[str, Any] = {}
        """length_scales, signal, noise, mean, jitter, log_likelihood and failed, after `fit`."""

    def _prior(self, points: Array) -> Any:
        return _doubles(self._mean(points)) if callable(self._mean) else 0.0

    def fit(self, x: Any, y: Any, noise: Any = None) -> "GaussianProcess":
        """`x` is (rows, inputs), or a batch of those, which may differ in their rows.

        `noise` gives each sample's standard deviation, in the shape of `y`. A process whose data is
        not finite is marked as failed, and does not affect the others.
        """
        batched = _is_batch(x)
        xs = [_points(each) for each in (x if batched else [x])]
        ys = [_doubles(each) for each in (y if batched else [y])]
        if len(xs) != len(ys) or any(
            b.shape not in ((len(a),), (len(a), 1)) for a, b in zip(xs, ys, strict=True)
        ):
            raise ValueError("y needs one value for each row of x")
        ys = [b.ravel() - self._prior(a) for a, b in zip(xs, ys, strict=True)]
        if noise is None:
            noises = [np.full(len(each), self._noise or 0.0, np.float64) for each in ys]
        else:
            noises = [_doubles(each).ravel() for each in (noise if batched else [noise])]
        if len(noises) != len(ys):
            raise ValueError("noise must have the shape of y")
        mean = 0.0 if callable(self._mean) else self._mean
        learns_noise = noise is None and self._noise is None
        self._native = native.fit_processes(
            shared_device(self._device),
            xs,
            ys,
            noises,
            self._matern,
            self._lengths,
            self._signal,
            mean,
            learns_noise,
        )
        self._count = len(xs) if batched else None
        each = self._native.fitted()
        columns = {name: np.array([getattr(own, name) for own in each]) for name in _FITTED}
        if self._noise is not None and noise is None:
            columns["noise"][:] = self._noise
        self.fitted = columns if batched else {name: values[0] for name, values in columns.items()}
        return self

    def predict(self, x: Any) -> tuple[Any, Any]:
        """The mean and the standard deviation, without the noise.

        A batch takes queries for each process, or the same for all. Queries that differ in their
        rows give lists.
        """
        if self._native is None:
            raise RuntimeError("call fit() first")
        xs = [_points(each) for each in x] if _is_batch(x) else [_points(x)] * (self._count or 1)
        results = self._native.predict(xs)
        means = [mean + self._prior(points) for (mean, _), points in zip(results, xs, strict=True)]
        deviations = [deviation for _, deviation in results]
        if self._count is None:
            return means[0], deviations[0]
        if len(set(map(len, xs))) > 1:
            return means, deviations
        return np.array(means), np.array(deviations)
