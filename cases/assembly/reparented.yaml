description: >
  The collision model re-parents the first installed module onto U7 and keeps its old local
  transform. The full arm agrees with the motion model; all five shorter arms do not.
requires: [python3]
expect_failure: [frame_position, frame_orientation]
units: {length: mm, angle: deg}
assembly:
  models:
    motion:
      scene:
        run: [python3, "{script}", motion, "{modules}"]
        inputs: {script: fixtures/assembly/export_scene.py}
    collision:
      scene:
        run: [python3, "{script}", collision, "{modules}"]
        inputs: {script: fixtures/assembly/export_scene.py}
  variants:
    U1: [U1]
    U1-U2: [U1, U2]
    U1-U3: [U1, U2, U3]
    U1-U4: [U1, U2, U3, U4]
    U1-U5: [U1, U2, U3, U4, U5]
    U1-U6: [U1, U2, U3, U4, U5, U6]
  poses:
    zero: {}
    stalled: {U1_yaw: -151.709, U1_pitch: 1.195}
    random: {seed: 20260430, count: 3}
  checks: {frame_position: 0.1, frame_orientation: 0.002}
