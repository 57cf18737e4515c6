"""MAP-Elites on a function of your own: throws of a ball, by how high and how far they go."""

import ecotope
import numpy as np


def throw(solutions: np.ndarray, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    wind = np.array([np.random.default_rng(seed).normal(0, 0.2) for seed in seeds])
    speed, angle, height = solutions.T
    up, ahead = speed * np.sin(angle), speed * np.cos(angle) + wind
    peak = height + up**2 / 19.62
    seconds = up / 9.81 + np.sqrt(peak / 4.905)
    return speed**2 / 2 + 9.81 * height, np.column_stack([ahead * seconds, peak])


config = {
    "problem": {
        "name": "external",
        "bounds": [[0, 20], [0, np.pi / 2], [0, 2]],
        "measure_ranges": [[0, 40], [0, 20]],
        "direction": "minimize",
    },
    "algorithm": {"archive": {"dims": [20, 20]}, "emitters": [{"batch_size": 100}]},
    "samples": 4,
    "stop": {"evaluations": 20_000},
}
result = ecotope.run(config, evaluate=throw)
print("coverage:", result.summary["runs"][0]["coverage"])
