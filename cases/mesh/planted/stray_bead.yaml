description: Layer 4 has a bead 10 mm outside the part.
provenance: Written by fixtures/mesh/generate.py.
expect_failure: [follows_mesh]
units: {length: mm}
slice:
  stl: fixtures/mesh/frame.stl
  gcode: fixtures/mesh/frame_stray_bead.gcode
  checks:
    follows_mesh: {bead_width: 6, within: 0.05}
