import resource

import pytest

CASES = {
    "deep.json": ("run {}", lambda: "[" * 10**6, "32 levels"),
    "long.json": ("run {}", lambda: '{"x": [' + "1," * 30_000_000 + "1]}", "4000000 values"),
    "objects.json": ("run {}", lambda: '{"x": [' + "{}," * 10**6 + "1]}", "10000 objects"),
    "maze.txt": (
        'run arm.json --set problem={{"name":"maze","map":"{}"}}',
        lambda: "1 " * 11_000_000,
        "20 MB",
    ),
    "wide.csv": ("evaluate arm.json {}", lambda: "1," * 20_000_000, "2000000 columns"),
    "quote.csv": ("evaluate arm.json {}", lambda: '"' + "a" * 70_000_000, "quote left open"),
    "trials.csv": (
        "suggest {examples}/oven.json {}",
        lambda: "temperature,minutes,yeast,score\n" + "200,30,1,5\n" * 1_000_001,
        "1000000 trials",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_within_a_gigabyte(ecotope, tmp_path, name):
    command, text, cause = CASES[name]
    (tmp_path / name).write_text(text())
    process = ecotope.start(
        *(word.format(name, examples=ecotope.root / "examples") for word in command.split()),
        "--threads=1",
        "--device=cpu",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)),
    )
    assert cause in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    (tmp_path / name).unlink()
