import json
import shutil

import pytest


@pytest.fixture
def spring(ecotope, tmp_path):
    folder = tmp_path / 'odd "$(name)" \\ é'
    folder.mkdir()
    for name in ("spring.json", "spring.hpp"):
        shutil.copy(ecotope.root / "examples" / name, folder)
    return folder / "spring.json"


def edit(config, old, new):
    header = config.with_suffix(".hpp")
    header.write_text(header.read_text().replace(old, new))


def test_the_arm_as_a_header_gives_the_built_in_digest(ecotope):
    problem = json.dumps({"source": str(ecotope.root / "problems/arm.hpp"), "dim": 7})
    own = ecotope.digests("run", "arm.json", f"--set=problem={problem}")
    assert own == ecotope.digests("run", "arm.json")


def test_the_example_compiles_for_both_devices(ecotope, spring):
    has_cuda = "ECOTOPE_CUDA:BOOL=ON" in (ecotope.build / "CMakeCache.txt").read_text()
    assert ("cuda: compiled" in ecotope("compile", spring)) == has_cuda
    if has_cuda:
        edit(spring, "float position = 0,", "float position = __builtin_ia32_rdtsc(),")
        assert "spring.hpp(20): error" in ecotope.refusal("compile", spring)


def test_a_run_folder_stands_alone_and_reading_it_compiles_nothing(
    ecotope, spring, tmp_path, monkeypatch
):
    unbroken = ecotope.digests("run", spring, "--set=stop.evaluations=9000")
    ecotope("run", spring, "--out", "half", "--set=stop.evaluations=4000")
    shutil.rmtree(spring.parent)
    assert ecotope.digests("resume", "half", "--set=stop.evaluations=9000") == unbroken
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    ecotope("report", "half")
    ecotope("export", "half")
    assert not (tmp_path / "cache").exists()
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert "cannot run no-such-compiler" in ecotope.refusal("resume", "half")


def test_a_header_reads_a_table_and_an_edit_takes_effect(ecotope, spring):
    before = ecotope.digests("run", spring, "--set=stop.evaluations=1")
    (spring.parent / "start.csv").write_text("position;speed\n0,5;0\n")
    edit(spring, "int pushes = 20;", "int pushes = 20; FileOrName file; NumberTable start;")
    edit(spring, '{ visit("stiff', '{ visit.file("start", file, ""); visit("stiff')
    edit(spring, "setup.qd_score", "start = setup.numbers(file, 2); setup.qd_score")
    edit(spring, "position = 0,", "position = start(0, 0),")
    after = ecotope.digests(
        "run", spring, "--set=stop.evaluations=1", "--set=problem.start=start.csv"
    )
    assert after != before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.1f * speed", "0.1f * sped", "spring.hpp:23:"),
        ("sin(position)", "sin(i)", "spring.hpp:22:"),
        ("ecotope::problems {", "ecotope {", "needs struct Spring in namespace ecotope::problems"),
        ("setup.bounded_genes(pushes, -1, 1);", "", "at least one gene"),
    ],
)
def test_errors_name_the_users_line(ecotope, spring, old, new, cause):
    edit(spring, old, new)
    assert cause in ecotope.refusal("run", spring)
