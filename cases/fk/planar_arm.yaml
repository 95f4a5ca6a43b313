description: A planar arm's URDF against its closed form, at five seeded configurations.
units: {length: m, angle: rad}
fk:
  robot: {urdf: fixtures/robots/planar_3link.urdf, base: base_link, tip: link_3, tool: {xyz: [0.5, 0, 0]}}
  joints: {random: {seed: 20260430, count: 5, range: [-180 deg, 180 deg]}}
  against:
    formula:
      let: {L1: 1.0, L2: 1.0, L3: 0.5}
      x: L1*cos(q1) + L2*cos(q1+q2) + L3*cos(q1+q2+q3)
      y: L1*sin(q1) + L2*sin(q1+q2) + L3*sin(q1+q2+q3)
      z: 0
    # From NumPy's own draws, so the draws are checked too.
    poses: fixtures/robots/planar_3link_samples.csv
  checks: {position: 1e-10 m}
