description: The 40 mm funnel, as CuraEngine sliced it.
provenance: CuraEngine 4.13.0 with fixtures/slice/cura.def.json. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/slice/funnel.stl
  gcode: fixtures/slice/funnel_cura.gcode
  checks:
    layer_count: 20
    layer_height: {height: 2, first: 2}
    envelope: {min: [-70, -70, 0], max: [70, 70, 45]}
    follows_mesh: {bead_width: 6, within: 0.05}
