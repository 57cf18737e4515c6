"""pycma, evosax, pymoo and Operon on classic.py's problems. A rate of 0: no such algorithm."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import calls_per_second
from peer_strategies import objective


def pycma_rate(algorithm: str, dim: int, size: int) -> float:
    if algorithm != "cma_es":
        return 0
    from cma import CMAEvolutionStrategy

    strategy = CMAEvolutionStrategy(np.zeros(dim), 2.5, {"popsize": size, "seed": 1, "verbose": -9})

    def step() -> None:
        solutions = strategy.ask()
        strategy.tell(solutions, objective("rastrigin", np.array(solutions)).tolist())

    return size * calls_per_second(step, most=100)


def evosax_rate(algorithm: str, dim: int, size: int) -> float:
    if algorithm == "nsga2":
        return 0
    import jax
    import jax.numpy as jnp
    from evosax.algorithms import CMA_ES, DifferentialEvolution, SimpleGA

    def rastrigin(genes: Any) -> Any:
        return ((genes - 1) ** 2 + 10 - 10 * jnp.cos(2 * jnp.pi * (genes - 1))).sum(axis=1)

    kinds = {"cma_es": CMA_ES, "differential_evolution": DifferentialEvolution, "ga": SimpleGA}
    search = kinds[algorithm](population_size=size, solution=jnp.zeros(dim))
    params, key = search.default_params, jax.random.key(1)
    first = jax.random.uniform(key, (size, dim), minval=-5, maxval=5)
    start = (jnp.zeros(dim),) if algorithm == "cma_es" else (first, rastrigin(first))
    state = search.init(key, *start, params)

    def step(state: Any, key: Any) -> tuple[Any, None]:
        genes, state = search.ask(key, state, params)
        return search.tell(key, genes, rastrigin(genes), state, params)[0], None

    keys = jax.random.split(key, 200 if size <= 100 else 2)
    scan = jax.jit(lambda state: jax.lax.scan(step, state, keys)[0])
    return size * len(keys) * calls_per_second(lambda: jax.block_until_ready(scan(state)))


def pymoo_search(algorithm: str, name: str, dim: int, size: int, seed: int, **options: Any) -> Any:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.algorithms.soo.nonconvex.de import DE
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.problems import get_problem

    if algorithm == "nsga2":
        problem = get_problem(name, n_var=dim)
    else:
        problem = Problem(n_var=dim, xl=-5.0, xu=5.0)
        problem._evaluate = lambda genes, out, **_: out.update(F=objective(name, genes))
    if algorithm == "differential_evolution":
        search = DE(pop_size=size, variant="DE/rand/1/bin", F=0.5, CR=0.9)
    else:
        search = (NSGA2 if algorithm == "nsga2" else GA)(pop_size=size, **options)
    return search.setup(problem, termination=("n_gen", 250), seed=seed)


def pymoo_rate(algorithm: str, dim: int, size: int) -> float:
    """Without its default search for duplicates, which is slow. Its CMA-ES is pycma."""
    if algorithm == "cma_es":
        return 0
    name = "zdt1" if algorithm == "nsga2" else "rastrigin"
    search = pymoo_search(algorithm, name, dim, size, 1, eliminate_duplicates=False)
    return size * calls_per_second(search.next, most=200)


def pymoo_results(algorithm: str, name: str, dim: int, seeds: int) -> list[float]:
    from pymoo.indicators.hv import HV

    fronts = [pymoo_search(algorithm, name, dim, 100, seed).run().F for seed in range(1, seeds + 1)]
    if algorithm != "nsga2":
        return [float(front[0]) for front in fronts]
    return [float(HV(ref_point=np.full(front.shape[1], 1.1))(front)) for front in fronts]


def infix(tokens: Iterator[int], functions: list[str]) -> str:
    token = next(tokens) - 1
    if token >= len(functions) + 5:
        return f"({(token - len(functions) - 505) / 100})"
    if token >= len(functions):
        return f"X{token - len(functions) + 1}"
    first = infix(tokens, functions)
    if token >= 4:
        return f"{functions[token]}({first})"
    return f"({first} {'+-*/'[token]} {infix(tokens, functions)})"


def operon_rate(genes: np.ndarray, functions: list[str], table: np.ndarray) -> float:
    """Trees a second, on all cores, with no fitness computed from the predictions."""
    import pyoperon

    data = pyoperon.Dataset(np.asfortranarray(table, np.float32))
    names = {variable.Name: variable.Hash for variable in data.Variables}
    trees = [
        pyoperon.InfixParser.Parse(infix(iter(tokens), functions), names)
        for tokens in genes.astype(int).tolist()
    ] * max(1, 10_000 // len(table))
    rows = pyoperon.Range(0, len(table))
    out = np.zeros(len(trees) * len(table), np.float32)
    threads = len(os.sched_getaffinity(0))
    evaluate = pyoperon.EvaluateTrees
    return len(trees) * calls_per_second(lambda: evaluate(trees, data, rows, out, threads))
