description: A twisted column, meshed by gmsh from its STEP file and then sliced by CuraEngine.
tags: [live]
requires: [gmsh, CuraEngine]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl:
    run: [gmsh, "{step}", "-2", -format, stl, -bin, -clmax, "1.5", -o, "{out}"]
    inputs: {step: fixtures/mesh/twisted.step}
    isolate_home: true
  gcode:
    run: [CuraEngine, slice, -j, "{settings}", -l, "{stl}", -o, "{out}"]
    inputs: {settings: fixtures/slice/cura.def.json}
    isolate_home: true
  checks:
    layer_count: 10
    follows_mesh: {bead_width: 6, within: 0.05}
