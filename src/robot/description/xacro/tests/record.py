"""Rewrites what follows each `=>` in recorded.txt with the answer of ROS's xacro (`pip install xacro pyyaml`)."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path(__file__).parent


def outline(element: ElementTree.Element) -> str:
    attributes = "".join(f" {name}={value}" for name, value in sorted(element.items()))
    return f"<{element.tag}{attributes}{''.join(map(outline, element))}>"


def expanded(source: str) -> str:
    if source.startswith("<"):
        body = source.replace("<x:", "<xacro:").replace("</x:", "</xacro:")
    else:
        body = '<a v="' + source.replace("<", "&lt;") + '"/>'
    text = f"<r xmlns:xacro='http://www.ros.org/wiki/xacro'>{body}</r>"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(FOLDER / "data.yaml", folder)
        Path(folder, "a.xacro").write_text(text)
        result = subprocess.run(
            ["xacro", "a.xacro"], cwd=folder, capture_output=True, text=True, check=False
        )
    if result.returncode != 0:
        return "error"
    return "".join(map(outline, ElementTree.fromstring(result.stdout)))


def recorded(line: str) -> str:
    source = line.partition(" => ")[0]
    return line if line.startswith("#") else f"{source} => {expanded(source)}"


if __name__ == "__main__":
    path = FOLDER / "recorded.txt"
    path.write_text("".join(recorded(line) + "\n" for line in path.read_text().splitlines()))
