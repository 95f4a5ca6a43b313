"""Each job against its golden file, with pytest-regressions."""

from pathlib import Path
from typing import Any

import pytest


@pytest.mark.parametrize("name", sorted(path.stem for path in Path("jobs").glob("*.gcode")))
def test_job(name: str, file_regression: Any) -> None:
    file_regression.check(Path(f"jobs/{name}.gcode").read_text(), extension=".gcode")
