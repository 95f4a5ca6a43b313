"""Prints the milliseconds that coal takes for all the pairs of one pose.

Usage: coal_pairs.py URDF POSES PACKAGE_FOLDER...
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np
import pinocchio  # type: ignore[import-not-found]


def read(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def main(urdf: str, poses: str, *packages: str) -> None:
    model = pinocchio.buildModelFromUrdf(urdf, mimic=True)
    folders = list(packages)
    shapes = pinocchio.buildGeomFromUrdf(model, urdf, pinocchio.COLLISION, package_dirs=folders)
    links = [model.frames[shape.parentFrame].name for shape in shapes.geometryObjects]
    checked = {(row["link_a"], row["link_b"]) for row in read(Path(poses).with_name("pairs.csv"))}
    for first, a in enumerate(links):
        for second, b in enumerate(links):
            if (a, b) in checked:
                shapes.addCollisionPair(pinocchio.CollisionPair(first, second))
    data, placed, rows = model.createData(), shapes.createData(), read(Path(poses))
    took = 0.0
    for row in rows:
        joints = np.array([float(row[name]) for name in model.names if name in row])
        start = time.perf_counter()
        pinocchio.computeDistances(model, data, shapes, placed, joints)
        took += time.perf_counter() - start
    print(took * 1000 / len(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
