# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
# extends: fixtures/shared.yaml # keys that many cases share
# for_each: {input: "fixtures/inputs/*.json"} # one case a file; write "{input}" where its path belongs
output:
  of: # text, JSON or CSV: a path, or a command that prints it or writes "{out}"
    run: [python3, report.py, "{data}"]
    inputs: {data: fixtures/data.json} # an input may be a command too: {run: [python3, prepare.py]}
  # reference: {file: fixtures/expected.json, tolerance: 0.001, ignore: [version]} # what it must equal
  tolerance: {absolute: 0, relative: 0} # for numbers; by path, column or pattern with at: {"segments[].points": 0.01}
  ignore: [] # patterns for lines, paths of JSON fields, or CSV columns
  checks:
    # values: {totalLayers: 5, "segments[].speed": {min: 10, max: 100}, "layers[]": {count: 5}, length: {equals: 2.5, within: 0.01}}
    repeatable: 2
