//! Points, joint values and the mistakes behind an error, in words.

use nalgebra::Vector3;

use crate::base::text::{counted, fixed, number};
use crate::robot::diagnosis::{FITTED_DECIMALS, Mismatch, Mistake, PointMap};
use crate::robot::kinematics::{ChainJoint, JointKind};

const MAX_EXPLANATIONS: usize = 4;
pub const AXES: [&str; 3] = ["X", "Y", "Z"];

pub fn triple(vector: &Vector3<f64>, decimals: usize) -> String {
    let [x, y, z] = [vector.x, vector.y, vector.z].map(|it| fixed(it, decimals));
    format!("({x}, {y}, {z})")
}

pub fn point_mm(point: &Vector3<f64>) -> String {
    triple(point, 3) + " mm"
}

pub fn joint_value(kind: JointKind, value: f64) -> String {
    format!("{} {}", fixed(kind.shown(value), 3), kind.shown_unit())
}

pub fn configuration(joints: &[ChainJoint], values: &[f64]) -> String {
    let one = |(joint, &value): (&ChainJoint, &f64)| {
        format!(
            "{} {}",
            joint.variable.name,
            joint_value(joint.variable.kind, value)
        )
    };
    joints
        .iter()
        .zip(values)
        .map(one)
        .collect::<Vec<_>>()
        .join(", ")
}

/// A line for each explanation. `points` says what FK was to meet, such as `the targets`.
pub fn diagnosis(mismatch: &Mismatch, points: &str) -> Vec<String> {
    let found = mismatch.explanations();
    let shown = found.iter().take(MAX_EXPLANATIONS);
    let mut lines = Vec::from_iter(shown.map(|it| mistake(&it.mistake, points)));
    match found.as_slice() {
        [only] if only.left_over_mm > mismatch.limit_mm => lines.push(format!(
            "That leaves up to {} mm, which is still beyond the limit.",
            number(only.left_over_mm)
        )),
        [] | [_] => {}
        all => {
            let (count, more) = (counted(all.len(), "mistake"), all.len() > MAX_EXPLANATIONS);
            let among = if more { ", among them" } else { "" };
            lines.insert(0, format!("These rows cannot tell {count} apart{among}:"));
        }
    }
    lines
}

fn mistake(mistake: &Mistake, points: &str) -> String {
    let in_tool = |offset, how| {
        let offset = point_mm(offset);
        format!("The error is a constant offset of {offset} in the tool frame: the tool was {how}.")
    };
    let angles = |how| {
        format!("FK meets {points} with the angles {how} 57.3: degrees and radians are mixed up.")
    };
    match mistake {
        Mistake::Mapped(map) => format!("FK gives {points} {}.", mapping(*map)),
        Mistake::MappedInBase(map) => {
            format!("In the base frame, FK gives {points} {}.", mapping(*map))
        }
        Mistake::PlacementLeftOut => {
            format!("The placement was left out: {points} were taken to be in the base frame.")
        }
        Mistake::ToolLeftOut(offset) => in_tool(offset, "left out"),
        Mistake::ToolCountedTwice(offset) => in_tool(offset, "counted twice"),
        Mistake::DegreesReadAsRadians => angles("divided by"),
        Mistake::RadiansReadAsDegrees => angles("times"),
        Mistake::ReversedJoint(name) => {
            format!("FK meets {points} with the sign of {name} reversed.")
        }
        Mistake::Coupling {
            driven,
            by,
            factor,
            is_further,
        } => {
            let factor = fixed(*factor, FITTED_DECIMALS);
            let advice = match is_further {
                true => "check the robot's `coupling`".to_owned(),
                false => format!("the robot may lack `coupling: {{{driven}: {{{by}: {factor}}}}}`"),
            };
            format!("FK meets {points} with {factor} times {by} added to {driven}: {advice}.")
        }
        Mistake::Offset {
            in_base,
            in_plate,
            in_tool,
        } => {
            let frames = [(in_base, "base"), (in_plate, "plate's"), (in_tool, "tool")];
            let offsets = frames.into_iter().filter_map(|(offset, frame)| {
                Some(format!(
                    "{} in the {frame} frame",
                    point_mm(offset.as_ref()?)
                ))
            });
            let offsets = offsets.collect::<Vec<_>>().join(", or equally ");
            format!("The error, FK less {points}, is a constant offset of {offsets}.")
        }
    }
}

fn mapping(map: PointMap) -> String {
    let fixed_words = match map {
        PointMap::MetresToMm => "times 1000: metres and millimetres are mixed up",
        PointMap::MmToMetres => "divided by 1000: metres and millimetres are mixed up",
        PointMap::InchesToMm => "times 25.4: inches and millimetres are mixed up",
        PointMap::MmToInches => "divided by 25.4: inches and millimetres are mixed up",
        PointMap::SwapYAndZ => "with Y and Z swapped: (x, z, y)",
        PointMap::ZUpToYUp => "with Y and Z swapped, from Z-up to Y-up: (x, z, -y)",
        PointMap::YUpToZUp => "with Y and Z swapped, from Y-up to Z-up: (x, -z, y)",
        PointMap::SwapXAndY => "with X and Y swapped: (y, x, z)",
        PointMap::Mirror(axis) => {
            return format!("with {} mirrored: one frame may be left-handed", AXES[axis]);
        }
        PointMap::Turn(axis, angle) => {
            let turn = match fixed(angle.to_degrees(), FITTED_DECIMALS).as_str() {
                "180" | "-180" => "a half turn".to_owned(),
                degrees => format!("a turn of {degrees} deg"),
            };
            return format!(
                "after {turn} about {}: the base frames may differ",
                AXES[axis]
            );
        }
    };
    fixed_words.to_owned()
}
