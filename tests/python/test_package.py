import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = sorted((ROOT / "examples/python").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_examples_run(script, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "build/site")}
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, env=environment)


@pytest.mark.slow
def test_pip_installs_an_sdist_without_cuda(tmp_path):
    def call(*command, **options):
        return subprocess.check_output(command, text=True, **{"cwd": tmp_path, **options})

    call(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, ROOT)
    call(sys.executable, "-m", "venv", "venv")
    scripts = tmp_path / "venv/bin"
    (sdist,) = tmp_path.glob("*.tar.gz")
    call(scripts / "pip", "install", sdist, env=os.environ | {"CMAKE_ARGS": "-DECOTOPE_CUDA=OFF"})
    examples = Path(call(scripts / "ecotope", "examples").strip())
    assert examples.is_relative_to(tmp_path)
    assert '"coverage"' in call(scripts / "ecotope", "run", examples / "spring.json")
    assert "coverage" in call(scripts / "python", examples / "python/own_function.py")
