//! G-code: bytes → lines → words → steps.

use std::collections::VecDeque;

use nalgebra::Point3;

use crate::input::Input;
use crate::problem::{Problem, Result};
use crate::toolpath::step::{Arc, Command, CommandRole, Feature, Motion, Move, Plane, Step};

/// How to read a file, where the case says so.
#[derive(Debug, Clone, Default)]
pub struct Options {}

/// The steps of one file, in order.
pub struct Reader {
    steps: VecDeque<Step>,
}

impl Reader {
    pub fn open(input: &Input, _options: &Options) -> Result<Self> {
        let text = input.read_text("G-code", 512)?;
        let marks = [";LAYER:", ";LAYER_CHANGE", ";BEGINNING LAYER"];
        let marked = marks.iter().any(|mark| text.contains(mark));
        let regions = text.contains("G-Code Syntax:");
        let (mut at, mut e_at, mut feed, mut layer) = (Point3::<f64>::origin(), 0.0, 0.0, 0);
        let (mut relative, mut relative_e, mut height) = (false, false, f64::MIN);
        let mut feature = Feature::Unknown;
        let mut steps = VecDeque::new();
        for (text, line) in text.lines().zip(1..) {
            layer += u32::from(marks.iter().any(|mark| text.starts_with(mark)));
            let (code, comment) = text.split_once(';').unwrap_or((text, ""));
            match comment.trim() {
                "TYPE:WALL-OUTER" | "TYPE:External perimeter" | "PERIMETER" => {
                    feature = Feature::OuterWall;
                }
                other if other.starts_with("TYPE:") => feature = Feature::Unknown,
                _ => {}
            }
            let mut words = code.split_whitespace();
            let Some(name) = words.next() else { continue };
            let words: Vec<&str> = words.collect();
            let value = |letter: char| -> Option<f64> {
                words
                    .iter()
                    .find_map(|word| word.strip_prefix(letter)?.parse().ok())
            };
            let mut role = CommandRole::Notation;
            match name {
                "G0" | "G1" | "G2" | "G3" => {
                    let from = at;
                    for (axis, letter) in "XYZ".chars().enumerate() {
                        if let Some(value) = value(letter) {
                            at[axis] = if relative { at[axis] + value } else { value };
                        }
                    }
                    feed = value('F').unwrap_or(feed);
                    let e = value('E').map_or(0.0, |e| if relative_e { e } else { e - e_at });
                    e_at += e;
                    let motion = match name {
                        "G0" => Motion::Rapid,
                        "G1" => Motion::Linear,
                        _ => {
                            let mut center = from;
                            center.x += value('I').unwrap_or(0.0);
                            center.y += value('J').unwrap_or(0.0);
                            let angle = |p: Point3<f64>| (p.y - center.y).atan2(p.x - center.x);
                            let sign = if name == "G3" { 1.0 } else { -1.0 };
                            let turn = std::f64::consts::TAU;
                            let rest = (sign * (angle(from) - angle(at))).rem_euclid(turn);
                            Motion::Arc(Arc {
                                center,
                                plane: Plane::Xy,
                                sweep_rad: sign * (turn - rest),
                            })
                        }
                    };
                    let lays = if regions {
                        !comment.contains("TRAVEL") && layer > 0
                    } else {
                        e > 0.0
                    };
                    let deposit = lays && from != at;
                    if deposit && !marked && at.z > height {
                        (layer, height) = (layer + 1, at.z);
                    }
                    if from != at || e != 0.0 {
                        steps.push_back(Step::Move(Move {
                            line,
                            motion,
                            from,
                            to: at,
                            rotary_deg: [0.0; 3],
                            e,
                            feed_mm_min: feed,
                            layer,
                            feature: if deposit { feature } else { Feature::Travel },
                            deposit,
                        }));
                    }
                    continue;
                }
                "G90" | "G91" => relative = name == "G91",
                "M82" | "M83" => relative_e = name == "M83",
                "G92" => e_at = value('E').unwrap_or(e_at),
                _ => role = CommandRole::Process,
            }
            let (name, arguments) = (name.to_owned(), words.join(" "));
            steps.push_back(Step::Command(Command {
                line,
                layer,
                name,
                arguments,
                role,
            }));
        }
        if steps.is_empty() {
            return Err(Problem::new("holds no G-code").in_file(input.name()));
        }
        Ok(Self { steps })
    }

    /// What was decided about the file, for the snapshot. Whole once the file is read to its end.
    pub fn detected(&self) -> Vec<(String, String)> {
        vec![("units".into(), "mm".into())]
    }

    /// Whole once the file is read to its end.
    pub fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The waivers that the file needed. Whole once the file is read to its end.
    pub fn waivers_used(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Iterator for Reader {
    type Item = Result<Step>;

    fn next(&mut self) -> Option<Self::Item> {
        self.steps.pop_front().map(Ok)
    }
}

/// The numbered source lines within `radius` of `line`.
pub fn lines_around(input: &Input, line: u64, radius: u64) -> Result<Vec<(u64, String)>> {
    let text = input.read_text("G-code", 512)?;
    let lines = (1u64..).zip(text.lines().map(str::to_owned));
    Ok(lines
        .filter(|(number, _)| number.abs_diff(line) <= radius)
        .collect())
}
