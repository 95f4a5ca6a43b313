//! Names the mistake behind a position error, where one simple mistake explains every row.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Point3, Rotation3, Vector3};

use super::kinematics::{Chain, ChainJoint, Configurations, JointKind, Pose};
use super::series::WorstRow;
use crate::base::units::{MM_PER_INCH, MM_PER_METRE};

/// An explanation may leave this share of the worst error, or else the check's limit.
const LEFT_OVER: f64 = 0.02;
/// But no more than this share, or any guess would explain an error that is just past its limit.
const MAX_LEFT_OVER: f64 = 0.25;
/// Every pair of joints is tried for a coupling.
const MAX_COUPLED_JOINTS: usize = 24;
/// An angle or a factor is fitted to a sample of the rows, and then held against all.
const FITTED_ROWS: usize = 32;
const MIN_FITTED_ROWS: usize = 3;
const FITTING_STEPS: usize = 12;
/// It is rounded to what a message shows before it is tried, so the message is what was proved.
pub const FITTED_DECIMALS: usize = 6;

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
    /// Of the errors, in mm.
    pub worst: &'a WorstRow,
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
    /// FK meets the points if `factor` times the value of `by` is added to that of `driven`.
    Coupling {
        driven: String,
        by: String,
        factor: f64,
        /// The robot has some coupling already.
        is_further: bool,
    },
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
    SwapXAndY,
    /// This axis is negated.
    Mirror(usize),
    /// About this axis, by so many radians.
    Turn(usize, f64),
}

impl PointMap {
    const ALL: [Self; 18] = [
        Self::MetresToMm,
        Self::MmToMetres,
        Self::InchesToMm,
        Self::MmToInches,
        Self::SwapYAndZ,
        Self::ZUpToYUp,
        Self::YUpToZUp,
        Self::SwapXAndY,
        Self::Mirror(0),
        Self::Mirror(1),
        Self::Mirror(2),
        Self::Turn(2, PI),
        Self::Turn(2, FRAC_PI_2),
        Self::Turn(2, -FRAC_PI_2),
        Self::Turn(0, PI),
        Self::Turn(1, PI),
        Self::Turn(1, FRAC_PI_2),
        Self::Turn(1, -FRAC_PI_2),
    ];

    fn apply(self, mut p: Point3<f64>) -> Point3<f64> {
        match self {
            Self::MetresToMm => p * MM_PER_METRE,
            Self::MmToMetres => p / MM_PER_METRE,
            Self::InchesToMm => p * MM_PER_INCH,
            Self::MmToInches => p / MM_PER_INCH,
            Self::SwapYAndZ => p.xzy(),
            Self::ZUpToYUp => Point3::new(p.x, p.z, -p.y),
            Self::YUpToZUp => Point3::new(p.x, -p.z, p.y),
            Self::SwapXAndY => p.yxz(),
            Self::Mirror(axis) => {
                p[axis] = -p[axis];
                p
            }
            Self::Turn(axis, angle) => {
                Rotation3::from_axis_angle(&Vector3::ith_axis(axis), angle) * p
            }
        }
    }
}

/// A mistake that explains every row.
pub struct Explanation {
    pub mistake: Mistake,
    /// The worst error that is left.
    pub left_over_mm: f64,
}

impl Mismatch<'_> {
    /// All that bring every row within the limit, since the rows cannot tell those apart; or else
    /// the one that leaves the least. A mistake with a free amount counts only if no plain one does.
    pub fn explanations(&self) -> Vec<Explanation> {
        let holds = |it: &Explanation| it.left_over_mm <= self.limit_mm;
        let plain = self.in_points().into_iter().chain(self.in_joints());
        let mut found = Vec::from_iter(plain.flatten());
        if found.is_empty() {
            found.extend(self.constant_offset());
        }
        if !found.iter().any(holds) {
            found.extend(self.fitted().into_iter().flatten().filter(holds));
        }
        if found.iter().any(holds) {
            found.retain(holds);
        } else {
            found.sort_by(|a, b| a.left_over_mm.total_cmp(&b.left_over_mm));
            found.truncate(1);
        }
        found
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
            .max(LEFT_OVER * self.worst.value)
            .min(MAX_LEFT_OVER * self.worst.value);
        // Most guesses fail at the worst row.
        let mut rows = [self.worst.row].into_iter().chain(self.rows());
        rows.try_fold(0.0, |most: f64, row| {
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

    fn placement(&self) -> Option<Pose> {
        self.base_from_frame.filter(|it| *it != Pose::identity())
    }

    /// What is left of a row's error after `map`, which works in the frame that `seen` leads to.
    fn after_map(&self, map: PointMap, seen: &Pose, row: usize) -> Vector3<f64> {
        seen * Point3::from(self.poses[row].translation.vector) - map.apply(seen * self.points[row])
    }

    /// In the points' own frame, or else in the base's. `map` gets the way to that frame.
    fn mapped(&self, map: impl Fn(&Pose) -> Option<PointMap>) -> Option<Explanation> {
        let seen_from = |seen: Pose, mistake: fn(PointMap) -> Mistake| {
            let map = map(&seen)?;
            self.explained_by(mistake(map), |row| self.after_map(map, &seen, row))
        };
        let own = seen_from(Pose::identity(), Mistake::Mapped);
        let in_base = self
            .placement()
            .and_then(|it| seen_from(it, Mistake::MappedInBase));
        match own.as_ref().zip(in_base.as_ref()) {
            Some((a, b)) if a.left_over_mm > self.limit_mm.max(b.left_over_mm) => in_base,
            _ => own.or(in_base),
        }
    }

    fn in_points(&self) -> Vec<Option<Explanation>> {
        let placed = self.placement();
        let reached = |row: usize| Point3::from(self.poses[row].translation.vector);
        let mut tried = Vec::from(PointMap::ALL.map(|map| self.mapped(|_| Some(map))));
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
        for pair in self.pairs() {
            tried.extend([-1.0, 1.0].map(|factor| self.coupled(pair, factor)));
        }
        tried
    }

    /// Each `[driven, by]`. If `by` stood still, a coupling could as well be an offset.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let (joints, all) = (self.chain.joints().len(), self.configurations);
        let moves = |&by: &usize| {
            let value = all.row(self.worst.row)[by];
            joints <= MAX_COUPLED_JOINTS && self.rows().any(|row| all.row(row)[by] != value)
        };
        let pairs = (0..joints).filter(moves);
        let pairs = pairs.flat_map(|by| (0..joints).map(move |driven| [driven, by]));
        pairs.filter(|[driven, by]| driven != by).collect()
    }

    fn after_coupling(&self, [driven, by]: [usize; 2], factor: f64, row: usize) -> Vector3<f64> {
        let mut values = self.configurations.row(row).to_vec();
        values[driven] += factor * values[by];
        self.chain.pose(&values).translation.vector - self.points[row].coords
    }

    fn coupled(&self, pair: [usize; 2], factor: f64) -> Option<Explanation> {
        let joints = self.chain.joints();
        let [driven, by] = pair.map(|it| joints[it].variable.name.clone());
        let mistake = Mistake::Coupling {
            driven,
            by,
            factor,
            is_further: joints.iter().any(|it| it.position.terms.len() > 1),
        };
        self.explained_by(mistake, |row| self.after_coupling(pair, factor, row))
    }

    /// A turn by any angle, and a coupling by any factor.
    fn fitted(&self) -> Vec<Option<Explanation>> {
        let step = self.rows().count().div_ceil(FITTED_ROWS).max(1);
        let mut sample = Vec::from_iter(self.rows().step_by(step));
        sample.dedup_by_key(|row| self.points[*row]);
        if sample.len() < MIN_FITTED_ROWS {
            return Vec::new();
        }
        let turn = |axis| {
            self.mapped(|seen| {
                let map = |degrees: f64| PointMap::Turn(axis, degrees.to_radians());
                let left = |degrees, row| self.after_map(map(degrees), seen, row);
                let degrees = least_squares(&sample, [0.0, 120.0, -120.0], left)?;
                Some(map((degrees + 180.0).rem_euclid(360.0) - 180.0))
            })
        };
        let coupling = |pair| {
            let left = |factor, row| self.after_coupling(pair, factor, row);
            self.coupled(pair, least_squares(&sample, [0.0, 2.0, -2.0], left)?)
        };
        let couplings = self.pairs().into_iter().map(coupling);
        [2, 0, 1].into_iter().map(turn).chain(couplings).collect()
    }

    fn constant_offset(&self) -> Option<Explanation> {
        // Any one error is constant.
        let count = Some(self.rows().count()).filter(|&count| count > 1)?;
        let constant = |error: &dyn Fn(usize) -> Vector3<f64>| {
            let mean = self.rows().map(error).sum::<Vector3<f64>>() / count as f64;
            self.fit(|row| error(row) - mean).map(|left| (mean, left))
        };
        let in_frame = constant(&|row| self.error(row));
        let in_tool = constant(&|row| self.poses[row].inverse_transform_vector(&self.error(row)));
        let left = in_frame.iter().chain(&in_tool).map(|it| it.1);
        let left_over_mm = left.reduce(f64::min)?;
        // One that meets the limit has no equal in one that does not.
        let is_as_good = |it: &(_, f64)| it.1 <= self.limit_mm || left_over_mm > self.limit_mm;
        let [in_frame, in_tool] = [in_frame, in_tool].map(|it| Some(it.filter(is_as_good)?.0));
        let mistake = Mistake::Offset {
            in_base: self
                .base_from_frame
                .zip(in_frame)
                .map(|(base, offset)| base * offset),
            in_plate: in_frame.filter(|_| self.base_from_frame.is_none()),
            in_tool,
        };
        Some(Explanation {
            mistake,
            left_over_mm,
        })
    }
}

/// The amount that leaves the least in `rows`, by Gauss-Newton steps from each of `starts`.
fn least_squares(
    rows: &[usize],
    starts: [f64; 3],
    left: impl Fn(f64, usize) -> Vector3<f64>,
) -> Option<f64> {
    const NUDGE: f64 = 1e-6;
    let step = |amount: f64, _| {
        let (mut along, mut steepness) = (0.0, 0.0);
        for &row in rows {
            let here = left(amount, row);
            let slope = (left(amount + NUDGE, row) - here) / NUDGE;
            (along, steepness) = (along + slope.dot(&here), steepness + slope.norm_squared());
        }
        amount - along / steepness
    };
    let scale = 10f64.powi(FITTED_DECIMALS as i32);
    let ends = starts.map(|start| ((0..FITTING_STEPS).fold(start, step) * scale).round() / scale);
    let cost = |amount: &f64| {
        rows.iter()
            .map(|&row| left(*amount, row).norm_squared())
            .sum::<f64>()
    };
    let ends = ends.into_iter().filter(|it| it.is_finite());
    ends.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
