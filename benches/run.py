"""Measures goldpath beside its peers, and prints the figures of docs/performance.md.

Usage: python3 benches/run.py [NAME...]

Needs Debian with prusa-slicer, cura-engine, g++, GNU diff and GNU time, and the public files in
GOLDPATH_CORPUS. Inputs and peers go to target/bench.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator

import bodies
import programs
import robots
import toolpaths
from inputs import fresh_project
from measure import GOLDPATH, PEERS, PYTHON, REPOSITORY, WORK, Row, approve, beside, cost, run

PYTHON_PEERS = "numpy pytest pytest-regressions pin==4.1.0 cmeel-eigen cmeel-urdfdom-headers"
SMALL_CASES = 1000


def small_cases() -> Iterator[Row]:
    wall = (REPOSITORY / "fixtures/slice/box_ornl.gcode").read_text()
    files = {"test_jobs.py": (PEERS / "regressions.py").read_text()}
    for number in range(SMALL_CASES):
        files[f"jobs/{number}.gcode"] = f"; job {number}\n{wall}"
        checks = "{layer_count: 5, layer_height: 2 mm}"
        files[f"cases/{number}.yaml"] = f"slice: {{gcode: jobs/{number}.gcode, checks: {checks}}}"
    project = fresh_project(WORK / "small", files)
    approve(project)
    pytest = [str(PYTHON), "-m", "pytest", "-q", "test_jobs.py"]
    run([*pytest, "--regen-all"], project)
    ours, theirs = cost([GOLDPATH, "run"], project), cost(pytest, project)
    yield beside(f"{SMALL_CASES:,} small passing cases", ours, "pytest-regressions", theirs)


BENCHMARKS: dict[str, Callable[[], Iterator[Row]]] = {
    "read": toolpaths.read,
    "programs": programs.read,
    "same": toolpaths.same,
    "explain": toolpaths.explain,
    "unchanged": toolpaths.unchanged,
    "growth": toolpaths.growth,
    "fk": robots.fk,
    "ik": robots.ik,
    "cases": small_cases,
    "mesh": toolpaths.mesh,
    "print": toolpaths.whole_print,
    "sweep": robots.sweep,
    "nearest": bodies.nearest,
    "waypoints": bodies.waypoints,
}


def prepare() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    build = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
    for manifest in ("Cargo.toml", "benches/native/Cargo.toml"):
        subprocess.run([*build, "--manifest-path", manifest], cwd=REPOSITORY, check=True)
    if not PYTHON.exists():
        run([sys.executable, "-m", "venv", "venv"])
    run([PYTHON, "-m", "pip", "install", "--quiet", *PYTHON_PEERS.split()])


def main(names: list[str]) -> None:
    if not set(names) <= set(BENCHMARKS):
        raise SystemExit(f"choose from: {' '.join(BENCHMARKS)}")
    prepare()
    print("| work | goldpath | peer | times as fast |\n|---|---|---|---|")
    for name in names or BENCHMARKS:
        for row in BENCHMARKS[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
