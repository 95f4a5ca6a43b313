# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/cell.yaml # keys that many cases share
# for_each: {job: "fixtures/jobs/*.gcode"} # one case a file; write "{job}" where its path belongs
units: {length: mm, angle: deg}
transform:
  points: {random: {seed: 1, count: 100, range: [-500, 500]}} # or a table of x,y,z, or a toolpath
  placement: {xyz: [1800, 0, 500], rpy: [0, 0, 90]} # or, with Y up, {scene: {build_plate: [1.8 m, 0.5 m, 0], robot: [0, 0, 0]}}
  # Your program reads "{points}" as CSV, here in mm, and writes one row of x,y,z,nx,ny,nz for each.
  result:
    run: [python3, frames.py, "{points}", "{out}"]
    units: {length: m} # of what it writes
  inverse: # optional: it gets the result as "{points}", and must give back the points
    run: [python3, frames.py, --back, "{points}", "{out}"]
  checks: # count always runs
    position: 0.001
    normal: 0.01 # remove it if your program has no normals
    round_trip: 0.001
  tolerance: {position: 0.001, normal: 0.01} # from the approved result
