"""Benchmarks of gaps between meshes, on the public robots in GOLDPATH_CORPUS."""

import json
import math
from collections.abc import Iterator, Sequence

import inputs
from measure import GOLDPATH, NATIVE, PEERS, PYTHON, WORK, Row, approve, corpus, cost, printed

WAYPOINTS = 10_000
# The middle and the amplitude of each joint, in rad or m.
PANDA = [(0, 1.5), (0, 0.4), (0, 0.5), (-1.8, 0.4), (0, 1), (2, 0.5), (0.8, 1.5), (0.02, 0)]
DIPPING = [(0, 2.5), (-0.3, 0.4), (-0.1, 0.4), (0.1, 0.6), (0, 0.005)]
# The least gap is the same all the way, so no part of the way is soon seen to be further.
GLIDING = [(0, 2.8), (-0.5, 0), (0.1, 0), (1.2, 0.3), (0, 0)]
WAVES: list[tuple[str, str, Sequence[tuple[float, float]]]] = [
    ("panda", "waving", PANDA),
    ("open_manipulator_x", "dipping", DIPPING),
    ("open_manipulator_x", "gliding", GLIDING),
]


class Robot:
    def __init__(self, name: str) -> None:
        folder = corpus() / "bodies" / name
        self.poses = folder / "clearance.csv"
        self.urdf, self.srdf = (next(folder.rglob(f"*.{kind}")) for kind in ("urdf", "srdf"))
        self.packages = [str(folder), *(str(it) for it in folder.iterdir() if it.is_dir())]
        self.keys = {"urdf": str(self.urdf), "packages": self.packages}


def nearest() -> Iterator[Row]:
    for name in ("panda", "hyq", "solo", "open_manipulator_x"):
        robot = Robot(name)
        keys = [json.dumps(robot.keys), json.dumps({"srdf": str(robot.srdf)})]
        ours = printed([NATIVE, "nearest", *keys, robot.poses])
        peer = [PYTHON, PEERS / "coal_pairs.py", robot.urdf, robot.poses, *robot.packages]
        theirs = printed([str(word) for word in peer])
        work = f"the nearest pair of a pose, {name}"
        yield Row(work, f"{ours:.2f} ms", f"coal 3.0, all pairs: {theirs:.1f} ms", theirs / ours)


def point(index: int, waves: Sequence[tuple[float, float]]) -> dict[str, object]:
    """Each joint swings at a rate of its own, about forty times in all."""
    rates = [2.5 * (1 + 0.13 * joint) for joint in range(len(waves))]
    joints = [(*wave, rate, rate * index / 100) for wave, rate in zip(waves, rates, strict=True)]
    return {
        "positions": [middle + size * math.sin(angle) for middle, size, _, angle in joints],
        "velocities": [size * rate * math.cos(angle) for _, size, rate, angle in joints],
        "accelerations": [-size * rate**2 * math.sin(angle) for _, size, rate, angle in joints],
        "time_from_start": {"sec": index // 100, "nanosec": index % 100 * 10**7},
    }


def waypoints() -> Iterator[Row]:
    for name, manner, waves in WAVES:
        robot = Robot(name)
        names = robot.poses.read_text().split(",link_a")[0].split(",")[1:]
        message = {"joint_names": names, "points": [point(it, waves) for it in range(WAYPOINTS)]}
        keys = {
            "robot": robot.keys,
            "srdf": str(robot.srdf),
            "joints": "plan.json",
            "obstacles": [{"name": "table", "box": [2, 2, 0.04], "xyz": [0, 0, -0.021]}],
            "checks": {"clearance": 0.001},
        }
        case = {"units": {"length": "m"}, "trajectory": keys}
        files = {"cases/arm.yaml": json.dumps(case), "plan.json": json.dumps(message)}
        project = inputs.fresh_project(WORK / "waypoints", files)
        approve(project)
        work = f"{WAYPOINTS:,} waypoints of {name} {manner} over a table, proved clear"
        yield Row(work, str(cost([GOLDPATH, "run"], project)))
