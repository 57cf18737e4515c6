"""Batched evolution and Quality-Diversity search on GPUs and CPUs."""

from pathlib import Path

from . import archives, emitters, schedulers
from ._bridge import native
from ._evaluate import evaluate
from ._gaussian_process import GaussianProcess
from ._novelty import novelty
from ._optimizer import Optimizer
from ._results import Result, load
from ._runs import reevaluate, resume, run

__version__: str = native.version
EXAMPLES: Path = native.examples()
"""The folder of example configs."""

__all__ = [
    "EXAMPLES",
    "GaussianProcess",
    "Optimizer",
    "Result",
    "archives",
    "emitters",
    "evaluate",
    "load",
    "novelty",
    "reevaluate",
    "resume",
    "run",
    "schedulers",
]
