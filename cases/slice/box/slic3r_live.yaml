description: >-
  The 20 × 20 × 10 mm box, sliced now by Slic3r. Slic3r 1.3 has a bug: asked for 2 mm
  layers, it makes 1 mm layers after the first, while its footer says 2.
tags: [live]
requires: [slic3r]
golden: false   # output varies with the slicer's version
expect_failure: [layer_height]
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode:
    run: [slic3r, --no-gui, --dont-arrange, --load, "{settings}", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/slice/slic3r.ini}
    isolate_home: true
  checks:
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.1}
