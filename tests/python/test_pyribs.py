"""The pyribs interface, beside pyribs itself."""

import copy
import dataclasses
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
import ribs.archives
import ribs.emitters
import ribs.visualize
from ecotope import archives
from ecotope.emitters import EmitterBase, EvolutionStrategyEmitter, GaussianEmitter, IsoLineEmitter
from ecotope.schedulers import Scheduler

SQUARE = {"solution_dim": 5, "ranges": [(-1, 1), (0, 4)]}
EXTRAS = {"note": ((), object), "pair": ((2,), np.int32)}
CENTROIDS = np.random.default_rng(0).uniform((-1, 0), (1, 4), (60, 2)).astype(np.float32)
KINDS = {
    "grid": ("GridArchive", {**SQUARE, "dims": [8, 13], "qd_score_offset": -3}),
    "annealed": (
        "GridArchive",
        {**SQUARE, "dims": [8, 13], "learning_rate": 0.1, "threshold_min": -1},
    ),
    "rate of 1": (
        "GridArchive",
        {**SQUARE, "dims": [8, 13], "learning_rate": 1, "threshold_min": 0},
    ),
    "cvt": ("CVTArchive", {**SQUARE, "centroids": CENTROIDS}),
    "proximity": (
        "ProximityArchive",
        {"solution_dim": 5, "measure_dim": 2, "k_neighbors": 4, "novelty_threshold": 0.0625},
    ),
}


def make(kind, **options):
    name, arguments = KINDS[kind]
    return getattr(archives, name)(**arguments, **options)


def assert_same(ours, theirs):
    assert list(ours) == list(theirs)
    for name, values in theirs.items():
        if name in ("threshold", "value", "novelty"):
            np.testing.assert_allclose(ours[name], values, 1e-6 if name == "novelty" else 0, 1e-12)
        else:
            np.testing.assert_array_equal(ours[name], values, name)


@pytest.mark.parametrize("kind", KINDS)
def test_archives_equal_pyribs_on_the_same_batches(kind):
    name, arguments = KINDS[kind]
    options = {"extra_fields": EXTRAS, "seed": 3, "solution_dtype": "f", "measures_dtype": "f"}
    ours, theirs = make(kind, **options), getattr(ribs.archives, name)(**arguments, **options)
    random = np.random.default_rng(1)
    for rows in (1, 5, 64, 33, 5000, 2, 257, 64):
        batch = {
            "solution": random.random((rows, 5), np.float32),
            "objective": random.normal(size=rows).round(1) + (rows == 1) * 2,
            "measures": random.uniform((-1.1, 0), (1.1, 4), (rows, 2)).astype(np.float32),
            "note": [{"row": row} for row in range(rows)],
            "pair": random.integers(9, size=(rows, 2)),
        }
        added, expected = ours.add(**batch), theirs.add(**batch)
        assert_same(added, {name: expected[name] for name in added})
        ours = pickle.loads(pickle.dumps(ours)) if rows == 33 else ours
        assert_same(ours.data(), theirs.data())
        assert_same(ours.sample_elites(9), theirs.sample_elites(9))
        np.testing.assert_allclose(*(dataclasses.astuple(each.stats) for each in (ours, theirs)))
        assert_same(ours.best_elite, theirs.best_elite)
        queries = batch["measures"][::-1] * np.float32(0.9)
        (occupied, found), (their_occupied, their_found) = (
            ours.retrieve(queries),
            theirs.retrieve(queries),
        )
        assert_same({"occupied": occupied, **found}, {"occupied": their_occupied, **their_found})
    assert (ours.field_list, ours.cells) == (theirs.field_list, theirs.cells)
    assert ours.dtypes == theirs.dtypes
    assert list(ours.data(return_type="pandas")) == list(theirs.data(return_type="pandas"))


def test_clear_forgets_thresholds_and_the_best_ever_outlives_its_cell():
    archive = make("annealed")
    archive.add_single(np.ones(5), 1.0, [0, 1])
    assert archive.add_single(np.zeros(5), 0.2, [0, 1])["status"] == 1
    assert (archive.retrieve_single([0, 1])[1]["objective"], archive.best_elite["objective"]) == (
        0.2,
        1,
    )
    archive.clear()
    assert archive.add_single(np.zeros(5), -0.9, [0, 1])["status"] == 2
    assert (len(archive), archive.stats.qd_score) == (1, -0.9)


def test_bad_rows_are_dropped_and_bad_batches_change_nothing():
    archive = make("grid")
    with pytest.warns(UserWarning, match="dropped"):
        added = archive.add(np.eye(5)[:3], [1, np.nan, 2], [[0, 1], [0, 2], [np.nan, 3]])
    assert added["status"].tolist() == [2, 0, 0]
    with pytest.raises(ValueError, match="objective has the shape"):
        archive.add(np.eye(5), [9], np.ones((5, 2)))
    with pytest.raises(ValueError, match="extra fields"):
        archive.add(np.eye(5), np.ones(5), np.ones((5, 2)), typo=np.ones(5))
    assert len(archive.add(np.empty((0, 5)), [], np.empty((0, 2)))["status"]) == 0
    assert [elite["objective"] for elite in archive] == [1]


class Nudge(EmitterBase):
    def __init__(self, archive):
        super().__init__(archive, solution_dim=5)
        self.heard = 0

    def ask(self):
        return (
            np.zeros((3, 5))
            if self.archive.empty
            else self.archive.sample_elites(3)["solution"] + 0.1
        )

    def tell(self, solution, objective, measures, add_info, **fields):
        self.heard += len(add_info["status"])


def search(kind):
    archive = make(kind, seed=1)
    x0, bounds = np.zeros(5), [(-1, 1), (0, 4), None, (None, 0.5), (-2, None)]
    ranker = "nov" if kind == "proximity" else "2imp"
    emitters = [
        GaussianEmitter(archive, sigma=0.3, initial_solutions=[[9] * 5], bounds=bounds, seed=1),
        IsoLineEmitter(archive, x0=x0, bounds=bounds, batch_size=17, seed=2),
        EvolutionStrategyEmitter(archive, x0=x0, sigma0=0.3, ranker=ranker, bounds=bounds, seed=3),
        Nudge(archive),
        ribs.emitters.GaussianEmitter(archive, sigma=0.1, x0=x0, batch_size=2, seed=4),
    ]
    return Scheduler(archive, emitters, result_archive=make("grid"))


def step(scheduler, solutions):
    scheduler.tell(-(solutions[:, 2:] ** 2).sum(axis=1), solutions[:, :2])


@pytest.mark.parametrize("kind", ["grid", "annealed", "cvt", "proximity"])
def test_a_search_keeps_its_bounds_and_pickles_at_any_moment(kind):
    straight, broken = search(kind), search(kind)
    for _ in range(40):
        solutions = straight.ask()
        assert (solutions[:-5] >= [-1, 0, -np.inf, -np.inf, -2]).all()
        assert (solutions[:-5] <= [1, 4, np.inf, 0.5, np.inf]).all()
        step(straight, solutions)
        np.testing.assert_array_equal(broken.ask(), solutions)
        broken = pickle.loads(pickle.dumps(broken))
        step(broken, solutions)
        broken = copy.deepcopy(broken)
    np.testing.assert_equal(broken.archive.data(), straight.archive.data())
    assert straight.result_archive.stats.coverage > 0.8
    assert straight.emitters[3].heard == 120


def test_calls_out_of_order_and_wrong_lengths_leave_the_scheduler_usable():
    scheduler = search("grid")
    with pytest.raises(RuntimeError, match="ask"):
        scheduler.tell([], [])
    solutions = scheduler.ask()
    with pytest.raises(RuntimeError, match="twice"):
        scheduler.ask()
    with pytest.raises(ValueError, match="rows"):
        step(scheduler, solutions[1:])
    step(scheduler, solutions)
    assert len(scheduler.archive) > 0


@pytest.mark.parametrize(
    ("kind", "draw"),
    [
        ("grid", ribs.visualize.grid_archive_heatmap),
        ("grid", ribs.visualize.parallel_axes_plot),
        ("cvt", ribs.visualize.cvt_archive_heatmap),
        ("proximity", ribs.visualize.proximity_archive_plot),
    ],
)
def test_pyribs_draws_our_archives(kind, draw):
    scheduler = search(kind)
    step(scheduler, scheduler.ask())
    figure, axes = plt.subplots()
    draw(scheduler.archive, ax=axes)
    assert axes.collections or axes.lines
    plt.close(figure)


def test_k_means_is_seeded():
    first, again, other = (
        archives.CVTArchive(**SQUARE, centroids=50, seed=seed).centroids for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert ((first > [-1, 0]) & (first < [1, 4])).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: make("grid", dtype=np.float64),
        lambda: make("cvt", nearest_neighbors="brute_force"),
        lambda: make("proximity", local_competition=True),
        lambda: archives.SlidingBoundariesArchive,
        lambda: EvolutionStrategyEmitter(make("grid"), x0=np.zeros(5), sigma0=1, es="lm_ma_es"),
        lambda: EvolutionStrategyEmitter(make("proximity"), x0=np.zeros(5), sigma0=1),
    ],
)
def test_what_is_missing_says_so(call):
    with pytest.raises(NotImplementedError, match="does not support"):
        call()
