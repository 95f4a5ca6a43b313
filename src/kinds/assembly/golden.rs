//! The golden: every model's link poses, and the bodies that its file gives it, as CSV.

use std::collections::{HashMap, HashSet};

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::difference::{Changes, What};
use super::landmarks::{CAPSULE_ENDS, MESH, landmarks};
use super::model::Variant;
use crate::base::decimal::Places;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, printable};
use crate::findings::Difference;
use crate::findings::bodies::{amount, listed};

use crate::robot::kinematics::{Pose, PoseError, Tolerance};

const MAX_MIB: u64 = 1024;
const MAX_SUMMARY_LINES: usize = 60;

/// A link in a pose, in mm; or one of the [`landmarks`] of a body, in its link's frame.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Row {
    variant: String,
    model: String,
    /// For a body, the landmark's name.
    pose: String,
    link: String,
    capsule: String,
    x: f64,
    y: f64,
    z: f64,
    qw: Option<f64>,
    qx: Option<f64>,
    qy: Option<f64>,
    qz: Option<f64>,
    radius: Option<f64>,
}

impl Row {
    /// With whether it has an orientation. `None` for the end of a capsule.
    pub fn link_pose(&self) -> Option<(Pose, bool)> {
        let is_link = self.radius.is_none();
        is_link.then(|| (self.placement(), self.qw.is_some()))
    }

    pub fn key(&self) -> [&str; 5] {
        [
            &self.variant,
            &self.model,
            if self.is_of_mesh() { MESH } else { &self.pose },
            &self.link,
            &self.capsule,
        ]
    }

    fn is_of_mesh(&self) -> bool {
        self.radius.is_some() && self.pose.starts_with(MESH)
    }

    fn is_of_capsule(&self) -> bool {
        CAPSULE_ENDS.contains(&self.pose.as_str())
    }

    fn owner(&self) -> String {
        format!("{} {}", self.variant, self.model)
            .trim_start()
            .to_owned()
    }

    fn name(&self) -> String {
        let Self {
            pose,
            link,
            capsule,
            ..
        } = self;
        match self.radius {
            None => format!("{}: {link} in {pose}", self.owner()),
            Some(_) if self.is_of_capsule() => format!(
                "{}: capsule {capsule} on {link}, end `{pose}`",
                self.owner()
            ),
            Some(_) if self.is_of_mesh() => format!("{}: shape {capsule} on {link}", self.owner()),
            Some(_) => format!("{}: shape {capsule} on {link}, {pose}", self.owner()),
        }
    }

    fn placement(&self) -> Pose {
        let [x, y, z] = [self.qx, self.qy, self.qz].map(Option::unwrap_or_default);
        let rotation =
            UnitQuaternion::from_quaternion(Quaternion::new(self.qw.unwrap_or(1.0), x, y, z));
        Pose::from_parts([self.x, self.y, self.z].into(), rotation)
    }

    fn position(&self) -> String {
        triple(&self.placement().translation.vector)
    }

    fn label(&self) -> (&str, impl FnOnce() -> String) {
        (&self.variant, || self.name())
    }

    fn changes_from<'a>(&'a self, old: &Self, tolerance: Tolerance, changes: &mut Changes<'a>) {
        let PoseError { mm, rad } = PoseError::between(&old.placement(), &self.placement());
        if self.is_of_mesh() && old.pose != self.pose {
            return changes.add(What::Mesh, 0.0, self.label(), || {
                "another mesh, which may differ anywhere within its bounds".to_owned()
            });
        }
        let radii = [old, self].map(|it| it.radius.unwrap_or(0.0));
        let growth = (radii[1] - radii[0]).abs();
        let is_beyond = |size: f64, limit: f64| size > limit || size.is_nan();
        // A capsule's surface moves by both at once.
        if is_beyond(mm + growth, tolerance.mm) {
            let counts = |own: f64, other: f64| {
                is_beyond(own, tolerance.mm) || own > 0.0 && !is_beyond(other, tolerance.mm)
            };
            if counts(mm, growth) {
                let values = || format!("{} → {} mm", old.position(), self.position());
                changes.add(What::Position, mm, self.label(), values);
            }
            if counts(growth, mm) {
                let values = || radii.map(|it| amount(it, "mm")).join(" → ");
                changes.add(What::Radius, growth, self.label(), values);
            }
        }
        if old.qw.is_some() != self.qw.is_some() {
            let has = if self.qw.is_some() { "an" } else { "no" };
            changes.add(What::Oriented, 0.0, self.label(), || {
                format!("now has {has} orientation")
            });
        } else if is_beyond(rad, tolerance.rad) {
            let rpy = |it: &Self| {
                let angles = <[f64; 3]>::from(it.placement().rotation.euler_angles());
                triple(&angles.map(f64::to_degrees).into())
            };
            let values = || format!("rpy {} → {} deg", rpy(old), rpy(self));
            changes.add(What::Orientation, rad.to_degrees(), self.label(), values);
        }
    }
}

fn triple(vector: &Vector3<f64>) -> String {
    let [x, y, z] = [vector.x, vector.y, vector.z].map(|value| Places(value, 3));
    format!("({x}, {y}, {z})")
}

/// `models` has an entry for each of `variants`.
pub fn rows(variants: &[Variant], models: &[Vec<Bodies>]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (variant, bodies) in variants
        .iter()
        .zip(models)
        .flat_map(|(a, b)| b.iter().map(move |b| (a, b)))
    {
        let model = bodies.model;
        let row = |pose: &str, link: usize, at: &Vector3<f64>| Row {
            variant: variant.name.clone(),
            model: model.name.clone(),
            pose: pose.to_owned(),
            link: model.frames[link].name.clone(),
            x: at.x,
            y: at.y,
            z: at.z,
            ..Row::default()
        };
        for (index, pose) in variant.poses.iter().enumerate() {
            for (link, _) in model.named_frames() {
                let Pose {
                    rotation,
                    translation,
                } = model.link_pose(index, link);
                let parts = [rotation.w, rotation.i, rotation.j, rotation.k];
                let [qw, qx, qy, qz] = parts.map(|part| model.is_oriented.then_some(part));
                rows.push(Row {
                    qw,
                    qx,
                    qy,
                    qz,
                    ..row(&pose.name, link, &translation.vector)
                });
            }
        }
        for body in bodies
            .list
            .iter()
            .filter(|body| body.is_from_model() || body.solid.surface().is_some())
        {
            let (radius, points) = landmarks(&body.solid);
            for (name, point) in points {
                rows.push(Row {
                    capsule: body.name.clone(),
                    radius: Some(radius),
                    ..row(&name, body.link, &point.coords)
                });
            }
        }
    }
    rows
}

/// The golden, and what [`read`] gives for it.
pub fn write(rows: Vec<Row>) -> Result<(Input, Vec<Row>)> {
    let trouble = |error: &dyn std::error::Error| {
        Problem::new(format!("the golden cannot be written: {error}"))
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| writer.serialize(row))
        .map_err(|it| trouble(&it))?;
    let bytes = writer.into_inner().map_err(|it| trouble(&it))?;
    // Reading refuses a NUL and changes a carriage return, and a name may hold either.
    let reads_the_same =
        bytes.len() as u64 <= MAX_MIB << 20 && memchr::memchr2(0, b'\r', &bytes).is_none();
    let golden = Input::from_bytes("link poses", bytes);
    let rows = if reads_the_same { rows } else { read(&golden)? };
    Ok((golden, rows))
}

pub fn read(golden: &Input) -> Result<Vec<Row>> {
    let text = golden.read_text("an assembly's golden", MAX_MIB)?;
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.collect::<Result<_, _>>().map_err(|error| {
        Problem::new(format!("is not the golden of an assembly: {error}")).in_file(golden.name())
    })
}

/// A line for each model of each variant, and every position if there are few.
pub fn summarize(rows: &[Row]) -> Vec<String> {
    let groups: Vec<_> = rows.chunk_by(|a, b| a.key()[..2] == b.key()[..2]).collect();
    let lists_all = groups.len() + rows.len() <= MAX_SUMMARY_LINES;
    let mut lines = Vec::new();
    for group in groups.iter().take(MAX_SUMMARY_LINES) {
        let (links, ends) = group.split_at(group.partition_point(|row| row.radius.is_none()));
        let Some(first) = links.chunk_by(|a, b| a.pose == b.pose).next() else {
            continue;
        };
        let counts = [
            (first.len(), "link"),
            (links.len() / first.len(), "pose"),
            (
                ends.iter().filter(|it| it.is_of_capsule()).count() / 2,
                "capsule",
            ),
            (
                ends.chunk_by(|a, b| a.key()[3..] == b.key()[3..])
                    .filter(|it| !it[0].is_of_capsule())
                    .count(),
                "other shape",
            ),
        ];
        let counts = counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|it| counted(it.0, it.1));
        let mut line = format!("{}: {}", group[0].owner(), listed(counts));
        if !lists_all {
            let last = &first[first.len() - 1];
            let sum: Vector3<f64> = links
                .iter()
                .map(|row| Vector3::new(row.x, row.y, row.z))
                .sum();
            let mean = triple(&(sum / links.len() as f64));
            line += &format!(
                "; {} in {} at {} mm; mean {mean} mm",
                last.link,
                last.pose,
                last.position()
            );
        }
        lines.push(line);
        let listing = links.iter().filter(|_| lists_all);
        lines.extend(
            listing.map(|row| format!("  {} in {} at {} mm", row.link, row.pose, row.position())),
        );
    }
    if groups.len() > MAX_SUMMARY_LINES {
        lines.push(format!("and {} more", groups.len() - MAX_SUMMARY_LINES));
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// `None` if both have the same rows, in any order, each within `tolerance`.
pub fn compare(approved: &[Row], new: &[Row], tolerance: Tolerance) -> Option<Difference> {
    let mut unmatched: HashMap<_, _> = approved.iter().map(|row| (row.key(), row)).collect();
    let approved_poses: HashSet<_> = approved.iter().map(|row| row.pose.as_str()).collect();
    let mut changes = Changes::default();
    let poses: HashSet<_> = new.iter().map(|row| row.pose.as_str()).collect();
    for row in new {
        // Goldens before format 3 spell a table's pose `0.10` as `0.1`.
        let as_number = || {
            let plain = row.pose.parse::<f64>().ok()?.to_string();
            let mut key = row.key();
            key[2] = approved_poses
                .get(plain.as_str())
                .filter(|it| !poses.contains(*it))?;
            Some(key)
        };
        let old = unmatched.remove(&row.key());
        let Some(old) = old.or_else(|| unmatched.remove(&as_number()?)) else {
            changes.add(What::Added, 0.0, row.label(), String::new);
            continue;
        };
        row.changes_from(old, tolerance, &mut changes);
    }
    for row in approved
        .iter()
        .filter(|it| unmatched.contains_key(&it.key()))
    {
        changes.add(What::Lost, 0.0, row.label(), String::new);
    }
    changes.difference([approved.len(), new.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_that_an_older_golden_respelled_is_the_same_pose() {
        let is_same = |approved: &[&str], new: &[&str]| {
            let [approved, new] = [approved, new].map(|poses| {
                let row = |pose: &&str| Row {
                    pose: (*pose).to_owned(),
                    ..Row::default()
                };
                Vec::from_iter(poses.iter().map(row))
            });
            compare(&approved, &new, Tolerance { mm: 0.0, rad: 0.0 }).is_none()
        };
        assert!(is_same(&["0.1", "7"], &["0.10", "007"]));
        assert!(!is_same(&["0.10"], &["0.1"]));
        assert!(!is_same(&["0.1"], &["0.10", "0.1"]));
    }

    #[test]
    fn a_capsules_move_and_growth_count_together_and_are_told_apart() {
        let sorts = |x, growth: f64| {
            let end = |x, radius| Row {
                x,
                radius: Some(radius),
                ..Row::default()
            };
            let tolerance = Tolerance { mm: 1.0, rad: 0.0 };
            let found = compare(&[end(0.0, 8.0)], &[end(x, 8.0 + growth)], tolerance);
            let sorts = found.into_iter().flat_map(|it| it.sorts);
            Vec::from_iter(sorts.map(|it| (it.name, it.value.unwrap())))
        };
        assert_eq!(sorts(0.5, 0.5), []);
        assert_eq!(sorts(0.75, 0.5), [("position", 0.75), ("radius", 0.5)]);
        assert_eq!(sorts(0.25, -4.0), [("radius", 4.0)]);
        assert_eq!(sorts(90.0, 2.0), [("position", 90.0), ("radius", 2.0)]);
    }
}
