import json
from typing import Any

from ._bridge import Array, Config, PathLike, device_for, give, native, native_config, take
from ._results import Result, result_of


class Optimizer:
    """Any algorithm, by ask and tell. It stops only by the rules that the config gives.

    `arrays` is torch, jax.numpy, cupy or any other module with `from_dlpack`. Solutions then come
    as its arrays, and on a GPU they stay there.
    """

    def __init__(
        self, config: Config, *, device: str = "auto", threads: int = 0, arrays: Any = None
    ) -> None:
        self._adopt(
            native.Job(native_config(config), device_for(device, arrays), threads, True), arrays
        )

    @classmethod
    def load(
        cls, folder: PathLike, *, device: str = "auto", threads: int = 0, arrays: Any = None
    ) -> "Optimizer":
        """From `save` or any run folder. A config's C++ header is compiled and run."""
        optimizer = cls.__new__(cls)
        optimizer._adopt(native.Job(folder, [], device_for(device, arrays), threads, True), arrays)
        return optimizer

    def _adopt(self, job: Any, arrays: Any) -> None:
        self._job, self._device, self._arrays = job, job.device, arrays

    def ask(self) -> Any:
        """A row for each evaluation to make. The runs that go on stand one after another."""
        self._job.ask()
        return self._solutions()

    def tell(self, objective: Any, measures: Any = None) -> None:
        """The results, in the order of the rows. NaN marks a failed evaluation."""
        self._job.tell(take(objective, self._device), take(measures, self._device))

    def notify_change(self) -> None:
        """The problem has changed since the last `tell`."""
        self._job.notify_change()

    def _solutions(self) -> Any:
        return give(self._job.solutions(self._arrays is not None), self._arrays)

    @property
    def pending(self) -> Any:
        """The solutions that wait for `tell`, or None."""
        return self._solutions() if self._job.asked() else None

    @property
    def runs(self) -> Array:
        """The run of each pending row."""
        runs: Array = self._job.runs()
        return runs

    @property
    def seeds(self) -> Array:
        """A seed for each pending row, from the run's seed and the evaluation's number."""
        seeds: Array = self._job.seeds()
        return seeds

    @property
    def finished(self) -> bool:
        return bool(self._job.finished())

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(self._job.summary())
        return summary

    def result(self) -> Result:
        """A copy of how things stand."""
        result = result_of(self._job)
        result.metrics, result.archive  # noqa: B018
        return result

    def save(self, folder: PathLike) -> None:
        """As a run folder, also between ask and tell. It is new, empty, or the last one used."""
        self._job.save(folder)
