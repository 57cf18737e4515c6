import io
import json
import subprocess
from pathlib import Path

import ecotope
import numpy as np
import pytest

BINARY = Path(__file__).parents[2] / "build/ecotope"


@pytest.fixture(params=[1, -1], ids=["maximize", "minimize"])
def case(request, tmp_path):
    """A map in the published layout, and a damage that punishes its first measure."""
    sign, random = request.param, np.random.default_rng(1)
    measures, genes = random.random((300, 3)), random.random((300, 4)).astype("f4")
    prior = 1 + measures[:, 0] - np.square(measures[:, 1] - 0.5)
    np.savetxt(tmp_path / "map.dat", np.column_stack([measures, sign * prior, genes]))
    direction = "maximize" if sign > 0 else "minimize"
    config = {
        "problem": {"name": "external", "dim": 4, "direction": direction},
        "algorithm": {"name": "trial_and_error", "map": str(tmp_path / "map.dat")},
    }
    damaged = prior - 1.6 * measures[:, 0]
    trials = paper(measures, prior, damaged)
    assert 3 < len(trials) < 20
    return config, genes[trials], sign * damaged[trials], damaged[trials].argmax()


def paper(x, prior, y):
    q = np.sqrt(5) * np.linalg.norm(x[:, None] - x, axis=2) / 0.4
    kernel = (1 + q + q**2 / 3) * np.exp(-q)
    trials = [prior.argmax()]
    while True:
        weights = np.linalg.solve(
            kernel[np.ix_(trials, trials)] + 0.0316**2 * np.eye(len(trials)), kernel[trials]
        )
        mean = prior + (y - prior)[trials] @ weights
        if y[trials].max() > 0.9 * mean.max():
            return trials
        trials.append((mean + 0.05 * np.sqrt(1 - (weights * kernel[trials]).sum(axis=0))).argmax())


def test_ask_and_tell_make_the_papers_trials(case):
    config, genes, results, best = case
    optimizer = ecotope.Optimizer(config)
    for wanted, result in zip(genes, results, strict=True):
        assert not optimizer.finished
        assert np.array_equal(optimizer.ask()[0], wanted)
        optimizer.tell([result])
    assert optimizer.finished
    assert np.array_equal(optimizer.result().best["solution"], genes[best])


def test_suggest_makes_them_from_a_rounded_table(case, tmp_path):
    config, genes, results, best = case
    (tmp_path / "config.json").write_text(json.dumps(config))
    header = "solution_0,solution_1,solution_2,solution_3,objective"
    for done, wanted in enumerate([*genes, genes[best]]):
        rows = np.column_stack([genes.round(3), results])[:done]
        np.savetxt(tmp_path / "trials.csv", rows, delimiter=",", header=header, comments="")
        command = [BINARY, "suggest", "config.json", "trials.csv"]
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert np.loadtxt(io.StringIO(output.stdout), delimiter=",", skiprows=1) == pytest.approx(
            wanted
        )
        assert ("no more trials" in output.stderr) == (done == len(genes))


def test_a_damaged_hexapod_soon_beats_the_maps_favourite():
    trials = ecotope.run(ecotope.EXAMPLES / "hexapod_adapt.json").archive
    assert len(trials["objective"]) <= 10
    assert np.nanmax(trials["objective"]) > 1.2 * np.nan_to_num(trials["objective"][0])


@pytest.mark.parametrize("again", ["", "failed"])
def test_the_best_trial_keeps_its_interval_when_it_is_repeated(case, tmp_path, again):
    config, genes, results, _ = case
    (tmp_path / "config.json").write_text(json.dumps(config))
    gait = ",".join(map(str, genes[0]))
    names = ",".join(f"solution_{i}" for i in range(4))
    (tmp_path / "trials.csv").write_text(
        f"{names},objective\n{gait},{results[0]}\n{gait},{again}\n"
    )
    command = [BINARY, "suggest", "config.json", "trials.csv", "--best"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    predicted, lower, upper = map(float, output.split(",")[-3:])
    assert lower < predicted < upper
