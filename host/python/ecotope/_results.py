import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ._bridge import Array, PathLike, native, native_config

Columns = dict[str, Array]


class Result:
    """What a search found. Its arrays are read when they are first used."""

    def __init__(
        self,
        config: str,
        summary: str,
        metrics: Callable[[], tuple[list[str], Array]],
        archive: Callable[[], Columns],
        folder: Path | None = None,
    ) -> None:
        self.config: dict[str, Any] = json.loads(config)
        """With every default filled in."""
        self.summary: dict[str, Any] = json.loads(summary)
        self.folder = folder
        self._read_metrics, self._read_archive = metrics, archive

    @cached_property
    def metrics(self) -> Columns:
        """The columns of metrics.csv, such as run, evaluations and qd_score."""
        names, values = self._read_metrics()
        columns = dict(zip(names, values.reshape(-1, len(names)).T, strict=True))
        return columns | {name: columns[name].astype(np.int64) for name in names[:4]}

    @cached_property
    def archive(self) -> Columns:
        """solution, objective, measures, index and run, with a row for each kept solution."""
        return self._read_archive()

    @property
    def best(self) -> dict[str, Any]:
        """The archive's row with the best objective, over all runs. For ego, of the last epoch."""
        objective = self.archive["objective"]
        if objective.ndim > 1 or len(objective) == 0:
            raise ValueError("a best solution needs one objective, and a solution that is valid")
        sign = 1 if self.config["problem"]["direction"] == "maximize" else -1
        if self.config["algorithm"]["name"] == "ego":
            objective = np.where(
                self.archive["index"] == self.archive["index"].max(), objective, np.nan
            )
        row = np.nanargmax(sign * objective)
        return {name: values[row] for name, values in self.archive.items() if name != "centroids"}

    def recommend(self, run: int = 0) -> dict[str, Any]:
        """For ego: the solution that its model expects most of, with a 95% interval.

        Under noise, trust this and not `best`. It builds the problem, and so compiles any header.
        """
        own = self.archive["run"] == run
        trials = (
            np.ascontiguousarray(self.archive[name][own], np.float64)
            for name in ("solution", "objective", "index")
        )
        config = native_config(self.config if self.folder is None else self.folder / "config.json")
        *solution, predicted, lower, upper = native.recommend(config, *trials)
        return {
            "solution": np.array(solution),
            "predicted": predicted,
            "lower": lower,
            "upper": upper,
        }

    def __getstate__(self) -> dict[str, Any]:
        names = ("config", "summary", "folder", "metrics", "archive")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        runs, evaluations = len(self.summary["runs"]), self.summary["evaluations"]
        return f"<Result of {runs} run(s), {evaluations:,} evaluations>"


def result_of(job: Any, folder: PathLike | None = None) -> Result:
    """Of a job that will not change again."""
    return Result(
        job.config(),
        job.summary(),
        job.metrics,
        job.archive,
        None if folder is None else Path(folder),
    )


def load(folder: PathLike) -> Result:
    """Reads a run folder. Nothing in it is compiled or run."""
    path = Path(folder)
    native.require_results(path)
    with (path / "metrics.csv").open() as file:
        metrics = file.readline().strip().split(","), np.loadtxt(file, delimiter=",")
    with np.load(path / "archive.npz") as file:
        archive = dict(file)
    config, summary = ((path / name).read_text("utf-8") for name in ("config.json", "summary.json"))
    return Result(config, summary, lambda: metrics, lambda: archive, path)
