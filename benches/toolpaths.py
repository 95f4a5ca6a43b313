"""Benchmarks of reading, comparing and checking G-code."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from measure import GOLDPATH, NATIVE, PEERS, PYTHON, WORK, Row, approve, beside, cost, printed


def megabytes(job: Path) -> float:
    return job.stat().st_size / 1e6


def job_and_a_tenth() -> list[Path]:
    job = inputs.gyroid(WORK)
    return [job, inputs.derived(job, "tenth", inputs.first_tenth)]


def read() -> Iterator[Row]:
    gyroid = inputs.gyroid(WORK)
    fed = inputs.derived(gyroid, "fed", inputs.with_feeds)
    for job, note in ((gyroid, ""), (fed, ", with a feed on every line")):
        ours, theirs = (megabytes(job) / printed([NATIVE, it, job]) for it in ("read", "tokens"))
        work = f"read and interpret G-code, one core{note}"
        peer = f"async-gcode, tokens only: {theirs:.0f} MB/s"
        yield Row(work, f"{ours:.0f} MB/s", peer, ours / theirs)


def path() -> Iterator[Row]:
    for job in job_and_a_tenth():
        noisy = inputs.derived(job, "noisy", inputs.with_noise)
        work = f"`diff` of two {megabytes(job):.0f} MB jobs, every move off within tolerance"
        theirs = cost(["diff", job, noisy], exits=1)
        for mode in ("path", "moves"):
            ours = cost([GOLDPATH, "diff", "--compare", mode, job, noisy])
            yield beside(f"{work}, `{mode}`", ours, "GNU diff", theirs)


def shape() -> Iterator[Row]:
    for job in job_and_a_tenth():
        backward = inputs.derived(job, "reversed", inputs.with_layers_reversed)
        work = f"`diff` of two {megabytes(job):.0f} MB jobs, every layer reversed"
        theirs = cost(["diff", job, backward], exits=1, runs=1)
        ours = cost([GOLDPATH, "diff", "--compare", "shape", job, backward])
        yield beside(f"{work}, `shape`", ours, "GNU diff", theirs)
        ours = cost([GOLDPATH, "diff", "--compare", "path", job, backward], exits=1)
        yield beside(f"{work}, `path` (different, and explained)", ours, "GNU diff", theirs)


def explain() -> Iterator[Row]:
    job = inputs.gyroid(WORK, height=10)
    changes = {
        "another infill density": "--fill-density 22%",
        "another wall speed": "--external-perimeter-speed 35",
    }
    for number, (change, setting) in enumerate(changes.items()):
        changed = inputs.gyroid(WORK, height=10, name=f"change-{number}", further=setting)
        theirs = cost(["diff", job, changed], exits=1)
        for mode in ("path", "shape")[: 2 - number]:
            ours = cost([GOLDPATH, "diff", "--compare", mode, job, changed], exits=1)
            work = f"`diff` of two {megabytes(job):.0f} MB jobs, {change}, `{mode}`"
            yield beside(work, ours, "GNU diff", theirs)
    for size in (100, 200, 400):
        plates = [inputs.made(WORK, inputs.plate, size, angle) for angle in (45, 30)]
        ours = cost([GOLDPATH, "diff", *plates], exits=1)
        yield Row(f"`diff` of a {size} mm plate, {megabytes(plates[0]):.1f} MB", str(ours))
    for moves in (100_000, 1_000_000):
        layers = [inputs.made(WORK, inputs.raster, moves, bump) for bump in (0, 50)]
        ours = cost([GOLDPATH, "diff", "--html", WORK / "layer.html", *layers], exits=1)
        yield Row(f"`diff --html` of one layer of {moves:,} moves", str(ours))


def unchanged() -> Iterator[Row]:
    job = inputs.gyroid(WORK)
    case = f"slice: {{gcode: ../{job.name}, checks: {{layer_height: 0.2 mm}}}}"
    project = inputs.fresh_project(WORK / "unchanged", {"cases/job.yaml": case})
    approve(project)
    ours = cost([GOLDPATH, "run"], project)
    theirs = cost([PYTHON, PEERS / "compare_lines.py", job, job])
    work = f"`run` on an unchanged, approved {megabytes(job):.0f} MB case"
    yield beside(work, ours, "Python, comparing G0/G1 lines", theirs)


def mesh() -> Iterator[Row]:
    radii, sides, bead = (100.0, 60.0), 1000, 0.5
    for layers in (1000, 100):
        height, rings = layers * 0.2, layers // 2 - 1
        cone = partial(inputs.write_cone, radii=radii, height=height, sides=sides, rings=rings)
        stl = inputs.once(WORK / f"cone-{layers}.stl", cone)
        wall = inputs.cone_wall(radii, height, sides, layers, bead)
        gcode = inputs.once(WORK / f"cone-{layers}.gcode", partial(inputs.write_lines, lines=wall))
        checks = f"{{follows_mesh: {{bead_width: {bead} mm, within: 0.01 mm}}}}"
        case = f"slice: {{stl: ../{stl.name}, gcode: ../{gcode.name}, checks: {checks}}}"
        project = inputs.fresh_project(WORK / "mesh", {"cases/cone.yaml": case})
        approve(project)
        work = f"`follows_mesh`, {2 * sides * (rings + 1):,} triangles, {layers:,} layers"
        yield Row(work, str(cost([GOLDPATH, "run"], project)))


ALL_CHECKS = """
    layer_count: {{part: {layers}}}
    layer_height: 0.2
    follows_mesh: {{within: 0.1, closing_radius: 0.049}}
    fills_mesh: {{top: 0.6, bottom: 0.6, infill: [10%, 30%]}}
    envelope: {{min: [-5, -5, 0], max: [205, 205, 200]}}
    feed: {{beads: [5 mm/s, 200 mm/s], travel: [1 mm/s, 300 mm/s]}}
    flow: 15 mm3/s
    retraction: 2
    temperature: {{nozzle: [150, 280], bed: [0, 110]}}
    bed: {{min: [-5, -5], max: [205, 205]}}
    clear_travel: true
    arcs: 0.005
"""


def whole_print() -> Iterator[Row]:
    for height in (10, 45):
        job, stl = inputs.gyroid(WORK, height), inputs.drum(WORK, height)
        case = (
            f"units: {{length: mm}}\nslice:\n  stl: ../{stl.name}\n  gcode: ../{job.name}\n"
            "  placement: {center: [100, 100]}\n  filament: 1.75\n  checks:"
        ) + ALL_CHECKS.format(layers=5 * height)
        project = inputs.fresh_project(WORK / "print", {"cases/drum.yaml": case})
        approve(project)
        work = f"`run` with every check of a print, {megabytes(job):.0f} MB"
        yield Row(work, str(cost([GOLDPATH, "run"], project)))
