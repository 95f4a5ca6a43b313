//! Names the mistake behind a position error, where one simple mistake explains every row.

use nalgebra::{Point3, Vector3};

use super::kinematics::{Chain, ChainJoint, Configurations, JointKind, Pose};
use crate::base::units::{MM_PER_INCH, MM_PER_METRE};

/// An explanation may leave this share of the worst error, or else the check's limit.
const LEFT_OVER: f64 = 0.02;
/// But no more than this share, or any guess would explain an error that is just past its limit.
const MAX_LEFT_OVER: f64 = 0.25;

/// FK against the points that it should meet, both in one frame. A row whose pose is NaN is passed over.
pub struct Mismatch<'a> {
    /// Gives poses in the same frame.
    pub chain: &'a Chain,
    pub configurations: &'a Configurations,
    pub poses: &'a [Pose],
    pub points: &'a [Point3<f64>],
    /// Where that frame is in the robot's base frame, if it is another, and `None` if it moves.
    pub base_from_frame: Option<Pose>,
    pub tool_mm: Vector3<f64>,
    pub worst_mm: f64,
    pub limit_mm: f64,
}

/// Offsets are FK less the points, in mm.
#[derive(Debug, Clone)]
pub enum Mistake {
    /// FK gives the points after this map.
    Mapped(PointMap),
    MappedInBase(PointMap),
    PlacementLeftOut,
    /// With the offset in the tool's frame.
    ToolLeftOut(Vector3<f64>),
    ToolCountedTwice(Vector3<f64>),
    DegreesReadAsRadians,
    RadiansReadAsDegrees,
    ReversedJoint(String),
    /// In each frame in which it is constant: at least one. The plate's is tried only if it moves.
    Offset {
        in_base: Option<Vector3<f64>>,
        in_plate: Option<Vector3<f64>>,
        in_tool: Option<Vector3<f64>>,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum PointMap {
    MetresToMm,
    MmToMetres,
    InchesToMm,
    MmToInches,
    SwapYAndZ,
    ZUpToYUp,
    YUpToZUp,
}

impl PointMap {
    const ALL: [Self; 7] = [
        Self::MetresToMm,
        Self::MmToMetres,
        Self::InchesToMm,
        Self::MmToInches,
        Self::SwapYAndZ,
        Self::ZUpToYUp,
        Self::YUpToZUp,
    ];

    fn apply(self, p: Point3<f64>) -> Point3<f64> {
        match self {
            Self::MetresToMm => p * MM_PER_METRE,
            Self::MmToMetres => p / MM_PER_METRE,
            Self::InchesToMm => p * MM_PER_INCH,
            Self::MmToInches => p / MM_PER_INCH,
            Self::SwapYAndZ => p.xzy(),
            Self::ZUpToYUp => Point3::new(p.x, p.z, -p.y),
            Self::YUpToZUp => Point3::new(p.x, -p.z, p.y),
        }
    }
}

/// A mistake that explains every row.
struct Explanation {
    mistake: Mistake,
    left_over_mm: f64,
}

impl Mismatch<'_> {
    pub fn mistake(&self) -> Option<Mistake> {
        let all = self.in_points().into_iter().chain(self.in_joints());
        let best = all
            .flatten()
            .min_by(|a, b| a.left_over_mm.total_cmp(&b.left_over_mm));
        best.map(|it| it.mistake).or_else(|| self.constant_offset())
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
            .min(MAX_LEFT_OVER * self.worst_mm);
        self.rows().try_fold(0.0, |most: f64, row| {
            let left = left(row).norm();
            (left <= allowed).then(|| most.max(left))
        })
    }

    fn explained_by(
        &self,
        mistake: Mistake,
        left: impl FnMut(usize) -> Vector3<f64>,
    ) -> Option<Explanation> {
        let left_over_mm = self.fit(left)?;
        Some(Explanation {
            mistake,
            left_over_mm,
        })
    }

    fn in_points(&self) -> Vec<Option<Explanation>> {
        let placed = self
            .base_from_frame
            .filter(|pose| *pose != Pose::identity());
        let reached = |row: usize| Point3::from(self.poses[row].translation.vector);
        let mut tried = Vec::new();
        for map in PointMap::ALL {
            tried.push(self.explained_by(Mistake::Mapped(map), |row| {
                reached(row) - map.apply(self.points[row])
            }));
            if let Some(base) = placed {
                tried.push(self.explained_by(Mistake::MappedInBase(map), |row| {
                    base * reached(row) - map.apply(base * self.points[row])
                }));
            }
        }
        if let Some(base) = placed {
            tried.push(self.explained_by(Mistake::PlacementLeftOut, |row| {
                base * reached(row) - self.points[row]
            }));
        }
        let tool = self.tool_mm;
        for (mistake, offset) in [
            (Mistake::ToolLeftOut(tool), tool),
            (Mistake::ToolCountedTwice(-tool), -tool),
        ] {
            tried.push(self.explained_by(mistake, |row| {
                self.error(row) - self.poses[row].rotation * offset
            }));
        }
        tried
    }

    fn in_joints(&self) -> Vec<Option<Explanation>> {
        let joints = self.chain.joints();
        let angles_times = |factor: f64| {
            let of = |it: &ChainJoint| match it.variable.kind {
                JointKind::Revolute => factor,
                _ => 1.0,
            };
            joints.iter().map(of).collect::<Vec<_>>()
        };
        let mut values = Vec::new();
        let mut scaled = |mistake, factors: Vec<f64>| {
            self.explained_by(mistake, |row| {
                let given = self.configurations.row(row).iter();
                values.clear();
                values.extend(given.zip(&factors).map(|(a, b)| a * b));
                self.chain.pose(&values).translation.vector - self.points[row].coords
            })
        };
        let mut tried = vec![
            scaled(
                Mistake::DegreesReadAsRadians,
                angles_times(1f64.to_radians()),
            ),
            scaled(
                Mistake::RadiansReadAsDegrees,
                angles_times(1f64.to_degrees()),
            ),
        ];
        for (index, joint) in joints.iter().enumerate() {
            let mut factors = vec![1.0; joints.len()];
            factors[index] = -1.0;
            tried.push(scaled(
                Mistake::ReversedJoint(joint.variable.name.clone()),
                factors,
            ));
        }
        tried
    }

    fn constant_offset(&self) -> Option<Mistake> {
        // Any one error is constant.
        let count = Some(self.rows().count()).filter(|&count| count > 1)?;
        let constant = |error: &dyn Fn(usize) -> Vector3<f64>| {
            let mean = self.rows().map(error).sum::<Vector3<f64>>() / count as f64;
            self.fit(|row| error(row) - mean).map(|_| mean)
        };
        let in_frame = constant(&|row| self.error(row));
        let in_tool = constant(&|row| self.poses[row].inverse_transform_vector(&self.error(row)));
        in_frame.or(in_tool).map(|_| Mistake::Offset {
            in_base: self
                .base_from_frame
                .zip(in_frame)
                .map(|(base, offset)| base * offset),
            in_plate: in_frame.filter(|_| self.base_from_frame.is_none()),
            in_tool,
        })
    }
}
