description: The mended collision model agrees with the motion model, and both with the library.
requires: [python3]
units: {length: mm, angle: deg}
assembly:
  models:
    motion:
      scene:
        run: [python3, "{script}", motion, "{modules}"]
        inputs: {script: fixtures/assembly/export_scene.py}
    collision:
      scene:
        run: [python3, "{script}", mended, "{modules}"]
        inputs: {script: fixtures/assembly/export_scene.py}
  library: fixtures/assembly/modules.yaml
  variants: all
  poses:
    zero: {}
    stalled: {U1_yaw: -151.709, U1_pitch: 1.195}
    random: {seed: 20260430, count: 3}
  checks: {frame_position: 0.1, frame_orientation: 0.002, clearance_agreement: 0.1}
