description: The hole has no wall.
provenance: Written by fixtures/mesh/generate.py.
expect_failure: [follows_mesh]
units: {length: mm}
slice:
  stl: fixtures/mesh/frame.stl
  gcode: fixtures/mesh/frame_no_hole.gcode
  checks:
    follows_mesh: {bead_width: 6, within: 0.05}
