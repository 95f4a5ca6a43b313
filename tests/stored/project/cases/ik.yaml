description: Joints that reach their targets, in steps of 90 degrees
expect_failure: joint_step
units: {length: mm, angle: deg}
ik:
  robot: {urdf: fixtures/planar.urdf.xacro}
  targets: fixtures/targets.gcode
  joints: fixtures/joints.csv
  checks: {position: 0.001, joint_step: 20}
