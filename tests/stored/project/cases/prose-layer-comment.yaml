description: Three layers, and prose that was taken for three more
expect_failure: layer_count
slice:
  gcode: fixtures/prose-layer-comment.gcode
  checks: {layer_count: 3}
