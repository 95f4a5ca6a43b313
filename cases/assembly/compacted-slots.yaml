description: On the short arm the wire slots were renumbered, so commands reach the wrong motors.
expect_failure: [labels]
assembly:
  library: fixtures/assembly/modules.yaml
  variants: {short: [U1, U2], full: [U1, U2, U3, U4, U5, U6]}
  labels: fixtures/assembly/labels-compacted.csv
