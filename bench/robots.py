"""The hexapod beside MuJoCo, its recovery from damage, and soft robots."""

import json
import random
import tempfile
from pathlib import Path
from typing import Any

from harness import EXAMPLES, Ecotope, call_peer, header, row

MAP = EXAMPLES / "hexapod_map.npz"
SCALAR = Path(__file__).with_name("scalar_soft_robot.hpp")
HEXAPOD = {"name": "hexapod"}
TRIPOD = [
    gene
    for hip, lift in [(0, 0.25), (0.5, 0.75), (0, 0.25), (0, 0.75), (0.5, 0.25), (0, 0.75)]
    for gene in (1, hip, 0.5, 0.25, lift, 0.5)
]
DAMAGES = {"removed": 1, "shortened": 1, "locked": 1, "unpowered": 1, "two removed": 2}


def distances_of(ecotope: Ecotope, problem: dict[str, Any], gaits: Any) -> Any:
    from ecotope import evaluate

    return evaluate({"problem": problem}, gaits, device=ecotope.device)[0]


def hexapod(ecotope: Ecotope) -> None:
    import numpy as np
    from scipy.stats import spearmanr

    elites = np.load(MAP)["solution"]
    gaits = np.vstack([elites[np.linspace(0, len(elites) - 1, 200, dtype=int)], TRIPOD])
    ours = distances_of(ecotope, HEXAPOD, gaits)
    theirs, their_rate = call_peer("peer_mujoco", "walk", "cpu", gaits)
    halved = distances_of(ecotope, {**HEXAPOD, "substeps": 10}, gaits)
    rate = ecotope.run(EXAMPLES / "hexapod.json", "--set=stop.evaluations=1e5").rate
    header("The hexapod, on 200 elites", "Against", "Rank correlation", "Tripod (m)", "Episodes/s")
    for name, other, speed in [
        ("half the step", halved, ""),
        ("MuJoCo", theirs, f"{rate:.0f} and {their_rate:.0f}: {rate / their_rate:.0f}x"),
    ]:
        correlation = spearmanr(ours[:-1], np.nan_to_num(other[:-1])).statistic
        row(name, f"{correlation:.3f}", f"{ours[-1]:.2f} and {other[-1]:.2f}", speed)


def adaptation(ecotope: Ecotope) -> None:
    """Each damage on each of the six legs. A fall counts as no distance."""
    import numpy as np

    elites, generator = np.load(MAP)["solution"], np.random.default_rng(1)
    header(
        "Medians over the six legs",
        "Damage",
        "Trials to 80%",
        "Trials until it stops",
        "Found (m)",
        "Map's best",
        "Tripod",
        "As many at random",
    )
    for name, legs in DAMAGES.items():
        rows = []
        for leg in range(6):
            damage = [{"leg": (leg + 3 * i) % 6, "kind": name.split()[-1]} for i in range(legs)]
            problem = {**HEXAPOD, "damage": damage}
            *distances, tripod = np.nan_to_num(
                distances_of(ecotope, problem, np.vstack([elites, TRIPOD]))
            )
            change = f"--set=problem={json.dumps(problem)}"
            outcome = ecotope.run(EXAMPLES / "hexapod_adapt.json", change)
            trials = np.nan_to_num(outcome.archive()["objective"])
            good = np.flatnonzero(trials >= 0.8 * max(distances))
            needed = good[0] + 1 if len(good) else np.inf
            blind = np.median(generator.choice(distances, (1000, len(trials))).max(axis=1))
            rows.append([needed, len(trials), trials.max(), max(distances), tripod, blind])
        row(name, *(f"{value:.3g}" for value in np.median(rows, axis=0)))


def soft_robots(ecotope: Ecotope) -> None:
    """Every body that a search ever made counts, in the map's grid."""
    import ecotope as library
    import numpy as np
    from scipy.stats import spearmanr

    side, budget = 24, 20_480
    problem = {"name": "soft_robot", "size": 5}
    emitters = [{"iso_sigma": 0.1, "line_sigma": 0.2, "batch_size": 256}]
    searches: dict[str, dict[str, Any]] = {
        "map_elites": {"archive": {"dims": [side, side]}, "emitters": emitters},
        "ga": {"population_size": 256},
        "random_search": {"population_size": 256},
    }

    def best_per_cell(name: str, seed: int) -> np.ndarray:
        config = {"problem": problem, "algorithm": {"name": name, **searches[name]}, "seed": seed}
        optimizer, best = (
            library.Optimizer(config, device=ecotope.device),
            np.full((side, side), np.nan),
        )
        for _ in range(budget // 256):
            objective, measures = library.evaluate(config, optimizer.ask(), device=ecotope.device)
            optimizer.tell(objective, measures)
            np.fmax.at(best, tuple((measures.T * side).astype(int).clip(0, side - 1)), objective)
        return best

    header(
        f"Soft robots, {budget} evaluations, 5 seeds",
        "Search",
        "Cells",
        "Best",
        "Mean in shared cells",
        "MAP-Elites' mean there",
    )
    ours = np.array([best_per_cell("map_elites", seed) for seed in range(1, 6)])
    for name in searches:
        theirs = (
            ours
            if name == "map_elites"
            else np.array([best_per_cell(name, seed) for seed in range(1, 6)])
        )
        shared = np.isfinite(ours + theirs)
        row(
            name,
            np.isfinite(theirs).sum() / 5,
            *(
                f"{value.mean():.2f}"
                for value in (np.nanmax(theirs, axis=(1, 2)), theirs[shared], ours[shared])
            ),
        )

    elites = library.run(
        {"problem": problem, "algorithm": searches["map_elites"], "stop": {"evaluations": budget}}
    ).archive
    halved = distances_of(ecotope, {**problem, "steps": 400}, elites["solution"])
    correlation = spearmanr(elites["objective"], np.nan_to_num(halved)).statistic
    print(f"\nWith half the step, the elites' rank correlation is {correlation:.3f}")


def robot_speed(ecotope: Ecotope) -> None:
    rate = ecotope.run(
        EXAMPLES / "hexapod.json",
        '--set=stop={"seconds": 30}',
        f"--set=algorithm.emitters.0.batch_size={65536 if ecotope.device == 'cuda' else 512}",
    ).rate
    header("Hexapod", "Episodes/s", "Minutes for 4e7")
    row(f"{rate:.3g}", f"{4e7 / rate / 60:.1f}")

    header(
        "Soft robots of 10 x 10 x 10",
        "Bodies",
        "Bodies/s",
        "Against the scalar path",
        "Spring updates/s",
    )
    count, draw = 4096 if ecotope.device == "cuda" else 128, random.Random(1)
    # Gene 44 is the bias of a voxel's presence. A full body has 10,230 springs, and 2,400 steps.
    for name, bias in [("random", 0), ("full", 100)]:
        with tempfile.TemporaryDirectory() as folder:
            bodies = Path(folder, "bodies.csv")
            genes = [
                [draw.uniform(-1, 1) + bias * (i == 44) for i in range(105)] for _ in range(count)
            ]
            bodies.write_text("".join(",".join(map(str, body)) + "\n" for body in genes))
            algorithm = {"initial_solutions": str(bodies), "emitters": [{"batch_size": count}]}
            config = {"algorithm": algorithm, "stop": {"evaluations": count}}
            rate = ecotope.run({**config, "problem": {"name": "soft_robot"}}).rate
            scalar = ecotope.run({**config, "problem": {"source": str(SCALAR)}}).rate
        row(
            name,
            f"{rate:.0f}",
            f"{rate / scalar:.1f}x",
            f"{rate * 10230 * 2400:.2g}" if bias else "",
        )
