description: The solver's joints reach every pose of the robot's program.
extends: fixtures/chain/live.yaml
ik:
  robot: {builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150]}}
  targets: {extends: fixtures/chain/program.yaml}
  placement: {xyz: [1800, 0, 500]}
  joints: {run: [python3, fixtures/ik/solver.py, "{targets}", "{out}"], at: trajectory, units: {angle: rad}}
  checks: {position: 0.001, tool_axis: 0.001, joint_step: 20, reachable: true}
