description: The 40 mm funnel, sliced now by CuraEngine.
tags: [live]
requires: [CuraEngine]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/slice/funnel.stl
  gcode:
    run: [CuraEngine, slice, -j, "{settings}", -l, "{stl}", -o, "{out}"]
    inputs: {settings: fixtures/slice/cura.def.json}
    isolate_home: true
  checks:
    layer_count: 20
    layer_height: {height: 2, first: 2}
    envelope: {min: [-70, -70, 0], max: [70, 70, 45]}
    follows_mesh: {bead_width: 6, within: 0.05}
