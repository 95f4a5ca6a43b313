# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/cell.yaml # keys that many cases share
# for_each: {robot: "fixtures/robots/*.urdf"} # one case a file; write "{robot}" where its path belongs
provenance: How the fixtures were made (program, version, settings, by whom)
units: {length: m, angle: rad}
fk:
  robot: {urdf: fixtures/robot.urdf, base: base_link, tip: tool0}
  joints: {random: {seed: 1, count: 100}} # within each joint's limits; or rows, or a table
  against: # poses, formula, robot: one or more
    # Your FK program reads joints as CSV, and writes CSV with x,y,z,qw,qx,qy,qz.
    poses: {run: [python3, fk.py, "{joints}", "{out}"]}
  checks:
    position: 1e-9
    orientation: 1e-9
