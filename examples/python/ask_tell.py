"""CMA-ES in a loop of your own."""

import ecotope

problem = {"name": "external", "dim": 10, "bounds": [-5, 5], "direction": "minimize"}
optimizer = ecotope.Optimizer({"problem": problem, "algorithm": {"name": "cma_es"}})
for _ in range(200):
    solutions = optimizer.ask()
    optimizer.tell(((solutions - 1) ** 2).sum(axis=1))
print("best:", optimizer.result().best["solution"].round(3))
