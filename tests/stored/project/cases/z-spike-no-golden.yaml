description: The same, where no golden can show what an upgrade changed
golden: false
expect_failure: follows_mesh
units: {length: mm}
slice:
  stl: fixtures/box.stl
  gcode: fixtures/z-spike.gcode
  checks: {layer_count: 3, follows_mesh: {bead_width: 6}}
