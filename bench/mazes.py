"""Fitness against novelty on the deceptive mazes, and what more walls cost."""

import itertools
import math
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import EXAMPLES, Ecotope, header, row

Wall = tuple[float, float, float, float]


def deception(ecotope: Ecotope) -> None:
    header("Deception", "Example", "Solved", "Mean evaluations when solved", "Median")
    genotype = ["--set", "algorithm.selection.name=genotype_novelty"]
    studies = [
        (f"{maze}_maze_{selection}", 200, list[str]())
        for maze in ("medium", "hard", "grid")
        for selection in ("novelty", "fitness")
    ]
    for name, runs, changes in [*studies, ("grid_maze_novelty", 20, genotype)]:
        outcome = ecotope.run(EXAMPLES / f"{name}.json", "--runs", str(runs), *changes)
        solved = [run["solved_at"] for run in outcome.summary["runs"] if run["solved_at"]]
        averages = [
            f"{average(solved):,.0f}" if solved else ""
            for average in (statistics.mean, statistics.median)
        ]
        row(name + (", genotype novelty" if changes else ""), f"{len(solved)} of {runs}", *averages)


def corridors(count: int) -> Iterator[Wall]:
    """Half the edges of a square grid with corridors 40 wide, around the origin."""
    half = math.ceil(math.sqrt(count) / 2)
    corners = itertools.product(range(-40 * half + 20, 40 * half, 40), repeat=2)
    edges = [(x, y, x + dx, y + 40 - dx) for x, y in corners for dx in (0, 40)]
    yield from random.Random(1).sample(edges, count)


def clutter(count: int) -> Iterator[Wall]:
    """Walls 20 long, anywhere in a square of fixed size but its middle."""
    draw = random.Random(1)
    while count > 0:
        x, y, angle = draw.uniform(-400, 400), draw.uniform(-400, 400), draw.uniform(0, math.tau)
        if math.hypot(x, y) > 30:
            count -= 1
            yield x, y, x + 20 * math.cos(angle), y + 20 * math.sin(angle)


def ring(count: int) -> Iterator[Wall]:
    """The worst case: a small round room, in which ever more walls are in range."""
    points = [
        (150 * math.cos(t), 150 * math.sin(t))
        for t in (math.tau * i / count for i in range(count + 1))
    ]
    yield from ((*a, *b) for a, b in itertools.pairwise(points))


def walls(ecotope: Ecotope) -> None:
    counts = (10, 100, 1000, 10000)
    header("Microseconds for each evaluation", "Maze", *(f"{count:,} walls" for count in counts))
    for kind in (corridors, clutter, ring):
        costs = []
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "maze.txt")
                lines = [" ".join(f"{x:.3f}" for x in wall) for wall in kind(count)]
                file.write_text("\n".join([f"{count} 0 0 0 5000 5000", *lines]))
                changes = [f"problem.map={file}", "stop.evaluations=5000"]
                config = EXAMPLES / "hard_maze_novelty.json"
                costs.append(1e6 / ecotope.run(config, *(f"--set={c}" for c in changes)).rate)
        row(kind.__name__, *(f"{cost:.1f}" for cost in costs))
