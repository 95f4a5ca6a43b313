//! Bodies and their gaps, in words and as a picture.

use super::figure::{Capsule, Frame, Outline, Skeleton};
use crate::base::text::{first_of, fixed, number};
use crate::robot::collision::body::Body;
use crate::robot::collision::capsule::ROUNDING;
use crate::robot::collision::pair::{Gap, Pair};
use crate::robot::description::srdf::Mention;
use crate::robot::kinematics::Pose;

pub const UNSHAPED: &str = "the clearance of links that have a visual and no collision shape";

/// Six decimals show 10.000085 mm against 10 mm; rounding noise shows as 0.
pub fn amount(value: f64, unit: &str) -> String {
    /// Six decimals would leave a smaller value fewer than three digits.
    const MIN_FIXED: f64 = 1e-4;
    let text = match value.abs() {
        ROUNDING..MIN_FIXED => number(value),
        _ => fixed(value, 6),
    };
    format!("{text} {unit}").trim_end().to_owned()
}

pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MAX_NAMES: usize = 12;
    first_of(names, MAX_NAMES)
}

/// `mm` is the size of `gap`, as the check has it.
pub fn gap_between([a, b]: [&str; 2], pair: &Pair, gap: &Gap, mm: f64) -> String {
    let size = amount(mm.abs(), "mm");
    match gap.inside {
        Some(0) => format!("`{a}` lies inside `{b}`"),
        Some(_) => format!("`{b}` lies inside `{a}`"),
        None if mm < -ROUNDING => format!("`{a}` and `{b}` overlap by {size}"),
        None if mm == 0.0 && !pair.is_signed() => format!("`{a}` and `{b}` touch or overlap"),
        None => format!("`{a}` and `{b}` are {size} apart"),
    }
}

/// `None` if there are none.
pub fn stale_names(stale: &[&Mention]) -> Option<String> {
    let names = stale
        .iter()
        .map(|it| format!("the {} `{}` (line {})", it.sort, it.name, it.line));
    (!stale.is_empty()).then(|| format!("the SRDF names what the robot lacks: {}", listed(names)))
}

/// `frames` has the name and the parent of each link.
pub fn skeleton<'a>(
    name: &str,
    frames: impl Iterator<Item = (&'a str, Option<usize>)>,
    bodies: &[Body],
    link_poses: &[Pose],
) -> Skeleton {
    let frame = |((name, parent), pose): ((&str, _), &Pose)| Frame {
        name: name.to_owned(),
        origin: pose.translation.vector.into(),
        parent,
    };
    let mut skeleton = Skeleton {
        name: name.to_owned(),
        frames: frames.zip(link_poses).map(frame).collect(),
        ..Skeleton::default()
    };
    for Body {
        name, link, solid, ..
    } in bodies
    {
        let (name, pose) = (name.clone(), &link_poses[*link]);
        match solid.capsule().map(|it| it.moved(pose)) {
            Some(it) => skeleton.capsules.push(Capsule {
                name,
                from: it.axis[0].into(),
                to: it.axis[1].into(),
                radius: it.radius,
            }),
            None => skeleton.solids.push(Outline {
                name,
                views: [[0, 1], [0, 2], [1, 2]].map(|axes| solid.silhouette(pose, axes)),
            }),
        }
    }
    skeleton
}
