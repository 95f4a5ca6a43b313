description: The same vane, sliced now by PrusaSlicer, which varies the width of its beads to fill it.
tags: [live]
requires: [prusa-slicer]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/mesh/vane.stl
  gcode:
    run: [prusa-slicer, --export-gcode, --dont-arrange, --load, "{settings}", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/slice/prusa.ini}
    isolate_home: true
  checks:
    layer_count: 6
    follows_mesh: {bead_width: 6, within: 0.1}
