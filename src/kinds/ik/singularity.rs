//! How near the arm comes to a singularity.
//!
//! Let the tool move in its worst direction at unit speed, where a turn of 1 rad counts as much as
//! a move by the arm's length in that pose. If the busiest joint must then run at `gain`, the margin
//! is the angle whose sine is 1 / `gain`. Near a straight wrist that is about the wrist's bend.

use nalgebra::{Matrix6, Vector6};

use super::checks::Audit;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::findings::arm::series::Series;
use crate::findings::arm::wording::configuration;
use crate::findings::{Check, Draw};
use crate::robot::kinematics::{Chain, JointKind};

impl Audit<'_> {
    pub(super) fn singularity(&mut self, limit: f64) -> Result<()> {
        let (all, mut columns, mut last_side) =
            (&self.subject.solution.configurations, Vec::new(), 0.0);
        let mut first_crossing = None;
        let only_places = only_places(self.chain);
        // Negated, so that the highest is the worst.
        let mut margins = Series::of(all.len(), |row| {
            if !self.solution.is_solved(row) {
                return f64::NAN;
            }
            scaled_jacobian(self.chain, all.row(row), only_places, &mut columns);
            let side = if columns.len() == 6 {
                Matrix6::from_columns(&columns).determinant()
            } else {
                0.0
            };
            if side * std::mem::replace(&mut last_side, side) < 0.0 {
                first_crossing.get_or_insert(row);
                return -0.0;
            }
            -gain(&columns).map_or(0.0, |gain| gain.recip().min(1.0).asin().to_degrees())
        });
        let limit = limit.to_degrees();
        let standing = margins.judged(-limit, "singularity", "a waypoint")?;
        let headline = match first_crossing == Some(standing.row) {
            true => "The arm passes through a singularity to arrive".to_owned(),
            false => format!(
                "The arm is {} deg from a singularity",
                number(-standing.value)
            ),
        };
        let lines = vec![
            headline,
            format!(
                "Its joints are {}.",
                configuration(self.chain.joints(), all.row(standing.row))
            ),
        ];
        self.report(
            Check::at_least("singularity", -standing.value, limit, "deg"),
            &standing,
            self.noise_deg(),
            lines,
        );
        if self.draw == Draw::Figures {
            margins.0.iter_mut().for_each(|margin| *margin = -*margin);
            self.chart(&margins, "margin to a singularity", "deg", limit);
        }
        Ok(())
    }
}

/// Whether the arm needs all its joints to place the tool, so that turning it makes up for nothing.
fn only_places(chain: &Chain) -> bool {
    /// Nothing special, so that only an arm that is singular everywhere is singular here.
    const ANY_POSE: [f64; 3] = [0.7, 1.1, 0.4];
    let mut columns = Vec::new();
    ANY_POSE.get(..chain.joints().len()).is_some_and(|values| {
        scaled_jacobian(chain, values, true, &mut columns);
        gain(&columns).is_some_and(|gain| gain < 1e4)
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
        _ => f64::from(u8::from(a == b)),
    });
    Some(gram.cholesky()?.inverse().diagonal().max().sqrt())
}
