"""MPI ranks, and the report of a large archive."""

import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import EXAMPLES, Ecotope, header, row

# Each problem's batch, budget, and bytes of scores.
SHARED = {
    "hexapod": (512, 10_000, 32),
    "maze": (2048, 200_000, 16),
    "kheperax": (2048, 1_000_000, 16),
}


def ranks(ecotope: Ecotope) -> None:
    """Medians of nine rounds, in each of which the set-ups take turns."""

    def rate(count: int, config: dict[str, Any], *arguments: str) -> float:
        launcher = ("mpirun", "--allow-run-as-root", "-n", str(count))
        return replace(ecotope, launcher=launcher).run(config, "--threads=1", *arguments).rate

    header(
        "Two single-thread ranks against one",
        "Problem",
        "Sharing each batch",
        "Sharing runs",
        "µs for each evaluation",
        "Serial µs",
        "Bytes",
    )
    for name, (batch, budget, size) in SHARED.items():
        algorithm = {"emitters": [{"iso_sigma": 0.2, "batch_size": batch}]}
        config = {
            "problem": {"name": name},
            "algorithm": algorithm,
            "stop": {"evaluations": budget},
        }
        rounds = []
        for _ in range(9):
            alone = rate(1, config)
            serial = rate(1, config, "--set=problem.steps=1")  # next to nothing to evaluate
            rounds.append(
                [
                    rate(2, config) / alone,
                    rate(2, config, "--runs=2") / alone,
                    1e6 / alone,
                    1e6 / serial,
                ]
            )
        batches, runs, whole, serial = map(statistics.median, zip(*rounds, strict=True))
        row(name, f"{batches:.2f}x", f"{runs:.2f}x", f"{whole:.3g}", f"{serial:.2g}", size)


def report(ecotope: Ecotope) -> None:
    def seconds(*command: object) -> float:
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - start

    header(
        "The report",
        "Run",
        "Elites",
        "Run (s)",
        "Writing (s)",
        "Size (MB)",
        "Chromium opens it in (s)",
    )
    million = [
        "--set=algorithm.archive.dims=[1000,1000]",
        "--set=problem.dim=10",
        "--set=stop.evaluations=3e7",
    ]
    for example, changes in [
        ("arm", ["--set=stop.evaluations=3e7"]),
        ("arm", million),
        ("kheperax", []),
        ("hexapod", ["--set=stop.evaluations=16000"]),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "run")
            run = seconds(
                ecotope.binary, "run", EXAMPLES / f"{example}.json", "--out", out, *changes
            )
            elites = json.loads((out / "summary.json").read_text())["runs"][0]["num_elites"]
            writing = statistics.median(seconds(ecotope.binary, "report", out) for _ in range(5))
            page = out / "report.html"
            opening = seconds(
                "chromium",
                "--headless",
                "--no-sandbox",
                f"--screenshot={folder}/page.png",
                page.as_uri(),
            )
            row(
                example,
                elites,
                f"{run:.2f}",
                f"{writing:.3f}",
                f"{page.stat().st_size / 1e6:.1f}",
                f"{opening:.1f}",
            )
