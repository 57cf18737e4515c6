import json
import os
import pickle
import signal
import threading

import ecotope
import numpy as np
import pytest

PROBLEM = {"name": "external", "dim": 5, "bounds": [-2, 3], "measure_ranges": [[-2, 3]] * 2}
ALGORITHMS = {
    **dict.fromkeys(
        "map_elites novelty_search dominated_novelty_search cma_es ga steady_state_ga mqso "
        "differential_evolution self_adaptive_es viability_evolution random_search "
        "clustering_pso self_organizing_scouts".split(),
        PROBLEM,
    ),
    "ego": PROBLEM,
    "nsga2": {**PROBLEM, "objectives": 2},
    "genetic_programming": {**PROBLEM, "tree": [2, 1, 3]},
    "coevolution": {**PROBLEM, "opponent_bounds": [[0, 1]] * 3},
}


def bowl(solutions):
    return -(solutions.astype(float) ** 2).sum(axis=1), solutions[:, :2]


def config(evaluations=5000, **changes):
    algorithm = {"emitters": [{"batch_size": 100}]}
    return {
        "problem": PROBLEM,
        "algorithm": algorithm,
        "stop": {"evaluations": evaluations},
    } | changes


def digests(result):
    return [run["digest"] for run in result.summary["runs"]]


def test_a_result_is_the_same_in_memory_and_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = ecotope.EXAMPLES / "nsga2.json"
    in_memory = pickle.loads(pickle.dumps(ecotope.run(example)))
    assert list(tmp_path.iterdir()) == []
    ecotope.run(example, "front")
    loaded = ecotope.load("front")
    assert (loaded.config, digests(loaded)) == (in_memory.config, digests(in_memory))
    np.testing.assert_equal(loaded.archive, in_memory.archive)
    np.testing.assert_equal(loaded.metrics, in_memory.metrics)
    with pytest.raises(ValueError, match="holds a run already"):
        ecotope.run(example, "front")


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_by_ask_and_tell_equals_a_run_and_survives_saving(name, tmp_path):
    def evaluate(solutions):
        objective, measures = bowl(solutions)
        return np.column_stack(
            [objective, measures[:, 0]]
        ) if name == "nsga2" else objective, measures

    settings = config(
        30 if name == "ego" else 3000, problem=ALGORITHMS[name], algorithm={"name": name}, runs=2
    )
    optimizer = ecotope.Optimizer(settings)
    for step in range(10_000):
        if step in (0, 2):
            optimizer.save(tmp_path / "saved")
            optimizer = ecotope.Optimizer.load(tmp_path / "saved")
        solutions = optimizer.ask()
        if step == 1:
            optimizer.save(tmp_path / "saved")
            optimizer = ecotope.Optimizer.load(tmp_path / "saved")
            np.testing.assert_array_equal(optimizer.pending, solutions)
        optimizer.tell(*evaluate(solutions))
        if optimizer.finished:
            break
    assert digests(optimizer.result()) == digests(ecotope.run(settings, evaluate=evaluate))


def test_an_outside_function_gives_a_built_in_problems_digest():
    settings = config(problem={"name": "onemax", "dim": 10}, algorithm={"name": "ga"})

    def onemax(bits):
        return bits.sum(axis=1), bits.reshape(-1, 2, 5).sum(axis=2)

    assert digests(ecotope.run(settings, evaluate=onemax)) == digests(ecotope.run(settings))


def test_seeds_and_runs_are_reproducible_and_samples_are_averaged():
    seen = []

    def noisy(solutions, runs, seeds):
        seen.append((solutions, runs, seeds))
        return seeds, solutions[:, :2]

    both = ecotope.run(config(300, runs=2, samples=3, seed=7), evaluate=noisy)
    alone = ecotope.run(config(300, samples=3, seed=8), evaluate=noisy)
    (solutions, runs, seeds), (_, _, own_seeds) = seen
    assert runs.tolist() == [0] * 300 + [1] * 300
    assert len(set(seeds)) == 600
    np.testing.assert_array_equal(seeds[300:], own_seeds)
    np.testing.assert_array_equal(solutions[:100], solutions[200:300])
    assert digests(both)[1] == digests(alone)[0]
    assert alone.best["objective"] == own_seeds.reshape(3, 100).mean(axis=0).max()


@pytest.mark.parametrize("failure", [KeyError("mine"), KeyboardInterrupt(), "shape"])
def test_a_failing_function_leaves_a_folder_that_resumes(failure, tmp_path):
    calls = iter(range(100))

    def fragile(solutions):
        if next(calls) < 7:
            return bowl(solutions)
        if failure == "shape":
            return bowl(solutions[1:])
        raise failure

    with pytest.raises(ValueError if failure == "shape" else type(failure)):
        ecotope.run(config(), tmp_path, evaluate=fragile)
    assert ecotope.load(tmp_path).summary["evaluations"] == 700
    resumed = ecotope.resume(tmp_path, evaluate=bowl, stop={"evaluations": 2000})
    assert digests(resumed) == digests(ecotope.run(config(2000), evaluate=bowl))


def test_ctrl_c_stops_a_native_run_while_other_threads_go_on(tmp_path):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ecotope.run({"problem": {"name": "arm"}, "stop": {"seconds": 60}}, tmp_path)
    assert ecotope.load(tmp_path).summary["runs"][0]["stopped_by"] is None


def test_mistakes_raise_and_change_nothing():
    optimizer = ecotope.Optimizer(config(100))
    with pytest.raises(RuntimeError, match="ask"):
        optimizer.tell([1])
    objective, measures = bowl(optimizer.ask())
    with pytest.raises(RuntimeError, match="twice"):
        optimizer.ask()
    with pytest.raises(ValueError, match=r"measures is missing.*\(100, 2\)"):
        optimizer.tell(objective)
    with pytest.raises(ValueError, match=r"measures has the shape \(2, 100\)"):
        optimizer.tell(objective, measures.T)
    with pytest.raises(TypeError, match="real numbers"):
        optimizer.tell(objective * 1j, measures)
    optimizer.tell(objective, measures)
    assert digests(optimizer.result()) == digests(ecotope.run(config(100), evaluate=bowl))
    with pytest.raises(RuntimeError, match="stop rule"):
        optimizer.ask()
    with pytest.raises(ValueError, match="needs your program"):
        ecotope.run(config())


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


FORMS = [
    *(
        lambda x, kind=kind: x.astype(kind)
        for kind in ["f2", "f4", ">f8", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "O"]
    ),
    np.ndarray.tolist,
    np.asfortranarray,
    lambda x: x[::-1].copy()[::-1],
    lambda x: np.repeat(x, 3, axis=0)[::3],
    OnlyDlpack,
]


@pytest.mark.parametrize("form", FORMS)
def test_any_kind_of_array_goes_in(form):
    def rounded(solutions):
        return np.abs(bowl(solutions)[0]).round(), np.abs(solutions[:, :2]).round().astype(float)

    given = ecotope.run(config(300), evaluate=lambda x: tuple(map(form, rounded(x))), arrays=np)
    assert digests(given) == digests(ecotope.run(config(300), evaluate=rounded))


def test_gpu_arrays_stay_on_the_gpu():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")

    def on_gpu(solutions):
        assert solutions.is_cuda
        return solutions[:, 4].double(), solutions[:, :2]

    with torch.cuda.stream(torch.cuda.Stream()):
        result = ecotope.run(config(), evaluate=on_gpu, device="cuda", arrays=torch)
    plain = ecotope.run(config(), evaluate=lambda x: (x[:, 4], x[:, :2]), device="cpu")
    assert digests(result) == digests(plain)


def test_objectives_keep_all_their_digits_and_their_sign():
    optimizer = ecotope.Optimizer(config(problem={**PROBLEM, "direction": "minimize"}))
    solutions = optimizer.ask()
    optimizer.tell([np.nan, *(1e9 - np.arange(99))], np.zeros((100, 2)))
    result = optimizer.result()
    assert (result.best["objective"], result.summary["runs"][0]["invalid"]) == (1e9 - 98, 1)
    np.testing.assert_array_equal(result.best["solution"], solutions[-1])


@pytest.mark.parametrize("archive", [{"dims": [10, 10]}, {"name": "cvt", "centroids": 100}])
def test_reevaluation_takes_back_lucky_scores(archive, tmp_path):
    quiet = {"problem": {"name": "arm", "dim": 8}, "algorithm": {"archive": archive}, "runs": 2}
    quiet["stop"] = {"evaluations": 50_000}
    ecotope.run(quiet, tmp_path / "quiet")
    for run in ecotope.reevaluate(tmp_path / "quiet", 2):
        assert run["qd_score"] == pytest.approx(run["qd_score_before"])
        assert run["coverage"] == run["coverage_before"]

    def luck(samples):
        folder = tmp_path / str(samples)
        ecotope.run({**quiet, "samples": samples, "noise": {"objective": 0.05}}, folder)
        run = ecotope.reevaluate(folder)[0]
        return (run["qd_score_before"] - run["qd_score"]) / run["num_elites"]

    assert luck(1) > 3 * luck(16) > 0


def test_reevaluation_with_an_outside_function(tmp_path):
    ecotope.run(config(), tmp_path, evaluate=bowl)
    (same,) = ecotope.reevaluate(tmp_path, 4, evaluate=bowl)
    assert same["qd_score"] == pytest.approx(same["qd_score_before"])
    (merged,) = ecotope.reevaluate(tmp_path, 1, evaluate=lambda x: (x[:, 0], 0 * x[:, :2]))
    assert merged["num_elites"] == 1


def test_loading_runs_no_header(tmp_path):
    ecotope.run(ecotope.EXAMPLES / "spring.json", tmp_path)
    (tmp_path / json.loads((tmp_path / "config.json").read_text())["problem"]["source"]).unlink()
    assert len(ecotope.load(tmp_path).archive["solution"]) > 1000


def test_novelty_is_the_mean_distance_to_the_nearest():
    queries, points = np.random.default_rng(1).random((2, 300, 3))
    distances = np.sort(np.linalg.norm(queries[:, None] - points, axis=2), axis=1)
    np.testing.assert_allclose(ecotope.novelty(queries, points, 7), distances[:, :7].mean(1), 1e-5)
    assert ecotope.novelty([[0, 0]], [[3, 4], [0, 1]], 15).tolist() == [3]
    assert ecotope.novelty([[0, 0]], [], 1).tolist() == [np.inf]
    with pytest.raises(ValueError, match="NaN"):
        ecotope.novelty([[np.nan]], [[1]], 1)
    with pytest.raises(ValueError, match="points has the shape"):
        ecotope.novelty(queries, points[:, :2], 1)


def test_evaluate_gives_the_archives_scores():
    result = ecotope.run({"problem": {"name": "arm", "dim": 5}, "stop": {"evaluations": 5000}})
    objective, measures = ecotope.evaluate(result.config, result.archive["solution"].tolist())
    assert np.array_equal(objective, result.archive["objective"])
    assert np.array_equal(measures, result.archive["measures"])
    for rows, cause in [([0.5] * 5, "two dimensions"), ([[0.5] * 4], "has 5 genes")]:
        with pytest.raises(ValueError, match=cause):
            ecotope.evaluate(result.config, rows)
