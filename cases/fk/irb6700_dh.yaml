description: The built-in DH table of the IRB 6700 against a URDF written from its dimensions.
fk:
  robot: {builtin: abb-irb6700-200-260}
  joints: {random: {seed: 20260430, count: 100}}
  against:
    robot: {urdf: fixtures/robots/irb6700.urdf}
  checks: {position: 1e-10 m, orientation: 1e-10 rad}
