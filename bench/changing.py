"""Every remedy on Moving Peaks, its generalised form and the oscillating knapsack."""

import json
import random

from harness import EXAMPLES, Ecotope, call_peer, calls_per_second, header, row, with_interval

METHODS = (
    "ga restart hypermutation immigrants thermodynamical diploid memory scouts clustering_pso mqso"
)
ERRORS = ["offline_error", "average_error", "best_before_change"]


def deap_rate() -> float:
    from deap.benchmarks import movingpeaks

    peaks = movingpeaks.MovingPeaks(dim=5, **{**movingpeaks.SCENARIO_2, "lambda_": 0})
    points = [[random.uniform(0, 100) for _ in range(5)] for _ in range(1000)]
    return len(points) * calls_per_second(lambda: list(map(peaks, points)))


def remedies(ecotope: Ecotope) -> None:
    theirs = call_peer("changing", "deap_rate", "cpu")
    header("50 paired runs: scenario 2, then GMPB F2", "Method", *ERRORS, *ERRORS, "Against DEAP")
    cases: list[tuple[str, list[str]]] = [(name, []) for name in METHODS.split()]
    cases += [
        ("clustering_pso", ["--set=change.notice=ignored"]),
        ("mqso", ["--set=change.notice=detected"]),
    ]
    for name, changes in cases:
        example, arguments = EXAMPLES / f"moving_peaks_{name}.json", ["--runs=50", *changes]
        plain = ecotope.run(example, *arguments)
        general = ecotope.run(
            example, *arguments, '--set=problem={"name": "generalized_moving_peaks"}'
        )
        errors = (
            with_interval(outcome.column(error)) for outcome in (plain, general) for error in ERRORS
        )
        row(" ".join([name, *changes]), *errors, f"{plain.rate / theirs:.0f}x")

    header("The oscillating knapsack", "Remedy", *ERRORS)
    for remedy in ({}, {"memory": 10}, {"diploid": True}, {"restart": True}, {"immigrants": 0.25}):
        algorithm = json.dumps({"name": "ga", **remedy})
        outcome = ecotope.run(
            EXAMPLES / "knapsack_memory.json", "--runs=50", f"--set=algorithm={algorithm}"
        )
        row(
            ", ".join(remedy) or "none", *(with_interval(outcome.column(error)) for error in ERRORS)
        )
