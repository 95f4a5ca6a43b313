"""The IRB 6700 with a 150 mm torch, in NumPy.

`make COUNT` writes joints.csv and targets.csv; `check COUNT` checks their first COUNT rows in a
loop, as a test written by hand would, and prints seconds a pose.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# d and a in mm, alpha and offset in degrees.
DH = [
    (780, 320, -90, 0),
    (0, 1125, 0, -90),
    (0, 200, -90, 0),
    (1142.5, 0, 90, 0),
    (0, 0, -90, 0),
    (200, 0, 0, 180),
]
LINKS = [(d, a, np.cos(np.radians(t)), np.sin(np.radians(t)), np.radians(o)) for d, a, t, o in DH]
TORCH = np.array([0.0, 0.0, 150.0, 1.0])


def torch_tip(joints: Array) -> Array:
    pose = np.eye(4)
    for angle, (d, a, ca, sa, offset) in zip(joints, LINKS, strict=True):
        c, s = np.cos(angle + offset), np.sin(angle + offset)
        link = [
            [c, -s * ca, s * sa, a * c],
            [s, c * ca, -c * sa, a * s],
            [0, sa, ca, d],
            [0, 0, 0, 1],
        ]
        pose = pose @ np.array(link)
    tip: Array = (pose @ TORCH)[:3]
    return tip


def make(count: int) -> None:
    along = np.arange(count)[:, np.newaxis] * 1e-3
    joints = np.array([0, 0.3, 0, 0, 1.2, 0]) + 0.4 * np.sin(along * [1, 0.7, 0.3, 1.1, 0.5, 0.9])
    names = ",".join(f"joint_{number}" for number in range(1, 7))
    np.savetxt("joints.csv", joints, "%.9f", ",", header=names, comments="")
    targets = np.array([torch_tip(row) for row in joints])
    np.savetxt("targets.csv", targets, "%.4f", ",", header="x,y,z", comments="")


def check(count: int) -> None:
    start = time.perf_counter()
    joints = np.loadtxt("joints.csv", delimiter=",", skiprows=1, max_rows=count)
    targets = np.loadtxt("targets.csv", delimiter=",", skiprows=1, max_rows=count)
    errors = (np.linalg.norm(torch_tip(q) - p) for q, p in zip(joints, targets, strict=True))
    if max(errors) > 0.01:
        raise SystemExit("a waypoint is off")
    print((time.perf_counter() - start) / count)


{"make": make, "check": check}[sys.argv[1]](int(sys.argv[2]))
