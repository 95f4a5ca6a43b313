"""Four large jobs as users have them. Each has a twin within tolerance, and a changed version."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import everyday
from inputs import WORD, derived, once, write_lines
from measure import REPOSITORY, WORK, corpus

FOLDER = WORK / "jobs"
SCREW = everyday.PRUSA / "shapes/M3x10_screw.stl"
SCALE = 15
MM_PER_INCH = 25.4
COPIES = 150


@dataclass(frozen=True)
class Job:
    name: str
    first: Path
    changed: Path
    decimals: int
    # An arc goes by where it starts, so a job with arcs moves as a whole.
    has_arcs: bool = False

    @property
    def twin(self) -> Path:
        return derived(self.first, "twin", self.with_noise)

    def with_noise(self, job: Path) -> Iterator[str]:
        """Every X and Y is off by one in its last place."""
        choose, last_place = random.Random(1).choice, 10**-self.decimals

        def nudge(word: re.Match[str]) -> str:
            value = float(word[2]) + last_place * (1 if self.has_arcs else choose([-1, 1]))
            return f"{word[1]}{value:.{self.decimals}f}" if word[1] in "XY" else word[0]

        with job.open() as lines:
            for line in lines:
                is_move = re.match(r"(N\d+ )?(G1[789] )?(G[0-3] |[XY])", line)
                yield WORD.sub(nudge, line) if is_move else line


def prusa(infill_percent: float, gcode: Path) -> None:
    everyday.prusa(SCREW, gcode, "--scale", str(SCALE), "--fill-density", f"{infill_percent}%")


def cura(infill_percent: float, gcode: Path) -> None:
    scale = f"mesh_rotation_matrix=[[{SCALE},0,0],[0,{SCALE},0],[0,0,{SCALE}]]"
    everyday.cura(SCREW, gcode, scale, f"infill_line_distance={80 / infill_percent}")


def in_ornls_words(cura_job: Path) -> Iterator[str]:
    """Cura's path as ORNL Slicer writes for a Cincinnati: inches, regions, M3 and M5, and lifts."""
    regions = {"WALL-OUTER": "PERIMETER", "WALL-INNER": "INSET", "FILL": "INFILL"}
    head = (REPOSITORY / "fixtures/dialects/box_cincinnati.nc").read_text()
    yield head.partition("(LAYER COUNT")[0]
    here = dict.fromkeys("XYZEF", 0.0)
    last_bead, region, layer = None, "", 0

    def to(place: dict[str, float], lift_mm: float | None = None) -> str:
        height = "" if lift_mm is None else f" Z{(place['Z'] + lift_mm) / MM_PER_INCH:.4f}"
        return f"X{place['X'] / MM_PER_INCH:.4f} Y{place['Y'] / MM_PER_INCH:.4f}{height}"

    with cura_job.open() as lines:
        for line in lines:
            if line.startswith(";LAYER:"):
                layer += 1
                yield f"\n(BEGINNING LAYER: {layer})\n"
            elif line.startswith(";TYPE:"):
                region = regions.get(line[6:-1], line[6:-1])
            elif layer and line.startswith(("G0 ", "G1 ")):
                words = {key: float(it) for key, it in WORD.findall(line.partition(";")[0])}
                before, here = here, here | words
                if "E" not in words or "X" not in words:
                    continue
                feed = f"F{here['F'] / MM_PER_INCH:.2f} " if "F" in words else ""
                if last_bead is None or to(last_bead, 0) != to(before, 0):
                    yield "M5 (TURN EXTRUDER OFF)\n"
                    yield f"G0 {to(last_bead or before, 3)} (TRAVEL LIFT Z)\n"
                    yield f"G0 {to(before)} (TRAVEL)\nG0 {to(before, 0)} (TRAVEL LOWER Z)\n"
                    yield "M3 S100 (TURN EXTRUDER ON)\n"
                yield f"G1 {feed}{to(here)} ({region})\n"
                last_bead = here
    yield "M5 (TURN EXTRUDER OFF)\nM30 (END OF G-CODE)\n"


def milled(finishing_shift_inch: float, program: Path) -> None:
    """A program from Fusion 360, once for each of a row of parts."""
    text = (corpus() / "gcode/fusion_ncviewer.nc").read_text()
    head, rest = text.split("(Adaptive1)")
    body, tail = rest.split("N28850")
    roughing, finishing = body.split("(Parallel1)")

    def moved(operations: str, inches: float) -> str:
        return re.sub(r"X(-?[\d.]+)", lambda x: f"X{float(x[1]) + inches:.4f}", operations)

    parts = (
        f"G17{moved(roughing, 6 * part)}{moved(finishing, 6 * part + finishing_shift_inch)}"
        for part in range(COPIES)
    )
    write_lines(program, [head, *parts, f"N28850{tail}"])


def jobs() -> list[Job]:
    def pair(name: str, make: Callable[[float, Path], None], *settings: float) -> list[Path]:
        return [once(FOLDER / f"{name}-{it}.gcode", partial(make, it)) for it in settings]

    for folder in (FOLDER, everyday.FOLDER):
        folder.mkdir(parents=True, exist_ok=True)
    by_prusa, by_cura = pair("prusa", prusa, 15, 17), pair("cura", cura, 20, 22)
    by_ornl = [derived(job, "ornl", in_ornls_words) for job in by_cura]
    by_fusion = pair("fusion", milled, 0.0, 0.002)
    return [
        Job("PrusaSlicer", by_prusa[0], by_prusa[1], 3),
        Job("Cura", by_cura[0], by_cura[1], 3),
        Job("ORNL-style", by_ornl[0], by_ornl[1], 4),
        Job("CNC", by_fusion[0], by_fusion[1], 4, has_arcs=True),
    ]
