description: A planted fault. The solver has the plate 5 mm from where it is.
requires: [python3]
expect_failure: [position]
golden: false
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}
  targets: {file: fixtures/slice/funnel_ornl.gcode, only: deposit}
  placement: {scene: {build_plate: [1.8 m, 0.5 m, 0], robot: [0, 0, 0]}}
  joints:
    run: [python3, "{solver}", "{targets}", "{out}", --fault, shift]
    inputs: {solver: fixtures/ik/solver.py}
    at: trajectory
    units: {angle: rad}
  checks: {position: 2, tool_axis: 1, joint_step: 20, midpoint: 1}
