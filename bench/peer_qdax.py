"""The arm and Kheperax in QDax: one compiled lax.scan, with runs under vmap."""

import functools
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from qdax.core.containers import mapelites_repertoire
from qdax.core.emitters.mutation_operators import isoline_variation
from qdax.core.emitters.standard_emitters import MixingEmitter
from qdax.core.map_elites import MAPElites
from qdax.tasks.arm import arm_scoring_function
from qdax.utils.metrics import default_qd_metrics
from work import Timing, Work

Task = tuple[Callable[..., Any], Callable[[jax.Array], Any], dict[str, float]]


def arm_task(work: Work) -> Task:
    def start(key: jax.Array) -> jax.Array:
        return jax.random.uniform(key, (work.batch, work.dim))

    return arm_scoring_function, start, {"minval": 0.0, "maxval": 1.0}


def kheperax_task(work: Work) -> Task:
    from kheperax.tasks.config import KheperaxConfig
    from kheperax.tasks.main import KheperaxTask

    # Kheperax calls these by names that JAX has dropped.
    jax.tree_leaves, jax.tree_map = jax.tree.leaves, jax.tree.map
    config = KheperaxConfig.get_default()
    config.episode_length = 250
    _, network, rollout = KheperaxTask.create_default_task(config, jax.random.key(0))

    def score(genotypes: Any, key: jax.Array) -> tuple[jax.Array, jax.Array, dict[str, Any]]:
        # Dropping the transitions lets XLA skip storing them.
        objective, measures, *_ = rollout(genotypes, key)
        return objective, measures, {}

    def start(key: jax.Array) -> Any:
        return jax.vmap(network.init)(jax.random.split(key, work.batch), jnp.zeros((work.batch, 5)))

    return score, start, {}


def use_index_arithmetic(side: int) -> None:
    """Replaces QDax's search over all centroids, which a grid does not need."""

    def cells(measures: jax.Array, _centroids: jax.Array) -> jax.Array:
        steps = jnp.clip((measures * side).astype(jnp.int32), 0, side - 1)
        return steps[:, 1] * side + steps[:, 0]

    mapelites_repertoire.get_cells_indices = cells


def measure(work: Work, indexed: bool = False) -> Timing:
    if indexed:
        use_index_arithmetic(work.side)
    score, start, bounds = arm_task(work) if work.problem == "arm" else kheperax_task(work)
    vary = functools.partial(
        isoline_variation, iso_sigma=work.iso_sigma, line_sigma=work.line_sigma, **bounds
    )
    emitter = MixingEmitter(lambda genes, _key: genes, vary, 1.0, work.batch)
    algorithm = MAPElites(score, emitter, functools.partial(default_qd_metrics, qd_offset=1.0))
    centroids = mapelites_repertoire.compute_euclidean_centroids((work.side, work.side), 0.0, 1.0)

    def search(key: jax.Array) -> jax.Array:
        keys = jax.random.split(key, 3)
        repertoire, state, _ = algorithm.init(start(keys[0]), centroids, keys[1])
        carry = (repertoire, state, keys[2])
        _, metrics = jax.lax.scan(algorithm.scan_update, carry, length=work.generations - 1)
        return jnp.asarray(metrics["coverage"][-1] / 100)

    key = jax.random.key(1)
    keys = key if work.runs == 1 else jax.random.split(key, work.runs)
    compiled = jax.jit(search if work.runs == 1 else jax.vmap(search)).lower(keys).compile()
    if jax.default_backend() != "cpu":
        compiled(keys).block_until_ready()  # loads the kernels
    begin = time.perf_counter()
    coverage = compiled(keys).block_until_ready()
    return Timing(work.evaluations / (time.perf_counter() - begin), float(coverage.mean()))
