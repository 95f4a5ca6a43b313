description: Ruckig's fastest way over the wall rides the limits of speed, acceleration and jerk.
provenance: Ruckig 0.19.4, by fixtures/cell/record_ruckig.py
units: {length: mm, angle: deg}
trajectory:
  robot: {urdf: fixtures/cell/arm/arm.urdf, packages: [fixtures/cell]}
  joints: {file: fixtures/cell/ruckig_10ms.csv, units: {angle: rad}}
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
