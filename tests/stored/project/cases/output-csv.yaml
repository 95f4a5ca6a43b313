output: {of: fixtures/joints.csv}
