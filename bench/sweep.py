"""Every example at sizes that nothing was tuned for, to find costs that outgrow their job."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import EXAMPLES, Ecotope, header, row

Config = dict[str, Any]
SIZES = ["usual", "batch 1", "batch x 10", "37 genes", "genes x 10", "1,000 runs"]


def resized(part: Any, keys: set[str], size: Any) -> Any:
    if isinstance(part, list):
        return [resized(item, keys, size) for item in part]
    if not isinstance(part, dict):
        return part
    return {
        key: size(value) if key in keys and value else resized(value, keys, size)
        for key, value in part.items()
    }


def variants(usual: Config) -> Iterator[Config]:
    batch = {"batch_size", "population_size"}
    yield usual
    yield resized(usual, {"batch_size"}, lambda _: 1)
    yield resized(usual, batch, lambda size: 10 * size)
    yield resized(usual, {"dim"}, lambda _: 37)
    yield resized(usual, {"dim"}, lambda size: 10 * size)
    yield {**usual, "runs": 1000}


def timed(ecotope: Ecotope, file: Path) -> str:
    try:
        outcome = ecotope.run(file)
    except RuntimeError:
        return "refused"
    return f"{outcome.rate:.2g}, {outcome.wall_seconds - outcome.summary['seconds']:.2f}"


def sweep(ecotope: Ecotope) -> None:
    from ecotope import run

    header("Evaluations/s, and seconds outside the loop", "Example", *SIZES, "usual, from Python")
    for example in sorted(set(EXAMPLES.glob("*.json")) - {EXAMPLES / "oven.json"}):
        with tempfile.TemporaryDirectory() as folder:
            command = [ecotope.binary, "run", example, "--out", folder, "--set=stop.evaluations=1"]
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
            file = Path(folder, "config.json")
            usual = json.loads(file.read_text()) | {"stop": {"seconds": 0.3}}
            cells: list[str] = []
            for config in variants(usual):
                too_slow = example.stem in ("hexapod", "soft_robot") and config["runs"] > 1
                file.write_text(json.dumps(config))
                cells.append(
                    "" if too_slow or (cells and config == usual) else timed(ecotope, file)
                )
            file.write_text(json.dumps(usual))
            start = time.perf_counter()
            summary = run(file, device=ecotope.device).summary
            outside = time.perf_counter() - start - summary["seconds"]
        row(example.stem, *cells, f"{summary['evaluations_per_second']:.2g}, {outside:.2f}")
