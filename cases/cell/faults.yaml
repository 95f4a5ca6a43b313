description: Planted faults that the points alone do not show.
requires: [python3]
matrix:
  fault:
    corners-cut: {name: corners-cut, fails: clearance}
    slowed-times: {name: slowed-times, fails: timing}
    overshoot: {name: overshoot, fails: joint_limits}
expect_failure: ["{fault.fails}"]
units: {length: mm, angle: deg}
trajectory:
  robot: {urdf: fixtures/cell/arm/arm.urdf, packages: [fixtures/cell]}
  joints: {run: [python3, "{planner}", "{fault.name}"], inputs: {planner: fixtures/cell/plan.py}}
  limits: fixtures/cell/arm/joint_limits.yaml
  srdf: fixtures/cell/arm/arm.srdf
  obstacles:
    - {name: table, box: [1600, 1600, 40], xyz: [300, 0, -20]}
    - {name: wall, box: [500, 20, 300], xyz: [600, 0, 150]}
    - {name: gripper, link: tool, cylinder: {radius: 25, length: 80}, xyz: [40, 0, 0], rpy: [0, 90, 0]}
  checks:
    clearance: 10
