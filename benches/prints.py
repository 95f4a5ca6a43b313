"""Holds everyday jobs against their meshes, as they are and with planted faults.

Usage: python3 benches/prints.py [TRIALS [SEED]]

TRIALS is for each job and sort of fault. Prints the figures of docs/mesh.md, and every job that is
judged wrongly; those stay in target/bench/everyday. Needs Debian's prusa-slicer, cura-engine and gmsh.
"""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from random import Random

import planted
from everyday import FOLDER, Job, jobs
from inputs import fresh_project, write_lines
from measure import GOLDPATH, REPOSITORY

TRIES_FOR_A_TRIAL = 20


def failures(batch: list[Job]) -> list[list[str]]:
    """For each job, what its failing checks say."""
    cases = {f"cases/{index}.yaml": job.case() for index, job in enumerate(batch)}
    argv = [str(GOLDPATH), "run", "--ci", "--format", "json"]
    project = fresh_project(FOLDER / "project", cases)
    report = json.loads(subprocess.run(argv, cwd=project, capture_output=True, check=False).stdout)
    found = []
    for case in sorted(report["cases"], key=lambda case: int(case["name"])):
        if len(case["checks"]) != 2:
            raise SystemExit(f"not judged: {case}")
        failed = [it for it in case["checks"] if it["status"] != "passed"]
        found.append([f"{it['name']} at {it['at']}: {it['message']}" for it in failed])
    return found


def with_faults(job: Job, trials: int, random: Random) -> list[tuple[str, Job]]:
    """First of all the job as it is written with no fault."""
    layers = planted.read(job.gcode)
    variants = [("none", layers)]
    for fault in planted.FAULTS:
        tries = (fault(layers, random) for _ in range(trials * TRIES_FOR_A_TRIAL))
        variants += zip([fault.__name__] * trials, filter(None, tries))
    made = []
    for index, (name, variant) in enumerate(variants):
        path = FOLDER / f"planted-{job.gcode.stem}-{index}-{name}.gcode"
        write_lines(path, planted.written(variant))
        made.append((name, replace(job, gcode=path)))
    return made


def main(trials: int = 4, seed: int = 1) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    right, random = list(jobs()), Random(seed)
    tried: Counter[str] = Counter()
    good: Counter[str] = Counter()
    for job, alarms in zip(right, failures(right)):
        tried[f"{job.slicer} passes"] += 1
        good[f"{job.slicer} passes"] += not alarms
        for alarm in alarms:
            print(f"{job.gcode.name}: {alarm}", flush=True)
        if alarms or not trials:
            continue
        made = with_faults(job, trials, random)
        for (name, variant), found in zip(made, failures([it for _, it in made])):
            row, is_right = (f"{name} is found", bool(found))
            if name == "none":
                row, is_right = ("a job that is only rewritten passes", not found)
            tried[row] += 1
            good[row] += is_right
            if is_right:
                variant.gcode.unlink()
            else:
                print(f"{variant.gcode.name}: {found or 'passes'}", flush=True)
    for row in sorted(tried):
        print(f"{row}: {good[row]} of {tried[row]}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
