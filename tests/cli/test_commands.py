import json
import subprocess

import numpy as np
import pytest


def table(text):
    return np.genfromtxt(text.splitlines(), delimiter=",", names=True, ndmin=1)


@pytest.mark.parametrize("direction", ["maximize", "minimize"])
def test_the_files_of_a_run_agree(ecotope, tmp_path, direction):
    change = f"problem.direction={direction}"
    summary = ecotope.summary("run", "arm.json", "--runs", 3, "--seed", 8, "--set", change)
    folder = tmp_path / "runs/arm"
    assert json.loads((folder / "summary.json").read_text()) == summary
    assert [run["seed"] for run in summary["runs"]] == [8, 9, 10]
    assert summary["evaluations"] == 15000

    archive = np.load(folder / "archive.npz")
    metrics = table((folder / "metrics.csv").read_text())
    best = "obj_max" if direction == "maximize" else "obj_min"
    for index, run in enumerate(summary["runs"]):
        objective = archive["objective"][archive["run"] == index]
        assert run["num_elites"] == len(objective)
        assert run[best] == (objective.max() if direction == "maximize" else objective.min())
        assert run["qd_score"] == pytest.approx((objective + 1).sum(), rel=1e-14)
        assert metrics[metrics["run"] == index][-1]["qd_score"] == run["qd_score"]
    cells = (archive["measures"].astype(float) * [20, 30]).astype(int).clip(0, [19, 29])
    assert (archive["index"] == cells @ [30, 1]).all()

    again = table(ecotope("evaluate", folder / "config.json", folder))
    exported = table(ecotope("export", folder))
    assert exported.dtype.names[6:] == (
        *("solution_6", "objective", "measures_0", "measures_1", "threshold", "index", "run"),
    )
    assert (again["objective"] == archive["objective"]).all()
    assert (exported["objective"] == archive["objective"]).all()
    assert (exported["solution_3"].astype("f4") == archive["solution"][:, 3]).all()


def test_a_run_starts_from_a_folder_an_array_or_a_table(ecotope, tmp_path):
    ecotope("run", "arm.json", "--out", "first")
    solutions = np.load(tmp_path / "first/archive.npz")["solution"]
    np.save(tmp_path / "plain.npy", solutions)
    np.save(tmp_path / "fortran.npy", np.asfortranarray(solutions, dtype="f8"))
    np.savez_compressed(tmp_path / "packed.npz", solution=solutions)
    (tmp_path / "table.csv").write_text(ecotope("export", "first"))
    for source in ["first", "plain.npy", "fortran.npy", "packed.npz", "table.csv"]:
        changes = [f"algorithm.initial_solutions={source}", f"stop.evaluations={len(solutions)}"]
        ecotope("run", "arm.json", "--out", f"from-{source}", *(f"--set={c}" for c in changes))
        copied = np.load(tmp_path / f"from-{source}/archive.npz")["solution"]
        assert np.array_equal(copied, solutions)


def test_a_run_never_overwrites_a_folder(ecotope, tmp_path):
    ecotope("run", "arm.json")
    ecotope("run", "arm.json")
    assert sorted(path.name for path in (tmp_path / "runs").iterdir()) == ["arm", "arm-2"]
    assert "holds a run already" in ecotope.refusal("run", "arm.json", "--out", "runs/arm")
    assert "is not empty" in ecotope.refusal("run", "arm.json", "--out", ".")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run absent.json", "absent.json: No such file"),
        ("run arm.json --set problem.dims=3", "arm.json: problem.dims: unknown key"),
        ("run arm.json --runs 0", "runs: expected 1 to"),
        ("run arm.json --threads 0", "--threads"),
        ("run arm.json --device tpu", "--device"),
        ("run arm.json --runs 1e6 --set problem.dim=1e5", "is free"),
        ("resume .", "not a run folder"),
        ("export absent", "no such folder"),
        ("evaluate arm.json arm.json", "arm.json: "),
        ("list armm", 'did you mean "arm"'),
        ("walk", "walk"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(ecotope, tmp_path, arguments, cause):
    assert cause in ecotope.refusal(*arguments.split())
    assert [path.name for path in tmp_path.iterdir()] == ["arm.json"]


def test_cuda_without_a_gpu_is_an_error(ecotope, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "cuda is not available" in ecotope.refusal("run", "arm.json", "--device", "cuda")
    assert ecotope.summary("run", "arm.json")["device"] == "cpu"


def test_a_time_limit_stops_a_run(ecotope):
    summary = ecotope.summary("run", "arm.json", "--set", 'stop={"seconds": 0.1}')
    assert summary["seconds"] >= 0.1
    assert summary["runs"][0]["stopped_by"] == "seconds"


@pytest.mark.parametrize(
    ("example", "published"), [("sphere_map_elites", 416_112), ("sphere_line", 491_014)]
)
def test_qd_scores_match_pyribs(ecotope, example, published):
    summary = ecotope.summary("run", ecotope.root / f"examples/{example}.json", "--runs", 5)
    mean = np.mean([run["qd_score"] for run in summary["runs"]])
    assert mean == pytest.approx(published, rel=0.015)


def test_the_reference_page_is_current(ecotope):
    assert ecotope("list", "--markdown") == (ecotope.root / "docs/parameters.md").read_text()


def test_an_outside_project_links_the_installed_library(ecotope, tmp_path):
    def call(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    prefix = tmp_path / "prefix"
    call("cmake", "--install", ecotope.build, "--prefix", prefix)
    source = ecotope.root / "tests/consumer"
    call("cmake", "-G", "Ninja", "-S", source, "-B", "consumer", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "consumer")
    digest = call("consumer/consumer").strip()
    assert digest in call(prefix / "bin/ecotope", "run", "runs/arm/config.json")

    source = prefix / "share/ecotope/examples/cpp"
    call("cmake", "-G", "Ninja", "-S", source, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "example")
    assert call("example/ask_tell") == "stopped by target\n"


def test_kheperax_on_the_whole_reference_table(ecotope):
    reference = ecotope.root.parent / "shared/data/kheperax/standard.csv"
    if not reference.exists():
        pytest.skip("the reference data is not beside the checkout")
    ours = table(ecotope("evaluate", ecotope.root / "examples/kheperax.json", reference))
    theirs = table(reference.read_text())
    errors = np.hypot(*(ours[name] - theirs[name] for name in ["measures_0", "measures_1"]))
    assert np.median(errors) < 1e-4
    assert np.mean(errors < 1e-3) >= 0.88
