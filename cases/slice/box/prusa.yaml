description: The 20 × 20 × 10 mm box, as PrusaSlicer sliced it.
provenance: PrusaSlicer 2.5.0 with fixtures/slice/prusa.ini. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/slice/box.stl
  gcode: fixtures/slice/box_prusa.gcode
  checks:
    layer_count: 5
    layer_height: {height: 2, first: 2}
    envelope: {min: [-10, -10, 0], max: [10, 10, 15]}
    follows_mesh: {bead_width: 6, within: 0.05}
