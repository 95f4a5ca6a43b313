//! The result against the placement, and the way back against the points.

use nalgebra::{Matrix3, Vector3};

use super::diagnosis::Mismatch;
use super::keys::{Allowed, Transform};
use super::points::{Points, ROW, direction};
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, number};
use crate::findings::robot::point_mm;
use crate::findings::series::nothing_measured;
use crate::findings::{Check, Draw, Findings};
use crate::robot::kinematics::Pose;
use crate::robot::series::Series;
use crate::robot::tables::UNIT_SLACK;

/// Points that are thinner than this, in mm, lie in a plane.
const MIN_THICKNESS_MM: f64 = 0.01;

/// Points, and what a program has made of them.
struct Leg<'a> {
    given: &'a Points,
    found: &'a Points,
    right: Pose,
    in_scene: Option<Vector3<f64>>,
    limits: Allowed,
    draw: Draw,
    /// On the way back: what the program was really given, and what it should do to that.
    via: Option<(&'a Points, Pose)>,
}

pub fn run(
    case: &Transform,
    [points, result]: [&Points; 2],
    back: Option<&Points>,
    draw: Draw,
) -> Result<Findings> {
    let in_scene = case.placement.as_ref().and_then(|it| it.scene_from_plate());
    let forth = Leg {
        given: points,
        found: result,
        right: case.base_from_plate()?,
        in_scene: in_scene.map(|it| it.translation.vector),
        limits: case.limits(),
        draw,
        via: None,
    };
    let mut findings = Findings::default();
    let position = forth.position("position", &mut findings)?;
    let count = Check::expecting(
        "count",
        points.len() == result.len(),
        result.len() as f64,
        points.len() as f64,
        "rows",
    );
    let count = count.saying(format!(
        "the result has {} for {}",
        counted(result.len(), "row"),
        counted(points.len(), ROW)
    ));
    let via = position.passed.then(|| (result, forth.right.inverse()));
    findings.checks.extend([position, count]);
    match forth.normal("normal") {
        Some(check) => findings.checks.push(check),
        None if case.checks.normal.is_some() => {
            return Err(
                nothing_measured("normal", "the columns nx, ny and nz in the result")
                    .at_key(&case.result.key),
            );
        }
        None if points.normals.len() + result.normals.len() > 0 => {
            findings
                .not_verified
                .push("normals: only one of the points and the result has them".to_owned());
        }
        None => {}
    }
    match back {
        Some(found) => round_trip(
            &Leg {
                found,
                right: Pose::identity(),
                in_scene: None,
                limits: case.round_trip_limits(),
                via,
                ..forth
            },
            &mut findings,
        )?,
        None => findings.not_verified.extend(
            case.inverse
                .is_none()
                .then(|| "the way back (the case has no `inverse`)".to_owned()),
        ),
    }
    if result.has_other_columns {
        findings.not_verified.push("the result's columns other than positions and normals, which are neither checked nor compared".to_owned());
    }
    if is_flat(&points.positions_mm) {
        let what =
            "what happens off the plane that all of the points lie in (`random` points fill space)";
        findings.not_verified.push(what.to_owned());
    }
    Ok(findings)
}

fn round_trip(leg: &Leg, findings: &mut Findings) -> Result<()> {
    let mut check = leg.position("round_trip", findings)?;
    let (given, found) = (leg.given.len(), leg.found.len());
    if given != found {
        let message = format!(
            "{} came back for {}",
            counted(found, "row"),
            counted(given, ROW)
        );
        add_fault(&mut check, message, format!("{found} rows"));
    }
    match leg.normal("round_trip") {
        Some(normal) if !normal.passed => {
            let angle = normal
                .value
                .map(|it| format!("normals by {} deg", number(it)));
            let place = Vec::from_iter(angle.into_iter().chain(normal.places)).join(" ");
            add_fault(&mut check, normal.message, place);
        }
        None if !leg.given.normals.is_empty() => {
            let what = "normals on the way back: `inverse` gives none";
            findings.not_verified.push(what.to_owned());
        }
        _ => {}
    }
    findings.checks.push(check);
    Ok(())
}

/// One that the check's value does not measure. A value that passes must not head the failure.
fn add_fault(check: &mut Check, message: String, place: String) {
    match check.passed {
        true => {
            *check = Check {
                name: check.name,
                message,
                ..Check::default()
            }
        }
        false => check.message += &format!("\n{message}"),
    }
    check.places.push(place);
}

impl Leg<'_> {
    fn position(&self, name: &'static str, findings: &mut Findings) -> Result<Check> {
        let (expected, limit) = (self.given.moved_by(&self.right), self.limits.position_mm);
        let errors = expected.distances_mm(self.found);
        let worst = errors
            .at_most(limit)
            .ok_or_else(|| Problem::new("there are no points"))?;
        let [given, found, expected] =
            [self.given, self.found, &expected].map(|it| point_mm(&it.positions_mm[worst.row]));
        let mut lines = vec![format!(
            "{ROW} {} is {} mm off: {given} became {found}, and belongs at {expected}{}",
            worst.row + 1,
            number(worst.value),
            worst.where_it_fails(ROW)
        )];
        if worst.failing > 0 {
            lines.extend(self.diagnosis(|it| &it.positions_mm, limit, false));
        }
        findings.figures.extend(
            (self.draw == Draw::Figures).then(|| errors.chart(name, ROW, "mm", vec![limit])),
        );
        let check =
            Check::at_most(name, worst.value, limit, "mm").at(format!("{ROW} {}", worst.row + 1));
        Ok(check
            .saying(lines.join("\n"))
            .failing_in(worst.places(ROW), limit))
    }

    /// `None` unless both have normals.
    fn normal(&self, name: &'static str) -> Option<Check> {
        let (expected, limit) = (self.given.moved_by(&self.right), self.limits.normal_deg);
        let worst = expected.angles_deg(self.found).at_most(limit)?;
        let [found, expected] = [self.found, &expected].map(|it| direction(&it.normals[worst.row]));
        let turned = format!(
            "the normal of {ROW} {} is {} deg off: it is {found}, not {expected}{}",
            worst.row + 1,
            number(worst.value),
            worst.where_it_fails(ROW)
        );
        let mut check = Check::at_most(name, worst.value, limit, "deg")
            .at(format!("{ROW} {}", worst.row + 1))
            .saying(turned)
            .failing_in(worst.places(ROW), limit);
        let factors = Series(
            self.found
                .normals
                .iter()
                .map(|it| it.norm().ln().abs())
                .collect(),
        );
        if let Some(longest) = factors.beyond(UNIT_SLACK) {
            let length = number(self.found.normals[longest.row].norm());
            let message = format!(
                "the normal of {ROW} {} has the length {length}, not 1",
                longest.row + 1
            );
            add_fault(&mut check, message, format!("a length of {length}"));
        }
        if !check.passed {
            let lines = self.diagnosis(|it| &it.normals, limit.to_radians(), true);
            check
                .message
                .extend(lines.iter().map(|it| format!("\n{it}")));
        }
        Some(check)
    }

    fn diagnosis(
        &self,
        of: fn(&Points) -> &Vec<Vector3<f64>>,
        limit: f64,
        are_normals: bool,
    ) -> Vec<String> {
        let (given, right) = self.via.unwrap_or((self.given, self.right));
        let mismatch = Mismatch {
            given: of(given),
            found: of(self.found),
            right,
            in_scene: self.in_scene,
            limit,
            are_normals,
        };
        let mut lines = mismatch.explanation();
        if self.via.is_some() && !lines.is_empty() {
            lines.insert(0, "Against the inverse of the placement:".to_owned());
        }
        lines
    }
}

fn is_flat(points: &[Vector3<f64>]) -> bool {
    let middle = points.iter().sum::<Vector3<f64>>() / points.len() as f64;
    let spread: Matrix3<f64> = points
        .iter()
        .map(|it| (it - middle) * (it - middle).transpose())
        .sum();
    (spread / points.len() as f64).symmetric_eigenvalues().min() < MIN_THICKNESS_MM.powi(2)
}
