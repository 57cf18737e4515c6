"""MAP-Elites: speed beside the peers, scaling, start-up and QD-scores."""

import statistics
import subprocess
import sys
import time
from dataclasses import replace

from harness import EXAMPLES, Ecotope, call_peer, header, installed, row
from work import Work

ARM = Work("arm", batch=4096, generations=500)
SMALL_ARM = Work("arm", batch=256, generations=2000)
KHEPERAX = Work("kheperax", batch=2048, generations=50, side=50, iso_sigma=0.2, line_sigma=0)

# Name: the package that it needs, the module that times it, and further arguments.
PEERS = {
    "pyribs": ("ribs", "peer_pyribs", ()),
    "QDax": ("qdax", "peer_qdax", ()),
    "indexed QDax": ("qdax", "peer_qdax", (True,)),
}

CASES = {
    "cpu": [
        (ARM, ["pyribs", "QDax", "indexed QDax"]),
        (KHEPERAX, ["QDax"]),
        (SMALL_ARM, ["pyribs", "indexed QDax"]),
        (replace(SMALL_ARM, generations=500, runs=32), ["pyribs", "indexed QDax"]),
        (replace(ARM, dim=10), ["pyribs", "indexed QDax"]),
        (replace(ARM, dim=1000, generations=100), ["pyribs", "indexed QDax"]),
        (replace(ARM, side=1000), ["pyribs", "indexed QDax"]),
    ],
    "cuda": [
        (replace(ARM, batch=2**20, generations=200), ["QDax", "indexed QDax"]),
        (replace(KHEPERAX, batch=2**18, generations=40), ["QDax"]),
        (SMALL_ARM, ["QDax"]),
        (replace(SMALL_ARM, runs=32), ["QDax"]),
        (replace(ARM, batch=2**20, dim=10), []),
        (replace(ARM, batch=2**17, dim=1000), []),
        (replace(ARM, batch=2**20, side=1000), []),
    ],
}


def describe(work: Work) -> str:
    joints = f", {work.dim} joints" if work.problem == "arm" else ""
    runs = f", {work.runs} runs" if work.runs > 1 else ""
    return f"{work.problem}{joints}, {work.side}² cells, {work.generations} x {work.batch}{runs}"


def speed(ecotope: Ecotope) -> None:
    header("Speed", "Work", "Evaluations/s", "Peer", "Its evaluations/s", "Ratio", "Coverages")
    for work, peers in CASES[ecotope.device]:
        ours = ecotope.median_run(work.config())
        for name in peers or ["none"]:
            timing = None
            if name in PEERS and installed(PEERS[name][0]):
                _, module, arguments = PEERS[name]
                timing = call_peer(module, "measure", ecotope.device, work, *arguments)
            theirs = ["unmeasured", "", ""]
            if timing:
                coverages = f"{ours.mean('coverage'):.3f}, {timing.coverage:.3f}"
                theirs = [f"{timing.rate:.3g}", f"{ours.rate / timing.rate:.0f}x", coverages]
            row(describe(work), f"{ours.rate:.3g}", name, *theirs)


def cells(ecotope: Ecotope) -> None:
    """Widens the ranges with the grid, so that only the number of cells changes."""
    header("Cost of a generation", "Cells", "Filled", "Microseconds")
    for side in (100, 1000, 3000):
        config = replace(ARM, side=side, generations=2000).config()
        config["algorithm"]["archive"]["ranges"] = [[0, side / 100]] * 2
        ours = ecotope.median_run(config)
        row(f"{side**2:,}", f"{ours.mean('num_elites'):,.0f}", f"{1e6 * ARM.batch / ours.rate:.0f}")


def memory(ecotope: Ecotope) -> None:
    header("Peak memory", "Work", "Peak, MB", "Elites plus batch, MB")
    for work in (
        ARM,
        replace(ARM, side=1000, generations=2500),
        replace(ARM, side=1000, generations=2500, dim=10),
        replace(ARM, batch=2**20, generations=5),
    ):
        ours = ecotope.run(work.config())
        data = (ours.mean("num_elites") + work.batch) * (4 * work.dim + 16)
        row(describe(work), f"{ours.peak_bytes / 1e6:.0f}", f"{data / 1e6:.0f}")


def startup(ecotope: Ecotope) -> None:
    if not installed("ribs"):
        return
    header("Start-up", "A whole run of one batch, ms", "import ribs, ms", "Ratio")
    ours, theirs = [], []
    for _ in range(7):
        ours.append(ecotope.run(replace(ARM, generations=1).config()).wall_seconds)
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import ribs"], check=True)
        theirs.append(time.perf_counter() - start)
    run, load = statistics.median(ours), statistics.median(theirs)
    row(f"{1e3 * run:.0f}", f"{1e3 * load:.0f}", f"1/{load / run:.0f}")


def quality(ecotope: Ecotope) -> None:
    header("QD-score", "Example", "Mean of 5 runs", "pyribs' published mean", "Difference")
    for name, published in (("sphere_map_elites", 416_112), ("sphere_line", 491_014)):
        score = ecotope.run(EXAMPLES / f"{name}.json", "--runs", "5").mean("qd_score")
        row(name, f"{score:,.0f}", f"{published:,}", f"{score / published - 1:+.2%}")
