"""Prints the tables of docs/performance.md. Run it through ./dev bench."""

import argparse
import importlib
from pathlib import Path

from harness import Ecotope

# Each is a function in one of these modules.
STUDIES = {
    **dict.fromkeys(["speed", "cells", "memory", "startup", "quality"], "map_elites"),
    **dict.fromkeys(["knn", "cvt", "novelty"], "neighbours"),
    **dict.fromkeys(["deception", "walls"], "mazes"),
    **dict.fromkeys(["cma", "cma_mae", "cma_mae_runs"], "strategies"),
    **dict.fromkeys(["classic_speed", "classic_quality", "open_ended", "trees"], "classic"),
    **dict.fromkeys(["ask_tell", "interfaces"], "interfaces"),
    **dict.fromkeys(["lecture", "regret", "ego_speed", "gp_speed"], "ego"),
    "remedies": "changing",
    **dict.fromkeys(["hexapod", "adaptation", "soft_robots", "robot_speed"], "robots"),
    "sweep": "sweep",
    **dict.fromkeys(["ranks", "report"], "scaling"),
}
GPU_STUDIES = [
    "speed",
    "cells",
    "knn",
    "cma_mae_runs",
    "classic_speed",
    "lecture",
    "gp_speed",
    "robot_speed",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of: {', '.join(STUDIES)}")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--binary", type=Path, required=True)
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"no such study: {', '.join(unknown)}")
    for name in arguments.studies or (GPU_STUDIES if arguments.device == "cuda" else STUDIES):
        try:
            study = getattr(importlib.import_module(STUDIES[name]), name)
            study(Ecotope(arguments.binary, arguments.device))
        except ImportError as missing:
            print(f"\n{name} is unmeasured: {missing}")


if __name__ == "__main__":
    main()
