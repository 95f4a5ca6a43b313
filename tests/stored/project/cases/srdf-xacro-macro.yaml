description: A pair that the SRDF disables in a macro, which was not expanded
expect_failure: clearance
units: {length: m, angle: rad}
assembly:
  models: {robot: {urdf: fixtures/arm.urdf}}
  srdf: fixtures/arm.srdf.xacro
  poses: {p: {elbow: 2}}
  checks: {clearance: 0.01}
