description: The upper arm's corners are 56.569 mm from its axis, so they stick out of a capsule of 50 mm.
expect_failure: [enclosure]
units: {length: mm}
assembly:
  models:
    robot: {urdf: fixtures/cell/arm/arm.urdf, packages: [fixtures/cell]}
  capsules:
    - {link: column, from: [0, 0, 0], to: [0, 0, 340], radius: 100}
    - {link: upper_arm, from: [-40, 0, 0], to: [430, 0, 0], radius: 50}
    - {link: forearm, from: [-30, 0, 0], to: [300, 0, 0], radius: 36}
  checks: {enclosure: 0}
