slice: {gcode: fixtures/klipper-g18.gcode}
