"""A MAP-Elites workload, which Ecotope and each peer run in the same way."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Work:
    problem: str
    batch: int
    generations: int
    dim: int = 100
    side: int = 100
    iso_sigma: float = 0.01
    line_sigma: float = 0.2
    runs: int = 1

    @property
    def evaluations(self) -> int:
        return self.batch * self.generations * self.runs

    def config(self) -> dict[str, Any]:
        size = {"dim": self.dim} if self.problem == "arm" else {"steps": 250}
        emitter = {
            "name": "iso_line",
            "iso_sigma": self.iso_sigma,
            "line_sigma": self.line_sigma,
            "batch_size": self.batch,
        }
        return {
            "problem": {"name": self.problem, **size},
            "algorithm": {"archive": {"dims": [self.side, self.side]}, "emitters": [emitter]},
            "stop": {"evaluations": self.batch * self.generations},
            "runs": self.runs,
        }


@dataclass(frozen=True)
class Timing:
    rate: float  # evaluations per second
    coverage: float  # shows that both sides did the same search
