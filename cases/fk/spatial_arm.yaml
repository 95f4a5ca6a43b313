description: An arm with prismatic and fixed joints against its closed form, orientation included.
units: {length: m, angle: rad}
fk:
  robot: {urdf: fixtures/robots/spatial_arm.urdf}
  joints: {random: {seed: 20260430, count: 20}}
  against:
    formula:
      let:
        along: 0.4 + reach + 0.05
        sideways: -0.02*sin(roll)
        across: 0.02*cos(roll)
        radius: 0.1 + along*cos(pitch) + across*sin(pitch)
      x: radius*cos(yaw) - sideways*sin(yaw)
      y: radius*sin(yaw) + sideways*cos(yaw)
      z: 0.3 + 0.2 - along*sin(pitch) + across*cos(pitch)
      rpy: [roll, pitch, yaw]
  checks: {position: 1e-10 m, orientation: 1e-10 rad}
