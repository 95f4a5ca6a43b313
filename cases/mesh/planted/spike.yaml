description: The wall of layer 2 has a spike, 0.5 mm high and 0.2 mm wide.
provenance: Written by fixtures/mesh/generate.py.
expect_failure: [follows_mesh]
units: {length: mm}
slice:
  stl: fixtures/mesh/frame.stl
  gcode: fixtures/mesh/frame_spike.gcode
  checks:
    follows_mesh: {bead_width: 6, within: 0.05}
