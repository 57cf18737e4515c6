"""Configs, devices and arrays on their way to and from the extension module."""

import functools
import importlib
import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

native: Any = importlib.import_module("._native", __package__)

Array = npt.NDArray[Any]
PathLike = str | os.PathLike[str]
Config = Mapping[str, Any] | PathLike

_CUDA_DEVICE_TYPES = (2, 13)
_READABLE = frozenset(map(np.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()))


def plain(value: Any) -> Any:
    """As JSON can hold it. An infinite bound becomes an open one."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return None if isinstance(value, float) and math.isinf(value) else value


def native_config(config: Config) -> Any:
    if isinstance(config, Mapping):
        return native.Config.parse(json.dumps(plain(config), allow_nan=False))
    return native.Config.load(os.fspath(config))


@functools.cache
def shared_device(name: str) -> Any:
    return native.Device(name, 0)


def device_for(name: str, arrays: Any) -> str:
    """Another library's arrays may be on the GPU, however small the work."""
    return str(shared_device(name).kind) if name == "auto" and arrays is not None else name


def on_gpu(array: Any) -> bool:
    return (
        hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_DEVICE_TYPES
    )


def take(array: Any, device: Any) -> Any:
    """An array that the extension can read, with no copy where it can read this one."""
    if type(array) is not np.ndarray:
        if array is None:
            return None
        if hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray):
            array = array.detach() if hasattr(array, "detach") else array
            # The array's library makes our stream wait for the work that writes it.
            stream = {"stream": device.stream} if device.stream and on_gpu(array) else {}
            return array.__dlpack__(**stream)
        if np.ma.isMaskedArray(array):
            array = np.ma.filled(array.astype(np.float64), np.nan)
        array = np.asarray(array)
    if array.dtype in _READABLE and array.flags.aligned:
        return array
    if array.dtype.kind in "cSUMm":
        raise TypeError(f"an array must hold real numbers, not {array.dtype}")
    return array.astype(np.float64)


def give(array: Any, arrays: Any) -> Any:
    """`arrays` is None for NumPy, or a module with from_dlpack."""
    return array if arrays is None else arrays.from_dlpack(array)


def to_numpy(array: Any) -> Array:
    if hasattr(array, "detach"):
        array = array.detach().cpu()
    return np.asarray(
        array.get()
        if hasattr(array, "__cuda_array_interface__") and hasattr(array, "get")
        else array
    )
