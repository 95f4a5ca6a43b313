//! Names the mistake behind a position error, where one simple mistake explains every row.

use nalgebra::{Point3, Vector3};

use super::Configurations;
use super::wording::point_mm;
use crate::robot::kinematics::{Chain, JointKind, Pose};

/// An explanation may leave this much of the worst error, or else the check's limit.
const LEFT_OVER: f64 = 0.02;

/// FK against the points that it should meet, both in one frame. A row whose pose is NaN is passed over.
pub struct Evidence<'a> {
    /// Gives poses in the same frame.
    pub chain: &'a Chain,
    pub configurations: &'a Configurations,
    pub poses: &'a [Pose],
    pub points: &'a [Point3<f64>],
    /// What `points` are, such as `the targets`.
    pub noun: &'a str,
    /// Where that frame is in the robot's base frame, if it is another, and `None` if it moves.
    pub base_from_frame: Option<Pose>,
    pub tool_mm: Vector3<f64>,
    pub worst_mm: f64,
    pub limit_mm: f64,
}

type PointMap = fn(Vector3<f64>) -> Vector3<f64>;

const POINT_MAPS: [(PointMap, &str); 7] = [
    (
        |p| p * 1000.0,
        "times 1000: metres and millimetres are mixed up",
    ),
    (
        |p| p / 1000.0,
        "divided by 1000: metres and millimetres are mixed up",
    ),
    (
        |p| p * 25.4,
        "times 25.4: inches and millimetres are mixed up",
    ),
    (
        |p| p / 25.4,
        "divided by 25.4: inches and millimetres are mixed up",
    ),
    (|p| p.xzy(), "with Y and Z swapped: (x, z, y)"),
    (
        |p| Vector3::new(p.x, p.z, -p.y),
        "with Y and Z swapped, from Z-up to Y-up: (x, z, -y)",
    ),
    (
        |p| Vector3::new(p.x, -p.z, p.y),
        "with Y and Z swapped, from Y-up to Z-up: (x, -z, y)",
    ),
];

impl Evidence<'_> {
    pub fn diagnosis(&self) -> Option<String> {
        let named = self.point_faults().into_iter().chain(self.joint_faults());
        let best = named.min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|it| it.1).or_else(|| self.constant_offset())
    }

    fn rows(&self) -> impl Iterator<Item = usize> {
        let rows = 0..self.poses.len().min(self.points.len());
        rows.filter(|&row| !self.poses[row].translation.x.is_nan())
    }

    fn error(&self, row: usize) -> Vector3<f64> {
        self.poses[row].translation.vector - self.points[row].coords
    }

    /// The most that an explanation leaves in any row, if that is little enough.
    fn fit(&self, mut left: impl FnMut(usize) -> Vector3<f64>) -> Option<f64> {
        let allowed = self
            .limit_mm
            .max(LEFT_OVER * self.worst_mm)
            .min(self.worst_mm / 4.0);
        self.rows().try_fold(0.0, |most: f64, row| {
            let left = left(row).norm();
            (left <= allowed).then(|| most.max(left))
        })
    }

    fn point_faults(&self) -> Vec<(f64, String)> {
        let noun = self.noun;
        let placed = self
            .base_from_frame
            .filter(|pose| *pose != Pose::identity());
        let reached = |row: usize| Point3::from(self.poses[row].translation.vector);
        let mut faults = Vec::new();
        let mut consider =
            |fit: Option<f64>, text: String| faults.extend(fit.map(|fit| (fit, text)));
        for (map, how) in POINT_MAPS {
            let fit = self.fit(|row| reached(row).coords - map(self.points[row].coords));
            consider(fit, format!("FK gives {noun} {how}."));
            if let Some(base) = placed {
                let fit = self.fit(|row| {
                    (base * reached(row)).coords - map((base * self.points[row]).coords)
                });
                consider(fit, format!("In the base frame, FK gives {noun} {how}."));
            }
        }
        if let Some(base) = placed {
            let fit = self.fit(|row| base * reached(row) - self.points[row]);
            consider(
                fit,
                format!("The placement was left out: {noun} were taken to be in the base frame."),
            );
        }
        for (sign, how) in [(1.0, "left out"), (-1.0, "counted twice")] {
            let offset = self.tool_mm * sign;
            let fit = self.fit(|row| self.error(row) - self.poses[row].rotation * offset);
            let offset = point_mm(&offset);
            consider(
                fit,
                format!(
                    "The error is a constant offset of {offset} in the tool frame: the tool was {how}."
                ),
            );
        }
        faults
    }

    fn joint_faults(&self) -> Vec<(f64, String)> {
        let joints = self.chain.joints();
        let angles_times = |factor: f64| {
            let factors = joints.iter().map(|it| {
                if it.variable.kind == JointKind::Revolute {
                    factor
                } else {
                    1.0
                }
            });
            factors.collect::<Vec<_>>()
        };
        let mut readings = vec![
            (
                angles_times(1f64.to_radians()),
                "the angles divided by 57.3: degrees and radians are mixed up".to_owned(),
            ),
            (
                angles_times(1f64.to_degrees()),
                "the angles times 57.3: degrees and radians are mixed up".to_owned(),
            ),
        ];
        for (index, joint) in joints.iter().enumerate() {
            let mut factors = angles_times(1.0);
            factors[index] = -1.0;
            readings.push((
                factors,
                format!("the sign of {} reversed", joint.variable.name),
            ));
        }
        let mut values = Vec::new();
        let fault = |(factors, how): (Vec<f64>, String)| {
            let fit = self.fit(|row| {
                values.clear();
                values.extend(
                    self.configurations
                        .row(row)
                        .iter()
                        .zip(&factors)
                        .map(|(a, b)| a * b),
                );
                self.chain.pose(&values).translation.vector - self.points[row].coords
            })?;
            Some((fit, format!("FK meets {} with {how}.", self.noun)))
        };
        readings.into_iter().filter_map(fault).collect()
    }

    fn constant_offset(&self) -> Option<String> {
        // Any one error is constant.
        let count = Some(self.rows().count()).filter(|&count| count > 1)?;
        let constant = |error: &dyn Fn(usize) -> Vector3<f64>| {
            let mean = self.rows().map(error).sum::<Vector3<f64>>() / count as f64;
            self.fit(|row| error(row) - mean).map(|_| mean)
        };
        let in_frame = constant(&|row| self.error(row)).map(|offset| match self.base_from_frame {
            Some(base) => format!("{} in the base frame", point_mm(&(base * offset))),
            None => format!("{} in the plate's frame", point_mm(&offset)),
        });
        let in_tool = constant(&|row| self.poses[row].inverse_transform_vector(&self.error(row)));
        let in_tool = in_tool.map(|offset| format!("{} in the tool frame", point_mm(&offset)));
        let offset = match (in_frame, in_tool) {
            (Some(frame), Some(tool)) => format!("{frame}, or equally {tool}"),
            (frame, tool) => frame.or(tool)?,
        };
        Some(format!(
            "The error, FK less {}, is a constant offset of {offset}.",
            self.noun
        ))
    }
}
