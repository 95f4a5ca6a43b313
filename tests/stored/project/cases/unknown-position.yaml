slice: {gcode: fixtures/unknown-position.nc}
