description: The 20 × 20 × 10 mm box, as CuraEngine sliced it.
provenance: CuraEngine 4.13.0 with fixtures/slice/cura.def.json. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode: fixtures/slice/box_cura.gcode
  reference: fixtures/slice/box_ornl.gcode   # another slicer lays the same beads
  compare: shape
  checks:
    layer_count: 5
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.05}
