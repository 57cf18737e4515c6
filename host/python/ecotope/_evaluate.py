from typing import Any

import numpy as np

from ._bridge import Array, Config, native, native_config, to_numpy


def evaluate(
    config: Config, solutions: Any, *, device: str = "auto", threads: int = 0
) -> tuple[Array, Array]:
    """The objectives and measures that the config's problem gives these rows of genes."""
    rows = to_numpy(solutions).astype(np.float32, order="C", casting="same_kind", copy=False)
    if rows.ndim != 2:
        raise ValueError(f"solutions must have two dimensions, not the shape {rows.shape}")
    objective, measures = native.evaluate(native_config(config), rows, device, threads)
    return objective[:, 0] if objective.shape[1] == 1 else objective, measures
