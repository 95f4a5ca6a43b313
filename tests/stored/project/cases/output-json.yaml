output: {of: fixtures/plan.json, tolerance: 0.01}
