slice: {gcode: fixtures/arc-p-klipper.gcode}
