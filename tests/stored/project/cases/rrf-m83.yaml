slice: {gcode: fixtures/rrf-m83.gcode}
