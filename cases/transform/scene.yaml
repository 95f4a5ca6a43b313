description: From the plate through a Y-up scene to the robot's base frame, and back.
extends: fixtures/transform/cell.yaml
transform:
  result: {run: [python3, fixtures/transform/frames.py, "{points}"]}
  inverse: {run: [python3, fixtures/transform/frames.py, --back, "{points}"]}
