slice: {gcode: fixtures/hopping.gcode, reference: fixtures/straight.gcode}
expect_failure: reference
