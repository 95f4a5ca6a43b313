description: The same print, sliced now by PrusaSlicer, on one core so that it repeats itself.
tags: [live]
requires: [prusa-slicer]
golden: false   # output varies with the slicer's version
units: {length: mm}
slice:
  stl: fixtures/prints/bracket.stl
  placement: {center: [125, 105]}
  filament: 1.75
  gcode:
    run: [prusa-slicer, -g, --load, "{settings}", --center, "125,105", -o, "{out}", "{stl}"]
    inputs: {settings: fixtures/prints/desktop.ini}
    isolate_home: true
    cores: 1
  checks:   # from the part, the settings and the printer, never from the output
    layer_count: {part: 50}
    layer_height: {height: 0.2, first: 0.2}
    follows_mesh: {within: 0.1, closing_radius: 0.049, elephant_foot: 0.2}
    fills_mesh: {top: 0.8, bottom: 0.6, infill: [10%, 30%]}
    envelope: {min: [0, -4, 0], max: [250, 210, 210]}
    feed: {beads: [5 mm/s, 200 mm/s], travel: [1 mm/s, 300 mm/s]}
    flow: 15 mm3/s
    retraction: 2
    temperature: {nozzle: [150, 280], bed: [0, 110]}
    bed: {min: [0, 0], max: [250, 210]}
    clear_travel: true
    repeatable: 2
