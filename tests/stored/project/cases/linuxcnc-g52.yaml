slice: {gcode: fixtures/linuxcnc-g52.gcode}
