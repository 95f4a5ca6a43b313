description: One wall around a 20 x 20 x 6 mm box
provenance: An example written by `goldpath init`.
units: {length: mm}
slice:
  stl: fixtures/example/box.stl
  # The output under test. To run your slicer instead:
  #   gcode: {run: [my-slicer, "{stl}", -o, "{out}"]}
  gcode: fixtures/example/wall.gcode
  # Is it right? No approval can overrule these.
  checks:
    layer_count: 3
    layer_height: 2
    follows_mesh: {bead_width: 6, within: 0.1}
  # Has it changed? A path further than this from the approved one needs review.
  tolerance: 0.01
