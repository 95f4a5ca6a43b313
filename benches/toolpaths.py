"""Benchmarks of reading, comparing and checking G-code."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from jobs import Job, jobs
from measure import GOLDPATH, NATIVE, PEERS, PYTHON, WORK, Row, approve, beside, cost, printed


def megabytes(job: Path) -> float:
    return job.stat().st_size / 1e6


def named(job: Job) -> str:
    return f"{job.name}, {megabytes(job.first):.0f} MB"


def read() -> Iterator[Row]:
    for job in jobs():
        size = megabytes(job.first)
        ours, theirs = (size / printed([NATIVE, it, job.first]) for it in ("read", "tokens"))
        work = f"read and interpret on one core: {named(job)}"
        peer = f"async-gcode, tokens only: {theirs:.0f} MB/s"
        yield Row(work, f"{ours:.0f} MB/s", peer, ours / theirs)


def same() -> Iterator[Row]:
    for job in jobs():
        theirs = cost(["diff", job.first, job.twin], exits=1)
        for mode in ("path", "beads"):
            ours = cost([GOLDPATH, "diff", "--compare", mode, job.first, job.twin])
            yield beside(f"the same under `{mode}`: {named(job)}", ours, "GNU diff", theirs)


def explain() -> Iterator[Row]:
    for job in jobs():
        theirs = cost(["diff", job.first, job.changed], exits=1)
        ours = cost([GOLDPATH, "diff", job.first, job.changed], exits=1)
        yield beside(f"different, and explained: {named(job)}", ours, "GNU diff", theirs)


def unchanged() -> Iterator[Row]:
    for job in jobs():
        case = f"slice: {{gcode: ../{job.first.relative_to(WORK)}}}"
        project = inputs.fresh_project(WORK / "unchanged", {"cases/job.yaml": case})
        approve(project)
        ours = cost([GOLDPATH, "run"], project)
        theirs = cost([PYTHON, PEERS / "compare_lines.py", job.first, job.first])
        work = f"`run`, unchanged and approved: {named(job)}"
        yield beside(work, ours, "Python, comparing G0/G1 lines", theirs)


def growth() -> Iterator[Row]:
    _, whole = inputs.drum(WORK)
    for job in (inputs.derived(whole, "tenth", inputs.first_tenth), whole):
        backward = inputs.derived(job, "reversed", inputs.with_layers_reversed)
        work = f"`diff` of two {megabytes(job):.0f} MB jobs, every layer reversed"
        for mode, exits in (("shape", 0), ("path", 1)):
            ours = cost([GOLDPATH, "diff", "--compare", mode, job, backward], exits=exits)
            yield Row(f"{work}, `{mode}`", str(ours))
    for size in (100, 200, 400):
        plates = [inputs.made(WORK, inputs.plate, size, angle) for angle in (45, 30)]
        ours = cost([GOLDPATH, "diff", *plates], exits=1)
        yield Row(f"`diff` of a {size} mm plate, {megabytes(plates[0]):.1f} MB", str(ours))
    for moves in (100_000, 1_000_000):
        layers = [inputs.made(WORK, inputs.raster, moves, bump) for bump in (0, 50)]
        ours = cost([GOLDPATH, "diff", "--html", WORK / "layer.html", *layers], exits=1)
        yield Row(f"`diff --html` of one layer of {moves:,} moves", str(ours))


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
    layer_count: {part: 50}
    layer_height: 0.2
    follows_mesh: {within: 0.1, closing_radius: 0.049}
    fills_mesh: {top: 0.6, bottom: 0.6, infill: [10%, 30%]}
    envelope: {min: [-5, -5, 0], max: [205, 205, 200]}
    feed: {beads: [5 mm/s, 200 mm/s], travel: [1 mm/s, 300 mm/s]}
    flow: 15 mm3/s
    retraction: 2
    temperature: {nozzle: [150, 280], bed: [0, 110]}
    bed: {min: [-5, -5], max: [205, 205]}
    clear_travel: true
    arcs: 0.005
"""


def whole_print() -> Iterator[Row]:
    stl, job = inputs.drum(WORK)
    case = (
        f"units: {{length: mm}}\nslice:\n  stl: ../{stl.name}\n  gcode: ../{job.name}\n"
        f"  placement: {{center: [100, 100]}}\n  filament: 1.75\n  checks:{ALL_CHECKS}"
    )
    project = inputs.fresh_project(WORK / "print", {"cases/drum.yaml": case})
    approve(project)
    work = f"`run` with every check of a print, {megabytes(job):.0f} MB"
    yield Row(work, str(cost([GOLDPATH, "run"], project)))
