# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/cell.yaml # keys that many cases share
# for_each: {robot: "fixtures/robots/*.urdf"} # one case a file; write "{robot}" where its path belongs
provenance: How the fixtures were made (program, version, settings, by whom)
units: {length: mm, angle: deg}
assembly:
  models: # differences are each minus the first
    motion: {urdf: "fixtures/motion-{variant}.urdf"}
    collision: {urdf: "fixtures/collision-{variant}.urdf"}
  variants: {short: [U1], full: [U1, U2]} # name: installed modules
  poses: # joints that are not named are 0
    zero: {}
    folded: {u1_yaw: 90, u1_pitch: 45}
  motions: [[zero, folded]]
  bodies: exact # the URDF's meshes, boxes and cylinders; for `package://`, give a model packages: [FOLDER]
  # srdf: fixtures/arm.srdf # its disabled pairs are not checked
  obstacles:
    - {name: table, box: [1200, 800, 40], xyz: [800, 0, -20]}
  checks:
    frame_position: 0.1
    frame_orientation: 0.01
    clearance: 10
    swept_clearance: 10
    joint_limits: true
