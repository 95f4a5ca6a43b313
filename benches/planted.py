"""Faults to plant in a sliced job. They go by the slicer's labels, which the checks do not."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

Point = tuple[float, float]

WORD = re.compile(r"([XYZE])(-?[\d.]+)")
OUTER = ("External perimeter", "WALL-OUTER")
INNER = ("Perimeter", "WALL-INNER")
SKIN = ("Top solid infill", "Solid infill", "Bridge infill", "SKIN")
INFILL = ("Internal infill", "FILL")
# A fault is planted where there is at least this much to move or lose, in mm of bead.
LEAST_WALL, LEAST_FILL = 3, 20
# Skin or infill that is nowhere this far from the middle of a wall only fills a sliver.
SKIN_ROOM, INFILL_ROOM = 0.8, 3


@dataclass(frozen=True)
class Stroke:
    label: str
    z: float
    points: list[Point]
    extrusions: list[float]

    def length(self) -> float:
        return sum(map(math.dist, self.points, self.points[1:]))

    def encloses(self, point: Point) -> bool:
        x, y = point
        sides = zip(self.points, self.points[1:] + self.points[:1])
        crossed = [(a, b) for a, b in sides if (a[1] > y) != (b[1] > y)]
        return (
            sum(a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) > x for a, b in crossed) % 2 > 0
        )


Layers = list[list[Stroke]]


def read(path: Path) -> Layers:
    layers: Layers = []
    at, label, is_relative, goes_on = dict.fromkeys("XYZE", 0.0), "", False, False
    for line in path.read_text().splitlines():
        words = {letter: float(number) for letter, number in WORD.findall(line.split(";")[0])}
        if line.startswith((";LAYER:", ";LAYER_CHANGE")):
            layers.append([])
        elif line.startswith(";TYPE:"):
            label, goes_on = line[6:], False
        elif line.startswith(("M82", "M83")):
            is_relative = line.startswith("M83")
        elif line.startswith("G92"):
            at |= words
        elif line.startswith(("G0 ", "G1 ")):
            start, e = (at["X"], at["Y"]), words.get("E", 0)
            e -= at["E"] if "E" in words and not is_relative else 0
            at |= words
            if (end := (at["X"], at["Y"])) == start or not layers:
                continue
            if e > 0 and not (goes_on and layers[-1]):
                layers[-1].append(Stroke(label, at["Z"], [start], []))
            if goes_on := e > 0:
                layers[-1][-1].points.append(end)
                layers[-1][-1].extrusions.append(e)
    return [layer for layer in layers if layer]


def written(layers: Layers) -> Iterator[str]:
    yield "G21\nG90\nM83\nG1 F1800\n"
    for number, layer in enumerate(layers):
        yield f";LAYER:{number}\n"
        for it in layer:
            yield f";TYPE:{it.label}\nG0 X{it.points[0][0]:.3f} Y{it.points[0][1]:.3f} Z{it.z}\n"
            for (x, y), e in zip(it.points[1:], it.extrusions):
                yield f"G1 X{x:.3f} Y{y:.3f} E{e:.5f}\n"


def amount(layer: list[Stroke], labels: tuple[str, ...]) -> float:
    return sum(it.length() for it in layer if it.label in labels)


def without(layers: Layers, where: range, labels: tuple[str, ...]) -> Layers:
    return [
        [it for it in layer if index not in where or it.label not in labels]
        for index, layer in enumerate(layers)
    ]


def has_room(layer: list[Stroke], labels: tuple[str, ...], mm: float) -> bool:
    def spots(labels: tuple[str, ...], step: float) -> Iterator[Point]:
        for stroke in (it for it in layer if it.label in labels):
            for a, b in zip(stroke.points, stroke.points[1:]):
                count = math.ceil(math.dist(a, b) / step)
                for share in (index / count for index in range(count)):
                    yield (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)

    walls = list(spots(OUTER + INNER + (SKIN if labels == INFILL else ()), mm / 4))
    return any(all(math.dist(it, wall) >= mm for wall in walls) for it in spots(labels, mm / 2))


def moved_wall(layers: Layers, random: Random) -> Layers | None:
    """One stroke of one layer, by 0.2 mm, square to its longest bead."""
    index = random.randrange(len(layers))
    walls = [it for it in layers[index] if it.label in OUTER and it.length() >= LEAST_WALL]
    if not walls:
        return None
    wall = random.choice(walls)
    a, b = max(zip(wall.points, wall.points[1:]), key=lambda side: math.dist(*side))
    scale = random.choice((0.2, -0.2)) / math.dist(a, b)
    points = [(x + (a[1] - b[1]) * scale, y + (b[0] - a[0]) * scale) for x, y in wall.points]
    layer = [replace(it, points=points) if it is wall else it for it in layers[index]]
    return [*layers[:index], layer, *layers[index + 1 :]]


def lost_hole(layers: Layers, random: Random) -> Layers | None:
    """In one layer, the wall of a hole is gone; half of the time a bead crosses it instead."""
    index = random.randrange(len(layers))
    loops = [it for it in layers[index] if it.label in OUTER and it.length() >= LEAST_WALL]
    loops = [it for it in loops if math.dist(it.points[0], it.points[-1]) < 0.3]
    holes = [it for it in loops if any(o is not it and o.encloses(it.points[0]) for o in loops)]
    if not holes:
        return None
    hole = random.choice(holes)
    layer = [it for it in layers[index] if it is not hole]
    if random.random() < 0.5:
        ends = [hole.points[0], hole.points[len(hole.points) // 2]]
        flow = sum(hole.extrusions) / hole.length()
        layer.append(Stroke(INFILL[0], hole.z, ends, [flow * math.dist(*ends)]))
    return [*layers[:index], layer, *layers[index + 1 :]]


def lost_top(layers: Layers, random: Random) -> Layers | None:
    """The last one to three layers keep their walls and lose their skin, or are gone whole."""
    last = range(max(len(layers) - random.randint(1, 3), 1), len(layers))
    if random.random() < 0.7:
        has_skin = any(has_room(layers[index], SKIN, SKIN_ROOM) for index in last)
        return without(layers, last, SKIN) if has_skin else None
    # The very last may be cut right at the top of the part, and so be there or not.
    last = range(last.start - 1, last.stop)
    has_wall = last.start > 0 and amount(layers[last.start], OUTER) >= LEAST_WALL
    return layers[: last.start] if has_wall else None


def lost_infill(layers: Layers, random: Random) -> Layers | None:
    """In one to five layers."""
    first = random.randrange(len(layers))
    if amount(layers[first], INFILL) < LEAST_FILL or not has_room(
        layers[first], INFILL, INFILL_ROOM
    ):
        return None
    return without(layers, range(first, first + random.randint(1, 5)), INFILL)


def double_flow(layers: Layers, random: Random) -> Layers | None:
    """In all of one layer."""
    index = random.randrange(len(layers))
    if amount(layers[index], OUTER) < LEAST_WALL:
        return None
    layer = [replace(it, extrusions=[2 * e for e in it.extrusions]) for it in layers[index]]
    return [*layers[:index], layer, *layers[index + 1 :]]


FAULTS: list[Callable[[Layers, Random], Layers | None]] = [
    moved_wall,
    lost_hole,
    lost_top,
    lost_infill,
    double_flow,
]
