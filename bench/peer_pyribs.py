"""The arm in pyribs, in float32 as in Ecotope."""

import time
from dataclasses import replace

import numpy as np
from ribs.archives import ArchiveBase, GridArchive, ProximityArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler
from work import Timing, Work


def arm(genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    angles = np.cumsum((genes - 0.5) * np.float32(2 * np.pi), axis=1)
    tip = np.stack([np.cos(angles).sum(axis=1), np.sin(angles).sum(axis=1)], axis=1)
    return -genes.std(axis=1), tip / (2 * genes.shape[1]) + 0.5


def drive(archive: ArchiveBase, work: Work, seed: int) -> None:
    emitter = IsoLineEmitter(
        archive,
        iso_sigma=work.iso_sigma,
        line_sigma=work.line_sigma,
        initial_solutions=np.random.default_rng(seed).random((work.batch, work.dim), np.float32),
        bounds=[(0, 1)] * work.dim,
        batch_size=work.batch,
        seed=seed,
    )
    scheduler = Scheduler(archive, [emitter])
    for _ in range(work.generations):
        scheduler.tell(*arm(scheduler.ask()))


def search(work: Work, seed: int) -> float:
    archive = GridArchive(
        solution_dim=work.dim,
        dims=[work.side] * 2,
        ranges=[(0, 1)] * 2,
        dtype=np.float32,
        seed=seed,
    )
    drive(archive, work, seed)
    return float(archive.stats.coverage)


def measure(work: Work) -> Timing:
    search(replace(work, generations=3), seed=0)
    start = time.perf_counter()
    coverage = [search(work, seed) for seed in range(1, work.runs + 1)]
    return Timing(work.evaluations / (time.perf_counter() - start), float(np.mean(coverage)))


def novelty(batch: int, generations: int, threshold: float) -> tuple[float, int]:
    """Evaluations per second of a ProximityArchive loop, and the archive's final size."""
    archive = ProximityArchive(
        solution_dim=100,
        measure_dim=2,
        k_neighbors=15,
        novelty_threshold=threshold,
        dtype=np.float32,
        seed=1,
    )
    start = time.perf_counter()
    drive(archive, Work("arm", batch, generations), seed=1)
    return batch * generations / (time.perf_counter() - start), len(archive)
