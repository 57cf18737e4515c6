"""pyribs' emitters. Any object with `ask` and `tell` is an emitter too."""

from typing import Any

import numpy as np

from ._archive import ArchiveBase, Fields, unsupported
from ._bridge import Array, give, native, native_config, shared_device, take

__all__ = ["EmitterBase", "EvolutionStrategyEmitter", "GaussianEmitter", "IsoLineEmitter"]


class EmitterBase:
    """For emitters written in Python, which override `ask` and perhaps `tell`."""

    def __init__(
        self,
        archive: Any,
        *,
        solution_dim: int,
        bounds: Any = None,
        lower_bounds: Any = None,
        upper_bounds: Any = None,
    ) -> None:
        self._archive, self._solution_dim = archive, solution_dim
        if bounds is not None:
            if lower_bounds is not None or upper_bounds is not None:
                raise ValueError("give bounds, or else lower_bounds and upper_bounds")
            lower_bounds, upper_bounds = zip(
                *((None, None) if pair is None else pair for pair in bounds), strict=True
            )
        self._lower_bounds = self._side(lower_bounds, -np.inf)
        self._upper_bounds = self._side(upper_bounds, np.inf)

    def _side(self, ends: Any, open_end: float) -> Array:
        if ends is None:
            return np.full(self._solution_dim, open_end, np.float32)
        if len(ends) != self._solution_dim:
            raise ValueError(f"there are {len(ends)} bounds, but {self._solution_dim} genes")
        return np.array([open_end if end is None else end for end in ends], np.float32)

    @property
    def archive(self) -> Any:
        return self._archive

    @property
    def solution_dim(self) -> int:
        return self._solution_dim

    @property
    def lower_bounds(self) -> Array:
        return self._lower_bounds

    @property
    def upper_bounds(self) -> Array:
        return self._upper_bounds

    def ask(self) -> Any:
        return np.empty((0, self._solution_dim), np.float32)

    def tell(
        self, solution: Any, objective: Any, measures: Any, add_info: Fields, **fields: Any
    ) -> None:
        """Hears how its last batch did."""


class _NativeEmitter(EmitterBase):
    def __init__(self, archive: Any, settings: Fields, x0: Any, seed: Any, **bounds: Any) -> None:
        if not isinstance(archive, ArchiveBase):
            raise unsupported("its emitters on other archives than its own")
        super().__init__(archive, solution_dim=archive.solution_dim, **bounds)
        self._x0 = None if x0 is None else np.array(x0, np.float32)
        if self._x0 is not None and self._x0.shape != (self.solution_dim,):
            raise ValueError(f"x0 must have the shape ({self.solution_dim},)")
        self._problem = {
            **archive._problem,
            "bounds": np.column_stack([self.lower_bounds, self.upper_bounds]),
        }
        self._settings = {**settings, "x0": self._x0}
        self._seed = int(np.random.default_rng(seed).integers(2**63))
        self._device_name = archive._device_name
        self._make_native()

    def _make_native(self) -> None:
        configs = native_config(self._problem), native_config(self._settings)
        self._native = native.Emitter(shared_device(self._device_name), *configs, self._seed)

    def __getstate__(self) -> Fields:
        return {**self.__dict__, "_native": self._native.state()}

    def __setstate__(self, state: Fields) -> None:
        self.__dict__.update(state)
        self._make_native()
        self._native.load(state["_native"])

    @property
    def x0(self) -> Array | None:
        return self._x0

    @property
    def batch_size(self) -> int:
        return int(self._native.batch_size)

    def ask(self) -> Any:
        arrays = self._archive._arrays
        return give(self._native.ask(self._archive._native, arrays is not None), arrays)


class _BreedingEmitter(_NativeEmitter):
    def __init__(
        self,
        archive: Any,
        settings: Fields,
        x0: Any = None,
        initial_solutions: Any = None,
        batch_size: int = 64,
        seed: Any = None,
        **bounds: Any,
    ) -> None:
        if (x0 is None) == (initial_solutions is None):
            raise ValueError("give either x0 or initial_solutions")
        super().__init__(archive, {**settings, "batch_size": batch_size}, x0, seed, **bounds)
        self._initial = (
            None if initial_solutions is None else np.array(initial_solutions, np.float32)
        )
        if self._initial is not None and self._initial.shape[1:] != (self.solution_dim,):
            raise ValueError(f"initial_solutions must have the shape (rows, {self.solution_dim})")

    @property
    def initial_solutions(self) -> Array | None:
        return self._initial

    def ask(self) -> Any:
        if self._initial is None or not self._archive.empty:
            return super().ask()
        solutions = np.clip(self._initial, self.lower_bounds, self.upper_bounds)
        return give(solutions, self._archive._arrays)


class GaussianEmitter(_BreedingEmitter):
    def __init__(self, archive: Any, *, sigma: Any, **options: Any) -> None:
        super().__init__(archive, {"name": "gaussian", "sigma": sigma}, **options)

    @property
    def sigma(self) -> Any:
        return self._settings["sigma"]


class IsoLineEmitter(_BreedingEmitter):
    def __init__(
        self, archive: Any, *, iso_sigma: float = 0.01, line_sigma: float = 0.2, **options: Any
    ) -> None:
        super().__init__(
            archive,
            {"name": "iso_line", "iso_sigma": iso_sigma, "line_sigma": line_sigma},
            **options,
        )

    @property
    def iso_sigma(self) -> float:
        return float(self._settings["iso_sigma"])

    @property
    def line_sigma(self) -> float:
        return float(self._settings["line_sigma"])


class EvolutionStrategyEmitter(_NativeEmitter):
    """CMA-ES. It learns from the batch that it drew, so `tell` does not read `solution`."""

    def __init__(
        self,
        archive: Any,
        *,
        x0: Any,
        sigma0: float,
        ranker: str = "2imp",
        es: str = "cma_es",
        es_kwargs: Fields | None = None,
        selection_rule: str = "filter",
        restart_rule: str | int = "no_improvement",
        batch_size: int | None = None,
        seed: Any = None,
        **bounds: Any,
    ) -> None:
        self._score_name = getattr(archive, "_score_name", "")
        rankers = [
            "obj",
            "2obj",
            *(["nov"] if self._score_name == "novelty" else ["imp", "2imp", "rd", "2rd"]),
        ]
        if ranker not in rankers:
            raise unsupported(f"the ranker {ranker} on this archive, only {', '.join(rankers)}")
        if es not in ("cma_es", "sep_cma_es") or es_kwargs:
            raise unsupported("es_kwargs, or another es than cma_es and sep_cma_es")
        rules = {
            "selection_rule": selection_rule,
            "restart_rule": restart_rule,
            "batch_size": batch_size,
        }
        settings = {
            "name": "evolution_strategy",
            "sigma0": sigma0,
            "es": es,
            "ranker": ranker.replace("nov", "imp"),
        }
        super().__init__(archive, settings | rules, x0, seed, **bounds)
        self.itrs = 0
        self._asked = False

    @property
    def restarts(self) -> int:
        sigma, starts = self._native.state()["emitter/vectors"][0, :2]
        return max(0, int(starts) - int(sigma != 0))

    def ask(self) -> Any:
        self._asked = True
        return super().ask()

    def tell(
        self, solution: Any, objective: Any, measures: Any, add_info: Fields, **fields: Any
    ) -> None:
        if not self._asked:
            raise RuntimeError("there is no batch; call ask() first")
        device = self._archive._device
        status, scores = add_info["status"], add_info[self._score_name]
        self._native.tell(
            take(objective, device),
            take(measures, device),
            take(status, device),
            take(scores, device),
        )
        self._asked = False
        self.itrs += 1


def __getattr__(name: str) -> Any:
    if name.endswith("Emitter"):
        raise unsupported(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
