slice: {gcode: fixtures/linuxcnc-polar.gcode}
