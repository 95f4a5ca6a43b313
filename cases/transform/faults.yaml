description: Planted faults, each of which a check must find.
extends: fixtures/transform/cell.yaml
matrix:
  fault:
    units: {fails: position}
    axes: {fails: [position, normal]}
    mirror: {fails: [position, normal]}
    offset: {fails: position}
    normals: {fails: normal}
expect_failure: "{fault.fails}"
golden: false
transform:
  result: {run: [python3, fixtures/transform/frames.py, "{points}", "--fault={fault}"]}
