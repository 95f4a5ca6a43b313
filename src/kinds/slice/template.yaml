# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/printer.yaml # keys that many cases share
# for_each: {part: "fixtures/parts/*.stl"} # one case a file; write "{part}" where its path belongs
provenance: How the fixtures were made (program, version, settings, by whom)
units: {length: mm}
slice:
  stl: fixtures/part.stl
  placement: on_bed # where the slicer puts it: on_bed, as_is, centered, {center: [125, 105]} or {xyz: [100, 100, 0]}
  filament: 1.75 # the diameter that E measures; with no E, give `bead_width` in `follows_mesh`
  gcode: # the output under test: a path, or a command that writes "{out}"; for a robot program, `toolpath`
    run: [my-slicer, --load, "{settings}", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/slicer.ini}
    cores: 1 # threads make many slicers' runs differ
    # For a post-processor, the slicer is a stage, and `in_place` hands over a copy of its job to rewrite:
    # run: [python3, post.py, "{job}"]
    # inputs: {job: {run: [my-slicer, -o, "{out}", "{stl}"], extension: gcode}}
    # in_place: job
  # reference: {file: fixtures/part.gcode, compare: beads, tolerance: 0.05, ignore: ["EXCLUDE_OBJECT_*"]} # what it must equal
  compare: path # or beads, if the slicer does not keep to one order; also moves and shape
  tolerance: 0.01
  checks: # take these from the part, the settings and the machine, never from the output
    layer_count: {part: 50}
    layer_height: 0.2
    follows_mesh: {within: 0.1} # also closing_radius, elephant_foot, xy_compensation and cut_at, as the slicer was told
    fills_mesh: {top: 0.8, bottom: 0.6, infill: [10%, 30%]}
    envelope: {min: [0, -4, 0], max: [250, 210, 210]}
    bed: {min: [0, 0], max: [250, 210]}
    feed: {beads: [5 mm/s, 200 mm/s], travel: [1 mm/s, 300 mm/s]}
    flow: 15 mm3/s
    retraction: 2
    temperature: {nozzle: [150, 280], bed: [0, 110]} # and `heated_by: PRINT_START` if a macro heats
    clear_travel: true
    repeatable: 2
