//! How near the arm comes to a singularity.
//!
//! Let the tool move in its worst direction at unit speed, where a turn of 1 rad counts as much as
//! a move by the arm's length in that pose. If the busiest joint must then run at `gain`, the margin
//! is the angle whose sine is 1 / `gain`. Near a straight wrist that is about the wrist's bend.

use nalgebra::{Matrix6, Vector6};

use super::positions::Waypoints;
use crate::robot::kinematics::{Chain, JointKind};
use crate::robot::series::Series;

pub struct Margins {
    /// Zero in a row that the arm passes through a singularity to arrive at.
    pub degrees: Series,
    pub first_crossing: Option<usize>,
}

impl Waypoints<'_> {
    pub fn singularity_margins(&self) -> Margins {
        let (all, only_places) = (self.configurations, only_places(self.chain));
        let (mut columns, mut last_side, mut first_crossing) = (Vec::new(), 0.0, None);
        let degrees = self.series(|row| {
            if !all.is_known(row) {
                return f64::NAN;
            }
            scaled_jacobian(self.chain, all.row(row), only_places, &mut columns);
            let side = match columns.len() {
                6 => Matrix6::from_columns(&columns).determinant(),
                _ => 0.0,
            };
            if side * std::mem::replace(&mut last_side, side) < 0.0 {
                first_crossing.get_or_insert(row);
                return 0.0;
            }
            gain(&columns).map_or(0.0, |gain| gain.recip().min(1.0).asin().to_degrees())
        });
        Margins {
            degrees,
            first_crossing,
        }
    }
}

/// Whether the arm needs all its joints to place the tool, so that turning it makes up for nothing.
fn only_places(chain: &Chain) -> bool {
    /// Nothing special, so that only an arm that is singular everywhere is singular here.
    const ANY_POSE: [f64; 3] = [0.7, 1.1, 0.4];
    /// A margin of 0.006 deg, which is a singularity but for rounding.
    const MAX_GAIN: f64 = 1e4;
    let mut columns = Vec::new();
    ANY_POSE.get(..chain.joints().len()).is_some_and(|values| {
        scaled_jacobian(chain, values, true, &mut columns);
        gain(&columns).is_some_and(|gain| gain < MAX_GAIN)
    })
}

/// With lengths in units of the tool's longest distance from a joint's axis.
fn scaled_jacobian(
    chain: &Chain,
    values: &[f64],
    only_places: bool,
    columns: &mut Vec<Vector6<f64>>,
) {
    chain.jacobian(values, columns);
    let arm_mm = columns
        .iter()
        .map(|column| column.xyz().norm())
        .fold(1.0, f64::max);
    for (column, joint) in columns.iter_mut().zip(chain.joints()) {
        if joint.variable.kind == JointKind::Revolute {
            column.fixed_rows_mut::<3>(0).unscale_mut(arm_mm);
        }
        if only_places {
            column.fixed_rows_mut::<3>(3).fill(0.0);
        }
    }
}

/// The longest row of the pseudo-inverse, or `None` at a singularity.
fn gain(columns: &[Vector6<f64>]) -> Option<f64> {
    if columns.len() > 6 {
        let gram: Matrix6<f64> = columns
            .iter()
            .map(|column| column * column.transpose())
            .sum();
        let gram = gram.cholesky()?;
        // Rounding may let a singular matrix be factored, and then only the rows' mean shows it.
        let root_mean_square = (gram.inverse().trace() / columns.len() as f64).sqrt();
        let rows = columns.iter().map(|column| gram.solve(column).norm());
        return Some(rows.fold(root_mean_square, f64::max));
    }
    // Joints that the arm lacks are padded so that they stand apart.
    let gram = Matrix6::from_fn(|a, b| match (columns.get(a), columns.get(b)) {
        (Some(a), Some(b)) => a.dot(b),
        _ => f64::from(a == b),
    });
    Some(gram.cholesky()?.inverse().diagonal().max().sqrt())
}
