description: Both poses are clear of a post 1 mm thick, but the arm passes through it on the way.
expect_failure: [swept_clearance]
units: {length: mm, angle: deg}
assembly:
  library: fixtures/assembly/modules.yaml
  poses:
    left: {U8_yaw: 70}
    right: {U8_yaw: -45}
  motions: [[left, right]]
  capsules:
    - {name: post, link: BASE, from: [1650, 0, 0], to: [1650, 0, 1200], radius: 0.5}
  labels: fixtures/assembly/labels.csv
  checks: {clearance: 10, swept_clearance: 10}
  exclude: [[EE, U1_link]]
