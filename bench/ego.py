"""The lecture's study of EGO on Moving Peaks, and EGO beside BoTorch and egobox."""

import importlib
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from harness import EXAMPLES, Ecotope, call_peer, header, row, with_interval

MODELS = ["reset", "ignore", "reset_star", "old_as_noise", "time_as_dimension", "prior_mean"]
ERRORS = ["offline_error", "average_error", "best_before_change"]
SIZES = [("wave", 1, 25), ("branin", 2, 50), ("hartmann6", 6, 100)]


def lecture(ecotope: Ecotope) -> None:
    settings: dict[str, Any] = {model: f"algorithm.model={model}" for model in MODELS}
    settings["old_as_noise, given as 4"] = "algorithm.old_noise=4"
    settings["random search"] = 'algorithm={"name": "random_search", "population_size": 1}'
    settings["GA of 5"] = 'algorithm={"name": "ga", "population_size": 5}'
    header("128 paired runs, with 95% intervals", "Model", *ERRORS, "Seconds")
    offline = {}
    for name, change in settings.items():
        outcome = ecotope.run(EXAMPLES / "dynamic_ego.json", "--runs=128", f"--set={change}")
        offline[name] = outcome.column("offline_error")
        errors = (with_interval(outcome.column(error)) for error in ERRORS)
        row(name, *errors, f"{outcome.summary['seconds']:.1f}")
    from scipy.stats import wilcoxon  # last, because a GPU machine may lack it

    p = wilcoxon(offline["old_as_noise"], offline["reset_star"], alternative="less").pvalue
    print(f"\nold_as_noise beats reset_star with p = {p:.1g} (Wilcoxon's paired test)")


def regret(_: Ecotope) -> None:
    from scipy.stats import mannwhitneyu

    package = importlib.import_module("ecotope")
    header(
        "Median regret of 20 runs", "Problem", "Ecotope", "BoTorch", "p, for Ecotope being worse"
    )
    for name, dim, budget, noise, least in (
        ("branin", 2, 40, 0.0, 0.397887),
        ("branin", 2, 40, 1.0, 0.397887),
        ("hartmann6", 6, 100, 0.0, -3.322368),
    ):
        result = package.run(
            {
                "problem": {"name": name},
                "algorithm": {"name": "ego"},
                "noise": {"objective": noise},
                "runs": 20,
                "stop": {"evaluations": budget},
            }
        )
        chosen = np.array([result.recommend(run)["solution"] for run in range(20)])
        unit = (chosen + np.array([5, 0])) / 15 if name == "branin" else chosen
        ours = call_peer("peer_ego", "function", "cpu", name, unit) - least
        theirs = (
            np.array(call_peer("peer_ego", "botorch_regrets", "cpu", name, dim, budget, noise, 20))
            - least
        )
        p = mannwhitneyu(ours, theirs, alternative="greater").pvalue
        row(
            f"{name}, noise {noise:g}",
            f"{np.median(ours):.2g}",
            f"{np.median(theirs):.2g}",
            f"{p:.2g}",
        )


def external(dim: int, **algorithm: Any) -> dict[str, Any]:
    problem = {"name": "external", "dim": dim, "bounds": [0, 1], "direction": "minimize"}
    return {"problem": problem, "algorithm": {"name": "ego", **algorithm}}


def seconds_from_scratch(ecotope: Ecotope, x: np.ndarray, y: np.ndarray) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config, table = Path(folder, "config.json"), Path(folder, "table.csv")
        config.write_text(json.dumps(external(x.shape[1])))
        names = ",".join([*(f"solution_{d}" for d in range(x.shape[1])), "objective"])
        np.savetxt(table, np.column_stack([x, y]), delimiter=",", header=names, comments="")
        return float(
            subprocess.check_output(
                [ecotope.binary.with_name("ecotope_time_suggestion"), config, table]
            )
        )


def searched(name: str, dim: int, rows: int, runs: int) -> tuple[np.ndarray, np.ndarray, float]:
    """What searches have seen after `rows` evaluations, and their next suggestions' seconds."""
    from peer_ego import function

    optimizer = importlib.import_module("ecotope").Optimizer({**external(dim), "runs": runs})
    seconds = []
    for _ in range(rows + 5):
        start = time.perf_counter()
        x = optimizer.ask()
        seconds.append(time.perf_counter() - start)
        optimizer.tell(function(name, x))
    archive = optimizer.result().archive
    x, y = archive["solution"].reshape(runs, -1, dim), archive["objective"].reshape(runs, -1)
    return x[:, :rows].copy(), y[:, :rows].copy(), statistics.mean(seconds[rows - 5 :])


def ego_speed(ecotope: Ecotope) -> None:
    header(
        "One suggestion",
        "Work",
        "From scratch",
        "BoTorch",
        "egobox",
        "In a loop",
        "128 runs",
        "Batched BoTorch",
    )
    for name, dim, rows in SIZES:
        (x,), (y,), warm = call_peer("ego", "searched", "cpu", name, dim, rows, 1)
        cold = seconds_from_scratch(ecotope, x, y)
        peers = [
            call_peer("peer_ego", f"{peer}_seconds", "cpu", x, y) for peer in ("botorch", "egobox")
        ]
        xs, ys, together = call_peer("ego", "searched", "cpu", name, dim, rows, 128)
        batched = call_peer("peer_ego", "batched_botorch_seconds", "cpu", xs, ys)
        ratios = (f"{peer / cold:.0f}x" if peer else "failed" for peer in peers)
        row(
            f"{dim}-D, n = {rows}",
            f"{cold * 1e3:.2f} ms",
            *ratios,
            f"{warm * 1e3:.2f} ms",
            f"{together * 1e3:.1f} ms",
            f"{batched / together:.0f}x",
        )

    header("A suggestion in 20-D", "Observations", "Milliseconds")
    for rows in (2000, 20_000, 200_000):
        x = np.random.default_rng(1).random((rows, 20))
        row(
            f"{rows:,}",
            f"{1e3 * seconds_from_scratch(ecotope, x, ((x - 0.3) ** 2).sum(axis=1)):.1f}",
        )


def gp_speed(ecotope: Ecotope) -> None:
    header("Fit and predict 256 points", "Processes x samples", "Milliseconds", "Against GPyTorch")
    random = np.random.default_rng(1)
    for count, rows in ((128, 50), (128, 200)):
        x, queries = random.random((count, rows, 6)), random.random((256, 6))
        y = np.sin(5 * x[..., :3]).sum(axis=2) + random.normal(0, 0.1, (count, rows))
        with tempfile.TemporaryDirectory() as folder:
            files = [f"{folder}/{name}.npy" for name in ("x", "y", "queries")]
            for file, values in zip(files, (x, y, queries), strict=True):
                np.save(file, values)
            timer = ecotope.binary.with_name("ecotope_time_processes")
            ours = float(subprocess.check_output([timer, ecotope.device, *files]))
        theirs = call_peer("peer_ego", "gpytorch_seconds", "cpu", x, y, queries, ecotope.device)
        ratio = f"{theirs / ours:.0f}x" if theirs else "unmeasured"
        row(f"{count} x {rows}", f"{ours * 1e3:.1f}", ratio)
