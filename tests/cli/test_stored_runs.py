"""Run folders of each released format. They are never made again, and must keep opening."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

FOLDERS = sorted((Path(__file__).parents[1] / "data/stored").glob("*/*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_run_opens_whole_and_goes_on(ecotope, tmp_path, folder):
    shutil.copytree(folder, tmp_path / "old")
    before = json.loads((folder / "summary.json").read_text())
    archive = np.load(folder / "archive.npz")
    assert ecotope("export", "old").count("\n") == 1 + len(archive["objective"])
    assert ecotope("report", "old").strip() == "old/report.html"

    assert ecotope.summary("resume", "old")["runs"] == before["runs"]
    for name, values in np.load(tmp_path / "old/archive.npz").items():
        assert np.array_equal(values, archive[name]), name
    assert (tmp_path / "old/metrics.csv").read_text() == (folder / "metrics.csv").read_text()
    longer = f"--set=stop.evaluations={2 * before['runs'][0]['evaluations']}"
    assert ecotope.summary("resume", "old", longer)["evaluations"] > before["evaluations"]
