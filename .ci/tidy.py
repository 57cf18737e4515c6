"""Runs clang-tidy once on every C++ file or unity of them; it sees kernels in their CPU builds."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY = re.compile(r" -f(schedule-insns|sched-pressure)")
# One small kernel family is enough to show the headers of the other CPU backends.
ON_EVERY_BACKEND = "kernels/progress.cpp"
# These are in no build with CUDA, and borrow a neighbour's flags.
OUTSIDE_THE_BUILD = [
    "kernels/cuda/absent.cpp",
    "tests/consumer/main.cpp",
    "examples/cpp/ask_tell.cpp",
]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    root = Path.cwd()
    chosen = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.suffix == ".cxx" or (file.suffix == ".cpp" and not file.is_relative_to(build)):
            key = entry["command"] if file.match(ON_EVERY_BACKEND) else file
            chosen[key] = {**entry, "command": GCC_ONLY.sub("", entry["command"])}
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(chosen.values())))

    def check(file: str) -> int:
        command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", "-p", str(database), file]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode

    files = {str(root / name) for name in OUTSIDE_THE_BUILD}
    files |= {entry["file"] for entry in chosen.values()}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(any(list(pool.map(check, sorted(files)))))


if __name__ == "__main__":
    sys.exit(main())
