description: The re-parenting fault in a recorded scene, found against the library alone.
expect_failure: [frame_position, frame_orientation, clearance_agreement]
units: {length: mm, angle: deg}
assembly:
  models:
    collision: {scene: "fixtures/assembly/collision-{variant}.json"}
  library: fixtures/assembly/modules.yaml
  variants: {U1-U2: [U1, U2]}
  poses:
    stalled: {U2_yaw: -120, U1_yaw: -151.709, U1_pitch: 1.195}
  checks: {frame_position: 0.1, frame_orientation: 0.01, clearance_agreement: 0.1}
