import csv
import io
import json

import numpy as np
import pytest

FUNCTIONS = {name: getattr(np, name) for name in ["sin", "cos", "exp", "log", "sqrt"]}


def run_example(ecotope, name, *arguments):
    return ecotope.summary("run", ecotope.root / f"examples/{name}.json", *arguments)["runs"]


def predict(formula, **inputs):
    return eval(formula.split(" = ")[1], {**FUNCTIONS, **inputs})


@pytest.mark.parametrize("name", ["differential_evolution", "self_adaptive_es", "steady_state_ga"])
def test_examples_reach_their_targets(ecotope, name):
    assert all(run["solved_at"] for run in run_example(ecotope, name, "--runs", 10))


def test_gp_recovers_the_quartic_and_prints_it(ecotope):
    x = np.linspace(-3, 3, 14)
    runs = run_example(ecotope, "genetic_programming", "--runs", 10)
    exact = [
        np.allclose(predict(run["formula"], x=x), x**4 + x**3 + x**2 + x, 1e-4) for run in runs
    ]
    assert sum(exact) > 5


def test_every_formula_of_a_map_has_its_printed_error(ecotope):
    run_example(ecotope, "formula_map", "--out", "map")
    table = np.genfromtxt(ecotope.root / "examples/planets.csv", delimiter=",", names=True)
    elites = list(csv.DictReader(io.StringIO(ecotope("evaluate", "map/config.json", "map"))))
    assert len(elites) > 50
    for elite in elites:
        errors = predict(elite["formula"], distance=table["distance"]) - table["period"]
        assert np.sqrt(np.mean(errors**2)) == pytest.approx(float(elite["objective"]), abs=0.01)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Trial 7\n\nMass (kg);Force\n1,5;4,5\n2;6\n3;9\n", "force"),
        ("Force\tnote\tMass (kg)\n4.5\ta b\t1.5\n\n6\t\t2\n9\tc\t3\n", "Force"),
        (",=Mass (kg),Force\r\n0,1.5,4.5\r\n1,2,6\r\n2,3,9\r\n", None),
    ],
)
def test_tables_as_people_save_them(ecotope, tmp_path, text, target):
    (tmp_path / "table.csv").write_text(text)
    problem = {"name": "symbolic_regression", "data": "table.csv", "target": target, "max_size": 1}
    (tmp_path / "fit.json").write_text(json.dumps({"problem": problem, "stop": {"evaluations": 1}}))
    assert ecotope.summary("run", "fit.json")["runs"][0]["formula"] == "Force = 3 * Mass_kg"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,2\n2,\n", "line 3: column 2 is empty"),
        ("x,y\n1,2\nnan,3\n", "line 3: column 1 is not a number"),
        ("x,y\nl,2\n2,3\n", 'line 2: "l" in column 1'),
        ("x,y\n1,2\n2,5,3\n", "line 3: there are 3 values"),
        ("x,z\n1,2\n", 'no column is named "y"'),
        ("x,y\n", "needs columns of numbers"),
    ],
)
def test_bad_tables(ecotope, tmp_path, text, cause):
    (tmp_path / "table.csv").write_text(text)
    problem = '{"name": "symbolic_regression", "data": "table.csv", "target": "y"}'
    (tmp_path / "fit.json").write_text(f'{{"problem": {problem}}}')
    assert cause in ecotope.refusal("run", "fit.json")


def test_nsga2_finds_the_front_and_keeps_the_users_sign(ecotope, tmp_path):
    (run,) = run_example(ecotope, "nsga2", "--out", "front", "--set", "problem.name=zdt1")
    x, y = np.load(tmp_path / "front/archive.npz")["objective"].T
    assert np.abs(y - (1 - np.sqrt(x))).mean() < 0.005
    assert run["hypervolume"] == pytest.approx(0.87, abs=0.003)
    assert ",objective_0,objective_1," in ecotope("export", "front")
    assert "several objectives" in ecotope.refusal(
        "run", "arm.json", '--set=problem={"name": "zdt1"}'
    )


def test_viability_evolution_keeps_more_optima_than_a_steady_state_ga(ecotope, tmp_path):
    def optima(folder, *changes):
        run_example(ecotope, "viability_evolution", "--runs", 10, "--out", folder, *changes)
        archive = np.load(tmp_path / folder / "archive.npz")
        basins = np.round((10 * np.log(archive["solution"]) - np.pi / 2) / (2 * np.pi))
        found = np.column_stack([archive["run"], basins])[archive["objective"] <= 0.01]
        return len(np.unique(found, axis=0))

    assert optima("viable") > 2 * optima("ga", '--set=algorithm={"name": "steady_state_ga"}')
