"""pyribs' archives. Besides its arguments they take `device` and `arrays`, as Optimizer does."""

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._archive import ArchiveBase, ArchiveStats, unsupported
from ._bridge import Array, native, native_config, take

__all__ = ["ArchiveBase", "ArchiveStats", "CVTArchive", "GridArchive", "ProximityArchive"]


class _CellArchive(ArchiveBase):
    def __init__(
        self,
        solution_dim: int,
        ranges: Any,
        learning_rate: float | None = None,
        threshold_min: float = -math.inf,
        **options: Any,
    ) -> None:
        bounds = np.array(ranges, np.float64)
        if bounds.ndim != 2 or bounds.shape[1] != 2:
            raise ValueError("ranges must hold (lower, upper) for each measure")
        super().__init__(solution_dim, bounds, **options)
        self.lower_bounds, self.upper_bounds = bounds.T
        self.interval_size = self.upper_bounds - self.lower_bounds
        self.learning_rate = 1.0 if learning_rate is None else learning_rate
        self.threshold_min = threshold_min
        self._rules = {"learning_rate": learning_rate, "threshold_min": threshold_min}

    def _cells_of(self, **archive: Any) -> Any:
        return native.Cells(
            self._device, native_config(self._problem), native_config(self._rules | archive)
        )


class GridArchive(_CellArchive):
    def __init__(
        self,
        *,
        solution_dim: int,
        dims: Sequence[int],
        ranges: Any,
        epsilon: float = 1e-6,
        **options: Any,
    ) -> None:
        if epsilon != 1e-6:
            raise unsupported("another epsilon")
        super().__init__(solution_dim, ranges, **options)
        self.dims, self.epsilon = np.array(dims, np.int32), epsilon
        self.clear()

    def _make_native(self) -> Any:
        return self._cells_of(name="grid", dims=self.dims)

    @property
    def cells(self) -> int:
        return math.prod(self.dims.tolist())

    @property
    def boundaries(self) -> list[Array]:
        return list(map(np.linspace, self.lower_bounds, self.upper_bounds, self.dims + 1))

    def grid_to_int_index(self, grid_indices: Any) -> Array:
        return np.asarray(
            np.ravel_multi_index(tuple(np.transpose(grid_indices)), self.dims.tolist()), np.int32
        )

    def int_to_grid_index(self, int_indices: Any) -> Array:
        return np.column_stack(np.unravel_index(int_indices, self.dims.tolist())).astype(np.int32)

    def retessellate(self, new_dims: Any) -> None:
        raise unsupported("retessellate")


class CVTArchive(_CellArchive):
    """`centroids` is their number, an array of them, or an .npy file."""

    def __init__(
        self,
        *,
        solution_dim: int,
        ranges: Any,
        centroids: Any = None,
        samples: int | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(solution_dim, ranges, seed=seed, **options)
        if centroids is None:
            raise TypeError("CVTArchive needs centroids")
        if hasattr(samples, "__len__"):
            raise unsupported("samples that are an array")
        if isinstance(centroids, str | os.PathLike):
            centroids = np.load(centroids)
        if np.ndim(centroids) == 0:
            # Not from the archive's own generator, so that sample_elites draws as pyribs' does.
            k_means = {"samples": samples, "seed": np.random.default_rng(seed).integers(2**62)}
            centroids = self._cells_of(name="cvt", centroids=centroids, **k_means).centroids()
        self.centroids: Array = np.array(centroids, np.float32, order="C")
        if self.centroids.shape[1:] != (self.measure_dim,):
            raise ValueError(f"centroids must have the shape (cells, {self.measure_dim})")
        self.clear()

    def _make_native(self) -> Any:
        cells = self._cells_of(name="cvt", centroids=self.cells)
        cells.load({"archive/centroids": self.centroids})
        return cells

    @property
    def cells(self) -> int:
        return len(self.centroids)


class ProximityArchive(ArchiveBase):
    """Takes each solution whose mean distance to its k nearest reaches the threshold."""

    _score_name = "novelty"
    _own_fields = ("solution", "objective", "measures")
    local_competition = False

    def __init__(
        self,
        *,
        solution_dim: int,
        measure_dim: int,
        k_neighbors: int,
        novelty_threshold: float,
        local_competition: bool = False,
        initial_capacity: int = 128,
        **options: Any,
    ) -> None:
        if local_competition:
            raise unsupported("local_competition in a ProximityArchive")
        super().__init__(solution_dim, [(0, 1)] * measure_dim, **options)
        self._k, self._threshold = int(k_neighbors), float(novelty_threshold)
        self.clear()

    def _make_native(self) -> Any:
        return native.Novelty(self._device, native_config(self._problem), self._k, self._threshold)

    @property
    def k_neighbors(self) -> int:
        return self._k

    @property
    def novelty_threshold(self) -> float:
        return self._threshold

    @property
    def cells(self) -> int:
        return len(self)

    def compute_novelty(self, measures: Any, local_competition: Any = None) -> Array:
        if local_competition is not None:
            raise unsupported("local_competition in a ProximityArchive")
        novelty: Array = self._native.novelty(take(measures, self._device))
        return novelty

    def index_of(self, measures: Any) -> Array:
        """Of the nearest solution."""
        if self.empty:
            raise RuntimeError("the archive is empty")
        return super().index_of(measures)


def __getattr__(name: str) -> Any:
    if name.endswith("Archive"):
        raise unsupported(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
