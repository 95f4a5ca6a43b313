description: The whole chain, from the sliced funnel through the scene and IK back to FK.
provenance: The joints were solved with Pinocchio 4.1.
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}
  targets: {file: fixtures/slice/funnel_ornl.gcode, only: deposit}
  placement: {scene: {build_plate: [1.8 m, 0.5 m, 0], robot: [0, 0, 0]}}
  joints: {file: fixtures/ik/funnel_joints_rad.csv, units: {angle: rad}}
  checks: {position: 2, tool_axis: 1, joint_step: 20, midpoint: 1, joint_speed: 100%, singularity: 10}
