"""CMA-MAE as a pyribs script would do it. Only the imports differ."""

import numpy as np
from ecotope.archives import GridArchive
from ecotope.emitters import EvolutionStrategyEmitter
from ecotope.schedulers import Scheduler

ranges = [(-51.2, 51.2)] * 2
archive = GridArchive(
    solution_dim=20, dims=[50, 50], ranges=ranges, learning_rate=0.01, threshold_min=0
)
result_archive = GridArchive(solution_dim=20, dims=[50, 50], ranges=ranges)
emitters = [
    EvolutionStrategyEmitter(
        archive,
        x0=np.zeros(20),
        sigma0=0.5,
        ranker="imp",
        selection_rule="mu",
        restart_rule="basic",
        batch_size=36,
        seed=seed,
    )
    for seed in range(5)
]
scheduler = Scheduler(archive, emitters, result_archive=result_archive)
for _ in range(2000):
    solutions = scheduler.ask()
    objective = 100 - ((solutions - 2.048) ** 2).mean(axis=1) / 0.5138
    scheduler.tell(objective, solutions.clip(-5.12, 5.12).reshape(-1, 2, 10).sum(axis=2))
print("coverage:", result_archive.stats.coverage)
