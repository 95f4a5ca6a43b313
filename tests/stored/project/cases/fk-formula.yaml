description: A golden that goldpath works out itself, from a robot with an include
units: {length: m, angle: deg}
fk:
  robot: {urdf: fixtures/planar.urdf.xacro}
  joints: {random: {seed: 1, count: 40, range: [-170, 170]}}
  against:
    formula:
      x: 0.4*cos(q1) + 0.3*cos(q1 + q2)
      y: 0.4*sin(q1) + 0.3*sin(q1 + q2)
      z: "0"
  checks: {position: 1e-9}
