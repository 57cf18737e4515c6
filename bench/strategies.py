"""CMA-ES beside pycma, and CMA-ME and CMA-MAE beside pyribs."""

import statistics

from harness import EXAMPLES, Ecotope, call_peer, header, row

SEEDS = 11


def cma(ecotope: Ecotope) -> None:
    """From 0 with sigma 2, to 1e-6. pycma makes no restart, which a median does not need."""
    header("CMA-ES", "Function", "Median evaluations", "pycma's", "Ratio")
    for name in ("sphere", "ellipsoid", "rosenbrock"):
        for dim in (10, 40):
            changes = [f"--set=problem.name={name}", f"--set=problem.dim={dim}"]
            outcome = ecotope.run(EXAMPLES / "cma_es.json", "--runs", str(SEEDS), *changes)
            ours = statistics.median(run["evaluations"] for run in outcome.summary["runs"])
            theirs = call_peer("peer_strategies", "pycma_evaluations", "cpu", name, dim, SEEDS)
            row(f"{name}, {dim}-D", f"{ours:,}", f"{theirs:,}", f"{ours / theirs:.2f}")


def cma_mae(ecotope: Ecotope) -> None:
    header("CMA-ME and CMA-MAE", "Example", "QD-score", "Coverage", "pyribs' published")
    for name, published in (
        ("sphere_cma_mae", "633,369, 0.810"),
        ("sphere_cma_me", "456,678, 0.558"),
    ):
        ours = ecotope.run(EXAMPLES / f"{name}.json", "--runs", "10")
        row(name, f"{ours.mean('qd_score'):,.0f}", f"{ours.mean('coverage'):.3f}", published)

    header("CMA-MAE's speed", "Generations", "Evaluations/s", "pyribs'", "Ratio")
    rate = ecotope.median_run(
        EXAMPLES / "sphere_cma_mae.json", "--set=stop.evaluations=540000"
    ).rate
    theirs = call_peer("peer_strategies", "pyribs_cma_mae", "cpu", 1000)
    row("1,000", f"{rate:.3g}", f"{theirs:.3g}", f"{rate / theirs:.0f}x")


def cma_mae_runs(ecotope: Ecotope) -> None:
    header("CMA-MAE, whole runs together", "Runs", "Seconds")
    outcome = ecotope.run(EXAMPLES / "sphere_cma_mae.json", "--runs", "20")
    row(20, f"{outcome.summary['seconds']:.1f}")
