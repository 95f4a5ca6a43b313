description: The frame with every wall in its place. The cases beside this one each plant one fault in it.
provenance: Written by fixtures/mesh/generate.py.
units: {length: mm}
slice:
  stl: fixtures/mesh/frame.stl
  gcode: fixtures/mesh/frame_right.gcode
  checks:
    follows_mesh: {bead_width: 6, within: 0.05}
