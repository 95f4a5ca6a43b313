description: Detected values with no golden behind them
golden: false
units: {length: mm}
slice:
  gcode: fixtures/linuxcnc-g52.gcode
  checks: {envelope: {min: [-500, -500, -500], max: [500, 500, 500]}}
