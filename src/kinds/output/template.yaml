# Paths start at the folder that holds cases/. Any edit but to comments and `description` needs approval.
description: What this case is for
output:
  of: # text, JSON or CSV: a path, or a command that prints it or writes "{out}"
    run: [python3, report.py, "{data}"]
    inputs: {data: fixtures/data.json}
  tolerance: {absolute: 0, relative: 0} # for numbers
  ignore: [] # patterns for lines, paths of JSON fields, or CSV columns
