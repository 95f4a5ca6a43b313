description: The toolpath is 0.5 mm from where the placement puts the part.
provenance: Written by fixtures/mesh/generate.py.
expect_failure: [follows_mesh]
units: {length: mm}
slice:
  stl: fixtures/mesh/frame.stl
  placement: {xyz: [-0.3, 0.4, 0]}
  gcode: fixtures/mesh/frame_right.gcode
  checks:
    follows_mesh: {bead_width: 6, within: 0.05}
