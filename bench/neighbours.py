"""k-NN, CVT construction and a whole novelty run, beside their peers."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import EXAMPLES, Ecotope, call_peer, header, installed, row

K = 15


def maze_end_points(ecotope: Ecotope, count: int) -> np.ndarray:
    """Where random controllers end on the hard map, which is mostly against a wall."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "controllers.npy")
        np.save(file, np.random.default_rng(1).standard_normal((count, 22), np.float32))
        command = [ecotope.binary, "evaluate", EXAMPLES / "hard_maze_novelty.json", file]
        lines = subprocess.check_output(list(map(str, command)), text=True).splitlines()
    return np.loadtxt(lines[1:], delimiter=",", dtype=np.float32)[:, 1:]


def compare(ecotope: Ecotope, name: str, points: np.ndarray, queries: np.ndarray) -> None:
    low = points.shape[1] <= 8
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/points.npy", f"{folder}/queries.npy"]
        np.save(files[0], points)
        np.save(files[1], queries)

        def native(side: str) -> tuple[float, float]:
            timer = ecotope.binary.with_name("ecotope_time_neighbours")
            seconds, mean = subprocess.check_output([str(timer), side, str(K), *files]).split()
            return float(seconds), float(mean)

        seconds, mean = native(ecotope.device)
        peers = {}
        if ecotope.device == "cpu" and low:
            peers["nanoflann"] = native("nanoflann")
        package = "torch" if ecotope.device == "cuda" else "scipy" if low else "faiss"
        if installed(package) and not (low and package == "torch"):
            peers[package] = call_peer("peer_neighbours", package, ecotope.device, K, *files)
    cells = []
    for peer, result in peers.items():
        if result and abs(result[1] / mean - 1) > 1e-3:
            raise RuntimeError(f"{peer} finds a mean distance of {result[1]}, not {mean}")
        cells.append(f"{result[0] / seconds:.1f}x {peer}" if result else f"{peer} unmeasured")
    size = f"{len(points):,} x {len(queries):,}"
    row(name, size, f"{len(queries) / seconds:.3g}", ", ".join(cells))


def knn(ecotope: Ecotope) -> None:
    header("k-NN", "Points", "Points x queries", "Queries/s", "Ratios")
    random = np.random.default_rng(0)
    gpu = ecotope.device == "cuda"
    sizes = [10**6] if gpu else [10**3, 10**4, 10**5, 10**6]
    ends = maze_end_points(ecotope, 2 * 10**6)
    for size in sizes:
        compare(ecotope, "maze end points", ends[:size], ends[-size:])
    for dim, most_queries in ((2, 10**6), (6, 10**6), (32, 2**17 if gpu else 4096)):
        for size in sizes:
            points = random.random((size, dim), np.float32)
            queries = random.random((min(size, most_queries), dim), np.float32)
            compare(ecotope, f"uniform, {dim}-D", points, queries)


def cvt(ecotope: Ecotope) -> None:
    """Both sides use 100,000 samples; the errors are over fresh points."""
    header("CVT", "Cells", "Seconds", "pyribs' seconds", "Ratio", "Quantisation errors")
    for cells in (1000, 10000):
        for dim in (2, 6):
            with tempfile.TemporaryDirectory() as folder:
                file = f"{folder}/centroids.npy"
                timer = ecotope.binary.with_name("ecotope_time_centroids")
                command = [str(timer), ecotope.device, str(cells), str(dim), file]
                ours = float(subprocess.check_output(command))
                theirs, *errors = call_peer("peer_neighbours", "cvt", "cpu", file)
            quality = ", ".join(f"{error:.4g}" for error in errors)
            ratio = f"{theirs / ours:.0f}x"
            row(f"{cells:,} in {dim}-D", f"{ours:.3f}", f"{theirs:.2f}", ratio, quality)


def novelty(ecotope: Ecotope) -> None:
    """Each evaluation makes one query, as in pyribs; the rows with elitism query parents too."""
    header("Novelty search", "Work", "Evaluations/s", "pyribs'", "Ratio", "Archive sizes")
    threshold = 0.005
    for batch, generations, elitism in ((256, 1000, 0), (4096, 250, 0), (4096, 250, 4096)):
        selection = {
            "archive_only": True,
            "novelty_threshold": threshold,
            "adaptive_threshold": False,
        }
        algorithm = {
            "name": "novelty_search",
            "population_size": batch,
            "elitism": elitism,
            "tournament_size": 2,
            "selection": selection,
            "emitters": [{"name": "iso_line", "iso_sigma": 0.01, "line_sigma": 0.2}],
        }
        stop = {"evaluations": batch * generations}
        ours = ecotope.median_run(
            {"problem": {"name": "arm"}, "algorithm": algorithm, "stop": stop}
        )
        rate, size = call_peer("peer_pyribs", "novelty", "cpu", batch, generations, threshold)
        sizes = f"{ours.mean('archive_size'):,.0f}, {size:,}"
        work = f"arm, 100 joints, {generations} x {batch}, elitism {elitism}"
        row(work, f"{ours.rate:.3g}", f"{rate:.3g}", f"{ours.rate / rate:.0f}x", sizes)
