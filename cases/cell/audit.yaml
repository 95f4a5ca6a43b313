description: An arm of meshes beside a wall. With every joint at 0, the gripper's axis is 350 mm high and the wall 300 mm.
units: {length: mm, angle: deg}
assembly:
  models:
    robot: {urdf: fixtures/cell/arm/arm.urdf, packages: [fixtures/cell]}
  srdf: fixtures/cell/arm/arm.srdf
  bodies: exact
  obstacles:
    - {name: table, box: [1600, 1600, 40], xyz: [300, 0, -20]}
    - {name: wall, box: [500, 20, 300], xyz: [600, 0, 150]}
    - {name: gripper, link: tool, cylinder: {radius: 25, length: 80}, xyz: [40, 0, 0], rpy: [0, 90, 0]}
  exclude: [{pair: [upper_arm, forearm], within: 90}]
  poses: {zero: {}, raised: {shoulder: -60, elbow: 70}, aside: {turn: 50, shoulder: -20, elbow: 70}}
  motions: [[zero, raised], [raised, aside]]
  expect:
    - {pair: [gripper, wall], pose: zero, clearance: 25}
    - {joint: elbow, moves: forearm}
  checks: {swept_clearance: 10, coverage: true, joint_limits: true, inertia: true, srdf: true}
