description: A curved wall that thins from 14 to 2 mm. CuraEngine leaves out what is thinner than a bead.
provenance: CuraEngine 4.13.0 with fixtures/slice/cura.def.json. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/mesh/vane.stl
  gcode: fixtures/mesh/vane_cura.gcode
  checks:
    layer_count: 6
    follows_mesh: {bead_width: 6, within: 0.05}
