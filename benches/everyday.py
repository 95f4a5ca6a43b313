"""Twenty everyday models, sliced by PrusaSlicer and CuraEngine with their usual settings."""

import configparser
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inputs import once
from measure import WORK, run

FOLDER = WORK / "everyday"
PRUSA = Path("/usr/share/PrusaSlicer")
CURA = FOLDER / "cura/usr/share/cura/resources/definitions"


def cut(body: str, tools: str) -> str:
    return f"BooleanDifference{{ Volume{{{body}}}; Delete; }}{{ Volume{{{tools}}}; Delete; }}"


def fuse(others: str) -> str:
    return f"BooleanUnion{{ Volume{{1}}; Delete; }}{{ Volume{{{others}}}; Delete; }}"


# In gmsh's language. With the 13 shapes that PrusaSlicer ships, they make 20.
SOLIDS = {
    "bracket": "Box(1)={0,0,0,40,24,4}; Box(2)={0,0,0,4,24,20}; Wedge(3)={0,0,0,16,14,3};"
    "Rotate{{1,0,0},{0,0,0},Pi/2}{Volume{3};} Translate{3,13.5,3}{Volume{3};}"
    f"{fuse('2,3')} Cylinder(5)={{30,12,-1,0,0,9,2.1}}; Cone(6)={{30,12,2,0,0,2.1,2.1,4.2}};"
    f"Cylinder(7)={{-1,5,13,9,0,0,2.5}}; {cut('1', '5:7')}",
    "gear": "Cylinder(1)={0,0,0,0,0,6,15}; Cylinder(2)={0,0,0,0,0,10,6};\n"
    "For i In {3:20}\nWedge(i)={-1.6,13,0,3.4,5,6,1};\n"
    "Rotate{{0,0,1},{0,0,0},i*Pi/9}{Volume{i};}\n"
    f"EndFor\n{fuse('2:20')} Cylinder(30)={{0,0,-1,0,0,12,2.5}}; {cut('1', '30')}",
    "tray": "Box(1)={0,0,0,45,30,10}; Box(2)={1.1,1.1,1.6,12,27.8,10};"
    f"Box(3)={{13.9,1.6,1.6,14,26.8,10}}; Box(4)={{28.5,2.2,3,14.1,25.6,10}}; {cut('1', '2:4')}",
    "arch": "Box(1)={0,0,0,44,16,16}; Box(2)={6,-1,-1,14,18,10};"
    f"Cylinder(3)={{32,-1,2,0,18,0,7}}; {cut('1', '2,3')}",
    "cavity": f"Box(1)={{0,0,0,26,26,20}}; Sphere(2)={{13,13,10,7}}; {cut('1', '2')}",
    "stairs": "Box(1)={0,0,0,40,30,3}; Box(2)={0,0,0,28,30,7.05}; Box(3)={0,0,0,16,20,11};"
    f"Cylinder(4)={{34,8,0,0,0,14,2}}; Cone(5)={{34,22,2,0,0,9,2,5}}; {fuse('2:5')}",
    "heatsink": "Box(1)={0,0,0,36,20,3};\n"
    "For i In {2:9}\nBox(i)={4.4*i-8,2,2,0.1+0.25*i,16,8};\n"
    f"EndFor\n{fuse('2:9')}",
}

# CuraEngine does not work out a definition's formulas. These are what Cura makes of them.
CURA_SETTINGS = (
    "machine_center_is_zero=true machine_width=250 machine_depth=250 machine_height=250"
    " center_object=true layer_height=0.2 layer_height_0=0.3 infill_sparse_thickness=0.2"
    " top_layers=4 bottom_layers=4 initial_bottom_layers=4 infill_line_distance=4"
    " skin_preshrink=0.8 top_skin_preshrink=0.8 bottom_skin_preshrink=0.8"
    " top_skin_expand_distance=0.8 bottom_skin_expand_distance=0.8 min_skin_width_for_expansion=0"
)


@dataclass(frozen=True)
class Job:
    slicer: str
    stl: Path
    gcode: Path

    def case(self) -> str:
        """With what the slicer was told."""
        center, filament, outline = "0, 0", "2.85", ""
        if self.slicer == "prusa":
            center, filament = "125, 105", "1.75"
            outline = ", closing_radius: 0.049, elephant_foot: 0.2"
        return f"""units: {{length: mm}}
golden: false
slice:
  stl: ../{self.stl.name}
  placement: {{center: [{center}]}}
  filament: {filament}
  gcode: ../{self.gcode.name}
  checks:
    follows_mesh: {{within: 0.1{outline}}}
    fills_mesh: {{top: 0.8, bottom: 0.6, infill: [10%, 30%]}}
"""


def mesh(solid: str, stl: Path) -> None:
    source = stl.with_suffix(".geo")
    source.write_text(f'SetFactory("OpenCASCADE");\n{solid}\n')
    run(["gmsh", source, "-2", "-format", "stl", "-bin", "-clcurv", "48", "-o", stl])


def mk3s(path: Path) -> None:
    """Prusa's own profiles for the MK3S, 0.20 mm QUALITY and Prusament PLA, as one file."""
    bundle = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
    bundle.read(PRUSA / "profiles/PrusaResearch.ini", encoding="utf-8")

    def settings(kind: str, name: str) -> dict[str, str]:
        own, merged = dict(bundle[f"{kind}:{name}"]), {}
        for parent in filter(None, own.pop("inherits", "").split(";")):
            merged.update(settings(kind, parent.strip()))
        return merged | own

    merged = settings("print", "0.20mm QUALITY @MK3") | settings("filament", "Prusament PLA")
    merged |= settings("printer", "Original Prusa i3 MK3S & MK3S+")
    path.write_text("".join(f"{key} = {value}\n" for key, value in merged.items()))


def cura_definitions(folder: Path) -> None:
    run(["apt-get", "download", "-qq", "cura"], FOLDER)
    run(["dpkg", "-x", next(FOLDER.glob("cura_*.deb")), folder])


def prusa(stl: Path, gcode: Path, *flags: str) -> None:
    profile = once(FOLDER / "mk3s.ini", mk3s)
    run(["prusa-slicer", "-g", "--load", profile, "--center", "125,105", *flags, "-o", gcode, stl])


def cura(stl: Path, gcode: Path, *further: str) -> None:
    once(FOLDER / "cura", cura_definitions)
    settings = [word for it in (*CURA_SETTINGS.split(), *further) for word in ("-s", it)]
    printer, extruder = (CURA / f"fdm{name}.def.json" for name in ("printer", "extruder"))
    argv = ["CuraEngine", "slice", "-j", printer, *settings, "-e0", "-j", extruder]
    run([*map(str, argv), "-l", stl, "-o", gcode])


def jobs() -> Iterator[Job]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    shipped = sorted((PRUSA / "shapes").glob("*.stl"))
    models = [once(FOLDER / stl.name, partial(shutil.copy, stl)) for stl in shipped]
    models += [once(FOLDER / f"{name}.stl", partial(mesh, it)) for name, it in SOLIDS.items()]
    for name, slicer in (("prusa", prusa), ("cura", cura)):
        for stl in models:
            yield Job(name, stl, once(FOLDER / f"{stl.stem}-{name}.gcode", partial(slicer, stl)))
