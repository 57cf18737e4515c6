"""The classic algorithms beside pycma, evosax, pymoo and Operon."""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from harness import EXAMPLES, Ecotope, call_peer, header, row

SEEDS = 20
NAMES = {"cma_es": "CMA-ES", "differential_evolution": "DE", "ga": "GA", "nsga2": "NSGA-II"}


def config(algorithm: str, problem: str, dim: int, size: int, generations: int) -> dict[str, Any]:
    size_key = "batch_size" if algorithm == "cma_es" else "population_size"
    return {
        "problem": {"name": problem, "dim": dim},
        "algorithm": {"name": algorithm, size_key: size},
        "stop": {"evaluations": size * generations},
    }


def classic_speed(ecotope: Ecotope) -> None:
    peers = ["evosax"] if ecotope.device == "cuda" else ["pycma", "evosax", "pymoo"]
    header("Classic algorithms", "Work", "Population", "Evaluations/s", *peers)
    for algorithm, name in NAMES.items():
        problem = "zdt1" if algorithm == "nsga2" else "rastrigin"
        for dim in (30,) if algorithm == "nsga2" else (10, 100):
            for size, generations in ((100, 2000), (10_000, 100)):
                rate = ecotope.median_run(config(algorithm, problem, dim, size, generations)).rate
                rates = [
                    call_peer("peer_classic", f"{peer}_rate", ecotope.device, algorithm, dim, size)
                    for peer in peers
                ]
                ratios = [f"{rate / theirs:.1f}x" if theirs else "" for theirs in rates]
                row(f"{name}, {dim}-D", f"{size:,}", f"{rate:.3g}", *ratios)

    header("NSGA-II with 100,000 individuals", "Problem", "Seconds a generation", "Peak memory")
    for problem, dim in (("zdt1", 30), ("dtlz2", 12)):
        outcome = ecotope.run(config("nsga2", problem, dim, 100_000, 20))
        row(problem, f"{100_000 / outcome.rate:.3f}", f"{outcome.peak_bytes / 1e6:.0f} MB")


def classic_quality(ecotope: Ecotope) -> None:
    """pymoo's operators and settings on both sides; p is for Ecotope being worse."""
    from scipy.stats import mannwhitneyu

    header("Beside pymoo", "Work", "Median result", "pymoo's", "p")
    cases = [("nsga2", name, 30) for name in ("zdt1", "zdt2", "zdt3")] + [("nsga2", "dtlz2", 12)]
    for algorithm in ("differential_evolution", "ga"):
        cases += [(algorithm, name, 10) for name in ("sphere", "rosenbrock", "rastrigin")]
    for algorithm, problem, dim in cases:
        settings = config(algorithm, problem, dim, 100, 250)
        if algorithm == "ga":
            settings["algorithm"] |= {"elitism": 100, "emitters": [{"name": "sbx"}]}
        if algorithm != "nsga2":
            settings["algorithm"].setdefault("emitters", [{}])[0]["bounds"] = [-5, 5]
        metric = "hypervolume" if algorithm == "nsga2" else "obj_min"
        ours = [run[metric] for run in ecotope.run(settings, f"--runs={SEEDS}").summary["runs"]]
        theirs = call_peer("peer_classic", "pymoo_results", "cpu", algorithm, problem, dim, SEEDS)
        worse = "less" if algorithm == "nsga2" else "greater"
        p = mannwhitneyu(ours, theirs, alternative=worse).pvalue
        medians = (f"{statistics.median(results):.4g}" for results in (ours, theirs))
        row(f"{NAMES[algorithm]}, {problem}", *medians, f"{p:.2g}")


def open_ended(ecotope: Ecotope) -> None:
    header("Distinct optima of the 3-D Vincent function", "Algorithm", "Median", "Range")
    mutation = {"name": "mutation"}
    for algorithm in (None, {"name": "steady_state_ga", "emitters": [mutation]}):
        changes = [f"--set=algorithm={json.dumps(algorithm)}"] if algorithm else []
        outcome = ecotope.run(EXAMPLES / "viability_evolution.json", f"--runs={SEEDS}", *changes)
        archive = outcome.archive()
        basins = np.round((10 * np.log(archive["solution"]) - np.pi / 2) / (2 * np.pi))
        on_target = archive["objective"] <= 0.01
        found = [
            len(np.unique(basins[on_target & (archive["run"] == run)], axis=0))
            for run in range(SEEDS)
        ]
        name = "Steady-state GA" if algorithm else "Viability Evolution"
        row(name, statistics.median(found), f"{min(found)} to {max(found)}")

    header("Solved runs", "Example", "Solved", "Median evaluations")
    for name in ("genetic_programming", "coevolution"):
        runs = ecotope.run(EXAMPLES / f"{name}.json", "--runs=50").summary["runs"]
        solved = [run["solved_at"] for run in runs if run["solved_at"]]
        row(name, f"{len(solved)} of {len(runs)}", f"{statistics.median(solved):,.0f}")


def trees(ecotope: Ecotope) -> None:
    """The same random trees on both sides. Ecotope's time includes fitting and ranking them."""
    header("Evaluating trees", "Functions", "Rows", "Nodes x rows/s", "Against Operon")
    arithmetic = ["add", "sub", "mul", "div"]
    for functions in (arithmetic, [*arithmetic, "sin", "cos", "exp", "log", "sqrt"]):
        for rows in (100, 1000, 100_000):
            with tempfile.TemporaryDirectory() as folder:
                table, population = Path(folder, "table.csv"), Path(folder, "trees.npy")
                values = np.random.default_rng(1).uniform(1, 2, (rows, 6))
                np.savetxt(table, values, delimiter=",", header="a,b,c,d,e,y", comments="")
                problem = {"data": str(table), "functions": functions, "max_size": 100}
                settings: dict[str, Any] = {
                    "problem": {"name": "symbolic_regression", **problem},
                    "algorithm": {"name": "random_search", "population_size": 1000},
                    "stop": {"evaluations": 1000},
                }
                genes = ecotope.run(settings).archive()["solution"]
                many = np.resize(genes, (max(2000, min(100_000_000 // rows, 200_000)), 100))
                np.save(population, many)
                settings["algorithm"]["initial_solutions"] = str(population)
                settings["stop"]["evaluations"] = len(many)
                rate = ecotope.median_run(settings).rate
            theirs = call_peer("peer_classic", "operon_rate", "cpu", genes, functions, values)
            nodes = np.count_nonzero(genes) / len(genes)
            row(len(functions), f"{rows:,}", f"{rate * nodes * rows:.3g}", f"{rate / theirs:.1f}x")
