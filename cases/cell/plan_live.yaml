description: A planner that runs now, and prints a ROS 2 message.
requires: [python3]
units: {length: mm, angle: deg}
trajectory:
  robot: {urdf: fixtures/cell/arm/arm.urdf, packages: [fixtures/cell]}
  joints: {run: [python3, "{planner}"], inputs: {planner: fixtures/cell/plan.py}}
  limits: fixtures/cell/arm/joint_limits.yaml
  srdf: fixtures/cell/arm/arm.srdf
  obstacles:
    - {name: table, box: [1600, 1600, 40], xyz: [300, 0, -20]}
    - {name: wall, box: [500, 20, 300], xyz: [600, 0, 150]}
    - {name: gripper, link: tool, cylinder: {radius: 25, length: 80}, xyz: [40, 0, 0], rpy: [0, 90, 0]}
  checks:
    joint_speed: 100%
    joint_acceleration: 100%
    joint_jerk: 100%
    tool_speed: 1 m/s
    starts_at: pick
    ends_at: place
    clearance: 10
