import json
import random
import resource
import signal
import time

import pytest

LONG = ["--set", "stop.evaluations=1e7"]
ENDLESS = ["--set", "stop.evaluations=1e14"]


def wait_for(path):
    deadline = time.monotonic() + 30
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_longer_budget_continues_to_the_same_files(ecotope, tmp_path):
    (tmp_path / "start.csv").write_text("0.1,0.2,0.3,0.4,0.5,0.6,0.7\n" * 150)
    run = ["run", "arm.json", "--runs", 2, "--set", "algorithm.initial_solutions=start.csv"]
    ecotope(*run, "--out", "whole", "--set", "stop.evaluations=60000")
    ecotope(*run, "--out", "parts", "--set", "stop.evaluations=1")
    (tmp_path / "start.csv").unlink()
    ecotope("resume", "parts", "--set", "stop.evaluations=30150", "--threads", 1)
    ecotope("resume", "parts", "--set", "stop.evaluations=60000")
    ecotope("resume", "parts")
    for name in ["archive.npz", "metrics.csv", "config.json"]:
        assert (tmp_path / "parts" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_run(ecotope, tmp_path, number):
    process = ecotope.start("run", "arm.json", "--out", "cut", *ENDLESS)
    wait_for(tmp_path / "cut/config.json")
    assert "another process" in ecotope.refusal("resume", "cut")
    process.send_signal(number)
    summary = json.loads(process.communicate(timeout=30)[0])
    assert process.returncode == 128 + number
    assert summary["runs"][0]["stopped_by"] is None
    budget = f"--set=stop.evaluations={summary['evaluations'] + 1000}"
    assert ecotope.digests("resume", "cut", budget) == ecotope.digests("run", "arm.json", budget)


def test_kills_at_any_moment_lose_nothing(ecotope, tmp_path):
    moments = random.Random(1)
    command = ["run", "arm.json", "--out", "cut", *ENDLESS, "--set", "checkpoint.seconds=0"]
    for kill in range(100):
        process = ecotope.start(*command)
        wait_for(tmp_path / "cut/config.json")
        time.sleep(moments.uniform(0, 0.002 * (kill % 40)))
        process.kill()
        err = process.communicate()[1]
        assert process.returncode == -signal.SIGKILL, err
        command = ["resume", "cut"]
    resumed = ecotope.digests("resume", "cut", *LONG, "--set", "checkpoint.seconds=60")
    assert resumed == ecotope.digests("run", "arm.json", *LONG)


def test_a_full_disk_leaves_the_last_checkpoint(ecotope, tmp_path):
    ecotope("run", "arm.json", "--out", "full")
    checkpoint = tmp_path / "full/checkpoint.npz"
    good = checkpoint.read_bytes()
    for room in [100, 4096, len(good)]:
        process = ecotope.start(
            *["resume", "full", "--set", "stop.evaluations=1e5"],
            preexec_fn=lambda size=room: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )
        assert "cannot write" in process.communicate(timeout=60)[1]
        assert process.returncode == 1
        assert checkpoint.read_bytes() == good
        assert not list(checkpoint.parent.glob("*.partial"))
    whole = ecotope.digests("run", "arm.json", "--set", "stop.evaluations=1e5")
    assert ecotope.digests("resume", "full") == whole


def test_resume_refuses_what_would_change_the_result(ecotope, tmp_path):
    ecotope("run", "arm.json", "--out", "done")
    assert "only stop and checkpoint" in ecotope.refusal("resume", "done", "--set", "seed=2")

    config = tmp_path / "done/config.json"
    text = config.read_text()
    config.write_text(text.replace('"line_sigma": 0.2', '"line_sigma": 0.3'))
    assert "emitters.0.line_sigma: differs" in ecotope.refusal("resume", "done")
    config.write_text(text)

    checkpoint = tmp_path / "done/checkpoint.npz"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    assert "checkpoint.npz: the file is damaged" in ecotope.refusal("resume", "done")
    checkpoint.unlink()
    assert "checkpoint.npz: No such file" in ecotope.refusal("resume", "done")
