description: A two-link arm's DH table against its closed form
provenance: An example written by `goldpath init`.
units: {length: m, angle: deg}
fk:
  robot: # or {urdf: fixtures/arm.urdf, tip: tool0}
    dh:
      convention: standard
      joints:
        - {d: 0, a: 0.4, alpha: 0}
        - {d: 0, a: 0.3, alpha: 0}
  joints: {random: {seed: 1, count: 10, range: [-180, 180]}}
  against:
    formula:
      x: 0.4*cos(q1) + 0.3*cos(q1 + q2)
      y: 0.4*sin(q1) + 0.3*sin(q1 + q2)
      z: "0"
  checks: {position: 1e-9}
