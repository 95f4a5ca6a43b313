description: Clearances, rules, coverage and labels of every arm that the library allows.
units: {length: mm, angle: deg}
assembly:
  library: fixtures/assembly/modules.yaml
  variants: all
  poses:
    zero: {}
    command: {U8_yaw: 40, U7_pitch: 25, U2_yaw: -60, U1_yaw: -155, U1_pitch: 2}
    feedback: {U8_yaw: 40, U7_pitch: 25, U2_yaw: -60, U1_yaw: -151.709, U1_pitch: 1.195}
  motions: [[zero, command, feedback]]
  exclude:
    - [U1_link, U2_link]
    - [EE, U2_link]
    - {pair: [EE, U1_link], reason: bolted together}
  rules:
    - name: U1 pitch minimum
      covers: [U1_link, U2_link]
      holds: U1_pitch >= piecewise(abs(wrap(U1_yaw)), [45, -12], [135, -20])
    - name: EE clears U2
      covers: [EE, U2_link]
      holds: any(abs(wrap(U1_yaw - 180)) <= 93, U1_pitch + U2_pitch >= -10)
  labels: fixtures/assembly/labels.csv
  checks: {clearance: 10, swept_clearance: 10, coverage: true}
