base: &base {a: 1, b: 2}
more: &more {b: 3, c: 4}
merged: {c: 5, <<: [*base, *more]}
words: [yes, No, ON, off, oN, y, true, "true", 'no', ~, null, nan, inf]
numbers: [0, -3, +4, 1., 1.50, .5, -.5, 1e3, 1e-3, 1.0e3, 1.0e+3, 1.5E-05, "1", -.inf, 0o17, 1.2.3]
units: [!degrees 90, !radians pi/2, !millimeters 25, !inches 1 + 1, !foot 1, !meters 2]
keys: {1: whole, "2": text, on: truth}
empty:
octal: 010
grouped: 1_000
date: 2024-01-02
values: 1
