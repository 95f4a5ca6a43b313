description: The 20 × 20 × 10 mm box, sliced now by PrusaSlicer.
tags: [live]
requires: [prusa-slicer]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode:
    run: [prusa-slicer, --export-gcode, --dont-arrange, --load, "{settings}", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/slice/prusa.ini}
    isolate_home: true
  checks:
    layer_count: 5
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.05}
