from typing import Any

from ._bridge import give, native, on_gpu, shared_device, take


def novelty(
    queries: Any, points: Any, k: int, *, device: str | None = None, arrays: Any = None
) -> Any:
    """Each query's mean Euclidean distance to its k nearest points, exactly, in float32.

    With fewer than k points the mean is over those there are, and with none it is infinite. The
    device is by default where the arrays are. `arrays` is as for `Optimizer`.
    """
    shared = shared_device(device or ("cuda" if on_gpu(queries) or on_gpu(points) else "cpu"))
    stay = arrays is not None
    return give(
        native.novelty(shared, take(queries, shared), take(points, shared), k, stay), arrays
    )
