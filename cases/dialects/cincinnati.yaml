description: Inches that the file does not declare, and a table that moves instead of the nozzle.
provenance: ORNL Slicer 2 1.3.001, recorded by a script; see fixtures/dialects/README.md.
slice:
  stl: fixtures/slice/box.stl
  gcode: fixtures/dialects/box_cincinnati.nc
  checks:
    layer_count: 5
    layer_height: {height: 2 mm, first: 2 mm}
    follows_mesh: {bead_width: 6 mm}
    allowed_commands: [G0, G1, G4, M1, M3, M5, M11, M12, M16, M30, M68]
