"""Benchmarks of kinematics and clearance."""

import json
import random
from array import array
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from measure import (
    GOLDPATH,
    NATIVE,
    PEERS,
    PYTHON,
    REPOSITORY,
    WORK,
    Row,
    approve,
    cost,
    printed,
    run,
)

URDF = REPOSITORY / "fixtures/robots/irb6700.urdf"
POSES = 1_000_000
NUMPY_POSES = 50_000
ROBOT = "{builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}"


def build_pinocchio(binary: Path) -> None:
    prefix = next(WORK.glob("venv/lib/*/site-packages/cmeel.prefix"))
    folders = ("", "eigen3", "urdfdom", "urdfdom_headers")
    flags = (
        "-std=c++17 -O3 -DNDEBUG -DPINOCCHIO_WITH_URDFDOM -DBOOST_MPL_CFG_NO_PREPROCESSED_HEADERS "
        "-DBOOST_MPL_LIMIT_LIST_SIZE=30 -DBOOST_MPL_LIMIT_VECTOR_SIZE=30 "
        "-DBOOST_FUSION_INVOKE_MAX_ARITY=12 -lpinocchio_default -lpinocchio_parsers"
    )
    paths = [f"-isystem{prefix}/include/{folder}" for folder in folders]
    paths += [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    run(["g++", PEERS / "fk_pinocchio.cpp", "-o", binary, *paths, *flags.split()])


def fk() -> Iterator[Row]:
    pinocchio = inputs.once(WORK / "fk_pinocchio", build_pinocchio)
    uniform = random.Random(1).uniform
    (WORK / "joints.f64").write_bytes(array("d", (uniform(-3, 3) for _ in range(6 * POSES))))
    ours = printed([NATIVE, "fk", URDF, "tool0", "joints.f64", "ours.f64"])
    theirs = printed([pinocchio, URDF, "tool0", "joints.f64", "theirs.f64"])
    poses = (array("d", (WORK / name).read_bytes()) for name in ("ours.f64", "theirs.f64"))
    apart = max(abs(a - b) for a, b in zip(*poses, strict=True))
    work = f"6-axis FK, one core (positions in m and rotation matrices agree to {apart:.0e})"
    yield Row(work, f"{ours:.0f} ns a pose", f"Pinocchio 4.1, C++: {theirs:.0f} ns", theirs / ours)


def ik() -> Iterator[Row]:
    def make(folder: Path, count: int) -> None:
        folder.mkdir(exist_ok=True)
        run([PYTHON, PEERS / "numpy_fk.py", "make", str(count)], folder)

    for count in (POSES, POSES // 10):
        data = inputs.once(WORK / f"waypoints-{count}", partial(make, count=count))
        case = (
            f"units: {{length: mm, angle: rad}}\nik:\n  robot: {ROBOT}\n"
            f"  targets: ../{data.name}/targets.csv\n  joints: ../{data.name}/joints.csv\n"
            "  checks: {position: 0.01}\n"
        )
        project = inputs.fresh_project(WORK / "ik", {"cases/path.yaml": case})
        approve(project)
        ours = cost([GOLDPATH, "run"], project)
        each = float(run([PYTHON, PEERS / "numpy_fk.py", "check", str(NUMPY_POSES)], data))
        peer = f"a NumPy loop: {each * 1e6:.0f} µs a pose"
        work = f"`ik` on {count:,} waypoints, files to verdict"
        yield Row(work, str(ours), peer, each * count / ours.seconds)


def sweep() -> Iterator[Row]:
    library = REPOSITORY / "fixtures/assembly/modules.yaml"
    uniform = random.Random(1).uniform
    for count in (1000, 100):
        poses = [
            {
                f"U{unit}_{axis}": uniform(-15, 15)
                for unit in range(1, 9)
                for axis in ("yaw", "pitch")
            }
            for _ in range(count + 1)
        ]
        assembly = {
            "library": str(library),
            "poses": {f"p{index}": pose for index, pose in enumerate(poses)},
            "motions": [[f"p{index}" for index in range(count + 1)]],
            "exclude": [["U1_link", "U2_link"], ["EE", "U2_link"], ["EE", "U1_link"]],
            "checks": {"swept_clearance": 10},
        }
        case = {"units": {"length": "mm", "angle": "deg"}, "assembly": assembly}
        project = inputs.fresh_project(WORK / "sweep", {"cases/arm.yaml": json.dumps(case)})
        approve(project)
        work = f"`swept_clearance`, 16 joints, {count:,} motions"
        yield Row(work, str(cost([GOLDPATH, "run"], project)))
