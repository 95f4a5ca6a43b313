description: The 40 mm funnel, sliced now by PrusaSlicer.
tags: [live]
requires: [prusa-slicer]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/slice/funnel.stl
  gcode:
    run: [prusa-slicer, --export-gcode, --dont-arrange, --load, "{settings}", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/slice/prusa.ini}
    isolate_home: true
  checks:
    layer_count: 20
    layer_height: {height: 2, first: 2}
    envelope: {min: [-70, -70, 0], max: [70, 70, 45]}
    follows_mesh: {bead_width: 6, within: 0.05}
