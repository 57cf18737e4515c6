"""pyribs' scheduler."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._archive import Fields, unsupported
from .emitters import EmitterBase

__all__ = ["Scheduler"]


class Scheduler:
    """Gathers the emitters' solutions, and gives their results to the archives and back to them."""

    def __init__(
        self,
        archive: Any,
        emitters: Sequence[Any],
        result_archive: Any = None,
        *,
        add_mode: str = "batch",
    ) -> None:
        if add_mode not in ("batch", "single"):
            raise ValueError("add_mode must be batch or single")
        if not emitters or len(set(map(id, emitters))) < len(emitters):
            raise ValueError("emitters must be a list of one or more different emitters")
        if result_archive is archive:
            raise ValueError("result_archive must be another archive")
        self.archive, self.emitters = archive, emitters
        self.result_archive = archive if result_archive is None else result_archive
        self._add_mode = add_mode
        self._solutions: Any = None
        self._sizes: list[int] = []

    def ask(self) -> Any:
        if self._solutions is not None:
            raise RuntimeError("ask() was called twice; call tell() first")
        batches = [emitter.ask() for emitter in self.emitters]
        self._sizes = [len(batch) for batch in batches]
        arrays = getattr(self.archive, "_arrays", None) or np
        self._solutions = batches[0] if len(batches) == 1 else arrays.concatenate(batches)
        return self._solutions

    def tell(self, objective: Any, measures: Any, **fields: Any) -> None:
        if self._solutions is None:
            raise RuntimeError("there is no batch; call ask() first")
        data = {"solution": self._solutions, "objective": objective, "measures": measures, **fields}
        for name, values in data.items():
            if values is not None and len(values) != len(self._solutions):
                raise ValueError(
                    f"{name} has {len(values)} rows, but there are {len(self._solutions)} solutions"
                )
        add_info = self._add(self.archive, data)
        if self.result_archive is not self.archive:
            self._add(self.result_archive, data)
        self._solutions = None
        end = 0
        for emitter, size in zip(self.emitters, self._sizes, strict=True):
            rows = slice(end, end := end + size)
            if getattr(emitter.tell, "__func__", None) is not EmitterBase.tell:
                emitter.tell(**_part(data, rows), add_info=_part(add_info, rows))

    def _add(self, archive: Any, data: Fields) -> Any:
        if self._add_mode == "batch":
            add_info = archive.add(**data)
        else:
            each = [archive.add_single(**_part(data, row)) for row in range(len(self._solutions))]
            add_info = {name: np.array([info[name] for info in each]) for name in each[0]}
        if archive.empty:
            warnings.warn("the archive is still empty; is threshold_min too high?", stacklevel=3)
        return add_info

    def ask_dqd(self) -> None:
        raise unsupported("gradients")


def _part(data: Fields, rows: slice | int) -> Fields:
    return {name: None if values is None else values[rows] for name, values in data.items()}


def __getattr__(name: str) -> Any:
    if name.endswith("Scheduler"):
        raise unsupported(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
