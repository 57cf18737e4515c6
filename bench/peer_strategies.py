"""pycma and pyribs on the problems of strategies.py."""

import statistics
import time
from typing import Any

import numpy as np


def objective(name: str, genes: np.ndarray) -> np.ndarray:
    z = genes - 1
    dim = z.shape[1]
    if name == "rosenbrock":
        terms = 100 * (genes[:, 1:] - genes[:, :-1] ** 2) ** 2 + z[:, :-1] ** 2
        return np.asarray(terms.sum(axis=1))
    if name == "rastrigin":
        return np.asarray((z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(axis=1))
    if name == "ellipsoid":
        for i in range(1, dim):
            z[:, i - 1 : i + 1] = z[:, i - 1 : i + 1] @ [[0.6, 0.8], [0.8, -0.6]]
        z *= np.logspace(3, 0, dim)
    return np.asarray((z**2).sum(axis=1))


def pycma_evaluations(name: str, dim: int, seeds: int) -> int:
    from cma import CMAEvolutionStrategy

    counts = []
    for seed in range(1, seeds + 1):
        options = {"seed": seed, "ftarget": 1e-6, "verbose": -9}
        strategy = CMAEvolutionStrategy(np.zeros(dim), 2, options)
        while not strategy.stop():
            solutions = strategy.ask()
            strategy.tell(solutions, objective(name, np.array(solutions)).tolist())
        counts.append(strategy.countevals if "ftarget" in strategy.stop() else 10**6)
    return statistics.median_low(counts)


def pyribs_cma_mae(generations: int) -> float:
    from ribs.archives import GridArchive
    from ribs.emitters import EvolutionStrategyEmitter
    from ribs.schedulers import Scheduler

    grid: dict[str, Any] = {"solution_dim": 100, "dims": [100, 100], "ranges": [(-256, 256)] * 2}
    archive = GridArchive(**grid, learning_rate=0.01, threshold_min=0, seed=1)
    rules: dict[str, Any] = {"ranker": "imp", "selection_rule": "mu", "restart_rule": "basic"}
    emitters = [
        EvolutionStrategyEmitter(
            archive, x0=np.zeros(100), sigma0=0.5, batch_size=36, seed=seed, **rules
        )
        for seed in range(15)
    ]
    scheduler = Scheduler(archive, emitters, result_archive=GridArchive(**grid))

    def step() -> None:
        genes = scheduler.ask()
        cost = ((genes - 2.048) ** 2).sum(axis=1)
        folded = np.where(np.abs(genes) <= 5.12, genes, 5.12 / genes)
        scheduler.tell(100 - cost / 7.168**2, folded.reshape(-1, 2, 50).sum(axis=2))

    for _ in range(5):
        step()  # compiles numba's functions
    start = time.perf_counter()
    for _ in range(generations):
        step()
    return 540 * generations / (time.perf_counter() - start)
