//! `transform` cases: a program's change of frame, held against goldpath's own.

mod checks;
mod diagnosis;
pub mod keys;
mod points;

use nalgebra::Vector3;

use self::keys::{PointSource, Transform};
use self::points::Points;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::base::table;
use crate::base::units::{Unit, Units};
use crate::case::table::TableSource;
use crate::findings::{Difference, Draw, Findings};
use crate::sources::{Placeholders, Sources};
use crate::toolpath::read::Format;

impl Kind for Transform {
    type Setup = ();
    type Output = Points;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        Transform::validate(self)
    }

    fn check_names(&self) -> Vec<&'static str> {
        let may_have_normals =
            self.checks.normal.is_some() || !matches!(self.points.value, PointSource::Random(_));
        those_set([
            ("position", true),
            ("count", true),
            ("normal", may_have_normals),
            ("round_trip", self.inverse.is_some()),
        ])
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(&self, _: &(), sources: &mut Sources, draw: Draw) -> Result<Examination<Points>> {
        let (points, reading) = self
            .points(sources)
            .map_err(|it| it.at_key(&self.points.key))?;
        let mut with = Placeholders::new();
        hand_over(&points, self.points.units, &self.result, &mut with, sources)?;

        let golden = sources
            .output(&self.result, self.result.options.extension(), &with)?
            .input;
        let result = self.read(&(), &golden)?;
        let back = match &self.inverse {
            Some(inverse) if !sources.forgoes(inverse, &["round_trip"]) => {
                Some(self.way_back(inverse, (&golden, &result), sources)?)
            }
            _ => None,
        };
        let mut findings = checks::run(self, [&points, &result], back.as_ref(), draw)?;
        findings.not_verified.extend(reading.not_verified);
        (findings.detected, findings.warnings) = (reading.detected, reading.warnings);
        Ok(Examination {
            findings,
            golden,
            output: result,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Points> {
        Points::of_table(golden, self.result.layout()).map_err(|it| it.at_key(&self.result.key))
    }

    fn summarize(&self, _: &(), output: &Points) -> Result<Vec<String>> {
        Ok(output.summary())
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Points; 2],
        _: &mut Sources,
        draw: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        Ok(new.difference_from(approved, self.tolerance(), draw))
    }
}

impl Transform {
    /// With what reading them brought up.
    fn points(&self, sources: &mut Sources) -> Result<(Points, Findings)> {
        let (needs_normals, mut reading) = (self.checks.normal.is_some(), Findings::default());
        let source = match &self.points.value {
            PointSource::Random(keys) => {
                return Ok((Points::drawn(&keys.random, needs_normals), reading));
            }
            PointSource::Scalar(source) | PointSource::Map(source) => source,
        };
        let fixture = sources.fixture(source, source.options.extension(), &Placeholders::new())?;
        let job = source.job("points", &fixture.input)?;
        let mut points = match job.format() {
            Format::Table => {
                Points::of_table(&fixture.input, source.options.table().layout(source.units))?
            }
            _ => {
                let points = Points::of_job(&job).map_err(|it| it.in_file(fixture.input.name()))?;
                let notes = job.notes()?;
                sources.pin_beside(source, &fixture, &notes.other_files())?;
                (reading.detected, reading.warnings, reading.not_verified) =
                    (notes.detected, notes.warnings, notes.not_verified);
                points
            }
        };
        points
            .normals
            .iter_mut()
            .for_each(|it| *it = it.normalize());
        if needs_normals && points.normals.is_empty() {
            points.normals = vec![Vector3::z(); points.len()];
            reading.not_verified.push(
                "any normal but the plate's +Z: the points have none of their own".to_owned(),
            );
        }
        Ok((points, reading))
    }

    fn way_back(
        &self,
        inverse: &TableSource,
        (bytes, result): (&Input, &Points),
        sources: &mut Sources,
    ) -> Result<Points> {
        let mut with = Placeholders::new();
        let length = result.unit_in_header.or(self.result.units.length);
        hand_over(
            result,
            Units {
                length,
                ..self.result.units
            },
            inverse,
            &mut with,
            sources,
        )?;
        if inverse.uses("result") {
            let name = format!("result.{}", self.result.options.extension());
            with.insert(
                "result".to_owned(),
                sources.scratch_file(&name, &bytes.read_bytes("a table", table::MAX_MIB)?)?,
            );
        }
        let back = sources
            .fixture(inverse, inverse.options.extension(), &with)?
            .input;
        // It goes back to the unit that the points were handed over in, unless it says otherwise.
        let units = Units {
            length: self.points.units.length.or(Unit::named("mm")),
            ..inverse.units
        };
        Points::of_table(&back, inverse.options.layout(units)).map_err(|it| it.at_key(&inverse.key))
    }
}

/// As `{points}`, which is offered for a misspelling even where it is not used.
fn hand_over(
    points: &Points,
    units: Units,
    to: &TableSource,
    with: &mut Placeholders,
    sources: &mut Sources,
) -> Result<()> {
    let file = to
        .uses("points")
        .then(|| sources.scratch_file("points.csv", points.csv(units).as_bytes()));
    with.insert("points".to_owned(), file.transpose()?.unwrap_or_default());
    Ok(())
}
