import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._bridge import (
    Config,
    PathLike,
    device_for,
    give,
    native,
    native_config,
    plain,
    take,
    to_numpy,
)
from ._results import Result, load, result_of

Evaluate = Callable[..., Any]


def _extras(evaluate: Evaluate) -> list[str]:
    """Which of `runs` and `seeds` it has as parameters."""
    try:
        parameters = inspect.signature(evaluate).parameters
    except ValueError:  # a built-in function
        return []
    return [name for name in ("runs", "seeds") if name in parameters]


def _split(scores: Any) -> tuple[Any, Any]:
    if scores is None or (isinstance(scores, tuple) and len(scores) != 2):
        raise TypeError("evaluate must return the objectives, or (objectives, measures)")
    return (scores[0], scores[1]) if isinstance(scores, tuple) else (scores, None)


def _drive(job: Any, out: PathLike | None, evaluate: Evaluate | None, arrays: Any) -> None:
    if evaluate is None:
        job.drive(out, None)
        return
    extras, device = _extras(evaluate), job.device

    def step() -> None:
        solutions = give(job.solutions(arrays is not None), arrays)
        objective, measures = _split(
            evaluate(solutions, **{name: getattr(job, name)() for name in extras})
        )
        job.tell(take(objective, device), take(measures, device))

    job.drive(out, step)


def run(
    config: Config,
    out: PathLike | None = None,
    *,
    evaluate: Evaluate | None = None,
    device: str = "auto",
    threads: int = 0,
    arrays: Any = None,
) -> Result:
    """Runs a config, given as a dict or a file. With `out`, into that new run folder.

    `evaluate(solutions)` returns the objectives, or (objectives, measures). If it has parameters
    named `runs` or `seeds`, it gets each row's run or a reproducible seed. When it raises, or on
    Ctrl-C, the folder is saved for `resume`.
    """
    job = native.Job(native_config(config), device_for(device, arrays), threads, False)
    _drive(job, out, evaluate, arrays)
    return result_of(job, out)


def resume(
    folder: PathLike,
    *,
    evaluate: Evaluate | None = None,
    stop: Mapping[str, Any] | None = None,
    device: str = "auto",
    threads: int = 0,
    arrays: Any = None,
) -> Result:
    """Continues a run folder. `stop` changes some of its rules, as in {"evaluations": 1e7}."""
    changes = [f"stop.{key}={json.dumps(plain(value))}" for key, value in (stop or {}).items()]
    job = native.Job(folder, changes, device_for(device, arrays), threads, False)
    _drive(job, None, evaluate, arrays)
    return result_of(job, folder)


def reevaluate(
    folder: PathLike,
    samples: int = 100,
    *,
    evaluate: Evaluate | None = None,
    device: str = "auto",
    threads: int = 0,
    arrays: Any = None,
) -> list[dict[str, Any]]:
    """Each run's corrected QD-score and coverage, from its elites' means over new evaluations."""
    if not 1 <= samples <= 10_000:
        raise ValueError("samples must be 1 to 10,000")
    if evaluate is None:
        text = native.reevaluate(folder, samples, device, threads)
    else:
        result = load(folder)
        solutions, runs = result.archive["solution"], result.archive["run"]
        objective, measures = np.zeros((len(runs), 1)), np.zeros(result.archive["measures"].shape)
        for sample in range(samples):
            # These evaluation numbers lie past those of any run.
            seeds = native.evaluation_seeds(
                result.config["seed"], 2**55 + sample * len(runs), len(runs)
            )
            extras = {name: runs if name == "runs" else seeds for name in _extras(evaluate)}
            scores = _split(evaluate(give(solutions.copy(), arrays), **extras))
            for total, values in zip((objective, measures), map(to_numpy, scores), strict=True):
                if values.shape not in (total.shape, (total.size,)):
                    raise ValueError(
                        f"evaluate returned the shape {values.shape}, not {total.shape}"
                    )
                total += values.reshape(total.shape)
        text = native.corrected_metrics(
            folder, objective / samples, (measures / samples).astype(np.float32)
        )
    corrected: list[dict[str, Any]] = json.loads(text)["runs"]
    return corrected
