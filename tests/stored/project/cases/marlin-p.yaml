slice: {gcode: fixtures/marlin-p.gcode}
