"""BoTorch, GPyTorch and egobox on the problems of ego.py, which lie in the unit cube."""

import statistics
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np


def function(name: str, unit: np.ndarray) -> np.ndarray:
    """To be minimised."""
    import torch
    from botorch.test_functions import Branin, Hartmann

    if name == "wave":
        return np.asarray(np.sin(20 * unit[..., 0]) * unit[..., 0])
    problem = Branin() if name == "branin" else Hartmann(6)
    lower, upper = problem.bounds
    return np.asarray(
        problem.evaluate_true(lower + torch.tensor(unit).clip(0, 1) * (upper - lower))
    )


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def botorch_model(x: Any, y: Any) -> Any:
    import torch
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from gpytorch.mlls import ExactMarginalLogLikelihood

    warnings.simplefilter("ignore")
    model = SingleTaskGP(torch.as_tensor(x), -torch.as_tensor(y)[..., None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def botorch_suggestion(x: np.ndarray, y: np.ndarray, noisy: bool = False) -> np.ndarray:
    import torch
    from botorch.acquisition import LogExpectedImprovement
    from botorch.optim import optimize_acqf

    model = botorch_model(x, y)
    best = model.posterior(torch.tensor(x)).mean.max().item() if noisy else -y.min()
    box = torch.tensor([[0.0], [1.0]], dtype=torch.double).expand(2, x.shape[1])
    return np.asarray(optimize_acqf(LogExpectedImprovement(model, best), box, 1, 10, 512)[0])


def botorch_seconds(x: np.ndarray, y: np.ndarray) -> float:
    return median_seconds(lambda: botorch_suggestion(x, y), 9)


def batched_botorch_seconds(x: np.ndarray, y: np.ndarray) -> float:
    """One model with a batch axis. optimize_acqf takes none, so we call its two stages."""
    import torch
    from botorch.acquisition import LogExpectedImprovement
    from botorch.generation import gen_candidates_scipy

    def suggest() -> None:
        gain = LogExpectedImprovement(
            botorch_model(x, y), torch.tensor(-y.min(axis=1, keepdims=True))
        )
        # A model on data of the shape (runs, rows, inputs) takes points (starts, runs, 1, inputs).
        raw = torch.rand(512, len(x), 1, x.shape[2], dtype=torch.double)
        with torch.no_grad():
            best = torch.cat([gain(part) for part in raw.split(32)]).topk(10, dim=0).indices
        starts = raw.gather(0, best[..., None, None].expand(-1, -1, 1, x.shape[2]))
        gen_candidates_scipy(
            starts.flatten(0, 1),
            lambda points: gain(points.view_as(starts)).flatten(),
            0.0,
            1.0,
            options={"maxiter": 24},
            use_parallel_mode=False,
        )

    return median_seconds(suggest, 1)


def egobox_seconds(x: np.ndarray, y: np.ndarray) -> float:
    import egobox

    egor = egobox.Egor([[0.0, 1.0]] * x.shape[1])
    return median_seconds(lambda: egor.suggest(x, y[:, None]), 5)


def gpytorch_seconds(x: np.ndarray, y: np.ndarray, queries: np.ndarray, device: str) -> float:
    import torch

    tensors = [torch.tensor(array, device=device) for array in (x, y, queries)]

    def fit_and_predict() -> None:
        model = botorch_model(*tensors[:2])
        with torch.no_grad():
            model.posterior(tensors[2]).variance.cpu()

    return median_seconds(fit_and_predict, 1)


def botorch_regrets(name: str, dim: int, budget: int, noise: float, seeds: int) -> list[float]:
    """The true value of the best point, or with noise of the one with the best posterior mean."""
    import torch

    torch.set_num_threads(1)
    values = []
    for seed in range(1, seeds + 1):
        torch.manual_seed(seed)
        errors = np.random.default_rng(seed).normal(0, noise, budget)
        x = torch.quasirandom.SobolEngine(dim, True, seed).draw(2 * dim + 2).double().numpy()
        while len(x) < budget:
            x = np.vstack(
                [x, botorch_suggestion(x, function(name, x) + errors[: len(x)], noise > 0)]
            )
        truth = function(name, x)
        belief = (
            botorch_model(x, truth + errors).posterior(torch.tensor(x)).mean
            if noise
            else torch.tensor(-truth)
        )
        values.append(float(truth[int(belief.argmax())]))
    return values
