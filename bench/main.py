"""Prints the tables of docs/performance.md. Run it through ./dev bench."""

import argparse
from pathlib import Path

import map_elites
import mazes
import neighbours
from harness import Ecotope

STUDIES = {
    "speed": map_elites.speed,
    "cells": map_elites.cells,
    "memory": map_elites.memory,
    "startup": map_elites.startup,
    "quality": map_elites.quality,
    "knn": neighbours.search,
    "cvt": neighbours.cvt,
    "novelty": neighbours.novelty,
    "deception": mazes.deception,
    "walls": mazes.walls,
}
GPU_STUDIES = ["speed", "cells", "knn"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of: {', '.join(STUDIES)}")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--binary", type=Path, required=True)
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"no such study: {', '.join(unknown)}")
    for name in arguments.studies or (GPU_STUDIES if arguments.device == "cuda" else STUDIES):
        STUDIES[name](Ecotope(arguments.binary, arguments.device))


if __name__ == "__main__":
    main()
