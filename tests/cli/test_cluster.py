import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

ENDLESS = ["--set=stop.evaluations=1e14", "--set=checkpoint.seconds=0"]


def start(ecotope, ranks, *arguments):
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks]
    command = [*launcher, ecotope.build / "ecotope", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(list(map(str, command)), cwd=ecotope.folder, text=True, **pipes)


def on_ranks(ecotope, ranks, *arguments):
    process = start(ecotope, ranks, *arguments)
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return json.loads(out)


def digests(summary):
    return [run["digest"] for run in summary["runs"]]


def ranks_of(launcher):
    return list(
        map(int, Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split())
    )


@pytest.mark.parametrize(
    ("example", "changes"),
    [
        ("arm", "algorithm.emitters.0.batch_size=101 runs=1"),
        ("arm", "algorithm.emitters.0.batch_size=7 runs=2 samples=3 noise.objective=0.1"),
        ("arm_cvt", "algorithm.archive.centroids=200 runs=4"),
        ("hard_maze_novelty", "runs=2"),
        ("moving_peaks_mqso", "runs=2 stop.evaluations=12000"),
        ("nsga2", "runs=2"),
        ("coevolution", "runs=2"),
        ("genetic_programming", "runs=2"),
        ("dynamic_ego", "runs=2 stop.evaluations=60"),
    ],
)
def test_any_number_of_ranks_writes_the_same_files(ecotope, tmp_path, example, changes):
    run = ["run", ecotope.root / f"examples/{example}.json", "--set=stop.evaluations=5000"]
    run += [f"--set={change}" for change in changes.split()]
    alone = ecotope.digests(*run, "--out=1")
    for ranks in (2, 3):
        assert digests(on_ranks(ecotope, ranks, *run, "--out", ranks)) == alone
        for name in ["archive.npz", "metrics.csv", "config.json"]:
            assert (tmp_path / f"{ranks}/{name}").read_bytes() == (
                tmp_path / f"1/{name}"
            ).read_bytes()


def test_a_checkpoint_resumes_on_other_numbers_of_ranks(ecotope):
    on_ranks(ecotope, 2, "run", "arm.json", "--runs=2", "--out=parts")
    for ranks, budget in [(3, 7000), (1, 9000), (2, 11000)]:
        last = on_ranks(ecotope, ranks, "resume", "parts", f"--set=stop.evaluations={budget}")
    assert digests(last) == ecotope.digests(
        "run", "arm.json", "--runs=2", "--set=stop.evaluations=11000"
    )


@pytest.mark.parametrize("runs", [1, 2])
def test_ranks_agree_on_a_time_limit(ecotope, runs):
    summary = on_ranks(ecotope, 2, "run", "arm.json", "--runs", runs, '--set=stop={"seconds": 0.2}')
    assert [run["stopped_by"] for run in summary["runs"]] == ["seconds"] * runs


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_job_that_loses_a_rank_ends_and_resumes(ecotope, tmp_path, number):
    job = start(ecotope, 2, "run", "arm.json", "--out=cut", *ENDLESS)
    deadline = time.monotonic() + 60
    while not (tmp_path / "cut/summary.json").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.kill(ranks_of(job)[-1], number)
    err = job.communicate(timeout=60)[1]
    assert job.returncode != 0
    assert ("interrupted and saved" in err) == (number == signal.SIGTERM)
    budget = "--set=stop.evaluations=3e6"
    resumed = on_ranks(ecotope, 2, "resume", "cut", budget, "--set=checkpoint.seconds=60")
    assert digests(resumed) == ecotope.digests("run", "arm.json", budget)


def test_bad_input_ends_every_rank(ecotope, tmp_path):
    job = start(ecotope, 2, "run", "arm.json", "--out=.")
    assert "is not empty" in job.communicate(timeout=60)[1]
    assert job.returncode == 2
