"""Runs Ecotope and the peers, each in a process of its own, one at a time."""

import importlib
import importlib.util
import io
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).parent.parent / "examples"


@dataclass(frozen=True)
class Outcome:
    summary: dict[str, Any]
    wall_seconds: float
    peak_bytes: int
    archive_file: bytes

    @property
    def rate(self) -> float:
        return float(self.summary["evaluations_per_second"])

    def archive(self) -> Any:
        return importlib.import_module("numpy").load(io.BytesIO(self.archive_file))

    def column(self, metric: str) -> list[float]:
        return [run[metric] for run in self.summary["runs"]]

    def mean(self, metric: str) -> float:
        return statistics.mean(self.column(metric))


@dataclass(frozen=True)
class Ecotope:
    binary: Path
    device: str
    launcher: tuple[str, ...] = ()

    def run(self, config: dict[str, Any] | Path, *arguments: str) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            file = config if isinstance(config, Path) else Path(folder, "config.json")
            if isinstance(config, dict):
                file.write_text(json.dumps(config))
            out, log = Path(folder, "run"), Path(folder, "log")
            command = [
                *self.launcher,
                self.binary,
                "run",
                file,
                "--out",
                out,
                "--device",
                self.device,
                *arguments,
            ]
            with log.open("w") as stream:
                start = time.perf_counter()
                process = subprocess.Popen(list(map(str, command)), stdout=stream, stderr=stream)
                _, process.returncode, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
            if process.returncode != 0:
                raise RuntimeError(log.read_text())
            summary = json.loads((out / "summary.json").read_text())
            archive = out / "archive.npz"
            # A child's peak memory starts from its parent's, so large archives stay out.
            kept = archive.read_bytes() if archive.stat().st_size < 2e6 else b""
            return Outcome(summary, seconds, usage.ru_maxrss * 1024, kept)

    def median_run(self, config: dict[str, Any] | Path, *arguments: str) -> Outcome:
        return sorted((self.run(config, *arguments) for _ in range(5)), key=lambda o: o.rate)[2]


def calls_per_second(call: Callable[[], object], most: int = 10**9) -> float:
    """For about a second, after one call that may compile."""
    call()
    calls, start = 0, time.perf_counter()
    while calls < most and time.perf_counter() - start < 1:
        call()
        calls += 1
    return calls / (time.perf_counter() - start)


def installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def _call(module: str, function: str, device: str, *arguments: Any) -> Any:
    # JAX must fail rather than fall back to another device.
    os.environ["JAX_PLATFORMS"] = device
    return getattr(importlib.import_module(module), function)(*arguments)


def call_peer(module: str, function: str, device: str, *arguments: Any) -> Any:
    """None, with the reason on stderr, if the peer fails: it may run out of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        future = pool.submit(_call, module, function, device, *arguments)
        if error := future.exception():
            print(f"{module} failed: {error!r:.300}", file=sys.stderr)
            return None
        return future.result()


def with_interval(values: list[float]) -> str:
    """The mean, and half the width of its 95% interval."""
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.2f} ± {margin:.2f}"


def header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
