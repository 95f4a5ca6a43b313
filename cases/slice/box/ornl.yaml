description: The 20 × 20 × 10 mm box, as ORNL Slicer sliced it.
provenance: ORNL Slicer 2 1.3.001, Marlin syntax, with fixtures/slice/ornl.s2c. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode: fixtures/slice/box_ornl.gcode
  checks:
    layer_count: 5
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.05}
