"""What pyribs' archives have in common."""

import importlib
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._bridge import Array, shared_device, take, to_numpy

Fields = dict[str, Any]


def unsupported(what: str) -> NotImplementedError:
    return NotImplementedError(
        f"Ecotope does not support {what}; docs/pyribs.md lists the differences"
    )


@dataclass(frozen=True)
class ArchiveStats:
    num_elites: int
    coverage: float
    qd_score: float
    norm_qd_score: float
    obj_max: float | None
    obj_mean: float | None


class ArchiveBase:
    """Elites lie in slots, in the order in which they first filled a cell."""

    _score_name = "value"
    _own_fields: tuple[str, ...] = ("solution", "objective", "measures", "threshold")
    objective_dim = ()

    def __init__(
        self,
        solution_dim: int,
        ranges: Any,
        *,
        qd_score_offset: float = 0.0,
        seed: int | None = None,
        dtype: Any = None,
        solution_dtype: Any = None,
        objective_dtype: Any = None,
        measures_dtype: Any = None,
        extra_fields: Mapping[str, tuple[Any, Any]] | None = None,
        device: str = "cpu",
        arrays: Any = None,
        **others: Any,
    ) -> None:
        if others:
            raise unsupported(f"the argument {', '.join(others)}")
        if np.ndim(solution_dim) > 0:
            raise unsupported("a solution_dim that is a shape")
        if any(
            given is not None and np.dtype(given) != np.float32
            for given in (dtype, solution_dtype, measures_dtype)
        ):
            raise unsupported("solutions or measures of another dtype than float32")
        if objective_dtype is not None and np.dtype(objective_dtype).kind != "f":
            raise unsupported("objectives that are not floats")
        self.solution_dim, self.measure_dim = int(solution_dim), len(ranges)
        self.qd_score_offset = qd_score_offset
        self._problem = {"dim": self.solution_dim, "measure_ranges": ranges}
        self._rng = np.random.default_rng(seed)
        self._device_name, self._arrays = device, arrays
        self._device = shared_device(device)
        self._extras = {
            name: np.zeros((0, *np.atleast_1d(shape).astype(int)), kind)
            for name, (shape, kind) in (extra_fields or {}).items()
        }
        if reserved := self._extras.keys() & {*ArchiveBase._own_fields, "index"}:
            raise ValueError(f"an extra field cannot be named {', '.join(reserved)}")

    def _make_native(self) -> Any:
        raise NotImplementedError

    @property
    def cells(self) -> int:
        raise NotImplementedError

    def clear(self) -> None:
        self._native = self._make_native()
        self._size, self._objective_sum, self._best_objective = 0, 0.0, -math.inf
        self._listed = np.empty(0, np.int32)
        self._unlisted_ends: list[int] = []
        self.best_elite: Fields | None = None
        """The best that was ever added. With a learning_rate it may have lost its cell since."""

    def __getstate__(self) -> Fields:
        arrays = self._arrays and self._arrays.__name__
        return {
            **self.__dict__,
            "_native": self._native.state(),
            "_device": None,
            "_arrays": arrays,
        }

    def __setstate__(self, state: Fields) -> None:
        self.__dict__.update(state)
        self._arrays = self._arrays and importlib.import_module(self._arrays)
        self._device = shared_device(self._device_name)
        self._native = self._make_native()
        self._native.load(state["_native"])

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Fields]:
        data = self.data()
        return (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))

    @property
    def empty(self) -> bool:
        return self._size == 0

    @property
    def field_list(self) -> list[str]:
        return [*self._own_fields, *self._extras, "index"]

    @property
    def dtypes(self) -> dict[str, np.dtype[Any]]:
        return {name: values.dtype for name, values in self._rows([]).items()}

    @property
    def stats(self) -> ArchiveStats:
        if self.empty:
            return ArchiveStats(0, 0.0, 0.0, 0.0, None, None)
        score = self._objective_sum - self._size * self.qd_score_offset
        mean = self._objective_sum / self._size
        return ArchiveStats(
            self._size,
            self._size / self.cells,
            score,
            score / self.cells,
            self._best_objective,
            mean,
        )

    def add(self, solution: Any, objective: Any, measures: Any, **fields: Any) -> dict[str, Array]:
        """Judges each row against the archive as it was before the batch."""
        if objective is None and self._score_name == "value":
            raise ValueError("this archive needs objectives")
        extras = self._checked_extras(fields, len(solution)) if fields or self._extras else None
        device = self._device
        status, scores, size, self._objective_sum, best, invalid = self._native.add(
            take(solution, device), take(objective, device), take(measures, device)
        )
        if size > self._size:
            self._size = size
            self._unlisted_ends.append(size)
        if extras or best > self._best_objective:
            self._note_winners(self._native.won_slots(len(status)), extras or {}, best)
        if invalid:
            warnings.warn(
                "rows with a non-finite objective or a NaN measure were dropped", stacklevel=2
            )
        return {"status": status, self._score_name: scores}

    def add_single(self, solution: Any, objective: Any, measures: Any, **fields: Any) -> Fields:
        row = [
            None if value is None else to_numpy(value)[None]
            for value in (solution, objective, measures)
        ]
        extras = {name: [value] for name, value in fields.items()}
        return {name: values[0] for name, values in self.add(*row, **extras).items()}

    def _checked_extras(self, fields: Fields, rows: int) -> dict[str, Array]:
        if fields.keys() != self._extras.keys():
            raise ValueError(
                f"the extra fields are {list(self._extras)}, but {list(fields)} were given"
            )
        checked = {}
        for name, stored in self._extras.items():
            if stored.dtype == object and stored.ndim == 1:
                checked[name] = np.fromiter(fields[name], object)
            else:
                checked[name] = to_numpy(fields[name]).astype(stored.dtype, copy=False)
            if checked[name].shape != (wanted := (rows, *stored.shape[1:])):
                raise ValueError(
                    f"{name} has the shape {checked[name].shape}, but must have {wanted}"
                )
        return checked

    def _note_winners(self, won_slots: Array, extras: dict[str, Array], best: float) -> None:
        winners = np.flatnonzero(won_slots >= 0)
        slots = won_slots[winners]
        for name, values in extras.items():
            if len(self._extras[name]) < self._size:
                room = np.zeros((self._size, *values.shape[1:]), values.dtype)
                self._extras[name] = np.concatenate([self._extras[name], room])
            self._extras[name][slots] = values[winners]
        if best > self._best_objective:
            rows = self._rows(slots, ["index", "objective"])
            slot = slots[np.lexsort((rows["index"], -rows["objective"]))[0]]
            self.best_elite = {name: values[0] for name, values in self._rows([slot]).items()}
            self._best_objective = best

    def _rows(self, slots: Any, names: Sequence[str] | None = None) -> dict[str, Array]:
        slots = np.ascontiguousarray(slots, np.int32)
        if unknown := set(names or ()) - set(self.field_list):
            raise ValueError(f"there is no field {', '.join(unknown)}")
        return {
            name: self._extras[name][slots]
            if name in self._extras
            else self._native.gather(name, slots)
            for name in (self.field_list if names is None else names)
        }

    def _listing(self) -> Array:
        """The slots in pyribs' order: by the batch that first filled their cells, then by cell."""
        if self._unlisted_ends:
            slots = np.arange(len(self._listed), self._size, dtype=np.int32)
            batches = np.searchsorted(self._unlisted_ends, slots, "right")
            order = np.lexsort((self._native.gather("index", slots), batches))
            self._listed, self._unlisted_ends = np.concatenate([self._listed, slots[order]]), []
        return self._listed

    def data(self, fields: str | Sequence[str] | None = None, return_type: str = "dict") -> Any:
        """Copies of the elites' fields, as a "dict", a "tuple" or a "pandas" table."""
        rows = self._rows(self._listing(), [fields] if isinstance(fields, str) else fields)
        if return_type == "pandas":
            return importlib.import_module("._frame", __package__).ArchiveDataFrame.of(rows)
        if return_type not in ("dict", "tuple"):
            raise ValueError("return_type must be dict, tuple or pandas")
        if isinstance(fields, str):
            return rows[fields]
        return rows if return_type == "dict" else tuple(rows.values())

    def _locate(self, measures: Any) -> tuple[Array, Array]:
        if np.isnan(measures := to_numpy(measures).astype(np.float32)).any():
            raise ValueError("measures must not hold NaN")
        cells, slots = self._native.locate(measures)
        return cells, slots

    def index_of(self, measures: Any) -> Array:
        return self._locate(measures)[0]

    def index_of_single(self, measures: Any) -> Any:
        return self.index_of(to_numpy(measures)[None])[0]

    def retrieve(self, measures: Any) -> tuple[Array, dict[str, Array]]:
        """Whether each row's cell is occupied, and its elite. An empty one has NaN and index -1."""
        slots = self._locate(measures)[1]
        occupied = slots >= 0
        data = {}
        for name, values in self._rows(slots[occupied]).items():
            blank = -1 if name == "index" else {"f": np.nan, "O": None}.get(values.dtype.kind, 0)
            data[name] = np.full((len(slots), *values.shape[1:]), blank, values.dtype)
            data[name][occupied] = values
        return occupied, data

    def retrieve_single(self, measures: Any) -> tuple[bool, Fields]:
        occupied, data = self.retrieve(to_numpy(measures)[None])
        return bool(occupied[0]), {name: values[0] for name, values in data.items()}

    def sample_elites(self, n: int, replace: bool = True) -> dict[str, Array]:
        if self.empty:
            raise IndexError("the archive is empty")
        return self._rows(self._listing()[self._rng.choice(self._size, n, replace)])
