description: Two bodies that touch, each with its own walls, and with no top
golden: false
expect_failure: fills_mesh
units: {length: mm}
slice:
  stl: fixtures/two-materials.stl
  filament: 1.75
  gcode: fixtures/two-materials.gcode
  checks: {layer_count: {part: 5}, follows_mesh: {}, fills_mesh: {top: 0.4}, clear_travel: true}
