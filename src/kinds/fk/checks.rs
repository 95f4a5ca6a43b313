//! `fk`: the robot's poses against those of each other route.

use nalgebra::Vector3;

use super::keys::Fk;
use super::poses::Poses;
use super::routes::{ROW, Route, report_pairs};
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, number};
use crate::findings::robot::{AXES, configuration, diagnosis, point_mm};
use crate::findings::{Check, Draw, Findings};
use crate::robot::diagnosis::Mismatch;
use crate::robot::kinematics::{Aspect, Chain, Configurations, Pose, angle_between};
use crate::robot::series::{Series, WorstRow};

/// The robot's own poses, and the routes that must agree with them.
pub struct RouteChecks<'a> {
    pub case: &'a Fk,
    pub draw: Draw,
    pub chain: &'a Chain,
    pub tool_mm: Vector3<f64>,
    pub configurations: &'a Configurations,
    /// The chain's, one for each configuration.
    pub poses: &'a [Pose],
    pub routes: &'a [Route],
}

struct RouteErrors<'a> {
    route: &'a Route,
    errors: Series,
    worst: WorstRow,
}

impl RouteChecks<'_> {
    pub fn run(&self) -> Result<Findings> {
        let (keys, rows) = (&self.case.checks, self.poses.len());
        if let Some(Route { key, poses }) =
            self.routes.iter().find(|it| it.poses.points.len() != rows)
        {
            let (found, needed) = (counted(poses.points.len(), "row"), counted(rows, ROW));
            return Err(Problem::new(format!(
                "`against.{key}` has {found} for {needed}"
            )));
        }
        let mut findings = Findings {
            not_verified: self.left_open(keys.orientation.is_some()),
            ..Findings::default()
        };
        self.check(
            "position",
            Aspect::Position,
            keys.position_mm(),
            &mut findings,
        )?;
        if let Some(limit) = &keys.orientation {
            self.check(
                "orientation",
                Aspect::Orientation,
                limit.get().to_degrees(),
                &mut findings,
            )?;
        }
        Ok(findings)
    }

    /// `limit` is in the unit that `aspect` is shown in.
    fn check(
        &self,
        name: &'static str,
        aspect: Aspect,
        limit: f64,
        findings: &mut Findings,
    ) -> Result<()> {
        let all: Vec<_> = self
            .routes
            .iter()
            .filter_map(|it| self.errors(it, aspect, limit))
            .collect();
        let furthest = all
            .iter()
            .max_by(|a, b| a.worst.value.total_cmp(&b.worst.value));
        let furthest = furthest.ok_or_else(|| {
            Problem::new(format!(
                "the check `{name}` measured nothing: nothing under `against` has one"
            ))
            .help(
                "give a formula `rpy` or `wxyz`, or a table the columns `qw`, `qx`, `qy` and `qz`",
            )
        })?;
        let unit = aspect.shown_unit();
        let describe = |it: &RouteErrors| match aspect {
            Aspect::Position => self.describe_position(it, limit),
            Aspect::Orientation => vec![it.headline(unit), self.joints_at(it.worst.row)],
        };
        let others = all
            .iter()
            .filter(|it| it.worst.failing > 0 && it.route.key != furthest.route.key);
        let lines: Vec<_> = [furthest]
            .into_iter()
            .chain(others)
            .flat_map(describe)
            .collect();
        let places = all.iter().flat_map(RouteErrors::places).collect();
        let check = Check::at_most(name, furthest.worst.value, limit, unit)
            .at(format!("{ROW} {}", furthest.worst.row + 1))
            .saying(lines.join("\n"))
            .failing_in(places, self.case.tolerance().shown(aspect));
        findings.checks.push(check);
        if self.routes.len() > 1 {
            let routes = (&Poses::of(self.poses), self.routes);
            report_pairs(name, aspect, limit, routes, findings);
        }
        for RouteErrors { route, errors, .. } in all.iter().filter(|_| self.draw == Draw::Figures) {
            let title = format!("{name} error against `{}`", route.key);
            findings
                .figures
                .push(errors.chart(&title, ROW, unit, vec![limit]));
        }
        Ok(())
    }

    /// `None` if the route does not give `aspect`.
    fn errors<'a>(&self, route: &'a Route, aspect: Aspect, limit: f64) -> Option<RouteErrors<'a>> {
        let (ours, theirs) = (self.poses, &route.poses);
        let errors = match aspect {
            Aspect::Position => Series::of(ours.len(), |row| {
                (ours[row].translation.vector - theirs.points[row].coords).norm()
            }),
            Aspect::Orientation => {
                let rotations = theirs.rotations.as_ref()?;
                Series::of(ours.len(), |row| {
                    angle_between(&rotations[row], &ours[row].rotation).to_degrees()
                })
            }
        };
        Some(RouteErrors {
            route,
            worst: errors.at_most(limit)?,
            errors,
        })
    }

    fn joints_at(&self, row: usize) -> String {
        let values = configuration(self.chain.joints(), self.configurations.row(row));
        format!("The worst is {ROW} {}: {values}.", row + 1)
    }

    fn describe_position(&self, found: &RouteErrors, limit_mm: f64) -> Vec<String> {
        let (Route { key, poses }, worst) = (found.route, &found.worst);
        let errors = self
            .poses
            .iter()
            .zip(&poses.points)
            .map(|(ours, theirs)| ours.translation.vector - theirs.coords);
        let (axis, along) = errors
            .fold(Vector3::zeros(), |most, error| error.abs().sup(&most))
            .argmax();
        let ours = point_mm(&self.poses[worst.row].translation.vector);
        let theirs = point_mm(&poses.points[worst.row].coords);
        let mut lines = vec![
            found.headline("mm"),
            format!(
                "The largest error along one axis is {} mm, in {}.",
                number(along),
                AXES[axis]
            ),
            self.joints_at(worst.row),
            format!("There the robot's FK gives {ours}, and `against.{key}` {theirs}."),
        ];
        if worst.failing > 0 {
            let mismatch = Mismatch {
                chain: self.chain,
                configurations: self.configurations,
                poses: self.poses,
                points: &poses.points,
                base_from_frame: Some(Pose::identity()),
                tool_mm: self.tool_mm,
                worst,
                limit_mm,
            };
            let points = format!("the positions of `against.{key}`");
            lines.extend(diagnosis(&mismatch, &points));
        }
        lines
    }

    fn left_open(&self, checks_orientation: bool) -> Vec<String> {
        let mut open = Vec::new();
        if !checks_orientation {
            open.push("the tool's orientation (no `orientation` check)".to_owned());
        }
        for Route { key, .. } in self
            .routes
            .iter()
            .filter(|it| checks_orientation && it.poses.rotations.is_none())
        {
            open.push(format!("the orientation against `{key}`, which gives none"));
        }
        let first = self.configurations.row(0);
        let is_still = |&(joint, _): &(usize, _)| {
            self.configurations
                .column(joint)
                .all(|it| it == first[joint])
        };
        let still = self.chain.joints().iter().enumerate().filter(is_still);
        let still: Vec<_> = still
            .map(|(_, joint)| joint.variable.name.as_str())
            .collect();
        if !still.is_empty() {
            open.push(format!(
                "any motion of {}: the value is the same in every {ROW}",
                still.join(", ")
            ));
        }
        open.push("that the model matches the real robot".to_owned());
        open
    }
}

impl RouteErrors<'_> {
    fn headline(&self, unit: &str) -> String {
        let (key, value, share) = (
            self.route.key,
            number(self.worst.value),
            self.worst.where_it_fails(ROW),
        );
        format!("`against.{key}` is up to {value} {unit} from the robot's FK{share}.")
    }

    fn places(&self) -> impl Iterator<Item = String> {
        let places = self.worst.places(ROW).into_iter();
        places.map(|place| format!("{} {place}", self.route.key))
    }
}
