description: >
  U1 may pitch down to -18 deg while it is folded to either side, but not while it swings through
  the front, where its minimum is -12 deg.
expect_failure: [rules]
units: {length: mm, angle: deg}
assembly:
  library: fixtures/assembly/modules.yaml
  variants: {short: [U1]}
  poses:
    left: {U1_yaw: 150, U1_pitch: -18}
    right: {U1_yaw: -150, U1_pitch: -18}
  motions: [[left, right]]
  rules:
    - name: U1 pitch minimum
      holds: U1_pitch >= piecewise(abs(wrap(U1_yaw)), [45, -12], [135, -20])
