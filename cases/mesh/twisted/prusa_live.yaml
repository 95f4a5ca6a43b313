description: A twisted column. PrusaSlicer reads the STEP file, and gmsh makes the mesh that judges it.
tags: [live]
requires: [gmsh, prusa-slicer]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl:
    run: [gmsh, "{step}", "-2", -format, stl, -bin, -clmax, "1.5", -o, "{out}"]
    inputs: {step: fixtures/mesh/twisted.step}
    isolate_home: true
  gcode:
    run: [prusa-slicer, --export-gcode, --dont-arrange, --load, "{settings}", -o, "{out}", "{step}"]
    inputs: {settings: fixtures/slice/prusa.ini, step: fixtures/mesh/twisted.step}
    isolate_home: true
  checks:
    layer_count: 10
    follows_mesh: {bead_width: 6, within: 0.1}
