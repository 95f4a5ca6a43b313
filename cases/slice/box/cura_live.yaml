description: The 20 × 20 × 10 mm box, sliced now by CuraEngine.
tags: [live]
requires: [CuraEngine]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode:
    run: [CuraEngine, slice, -j, "{settings}", -l, "{stl}", -o, "{out}"]
    inputs: {settings: fixtures/slice/cura.def.json}
    isolate_home: true
  checks:
    layer_count: 5
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.05}
    repeatable: 2
