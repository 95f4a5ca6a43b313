//! Real files, against LinuxCNC's reading of them and against the geometry that they were made of.

use std::f64::consts::TAU;
use std::fs;
use std::path::{Path, PathBuf};

use nalgebra::Point3;

use super::{Options, Reading, read, read_with};
use crate::testing::corpus;
use crate::toolpath::step::{Feature, Motion, Move};

const WITHIN_MM: f64 = 0.003;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
}

fn read_file(path: &Path) -> Reading {
    read_with(fs::read(path).unwrap(), &Options::default())
        .unwrap_or_else(|problem| panic!("{path:?}: {problem}"))
}

#[test]
fn every_text_file_matches_its_reference_line_by_line() {
    let Some(folder) = corpus("gcode") else {
        return;
    };
    let references: Vec<_> = files_in(&folder)
        .into_iter()
        .filter(|path| path.extension().unwrap() == "csv")
        .collect();
    assert!(references.len() >= 16);
    for reference in references {
        let path = reference.with_extension("");
        let (reading, text) = (
            read_file(&path),
            crate::base::encoding::decode(fs::read(&path).unwrap()).unwrap(),
        );
        let lines: Vec<&str> = text.lines().collect();
        // The references have no rows for a printer's homing, nor for lines with only E.
        let has_row = |step: &&Move| match step.motion {
            Motion::Home => reading.fact("dialect") == "rs274",
            Motion::Arc(_) => true,
            _ => lines[step.line as usize - 1]
                .split(';')
                .next()
                .unwrap()
                .contains(['X', 'Y', 'Z', 'A', 'x', 'y', 'z']),
        };
        let mut moves = reading.moves.iter().filter(has_row);
        for row in fs::read_to_string(&reference).unwrap().lines().skip(1) {
            let cells: Vec<&str> = row.split(',').collect();
            let number = |cell: usize| cells[cell].parse::<f64>().unwrap();
            let step = moves
                .next()
                .unwrap_or_else(|| panic!("{path:?}: no move for {row}"));
            let place = format!("{path:?}: {row}: {step:?}");
            let mut expected = Point3::new(number(0), number(1), number(2));
            // The reference is in the file's numbers, which `G92 Y-3` at Y0 has shifted.
            if path.ends_with("klipper_move.gcode") && step.line > 43 {
                expected.y += 3.0;
            }
            assert_eq!(step.line, number(3) as u64, "{place}");
            assert!((step.to - expected).amax() < WITHIN_MM, "{place}");
            assert!(
                (0..3).all(|axis| (step.rotary_deg[axis] - number(5 + axis)).abs() < 1e-3),
                "{place}"
            );
            match (step.motion, cells[4]) {
                (Motion::Rapid | Motion::Home, "rapid") | (Motion::Linear, "feed") => {}
                (Motion::Arc(arc), "arc") => {
                    let [u, v, normal] = arc.plane.unwrap().axes();
                    assert_eq!(cells[8], ["YZ", "XZ", "XY"][normal], "{place}");
                    assert!(
                        [u, v]
                            .iter()
                            .all(|&axis| (arc.center[axis] - number(9 + axis)).abs() < WITHIN_MM),
                        "{place}"
                    );
                    assert_eq!(
                        (arc.sweep_rad.abs() / TAU).ceil().copysign(arc.sweep_rad),
                        number(12),
                        "{place}"
                    );
                }
                _ => panic!("{place}"),
            }
        }
        assert_eq!(moves.next(), None, "{path:?}");
    }
}

#[test]
fn printer_files_have_their_dialect_and_as_many_layers_as_they_say() {
    let Some(folder) = corpus("gcode") else {
        return;
    };
    // From each file's own header, footer or count of layer comments.
    for (file, dialect, layers) in [
        ("bambu_2.04_a1mini.gcode", "bambu", 1),
        ("prusa_2.8.1_arcs.gcode", "marlin", 31),
        ("superslicer_arcwelder.gcode", "klipper", 25),
        ("simplify3d_4.1.2_head.gcode", "generic", 23),
        ("slic3r_1.3.1.gcode", "marlin", 16),
        ("openaxis_cube.gcode", "generic", 20),
    ] {
        let reading = read_file(&folder.join(file));
        let found: Vec<u32> = reading
            .layers()
            .into_iter()
            .filter(|layer| *layer > 0)
            .collect();
        assert_eq!(
            (reading.fact("dialect"), found),
            (dialect, (1..=layers).collect()),
            "{file}"
        );
        let in_layers = || reading.deposits().filter(|step| step.layer > 0);
        assert_eq!(
            in_layers().any(|step| step.feature == Feature::Unknown),
            file.starts_with("slic3r"),
            "{file}"
        );
    }
}

#[test]
fn binary_gcode_gives_the_same_steps_as_its_text() {
    let Some(folder) = corpus("gcode") else {
        return;
    };
    let binary = fs::read(folder.join("prusa_2.8.1.bgcode")).unwrap();
    let (from_binary, from_text) = (
        read(&binary),
        read_file(&folder.join("prusa_2.8.1_arcs.gcode")),
    );
    assert_eq!(from_binary.moves[0], from_text.moves[0]);
    assert!(from_binary == from_text);

    let refusal = |bytes: &[u8]| super::refusal(bytes).to_string();
    assert!(refusal(&binary[..binary.len() - 100]).contains("cut off"));
    let mut flipped = binary.clone();
    flipped[binary.len() - 100] ^= 1;
    assert!(refusal(&flipped).contains("checksum"));
}

#[test]
fn every_ornl_box_is_the_same_280_mm_in_five_layers() {
    let Some(folder) = corpus("ornl/box") else {
        return;
    };
    let files = files_in(&folder);
    assert!(files.len() >= 36);
    for path in files {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "gkn" {
            let problem = super::refusal(fs::read(&path).unwrap());
            assert!(problem.message.contains("KUKA KRL"), "{problem}");
            continue;
        }
        let reading = read_file(&path);
        assert_eq!(reading.layers(), [1, 2, 3, 4, 5], "{name}");
        if name.ends_with("regions") || name.ends_with("spiralize") {
            continue;
        }
        let feed = if name == "mazak" { 800.0 } else { 3000.0 };
        for step in reading.deposits() {
            let corner = Point3::new(
                7f64.copysign(step.to.x),
                7f64.copysign(step.to.y),
                2.0 * f64::from(step.layer),
            );
            assert!(
                (step.to - corner).amax() < WITHIN_MM && step.from.z == step.to.z,
                "{name}: {step:?}"
            );
            assert!((step.feed_mm_min - feed).abs() < 0.1, "{name}: {step:?}");
            let feature = if name.ends_with("no_comments") {
                Feature::Unknown
            } else {
                Feature::OuterWall
            };
            assert_eq!(step.feature, feature, "{name}");
            // 14 mm of a 6 × 2 mm bead, as 1.75 mm filament or as volume.
            assert!(
                [0.0, 69.846, 168.0]
                    .iter()
                    .any(|e| (step.e - e).abs() < 0.01),
                "{name}: {step:?}"
            );
        }
        let length: f64 = reading.deposits().map(Move::length_mm).sum();
        assert!((length - 280.0).abs() < 0.02, "{name}: {length}");
    }
}

#[test]
fn ornl_regions_read_alike_from_extrusion_and_from_comments() {
    let Some(folder) = corpus("ornl/box") else {
        return;
    };
    let [marlin, cincinnati] =
        ["marlin_regions.gcode", "cincinnati_regions.nc"].map(|file| read_file(&folder.join(file)));
    let features = |reading: &Reading| {
        reading
            .deposits()
            .map(|step| (step.layer, step.feature))
            .collect::<Vec<_>>()
    };
    // 20 + 20 + 30 + 18 comments, and 5 tip wipes that lay nothing.
    assert_eq!(features(&marlin).len(), 88);
    assert_eq!(features(&marlin), features(&cincinnati));
}

#[test]
fn ornl_slicers_change_of_unit_shows() {
    let Some(folder) = corpus("ornl/box") else {
        return;
    };
    let [old, new] = ["ornl.gcode", "v2_ornl.gcode"].map(|file| read_file(&folder.join(file)));
    assert_eq!([old.fact("units"), new.fact("units")], ["mm", "in"]);
}
