"""The Python package beside pyribs and the command line, and a user's header beside a built-in."""

import importlib
import json
import resource
import statistics
import tempfile
import time
from typing import Any

import numpy as np
from harness import EXAMPLES, Ecotope, call_peer, header, row

DIM = 100
ARCHIVES: dict[str, dict[str, Any]] = {
    "GridArchive": {"dims": [100, 100], "ranges": [(-256, 256)] * 2},
    "CVTArchive": {
        "centroids": np.random.default_rng(0).uniform(-256, 256, (10_000, 2)),
        "ranges": [(-256, 256)] * 2,
    },
    "ProximityArchive": {"measure_dim": 2, "k_neighbors": 15, "novelty_threshold": 1},
}
EMITTERS: dict[str, dict[str, Any]] = {
    "GaussianEmitter": {"sigma": 0.5},
    "IsoLineEmitter": {"iso_sigma": 0.5},
    "EvolutionStrategyEmitter": {"sigma0": 0.5},
}


def ask_tell_seconds(
    package: str, kind: str, emitter: str, batch_size: int, iterations: int
) -> float:
    """The same script on either package, in float32. The evaluation is not timed."""
    archives, emitters, schedulers = (
        importlib.import_module(f"{package}.{name}")
        for name in ("archives", "emitters", "schedulers")
    )
    archive = getattr(archives, kind)(solution_dim=DIM, dtype=np.float32, seed=1, **ARCHIVES[kind])
    options = EMITTERS[emitter] | {"x0": np.zeros(DIM), "batch_size": batch_size, "seed": 1}
    if "sigma0" in options and kind == "ProximityArchive":
        options["ranker"] = "nov"
    scheduler = schedulers.Scheduler(archive, [getattr(emitters, emitter)(archive, **options)])
    seconds = []
    for _ in range(iterations + 3):
        start = time.perf_counter()
        solutions = scheduler.ask()
        asked = time.perf_counter()
        objective = -np.einsum("ij,ij->i", solutions, solutions)
        measures = solutions.clip(-5.12, 5.12).reshape(-1, 2, DIM // 2).sum(axis=2)
        evaluated = time.perf_counter()
        scheduler.tell(objective, measures)
        seconds.append(asked - start + time.perf_counter() - evaluated)
    return statistics.mean(seconds[3:])


def ask_tell(_: Ecotope) -> None:
    sizes = {64: 2000, 4096: 100, 65_536: 10}
    header("ask + tell: µs, and against pyribs", "Archive", "Emitter", *(f"{n:,}" for n in sizes))
    for kind in ARCHIVES:
        for emitter in EMITTERS:
            cells = []
            for size, iterations in sizes.items():
                ours, theirs = (
                    call_peer(
                        "interfaces",
                        "ask_tell_seconds",
                        "cpu",
                        package,
                        kind,
                        emitter,
                        size,
                        iterations,
                    )
                    for package in ("ecotope", "ribs")
                )
                cells.append(f"{ours * 1e6:,.0f}, {theirs / ours:.0f}x")
            row(kind, emitter, *cells)


def memory_growth() -> list[int]:
    """Peak kilobytes after 10,000 and 100,000 iterations of a Scheduler, then an Optimizer."""
    package = importlib.import_module("ecotope")
    peaks = []
    archive = package.archives.GridArchive(solution_dim=10, dims=[20, 20], ranges=[(-1, 1)] * 2)
    emitter = package.emitters.EvolutionStrategyEmitter(archive, x0=np.zeros(10), sigma0=0.5)
    problem = {"name": "external", "dim": 10, "measure_ranges": [[-1, 1]] * 2}
    algorithm = {"archive": {"dims": [20, 20]}, "emitters": [{"batch_size": 64}]}
    optimizer = package.Optimizer({"problem": problem, "algorithm": algorithm})
    for search in (package.schedulers.Scheduler(archive, [emitter]), optimizer):
        for iteration in range(1, 100_001):
            solutions = search.ask()
            search.tell(-abs(solutions[:, 2]), solutions[:, :2])
            if iteration in (10_000, 100_000):
                peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return peaks


def interfaces(ecotope: Ecotope) -> None:
    """Alternates between the three ways, and takes each one's median."""
    package = importlib.import_module("ecotope")
    example = EXAMPLES / "arm.json"
    as_header = json.dumps({"source": "../problems/arm.hpp"})
    ecotope.run(example, f"--set=problem={as_header}")
    times = []
    for _ in range(11):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            package.run(example, folder, device=ecotope.device)
            from_python = time.perf_counter() - start
        own = ecotope.run(example, f"--set=problem={as_header}")
        times.append((ecotope.run(example).wall_seconds, from_python, own.wall_seconds))
    header("The arm example, files included", "Command line", "Python", "As a user's header")
    row(*(f"{statistics.median(column):.3f} s" for column in zip(*times, strict=True)))

    peaks = call_peer("interfaces", "memory_growth", "cpu")
    header("Memory gained from iteration 10,000 to 100,000", "Scheduler", "Optimizer")
    row(f"{peaks[1] - peaks[0]} kB", f"{peaks[3] - peaks[2]} kB")
