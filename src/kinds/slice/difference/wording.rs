//! One finding in words.

use super::postures;
use crate::base::text::{fixed, number, printable, shortened};
use crate::kinds::slice::places::{layer_and_line, length, listed, vector};
use crate::toolpath::compare::mismatch::{Cause, Place, SpotKind, StepKind};
use crate::toolpath::line::Line;
use crate::toolpath::step::{AxisSet, Feature};

const COMMAND_WIDTH: usize = 60;
/// From this factor on, a change is not told in percent: -98% does not sound like a sixtieth.
const LARGE_FACTOR: f64 = 2.0;

/// `layer 3, line 18 (line 17 of old)`.
pub fn place([before, after]: [Place; 2], names: [&str; 2]) -> String {
    let was = match before.layer == after.layer {
        true => Line::from(before.line).to_string(),
        false => layer_and_line(before.layer, before.line),
    };
    format!(
        "{} ({was} of {})",
        layer_and_line(after.layer, after.line),
        names[0]
    )
}

pub fn command(text: &str) -> String {
    format!("`{}`", printable(&shortened(text, COMMAND_WIDTH)))
}

pub fn command_change(texts: [Option<&str>; 2]) -> String {
    match texts.map(|it| it.map(command)) {
        [Some(before), Some(after)] => format!("{after} instead of {before}"),
        [Some(before), None] => format!("{before} is gone"),
        [None, after] => format!("{} is added", after.unwrap_or_default()),
    }
}

pub fn feature(feature: Feature) -> &'static str {
    match feature {
        Feature::Unknown => "beads",
        feature => feature.name(),
    }
}

/// `+10.0%`, or `60 times lower`. `None` if one of them is zero or they differ in sign.
pub fn by_how_much([before, after]: [f64; 2]) -> Option<String> {
    let factor = after / before;
    let times = |factor: f64| fixed(factor, if factor < 10.0 { 2 } else { 1 });
    (before * after > 0.0).then(|| match factor {
        LARGE_FACTOR.. => format!("{} times higher", times(factor)),
        _ if factor <= 1.0 / LARGE_FACTOR => format!("{} times lower", times(1.0 / factor)),
        _ => format!("{:+.1}%", (factor - 1.0) * 100.0),
    })
}

/// `is 110, not 100 (+10.0%)`.
pub fn changed(values @ [before, after]: [f64; 2], unit: &str) -> String {
    let text = format!("is {}{unit}, not {}", number(after), number(before));
    match by_how_much(values) {
        Some(amount) => format!("{text} ({amount})"),
        None => text,
    }
}

/// `100 → 110`, or one of them if they read the same.
pub fn from_to([before, after]: [String; 2]) -> String {
    if before == after {
        after
    } else {
        format!("{before} → {after}")
    }
}

pub fn cause(cause: &Cause, names: [&str; 2]) -> String {
    let command = |text: &String| command(text);
    match cause {
        Cause::Position { mm } => format!("the path is {} mm off", length(*mm)),
        Cause::Moves { mm } => format!("a move is {} mm off", length(*mm)),
        Cause::Route { mm } => format!("the path takes another turn, {} mm off", length(*mm)),
        Cause::Rotary { deg } => format!("a rotary axis is {} deg off", number(*deg)),
        Cause::Posture(departure) => postures::words(departure, names),
        Cause::Steps([before, after]) if before == after => {
            format!("{} is added or lost", step(*after))
        }
        Cause::Steps([before, after]) => format!("{} instead of {}", step(*after), step(*before)),
        Cause::Commands(texts) => command_change(texts.each_ref().map(Option::as_deref)),
        Cause::Feed { mm_min } => format!("the feed {}", changed(*mm_min, " mm/min")),
        Cause::Extrusion { e } => format!("the extrusion {}", changed(*e, "")),
        Cause::Restart { e } => format!("the extra after each retraction {}", changed(*e, "")),
        Cause::Deposit { side } => format!("only {} deposits here", names[*side]),
        Cause::Tool([before, after]) => format!("a bead is laid by tool {after}, not {before}"),
        Cause::Arrival(named) => {
            let side = usize::from(named[0].without(named[1]) == AxisSet::NONE);
            let axes = axes(named[side].without(named[1 - side]));
            format!(
                "only {} moves to a stated {axes} here, from an unknown position",
                names[side]
            )
        }
        Cause::Unplaced(unknown) => {
            let side = usize::from(unknown[0].without(unknown[1]) == AxisSet::NONE);
            let axes = axes(unknown[side].without(unknown[1 - side]));
            format!(
                "only {} goes on with the part from an unknown {axes}",
                names[side]
            )
        }
        Cause::State {
            is_final, commands, ..
        } => {
            let pairs = commands.iter().map(|pair| match pair {
                [Some(before), Some(after)] if before == after => {
                    format!("{} at another place", command(after))
                }
                [Some(before), Some(after)] => command_change([Some(before), Some(after)]),
                [Some(before), None] => format!("nothing instead of {}", command(before)),
                [None, after] => after.as_ref().map_or(String::new(), command),
            });
            let subject = if *is_final {
                "the job ends"
            } else {
                "a bead is laid"
            };
            format!("{subject} after {}", listed(&pairs.collect::<Vec<_>>()))
        }
        Cause::Spot {
            kind,
            at,
            amounts,
            gap_mm,
        } => {
            let (side, at) = (usize::from(amounts[1] > amounts[0]), vector(&at.coords));
            match (kind, gap_mm.filter(|_| amounts[1 - side] == 0.0)) {
                (SpotKind::Blob, _) => format!(
                    "the extrusion on the spot at {at} {}",
                    changed(*amounts, "")
                ),
                (SpotKind::Lack, _) => format!(
                    "the retraction at {at} that is not undone before the next bead {}",
                    changed(*amounts, "")
                ),
                (SpotKind::Hole, Some(mm)) => format!(
                    "{} plunges to {at}, {} mm from any such plunge of {}",
                    names[side],
                    length(mm),
                    names[1 - side]
                ),
                (SpotKind::Hole, None) => {
                    format!(
                        "the count of plunges to {at} with this tool, state and feed {}",
                        changed(*amounts, "")
                    )
                }
            }
        }
        Cause::Stray { side, mm } => {
            let (own, other, mm) = (names[*side], names[1 - side], length(*mm));
            format!("a bead of {own} is {mm} mm from any bead of {other}")
        }
        Cause::Surplus { side, length_mm } => {
            let (own, other, mm) = (names[*side], names[1 - side], length(*length_mm));
            format!("{mm} mm of bead is laid more often in {own} than in {other}")
        }
        Cause::Layer { side } => format!("a layer is only in {}", names[*side]),
    }
}

fn axes(axes: AxisSet) -> String {
    let names = axes.names().collect::<Vec<_>>().join(", ");
    match names.rsplit_once(", ") {
        Some((first, last)) => format!("{first} and {last}"),
        None => names,
    }
}

fn step(kind: StepKind) -> &'static str {
    match kind {
        StepKind::Rapid => "a rapid move",
        StepKind::Linear => "a feed move",
        StepKind::Arc => "an arc",
        StepKind::Home => "homing",
        StepKind::Joint => "a move to joint values",
        StepKind::Command => "a command",
        StepKind::End => "the end of the job",
    }
}
