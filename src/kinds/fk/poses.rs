//! Poses as a golden: reading, summing up and comparing them.

use nalgebra::{Point3, UnitQuaternion};

use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::table::Table;
use crate::base::text::{fixed, number};
use crate::findings::listing::{extent, listing, places};
use crate::findings::robot::point_mm;
use crate::findings::sorts::one_shift;
use crate::findings::{Difference, Draw, Sort};
use crate::robot::kinematics::{Aspect, Pose, Tolerance, angle_between};
use crate::robot::series::Series;
use crate::robot::tables::{self, Csv};

/// Of the robot's own poses, a golden holds no more than this.
const MAX_GOLDEN_POSES: usize = 1000;
const ROW: &str = "pose";

#[derive(Debug, Clone)]
pub struct Poses {
    pub points: Vec<Point3<f64>>,
    pub rotations: Option<Vec<UnitQuaternion<f64>>>,
}

/// The golden of a case with no `poses`. Its header gives its unit.
pub fn golden(poses: &[Pose]) -> Input {
    let mut csv = Csv::new(&["x_mm", "y_mm", "z_mm", "qw", "qx", "qy", "qz"]);
    for Pose {
        translation: t,
        rotation: q,
    } in poses.iter().take(MAX_GOLDEN_POSES)
    {
        csv.row([t.x, t.y, t.z, q.w, q.i, q.j, q.k]);
    }
    Input::from_bytes("the robot's poses", csv.0)
}

impl Poses {
    pub fn of(poses: &[Pose]) -> Self {
        Self {
            points: poses
                .iter()
                .map(|pose| pose.translation.vector.into())
                .collect(),
            rotations: Some(poses.iter().map(|pose| pose.rotation).collect()),
        }
    }

    pub fn read(table: &Table) -> Result<Self> {
        Ok(Self {
            points: tables::points(table, &[3, 7])?,
            rotations: tables::rotations(table)?,
        })
    }

    /// In the unit that `aspect` is shown in, for the rows that both have. `None` if one lacks it.
    pub fn distances_to(&self, other: &Self, aspect: Aspect) -> Option<Series> {
        let rows = self.points.len().min(other.points.len());
        Some(match aspect {
            Aspect::Position => {
                Series::of(rows, |row| (self.points[row] - other.points[row]).norm())
            }
            Aspect::Orientation => {
                let (ours, theirs) = self.rotations.as_ref().zip(other.rotations.as_ref())?;
                Series::of(rows, |row| {
                    angle_between(&theirs[row], &ours[row]).to_degrees()
                })
            }
        })
    }

    /// An orientation is listed as the tool's axes, which unlike angles have no seam for noise to cross.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![format!("poses: {}", self.points.len())];
        lines.extend(extent(self.points.iter().map(|it| &it.coords)));
        let mut header = vec![ROW, "x mm", "y mm", "z mm"];
        header.extend(self.rotations.iter().flat_map(|_| ["tool Z", "tool X"]));
        lines.extend(listing(
            header.into_iter().map(String::from).collect(),
            self.points.len(),
            |row| {
                let mut cells: Vec<_> = self.points[row].iter().map(|&mm| places(mm, 4)).collect();
                for matrix in self
                    .rotations
                    .iter()
                    .map(|all| all[row].to_rotation_matrix().into_inner())
                {
                    let axis = |column: usize| {
                        [0, 1, 2].map(|it| format!("{:>7}", places(matrix[(it, column)], 4)))
                    };
                    cells.extend([2, 0].map(|column| format!("({})", axis(column).join(" "))));
                }
                cells
            },
        ));
        lines
    }

    /// `None` within the tolerances.
    pub fn difference_from(
        &self,
        approved: &Self,
        tolerance: Tolerance,
        draw: Draw,
    ) -> Option<Difference> {
        let (before, now) = (approved.points.len(), self.points.len());
        let (mut told, mut details, mut figures) = (Vec::new(), Vec::new(), Vec::new());
        told.extend(Sort::of_count(before, now, ROW, "poses"));
        if approved.rotations.is_some() != self.rotations.is_some() {
            let headline = match self.rotations {
                None => "the orientations are gone",
                Some(_) => "orientations are added",
            };
            let sort = Sort::of_all(
                "columns",
                format!("{headline}, so no turn can be seen"),
                ROW,
            );
            told.push((headline.to_owned(), sort));
        }
        for (aspect, name, verb) in [
            (Aspect::Position, "position", "moved"),
            (Aspect::Orientation, "orientation", "turned"),
        ] {
            let Some(changes) = self.distances_to(approved, aspect) else {
                continue;
            };
            let (tolerance, unit) = (tolerance.shown(aspect), aspect.shown_unit());
            let Some(worst) = changes.beyond(tolerance) else {
                continue;
            };
            let (share, value, row) = (worst.share(ROW), number(worst.value), worst.row);
            told.push((
                format!(
                    "{share} {verb}, by up to {value} {unit} at {ROW} {}",
                    row + 1
                ),
                Sort::of_rows(name, verb, &worst, unit, ROW),
            ));
            for (sign, poses) in [('-', approved), ('+', self)] {
                details.push(format!(
                    "{sign} {ROW} {}: {}",
                    row + 1,
                    poses.shown(row, aspect)
                ));
            }
            if draw == Draw::Figures {
                let title = format!("how far each pose {verb}");
                figures.push(changes.chart(&title, ROW, unit, vec![tolerance]));
            }
        }
        let difference = Difference::of(told)?;
        let gist = match difference.sorts.as_slice() {
            [only] if only.name == "position" => {
                let pairs = self.points.iter().zip(&approved.points);
                let shifts = Vec::from_iter(pairs.map(|(new, old)| new - old));
                one_shift(&shifts, tolerance.mm).map(|it| format!("every pose moved by {it}"))
            }
            _ => None,
        };
        Some(Difference {
            details,
            figures,
            gist,
            ..difference
        })
    }

    fn shown(&self, row: usize, aspect: Aspect) -> String {
        match (aspect, &self.rotations) {
            (Aspect::Orientation, Some(all)) => {
                let angles = <[f64; 3]>::from(all[row].euler_angles());
                format!(
                    "rpy ({}) deg",
                    angles.map(|it| fixed(it.to_degrees(), 4)).join(", ")
                )
            }
            _ => point_mm(&self.points[row].coords),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gist_is_one_shift_of_every_pose_and_nothing_else() {
        let at = |z| Poses::of(&[1.0, 2.0, 3.0].map(|x| Pose::translation(x, 0.0, z)));
        let gist = |edit: fn(&mut Poses)| {
            let (mut new, tolerance) = (
                at(2.5),
                Tolerance {
                    mm: 0.001,
                    rad: 1e-6,
                },
            );
            edit(&mut new);
            new.difference_from(&at(0.0), tolerance, Draw::Nothing)
                .unwrap()
                .gist
        };
        assert_eq!(gist(|_| {}).unwrap(), "every pose moved by (0, 0, 2.5) mm");
        let further: [fn(&mut Poses); 4] = [
            |it| it.points[1].y += 0.01,
            |it| it.points.truncate(2),
            |it| it.rotations = None,
            |it| it.rotations = Some(vec![UnitQuaternion::from_euler_angles(0.1, 0.0, 0.0); 3]),
        ];
        assert_eq!(further.map(gist), [const { None }; 4]);
    }
}
