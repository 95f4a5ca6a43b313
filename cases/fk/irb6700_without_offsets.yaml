description: The IRB 6700's table also circulates without its joint offsets. At zero it is then 2,667.6 mm off.
units: {length: m, angle: deg}
expect_failure: [position, orientation]
fk:
  robot:
    dh:
      convention: standard
      joints:
        - {d: 0.780, a: 0.320, alpha: -90}
        - {a: 1.125}
        - {a: 0.200, alpha: -90}
        - {d: 1.1425, alpha: 90}
        - {alpha: -90}
        - {d: 0.200}
  joints: [[0, 0, 0, 0, 0, 0]]
  against:
    robot: {urdf: fixtures/robots/irb6700.urdf}
  checks: {position: 0.001 mm, orientation: 0.001 deg}
