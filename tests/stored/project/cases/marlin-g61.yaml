slice: {gcode: fixtures/marlin-g61.gcode}
