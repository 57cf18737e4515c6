import ecotope
import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize("kernel", ["squared_exponential", "matern52"])
def test_a_ragged_batch_equals_scikit_learn(kernel):
    xs = [RANDOM.uniform(0, 5, (rows, 2)) for rows in (3, 40, 17)]
    ys, noises = [np.sin(x).sum(axis=1) + x[:, 0] for x in xs], [0.1 + x[:, 1] / 50 for x in xs]
    queries = RANDOM.uniform(0, 5, (9, 2))
    ours = ecotope.GaussianProcess(kernel, length_scales=[1, 2], signal=3, mean=lambda x: x[:, 0])
    means, deviations = ours.fit(xs, ys, noises).predict(queries)
    shape = kernels.RBF([1, 2]) if kernel[0] == "s" else kernels.Matern([1, 2], nu=2.5)
    for i, (x, y, noise) in enumerate(zip(xs, ys, noises, strict=True)):
        theirs = GaussianProcessRegressor(9 * shape, alpha=noise**2, optimizer=None).fit(
            x, y - x[:, 0]
        )
        mean, deviation = theirs.predict(queries, return_std=True)
        np.testing.assert_allclose(
            [means[i], deviations[i] ** 2], [mean + queries[:, 0], deviation**2], 0, 1e-8
        )
        assert ours.fitted["log_likelihood"][i] == pytest.approx(
            theirs.log_marginal_likelihood_value_, abs=1e-8
        )


def test_one_process_learns_its_noise():
    x = np.linspace(0, 10, 200)
    process = ecotope.GaussianProcess().fit(x, np.sin(x) + RANDOM.normal(0, 0.2, 200))
    assert process.fitted["noise"] == pytest.approx(0.2, abs=0.03)
    assert process.predict([np.pi / 2])[0] == pytest.approx([1], abs=0.1)
    with pytest.raises(ValueError, match="one value for each row"):
        process.fit(x, x[1:])


def test_ego_follows_announced_changes_in_float64(tmp_path):
    problem = {"name": "external", "bounds": [[1e9, 1e9 + 1]]}
    optimizer = ecotope.Optimizer({"problem": problem, "algorithm": {"name": "ego"}})
    for peak in (0.3, 0.35, 0.4):
        for _ in range(12):
            optimizer.tell(-((optimizer.ask()[:, 0] - 1e9 - peak) ** 2))
        result = optimizer.result()
        assert result.best["solution"][0] - 1e9 == pytest.approx(peak, abs=0.01)
        assert result.recommend()["solution"][0] - 1e9 == pytest.approx(peak, abs=0.02)
        optimizer.notify_change()
        optimizer.save(tmp_path)
        optimizer = ecotope.Optimizer.load(tmp_path)
    assert result.archive["index"].tolist() == [0] * 12 + [1] * 12 + [2] * 12
    optimizer.ask()
    with pytest.raises(RuntimeError, match="after tell"):
        optimizer.notify_change()


def test_a_change_needs_a_changing_problem():
    optimizer = ecotope.Optimizer(
        {"problem": {"name": "external", "dim": 2}, "algorithm": {"name": "ga"}}
    )
    with pytest.raises(ValueError, match='"changing": true'):
        optimizer.notify_change()
