"""Makes the benchmarks' G-code and meshes, once."""

import math
import re
import shutil
import struct
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Point = tuple[float, float, float]

WORD = re.compile(r"([XYZEF])(-?[\d.]+)")


def once(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        print(f"making {path.name}", flush=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        make(unfinished)
        unfinished.rename(path)
    return path


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(lines)


def write_cone(
    path: Path, radii: tuple[float, float], height: float, sides: int, rings: int
) -> None:
    """A closed, cut-off cone on the origin, with 2 * sides * (rings + 1) triangles."""

    def corner(side: int, ring: int) -> Point:
        radius = radii[0] + (radii[1] - radii[0]) * ring / rings
        angle = math.tau * (side % sides) / sides
        return (radius * math.cos(angle), radius * math.sin(angle), height * ring / rings)

    def triangles() -> Iterator[tuple[Point, Point, Point]]:
        for side in range(sides):
            yield ((0, 0, 0), corner(side + 1, 0), corner(side, 0))
            yield ((0, 0, height), corner(side, rings), corner(side + 1, rings))
            for ring in range(rings):
                low, high = corner(side, ring), corner(side + 1, ring + 1)
                yield (low, corner(side + 1, ring), high)
                yield (low, high, corner(side, ring + 1))

    with path.open("wb") as file:
        file.write(struct.pack("<80xI", 2 * sides * (rings + 1)))
        for a, b, c in triangles():
            file.write(struct.pack("<12x9f2x", *a, *b, *c))


def cone_wall(
    radii: tuple[float, float], height: float, sides: int, layers: int, bead: float
) -> Iterator[str]:
    """One bead half its width inside that cone, from the formula for a regular polygon."""
    yield "G21\nG90\nM83\n"
    for layer in range(layers):
        radius = radii[0] + (radii[1] - radii[0]) * (layer + 0.5) / layers
        radius -= bead / 2 / math.cos(math.pi / sides)
        yield f";LAYER:{layer}\nG0 X{radius:.4f} Y0 Z{height * (layer + 1) / layers:.4f} F6000\n"
        yield ";TYPE:WALL-OUTER\n"
        for side in range(1, sides + 1):
            angle = math.tau * side / sides
            yield f"G1 X{radius * math.cos(angle):.4f} Y{radius * math.sin(angle):.4f} E0.1 F3000\n"


def made(folder: Path, lines: Callable[[int, int], Iterable[str]], size: int, change: int) -> Path:
    path = folder / f"{lines.__name__}-{size}-{change}.gcode"
    return once(path, lambda path: write_lines(path, lines(size, change)))


def plate(size: int, degrees: int) -> Iterator[str]:
    """A solid square of 20 layers, whose lines are 0.45 mm apart and cross those below."""
    yield "G21\nG90\nM83\nG1 F1800\n"
    for layer in range(20):
        angle = math.radians(degrees + 90 * (layer % 2))
        way = (math.cos(angle), math.sin(angle))
        yield f";LAYER:{layer}\nG0 Z{0.2 * (layer + 1):.1f}\n"
        for line in range(-2 * size, 2 * size):
            middle = (-way[1] * line * 0.45, way[0] * line * 0.45)
            spans = [
                sorted((edge - at) / rate for edge in (-size / 2, size / 2))
                for at, rate in zip(middle, way)
            ]
            ends = [max(span[0] for span in spans), min(span[1] for span in spans)]
            if (length := ends[1] - ends[0]) > 1:
                start, end = (
                    f"X{middle[0] + way[0] * t:.3f} Y{middle[1] + way[1] * t:.3f}"
                    for t in sorted(ends, reverse=line % 2 == 1)
                )
                yield f"G0 {start}\nG1 {end} E{length * 0.033:.5f}\n"


def raster(moves: int, micrometres: int) -> Iterator[str]:
    """One layer of zigzags, whose middle point is off by so much."""
    yield "G21\nG90\nM83\n;LAYER:0\nG0 X0 Y0 Z0.2 F1200\n"
    width = math.isqrt(moves)
    for move in range(moves):
        row, along = divmod(move, width)
        column = width - along if row % 2 else along + 1
        y = row / 2 + column % 2 / 10 + (micrometres / 1000 if move == moves // 2 else 0)
        yield f"G1 X{column / 2:.3f} Y{y:.3f} E0.02\n"


def drum(folder: Path) -> tuple[Path, Path]:
    """A drum 190 mm wide and 10 mm high, and PrusaSlicer's job for it, with gyroid infill."""
    stl = once(folder / "drum.stl", lambda it: write_cone(it, (95, 95), 10, 360, 1))

    def slice_it(path: Path) -> None:
        settings = (
            "--export-gcode --layer-height 0.2 --first-layer-height 0.2 --fill-pattern gyroid "
            "--fill-density 20% --gcode-flavor marlin2 --use-relative-e-distances --center 100,100"
        )
        command = ["prusa-slicer", *settings.split(), "--layer-gcode", "G92 E0"]
        subprocess.run([*command, "-o", path, stl], check=True, stdout=subprocess.DEVNULL)

    return stl, once(folder / "drum.gcode", slice_it)


def with_layers_reversed(job: Path) -> Iterator[str]:
    """Each layer's beads from last to first, each in the other direction."""
    here = {"X": "0", "Y": "0", "Z": "0", "F": "0"}
    beads: list[tuple[dict[str, str], dict[str, str], str, str]] = []
    feature = ""

    def flush() -> Iterator[str]:
        at, feed, shown = None, None, None
        for start, end, extrusion, kind in reversed(beads):
            if kind != shown:
                shown = kind
                yield kind
            if at != (end["X"], end["Y"]):
                feed = None
                yield f"G1 X{end['X']} Y{end['Y']} Z{end['Z']} F7800\n"
            rate = "" if feed == end["F"] else f" F{end['F']}"
            yield f"G1 X{start['X']} Y{start['Y']} E{extrusion}{rate}\n"
            at, feed = (start["X"], start["Y"]), end["F"]
        beads.clear()

    with job.open() as lines:
        for line in lines:
            if line.startswith("G1 "):
                words = dict(WORD.findall(line.partition(";")[0]))
                before, here = here, here | words
                if "X" in words and float(words.get("E", 0)) > 0:
                    beads.append((before, here, words["E"], feature))
                continue
            if line.startswith((";LAYER_CHANGE", ";TYPE:Custom")):
                yield from flush()
            if line.startswith(";TYPE:"):
                feature = line
            yield line
    yield from flush()


def first_tenth(job: Path) -> Iterator[str]:
    """The first tenth of the job's layers."""
    with job.open() as lines:
        layers = sum(line.startswith(";LAYER_CHANGE") for line in lines) // 10
    with job.open() as lines:
        for line in lines:
            layers -= line.startswith(";LAYER_CHANGE")
            if layers < 0:
                return
            yield line


def derived(job: Path, suffix: str, change: Callable[[Path], Iterator[str]]) -> Path:
    return once(job.with_stem(f"{job.stem}-{suffix}"), lambda path: write_lines(path, change(job)))


def fresh_project(folder: Path, files: dict[str, str]) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
