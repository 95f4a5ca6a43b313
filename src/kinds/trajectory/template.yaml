# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/cell.yaml # keys that many cases share
# for_each: {task: "fixtures/tasks/*.json"} # one case a file; write "{task}" where its path belongs
provenance: How the fixtures were made (program, version, settings, by whom)
units: {length: m, angle: rad}
trajectory:
  robot: {urdf: fixtures/arm.urdf} # for `package://` meshes, add packages: [FOLDER]
  joints: {run: [python3, plan.py, "{out}"]} # a table with a `time`, or a ROS JointTrajectory
  # hold: {finger_joint: 0.02} # the joints that it leaves out
  limits: fixtures/joint_limits.yaml # MoveIt's file, over the URDF's limits
  srdf: fixtures/arm.srdf # its disabled pairs are not checked
  obstacles:
    - {name: table, box: [1.2, 0.8, 0.04], xyz: [0.8, 0, -0.02]}
  checks: # `joint_limits` and `timing` always run
    joint_speed: 100%
    joint_acceleration: 100%
    clearance: 0.01
