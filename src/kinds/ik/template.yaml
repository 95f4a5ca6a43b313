# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/cell.yaml # keys that many cases share
# for_each: {job: "fixtures/jobs/*.gcode"} # one case a file; write "{job}" where its path belongs
provenance: How the fixtures were made (program, version, settings, by whom)
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}} # or {urdf: PATH, tip: LINK}
  targets: fixtures/part.gcode # G-code, or a table of x,y,z, in the build plate's frame
  placement: {xyz: [1800, 0, 500]} # the plate in the robot's base frame
  # Your solver reads targets as CSV, and writes one row of joint values for each.
  # "{targets}" is in the plate's frame; "{targets_in_base}" is in the robot's.
  joints:
    run: [python3, ik.py, "{targets}", "{out}"]
    units: {angle: rad}
  checks: # joint_limits and count always run
    position: 0.1
    tool_axis: 0.1
    joint_step: 20
    midpoint: 1
