//! Points with their normals: drawn, read, written, summed up and compared.

use std::f64::consts::TAU;

use nalgebra::Vector3;

use super::keys::{Allowed, PointDraws};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::table::{self, Layout};
use crate::base::text::number;
use crate::base::units::{Dimension, Unit, Units};
use crate::findings::listing::{extent, listing, places};
use crate::findings::robot::{point_mm, triple};
use crate::findings::sorts::one_shift;
use crate::findings::{Difference, Draw, Sort};
use crate::robot::kinematics::{Limits, Pose, angle_between_vectors, random};
use crate::robot::series::Series;
use crate::robot::tables::{self, Csv, UNIT_SLACK, size_of};
use crate::toolpath::job::Job;
use crate::toolpath::step::{Motion, Step};

pub const ROW: &str = "point";
const FIELDS: [&str; 8] = ["x", "y", "z", "position", "nx", "ny", "nz", "normal"];
const MAX_POINTS: usize = 20_000_000;

/// At least one.
#[derive(Default)]
pub struct Points {
    pub positions_mm: Vec<Vector3<f64>>,
    /// One for each, or none. As long as they were written.
    pub normals: Vec<Vector3<f64>>,
    pub has_other_columns: bool,
    pub unit_in_header: Option<Unit>,
}

impl Points {
    pub fn drawn(draws: &PointDraws, has_normals: bool) -> Self {
        let range = |[lower, upper]: [f64; 2]| Limits { lower, upper };
        let positions = random::draw(draws.seed, draws.count, &[range(draws.range_mm()); 3]);
        // An even height and an even bearing cover a sphere evenly.
        let count = if has_normals { draws.count } else { 0 };
        let normals = random::draw(
            draws.seed.wrapping_add(1),
            count,
            &[[-1.0, 1.0], [0.0, TAU]].map(range),
        );
        let normal = |it: &[f64]| {
            let (radius, (sine, cosine)) = ((1.0 - it[0] * it[0]).sqrt(), it[1].sin_cos());
            Vector3::new(radius * cosine, radius * sine, it[0])
        };
        Self {
            positions_mm: positions
                .chunks(3)
                .map(Vector3::from_column_slice)
                .collect(),
            normals: normals.chunks(2).map(normal).collect(),
            ..Self::default()
        }
    }

    pub fn of_table(input: &Input, layout: Layout) -> Result<Self> {
        layout.expect_fields(&FIELDS)?;
        let layout = Layout {
            inherits: Some(|key| FIELDS[4..].contains(&key)),
            ..layout
        };
        table::read(input, &layout, |table| {
            let normals = tables::normals_as_written(table)?;
            let has_other_columns = table.width()
                > if tables::normal_columns(table)?.0.is_some() {
                    6
                } else {
                    3
                };
            Ok(Self {
                positions_mm: tables::points(table, &[3, 6])?
                    .iter()
                    .map(|it| it.coords)
                    .collect(),
                normals: normals.unwrap_or_default(),
                has_other_columns,
                unit_in_header: tables::point_columns(table, &[3, 6])?
                    .first()
                    .and_then(|it| it.unit()),
            })
        })
    }

    /// Where each move ends. A normal is against the tool's axis, if every move gives that.
    pub fn of_job(job: &Job) -> Result<Self> {
        let (mut positions_mm, mut normals) = (Vec::new(), Vec::new());
        for step in job.steps()? {
            if let Step::Move(step) = step?
                && step.motion != Motion::Home
                && step
                    .posture
                    .as_ref()
                    .map_or(step.to != step.from, |it| !it.is_joint())
            {
                positions_mm.push(step.to.coords);
                normals.extend(
                    step.posture
                        .and_then(|it| it.attitudes[1].axis())
                        .map(|it| -*it),
                );
            }
            if positions_mm.len() > MAX_POINTS {
                return Err(Problem::new(format!(
                    "more than {MAX_POINTS} points, the limit for a case"
                )));
            }
        }
        if normals.len() < positions_mm.len() {
            normals.clear();
        }
        match positions_mm.is_empty() {
            true => Err(Problem::new("has no moves, so there are no points")),
            false => Ok(Self {
                positions_mm,
                normals,
                ..Self::default()
            }),
        }
    }

    pub fn len(&self) -> usize {
        self.positions_mm.len()
    }

    pub fn moved_by(&self, pose: &Pose) -> Self {
        Self {
            positions_mm: (self.positions_mm.iter())
                .map(|it| pose * it + pose.translation.vector)
                .collect(),
            normals: self.normals.iter().map(|it| pose * it).collect(),
            ..*self
        }
    }

    /// For the rows that both have.
    pub fn distances_mm(&self, other: &Self) -> Series {
        let pairs = self.positions_mm.iter().zip(&other.positions_mm);
        Series(pairs.map(|(a, b)| (a - b).norm()).collect())
    }

    pub fn angles_deg(&self, other: &Self) -> Series {
        let pairs = self.normals.iter().zip(&other.normals);
        Series(
            pairs
                .map(|(a, b)| angle_between_vectors(a, b).to_degrees())
                .collect(),
        )
    }

    /// By how many percent the lengths of the normals differ.
    fn stretches(&self, other: &Self) -> Series {
        let pairs = self.normals.iter().zip(&other.normals);
        Series(
            pairs
                .map(|(a, b)| 100.0 * (a.norm() / b.norm() - 1.0).abs())
                .collect(),
        )
    }

    /// The file behind `{points}`.
    pub fn csv(&self, units: Units) -> String {
        let names = ["x", "y", "z", "nx", "ny", "nz"];
        let mut csv = Csv::new(&names[..if self.normals.is_empty() { 3 } else { 6 }]);
        for (row, position) in self.positions_mm.iter().enumerate() {
            let position = position / size_of(units, Dimension::Length);
            csv.row(
                position
                    .iter()
                    .chain(self.normals.get(row).into_iter().flatten())
                    .copied(),
            );
        }
        csv.0
    }

    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![format!("points: {}", self.len())];
        lines.extend(extent(self.positions_mm.iter()));
        let header = [ROW, "x mm", "y mm", "z mm", "nx", "ny", "nz"].map(String::from);
        let header = header[..if self.normals.is_empty() { 4 } else { 7 }].to_vec();
        lines.extend(listing(header, self.len(), |row| {
            let values = [&self.positions_mm[row]]
                .into_iter()
                .chain(self.normals.get(row));
            values.flatten().map(|&it| places(it, 4)).collect()
        }));
        lines
    }

    /// `None` within the tolerance.
    pub fn difference_from(
        &self,
        approved: &Self,
        tolerance: Allowed,
        draw: Draw,
    ) -> Option<Difference> {
        let mut told = Vec::from_iter(Sort::of_count(approved.len(), self.len(), ROW, "points"));
        if self.normals.is_empty() != approved.normals.is_empty() {
            let headline = if self.normals.is_empty() {
                "the normals are gone"
            } else {
                "normals are added"
            };
            told.push((
                headline.to_owned(),
                Sort::of_all("columns", headline.to_owned(), ROW),
            ));
        }
        let (mut details, mut figures) = (Vec::new(), Vec::new());
        for (name, verb, changes, tolerance, unit) in [
            (
                "position",
                "moved",
                self.distances_mm(approved),
                tolerance.position_mm,
                "mm",
            ),
            (
                "normal",
                "turned",
                self.angles_deg(approved),
                tolerance.normal_deg,
                "deg",
            ),
            (
                "length",
                "changed in length",
                self.stretches(approved),
                100.0 * UNIT_SLACK,
                "%",
            ),
        ] {
            let Some(worst) = changes.beyond(tolerance) else {
                continue;
            };
            let noun = if name == "position" { ROW } else { "normal" };
            let phrase = format!(
                "{} {verb}, by up to {} {unit}",
                worst.share(noun),
                number(worst.value)
            );
            told.push((phrase, Sort::of_rows(name, verb, &worst, unit, ROW)));
            details.extend([('-', approved), ('+', self)].map(|(sign, it)| {
                format!("{sign} {ROW} {}: {}", worst.row + 1, it.shown(worst.row))
            }));
            let title = format!("how far each {noun} {verb}");
            figures.extend(
                (draw == Draw::Figures).then(|| changes.chart(&title, ROW, unit, vec![tolerance])),
            );
        }
        let pairs = self.positions_mm.iter().zip(&approved.positions_mm);
        let shift = matches!(&told[..], [only] if only.1.name == "position").then(|| {
            one_shift(
                &Vec::from_iter(pairs.map(|(new, old)| new - old)),
                tolerance.position_mm,
            )
        });
        Some(Difference {
            details,
            figures,
            gist: shift
                .flatten()
                .map(|it| format!("every point moved by {it}")),
            ..Difference::of(told)?
        })
    }

    pub fn shown(&self, row: usize) -> String {
        let normal = self
            .normals
            .get(row)
            .map(|it| format!(" with the normal {}", direction(it)));
        point_mm(&self.positions_mm[row]) + &normal.unwrap_or_default()
    }
}

pub fn direction(vector: &Vector3<f64>) -> String {
    triple(vector, 6)
}
