slice: {gcode: fixtures/linuxcnc-m72.gcode}
