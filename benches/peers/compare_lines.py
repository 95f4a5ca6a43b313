"""The usual home-made gate: read both files, keep the G0 and G1 lines, and compare the lists."""

import sys
from pathlib import Path


def moves(path: str) -> list[str]:
    lines = (line.partition(";")[0].strip() for line in Path(path).read_text().splitlines())
    return [line for line in lines if line.startswith(("G0 ", "G1 "))]


sys.exit(moves(sys.argv[1]) != moves(sys.argv[2]))
