import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Ecotope:
    """The command line, in a folder of its own."""

    root = ROOT
    build = ROOT / "build"

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [self.build / "ecotope", *map(str, arguments)],
            cwd=self.folder,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def __call__(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=120)
        assert process.returncode == 0, err
        return out

    def summary(self, *arguments):
        return json.loads(self(*arguments))

    def digests(self, *arguments):
        return [run["digest"] for run in self.summary(*arguments)["runs"]]

    def refusal(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=60)
        assert (process.returncode, out, err.count("\n")) == (2, "", 1), err
        return err


@pytest.fixture
def ecotope(tmp_path):
    config = {
        "problem": {"name": "arm", "dim": 7},
        "algorithm": {"archive": {"dims": [20, 30]}, "emitters": [{"batch_size": 100}]},
        "stop": {"evaluations": 5000},
    }
    (tmp_path / "arm.json").write_text(json.dumps(config))
    return Ecotope(tmp_path)
