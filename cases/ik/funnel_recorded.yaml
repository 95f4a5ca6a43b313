description: The whole chain, from the sliced funnel through the scene and IK back to FK.
provenance: The joints were recorded from fixtures/ik/solver.py, and rounded to 0.001 deg.
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}
  targets: {file: fixtures/slice/funnel_ornl.gcode, only: deposit}
  placement: {scene: {build_plate: [1.8 m, 0.5 m, 0], robot: [0, 0, 0]}}
  joints: fixtures/ik/funnel_joints_deg.csv
  checks: {position: 2, tool_axis: 1, joint_step: 20, midpoint: 1, joint_speed: 100%, singularity: 10}
