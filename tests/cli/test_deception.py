import json

import numpy as np
import pytest
from test_commands import table


def solved(ecotope, example, runs, *changes):
    config = ecotope.root / f"examples/{example}.json"
    summary = ecotope.summary("run", config, "--runs", runs, *(f"--set={c}" for c in changes))
    return sum(run["solved_at"] is not None for run in summary["runs"])


def test_novelty_gets_through_the_hard_maze_where_fitness_does_not(ecotope):
    assert solved(ecotope, "hard_maze_novelty", 10, "stop.evaluations=30000") >= 9
    assert solved(ecotope, "hard_maze_fitness", 10, "stop.evaluations=30000") <= 2


def test_only_behaviour_novelty_leaves_the_grid_trap(ecotope):
    budget = "stop.evaluations=60000"
    genotype = "algorithm.selection.name=genotype_novelty"
    assert solved(ecotope, "grid_maze_novelty", 10, budget) >= 8
    assert solved(ecotope, "grid_maze_fitness", 10, budget) == 0
    assert solved(ecotope, "grid_maze_novelty", 2, budget, genotype) == 0


def test_a_trapped_run_reports_premature_convergence(ecotope):
    example = ecotope.root / "examples/hard_maze_fitness.json"
    out, err = ecotope.start("run", example, "--set", "stop.convergence=0.01").communicate()
    run = json.loads(out)["runs"][0]
    assert (run["stopped_by"], run["premature_convergence"]) == ("convergence", True)
    assert "premature convergence: 1 of 1 runs" in err


def test_the_solver_is_kept_although_it_is_not_novel(ecotope, tmp_path):
    example = ecotope.root / "examples/medium_maze_novelty.json"
    never = 'algorithm.selection={"novelty_threshold": 1e9, "adaptive_threshold": false}'
    summary = ecotope.summary("run", example, "--runs", 2, "--out", "out", "--set", never)
    archive = np.load(tmp_path / "out/archive.npz")
    assert list(archive["objective"]) == [run["obj_max"] for run in summary["runs"]]
    assert (table(ecotope("evaluate", example, "out"))["objective"] >= 295).all()


def test_a_growing_archive_and_a_maze_file_survive_a_resume(ecotope, tmp_path):
    (tmp_path / "room.txt").write_text("1\n0 0\n0\n900 900\n50 -50 50 50\n")
    config = {
        "problem": {"name": "maze", "map": "room.txt", "steps": 20},
        "algorithm": {
            "name": "novelty_search",
            "selection": {"novelty_threshold": 0, "adaptive_threshold": False},
        },
    }
    (tmp_path / "room.json").write_text(json.dumps(config))
    whole = ecotope.summary("run", "room.json", "--set", "stop.evaluations=50000")["runs"][0]
    assert whole["archive_size"] > 20000
    ecotope("run", "room.json", "--out", "parts", "--set", "stop.evaluations=20000")
    (tmp_path / "room.txt").unlink()
    assert ecotope.digests("resume", "parts", "--set=stop.evaluations=50000") == [whole["digest"]]

    (tmp_path / "parts/inputs/problem.map.txt").write_text("0 0 0 0 900 900")
    assert "problem.map.txt: has changed" in ecotope.refusal("resume", "parts")


def test_cvt_cells_are_the_nearest_centroids_computed_or_given(ecotope, tmp_path):
    def run(out, centroids):
        archive = json.dumps({"name": "cvt", "centroids": centroids})
        ecotope("run", "arm.json", "--out", out, "--set", f"algorithm.archive={archive}")
        return np.load(tmp_path / out / "archive.npz")

    first = run("first", 200)
    gaps = np.linalg.norm(first["measures"][:, None] - first["centroids"], axis=2)
    assert (gaps.argmin(axis=1) == first["index"]).all()
    # Hexagons, the best cells in the plane, have a mean squared distance of 0.160 / cells.
    fresh = np.random.default_rng(0).random((20000, 1, 2))
    assert np.square(fresh - first["centroids"]).sum(axis=2).min(axis=1).mean() < 0.17 / 200

    np.save(tmp_path / "centroids.npy", first["centroids"])
    np.savetxt(tmp_path / "centroids.dat", first["centroids"])
    for source in ["first", "centroids.npy", "centroids.dat"]:
        assert np.array_equal(run(f"from-{source}", source)["solution"], first["solution"])


def test_map_elites_takes_discrete_genes(ecotope, tmp_path):
    (tmp_path / "grid.json").write_text('{"problem": {"name": "grid_maze"}}')
    run = ecotope.summary("run", "grid.json", "--out", "out")["runs"][0]
    assert run["solved_at"] is not None
    assert set(np.load(tmp_path / "out/archive.npz")["solution"].flat) == {0, 1, 2, 3}

    gaussian = '--set=algorithm.emitters=[{"name": "gaussian"}]'
    assert "genes are categories" in ecotope.refusal("run", "grid.json", gaussian)
    np.save(tmp_path / "half.npy", np.full(100, 0.5))
    assert "not a whole number from 0 to 3" in ecotope.refusal("evaluate", "grid.json", "half.npy")


def test_published_maze_files_equal_the_built_in_maps(ecotope, tmp_path):
    folder = ecotope.root.parent / "shared/data/mazes"
    if not folder.exists():
        pytest.skip("the reference data is not beside the checkout")
    np.save(tmp_path / "genes.npy", np.random.default_rng(0).normal(size=(50, 22)))

    def results(name):
        example = ecotope.root / "examples/hard_maze_novelty.json"
        changes = [f"--set=problem.map={name}", "--set=problem.steps=400"]
        return ecotope("evaluate", example, "genes.npy", *changes)

    assert results(folder / "lehman2013_hard_maze.txt") == results("hard")
    assert results(folder / "lehman2013_medium_maze.txt") == results("medium")
    assert results(folder / "goneat_hard_maze.txt") == results(folder / "packt_hard_maze.txt")
