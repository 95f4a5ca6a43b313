description: No regions, so only M3 and M5 tell which moves deposit.
provenance: ORNL Slicer 2 1.3.001, recorded by a script; see fixtures/dialects/README.md.
slice:
  stl: fixtures/slice/box.stl
  gcode: fixtures/dialects/box_haas.nc
  checks:
    layer_count: 5
    layer_height: {height: 2 mm, first: 2 mm}
    follows_mesh: {bead_width: 6 mm}
    allowed_commands: [G0, G1, G28, G43, G54, G90, G91, M3, M5, M6, M19, M30, T2]
