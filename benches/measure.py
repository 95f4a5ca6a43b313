"""Times commands, and holds what the benchmarks share."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Argv = Sequence[str | Path]

REPOSITORY = Path(__file__).resolve().parent.parent
PEERS = REPOSITORY / "benches" / "peers"
WORK = REPOSITORY / "target" / "bench"
GOLDPATH = REPOSITORY / "target" / "release" / "goldpath"
NATIVE = REPOSITORY / "target" / "release" / "goldpath-benches"
PYTHON = WORK / "venv" / "bin" / "python"

RUNS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


@dataclass(frozen=True)
class Row:
    work: str
    goldpath: str
    peer: str = ""
    ratio: float | None = None

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:.1f}×"
        return f"| {self.work} | {self.goldpath} | {self.peer} | {ratio} |"


def corpus() -> Path:
    if "GOLDPATH_CORPUS" not in os.environ:
        raise SystemExit("set GOLDPATH_CORPUS to the folder of public files")
    return Path(os.environ["GOLDPATH_CORPUS"]).resolve()


def beside(work: str, ours: Cost, name: str, theirs: Cost) -> Row:
    return Row(work, str(ours), f"{name}: {theirs}", theirs.seconds / ours.seconds)


def run(argv: Argv, folder: Path = WORK, exits: int = 0) -> str:
    """Standard output. A wrong exit code stops the benchmark: a wrong verdict has no speed."""
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    ran = subprocess.run(
        argv, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if ran.returncode != exits:
        raise SystemExit(f"{argv} exited with {ran.returncode}\n{ran.stdout[-2000:]}{ran.stderr}")
    return ran.stdout


def cost(argv: Argv, folder: Path = WORK, exits: int = 0, runs: int = RUNS) -> Cost:
    """The median wall time and the largest resident memory, with output thrown away."""
    seconds, kibibytes = [], []
    for _ in range(runs):
        with tempfile.NamedTemporaryFile("r") as report:
            # Through GNU time, since a child of Python would count Python's memory as its own.
            timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}", *argv]
            start = time.perf_counter()
            code = subprocess.run(
                timed, cwd=folder, stdout=subprocess.DEVNULL, check=False
            ).returncode
            seconds.append(time.perf_counter() - start)
            kibibytes.append(int(report.read()))
        if code != exits:
            raise SystemExit(f"{argv} exited with {code}")
    return Cost(statistics.median(seconds), max(kibibytes) / 1024)


def printed(argv: Argv) -> float:
    """The median of the number that a self-timing program prints."""
    return statistics.median(float(run(argv)) for _ in range(RUNS))


def approve(project: Path) -> None:
    run([GOLDPATH, "run"], project, exits=1)
    run([GOLDPATH, "accept", "--all"], project)
