import csv
import io
import json

import numpy as np
import pytest


class Lab:
    def __init__(self, ecotope, **problem):
        self.ecotope, self.table = ecotope, ecotope.folder / "trials.csv"
        problem = {"name": "external", "direction": "minimize", **problem}
        (ecotope.folder / "lab.json").write_text(json.dumps({"problem": problem}))

    def suggest(self, text, *arguments):
        self.table.write_text(text)
        rows = csv.DictReader(
            io.StringIO(self.ecotope("suggest", "lab.json", self.table, *arguments))
        )
        return [{name: float(value) for name, value in row.items()} for row in rows]

    def refusal(self, text, *arguments):
        self.table.write_text(text)
        return self.ecotope.refusal("suggest", "lab.json", self.table, *arguments)


@pytest.fixture
def lab(ecotope):
    return Lab(ecotope, names=["pH", "Dose (mg)"], bounds=[[4, 9], [0, 10]])


TRIALS = [
    (4.5, 1, 9.25),
    (8.5, 2, 7.5),
    (6, 9, 3.5),
    (7, 5, 0.5),
    (5, 6, 2.5),
    (8, 8, 4),
    (6.5, 3, 2),
]
HEADER = "pH,Dose (mg),objective"
CLEAN = "\n".join([HEADER, *(",".join(map(str, row)) for row in TRIALS)]) + "\n"


def test_a_campaign_from_an_empty_table_keeps_scales_steps_and_digits(ecotope):
    bounds = [[1e9, 1e9 + 1], [1e-6, 1], [0.1, 2.05], [3, 3]]
    lab = Lab(ecotope, bounds=bounds, log=[False, True, False, False], step=[0, 0, 0.1, 0])
    text = ""
    for _ in range(30):
        (row,) = lab.suggest(text)
        a, b, c, d = row.values()
        assert (c, d) == (round(min(c, 2), 1), 3)
        value = (a - 1e9 - 0.3) ** 2 + (np.log10(b) + 4) ** 2 / 36 + (c - 0.7) ** 2 / 4
        text = (text or ",".join([*row, "objective\n"])) + f"{a},{b},{c},{d},{value}\n"
    (best,) = lab.suggest(text, "--best")
    assert list(best.values())[:3] == pytest.approx([1e9 + 0.3, 1e-4, 0.7], abs=0.02, rel=0)
    assert best["lower"] < best["predicted"] < best["upper"] < 0.01


@pytest.mark.parametrize(
    "text",
    [
        "Buffer study; May\n\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n").replace("objective", " OBJECTIVE "),
        "\n".join(f'"a, b"\t{line}' for line in CLEAN.replace(",", "\t").splitlines()),
    ],
)
def test_tables_as_people_save_them(lab, text):
    assert lab.suggest(text) == lab.suggest(CLEAN)


def test_the_initial_design_is_a_latin_hypercube_however_it_is_asked_for(lab):
    at_once = lab.suggest(HEADER, "--set=algorithm.batch_size=6")
    assert sorted(int(row["Dose (mg)"] * 0.6) for row in at_once) == list(range(6))
    pending = "".join(f"\n{row['pH']},{row['Dose (mg)']}," for row in at_once[:2])
    assert lab.suggest(HEADER + pending) == at_once[2:3]


def test_pending_and_failed_trials_are_avoided(lab):
    (first,) = lab.suggest(CLEAN)
    for result in ("", "NaN"):
        (second,) = lab.suggest(CLEAN + f"{first['pH']},{first['Dose (mg)']},{result}")
        assert np.hypot(*(second[name] - first[name] for name in first)) > 0.05


def test_units_and_direction_do_not_matter(ecotope, lab):
    (plain,) = lab.suggest(CLEAN)
    other = Lab(ecotope, bounds=[[4e3, 9e3], [-50, -40]], direction="maximize")
    rows = "".join(f"\n{a * 1e3},{b - 50},{1e6 - y * 1e-3}" for a, b, y in TRIALS)
    (scaled,) = other.suggest("solution_0,solution_1,objective" + rows)
    assert [scaled["solution_0"] / 1e3, scaled["solution_1"] + 50] == pytest.approx(
        list(plain.values()), abs=1e-3
    )


def test_epochs_and_dates_say_how_old_a_trial_is(lab):
    def timed(column, times):
        return "\n".join(
            f"{line},{time}"
            for line, time in zip(CLEAN.splitlines(), [column, *times], strict=True)
        )

    assert lab.suggest(timed("Epoch", [3] * 7), "--epoch", 4) == [{"pH": 7, "Dose (mg)": 5}]
    days = timed("time", range(7))
    dates = timed("time", [f"2027-01-0{day + 1}T13:00+01:00" for day in range(7)])
    assert lab.suggest(dates, "--time", "2027-01-10 12:00") == lab.suggest(days, "--time", 9)
    soon, late = (
        lab.suggest(days, "--best", "--time", time, "--set=algorithm.old_noise=1")[0]
        for time in (6, 60)
    )
    assert late["upper"] - late["lower"] > soon["upper"] - soon["lower"]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (CLEAN.replace("objective", "objectve"), [], 'did you mean "objectve"'),
        (CLEAN + "5,,1", [], "line 9: column 2 is empty"),
        (CLEAN + "5,1,2,5", [], "line 9: there are 4 values"),
        (CLEAN + "5,1,about 2", [], "is not a number"),
        (f"{HEADER},time\n5,1,2,01/02/2027", [], "neither a number nor a date"),
        (f"{HEADER},time\n5,1,2,2027-02-30", [], "neither a number nor a date"),
        (f"{HEADER},epoch\n5,1,2,3", ["--epoch", 2], "cannot be earlier"),
        (CLEAN, ["--time", 2], "needs a table with a time column"),
        (HEADER, ["--best"], "no result yet"),
        (CLEAN, ["--set=problem.direction=null"], "direction: is required"),
    ],
)
def test_bad_tables(lab, text, arguments, cause):
    assert cause in lab.refusal(text, *arguments)


def test_the_examples(ecotope):
    examples = ecotope.root / "examples"
    assert ecotope("suggest", examples / "oven.json", examples / "oven.csv").startswith(
        "temperature,minutes,yeast\n"
    )
    runs = ecotope.summary("run", examples / "branin_ego.json", "--runs", 10)["runs"]
    assert np.median([run["obj_min"] for run in runs]) < 0.4
    runs = ecotope.summary("run", examples / "dynamic_ego.json", "--runs", 16)["runs"]
    assert np.mean([run["offline_error"] for run in runs]) < 1.5


def test_a_trust_region_takes_over(ecotope):
    changes = [
        'problem={"name": "ackley", "dim": 10}',
        "stop.evaluations=700",
        "algorithm.max_points=80",
    ]
    example = ecotope.root / "examples/branin_ego.json"
    (run,) = ecotope.summary("run", example, *(f"--set={change}" for change in changes))["runs"]
    assert run["model_size"] <= 80
    assert run["obj_min"] < 0.1
