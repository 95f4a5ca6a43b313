description: Recorded poses, the last of them 2 mm off
expect_failure: position
units: {length: mm, angle: deg}
fk:
  robot: {urdf: fixtures/planar.urdf.xacro}
  joints: [[0, 0], [0, 90], [90, 0]]
  against: {poses: fixtures/poses.csv}
  checks: {position: 0.1}
