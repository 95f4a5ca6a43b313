description: Points of the funnel, and joints from a third party's solver.
provenance: The joints were solved with Pinocchio 4.1.
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}
  targets: fixtures/ik/funnel_targets_mm.csv
  placement: {scene: {build_plate: [1.8 m, 0.5 m, 0], robot: [0, 0, 0]}}
  joints: {file: fixtures/ik/funnel_joints_rad.csv, units: {angle: rad}}
  checks: {position: 0.001, tool_axis: 0.001, joint_step: 20}
