slice: {gcode: fixtures/bambu-floating.gcode}
