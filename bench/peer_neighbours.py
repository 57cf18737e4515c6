"""The peers' k-NN searches, index included, and pyribs' CVT."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np


def timed(search: Callable[[], Any]) -> tuple[float, float]:
    """The median of the repeats that fit in about a second, and the mean distance found."""
    times: list[float] = []
    while sum(times) < 1 and len(times) < 200:
        start = time.perf_counter()
        distances = search()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times), float(np.mean(distances, dtype=float))


def scipy(k: int, *files: str) -> tuple[float, float]:
    from scipy.spatial import cKDTree

    points, queries = (np.load(file).astype(float) for file in files)
    # Midpoint splits build faster than the default medians.
    return timed(lambda: cKDTree(points, balanced_tree=False).query(queries, k, workers=-1)[0])


def faiss(k: int, *files: str) -> tuple[float, float]:
    from faiss import IndexFlatL2

    points, queries = map(np.load, files)

    def search() -> Any:
        index = IndexFlatL2(points.shape[1])
        index.add(points)
        return np.sqrt(index.search(queries, k)[0])

    return timed(search)


def torch(k: int, *files: str) -> tuple[float, float]:
    from torch import addmm, cat, from_numpy

    points, queries = (from_numpy(np.load(file)).cuda() for file in files)

    def search() -> Any:
        norms = points.square().sum(1)
        nearest = [
            addmm(norms, block, points.T, alpha=-2).topk(k, largest=False).values
            for block in queries.split(2**31 // len(points))
        ]
        return (cat(nearest) + queries.square().sum(1, keepdim=True)).sqrt().mean().item()

    search()
    return timed(search)


def cvt(ours_file: str) -> tuple[float, float, float]:
    """pyribs' seconds, then the mean squared distance to our centroids and to its own."""
    from ribs.archives import CVTArchive
    from scipy.spatial import cKDTree

    ours = np.load(ours_file)
    cells, dim = ours.shape
    start = time.perf_counter()
    archive = CVTArchive(
        solution_dim=1, centroids=cells, ranges=[(0, 1)] * dim, dtype=np.float32, seed=0
    )
    seconds = time.perf_counter() - start
    fresh = np.random.default_rng(1).random((200_000, dim))

    def error(centroids: np.ndarray) -> float:
        return float(np.mean(cKDTree(centroids).query(fresh)[0] ** 2))

    return seconds, error(ours), error(archive.centroids)
