description: The 40 mm funnel, as PrusaSlicer sliced it.
provenance: PrusaSlicer 2.5.0 with fixtures/slice/prusa.ini. Recorded by a script.
units: {length: mm}
slice:
  stl: fixtures/slice/funnel.stl
  gcode: fixtures/slice/funnel_prusa.gcode
  checks:
    layer_count: 20
    layer_height: {height: 2, first: 2}
    envelope: {min: [-70, -70, 0], max: [70, 70, 45]}
    follows_mesh: {bead_width: 6, within: 0.05}
