//! `fk`: the robot's poses against those of each other route.

use nalgebra::Vector3;

use super::poses::Poses;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, number};
use crate::findings::arm::Configurations;
use crate::findings::arm::diagnosis::Evidence;
use crate::findings::arm::series::{Series, Standing};
use crate::findings::arm::wording::{configuration, point_mm};
use crate::findings::{Check, Draw, Findings};
use crate::robot::kinematics::{Chain, Pose, angle_between};

const ROW: &str = "configuration";

pub struct Subject<'a> {
    pub chain: &'a Chain,
    pub tool_mm: Vector3<f64>,
    pub configurations: &'a Configurations,
    /// The chain's, one for each configuration.
    pub poses: &'a [Pose],
    /// Each other route, by its key under `against`.
    pub routes: &'a [(&'static str, Poses)],
    /// In mm and radians: how far a known failure may move.
    pub tolerance: (f64, f64),
}

/// One route's errors.
struct Measured<'a> {
    route: &'a (&'static str, Poses),
    errors: Series,
    standing: Standing,
}

impl Subject<'_> {
    pub fn examine(
        &self,
        position_mm: f64,
        orientation_rad: Option<f64>,
        draw: Draw,
    ) -> Result<Findings> {
        if let Some((name, poses)) = self
            .routes
            .iter()
            .find(|it| it.1.points.len() != self.poses.len())
        {
            let (found, needed) = (
                counted(poses.points.len(), "row"),
                counted(self.poses.len(), ROW),
            );
            return Err(Problem::new(format!(
                "`against.{name}` has {found} for {needed}"
            )));
        }
        let mut findings = Findings::default();
        let distances = self.measure(position_mm, |poses, row| {
            (self.poses[row].translation.vector - poses.points[row].coords).norm()
        });
        let describe = |measured: &Measured| self.describe_position(measured, position_mm);
        self.judge(
            "position",
            &distances,
            (position_mm, "mm", self.tolerance.0),
            describe,
            draw,
            &mut findings,
        )?;

        let limit_deg = orientation_rad.map(f64::to_degrees);
        let angles = limit_deg.map_or(Vec::new(), |limit| {
            self.measure(limit, |poses, row| {
                let rotation = poses.rotations.as_ref().map(|rotations| rotations[row]);
                rotation.map_or(f64::NAN, |it| {
                    angle_between(&it, &self.poses[row].rotation).to_degrees()
                })
            })
        });
        if let Some(limit) = limit_deg {
            let describe =
                |it: &Measured| vec![self.headline(it, "deg"), self.joints_at(it.standing.row)];
            self.judge(
                "orientation",
                &angles,
                (limit, "deg", self.tolerance.1.to_degrees()),
                describe,
                draw,
                &mut findings,
            )?;
        }
        findings.not_verified = self.left_open(limit_deg.is_some());
        Ok(findings)
    }

    fn measure(&self, limit: f64, error: impl Fn(&Poses, usize) -> f64) -> Vec<Measured<'_>> {
        let routes = self.routes.iter().filter_map(|route| {
            let errors = Series::of(self.poses.len(), |row| error(&route.1, row));
            Some(Measured {
                route,
                standing: errors.against(limit)?,
                errors,
            })
        });
        routes.collect()
    }

    fn judge(
        &self,
        name: &'static str,
        all: &[Measured],
        (limit, unit, noise): (f64, &'static str, f64),
        describe: impl Fn(&Measured) -> Vec<String>,
        draw: Draw,
        findings: &mut Findings,
    ) -> Result<()> {
        let worst = all
            .iter()
            .max_by(|a, b| a.standing.value.total_cmp(&b.standing.value));
        let worst = worst.ok_or_else(|| {
            Problem::new(format!(
                "the check `{name}` measured nothing: nothing under `against` has one"
            ))
            .help(
                "give a formula `rpy` or `wxyz`, or a table the columns `qw`, `qx`, `qy` and `qz`",
            )
        })?;
        let others = all
            .iter()
            .filter(|it| it.standing.failing > 0 && it.route.0 != worst.route.0);
        let lines: Vec<_> = [worst]
            .into_iter()
            .chain(others)
            .flat_map(describe)
            .collect();
        let places = all.iter().flat_map(|it| {
            it.standing
                .places(ROW)
                .into_iter()
                .map(|place| format!("{} {place}", it.route.0))
        });
        let check = Check::at_most(name, worst.standing.value, limit, unit);
        let check = check
            .at(format!("{ROW} {}", worst.standing.row + 1))
            .saying(lines.join("\n"));
        findings
            .checks
            .push(check.failing_in(places.collect(), noise));
        for measured in all.iter().filter(|_| draw == Draw::Figures) {
            let title = format!("{name} error against `{}`", measured.route.0);
            findings
                .figures
                .push(measured.errors.chart(&title, ROW, unit, vec![limit]));
        }
        Ok(())
    }

    fn headline(
        &self,
        Measured {
            route, standing, ..
        }: &Measured,
        unit: &str,
    ) -> String {
        let (value, share) = (number(standing.value), standing.share(ROW));
        format!(
            "`against.{}` is up to {value} {unit} from the robot's FK; this fails at {share}.",
            route.0
        )
    }

    fn joints_at(&self, row: usize) -> String {
        let values = configuration(self.chain.joints(), self.configurations.row(row));
        format!("The worst is {ROW} {}: {values}.", row + 1)
    }

    fn describe_position(&self, measured: &Measured, limit_mm: f64) -> Vec<String> {
        let ((name, poses), standing) = (measured.route, &measured.standing);
        let errors = self
            .poses
            .iter()
            .zip(&poses.points)
            .map(|(ours, theirs)| ours.translation.vector - theirs.coords);
        let (axis, along) = errors
            .fold(Vector3::zeros(), |most, error| error.abs().sup(&most))
            .argmax();
        let ours = point_mm(&self.poses[standing.row].translation.vector);
        let theirs = point_mm(&poses.points[standing.row].coords);
        let mut lines = vec![
            self.headline(measured, "mm"),
            format!(
                "The largest error along one axis is {} mm, in {}.",
                number(along),
                ["X", "Y", "Z"][axis]
            ),
            self.joints_at(standing.row),
            format!("There the robot's FK gives {ours}, and `against.{name}` {theirs}."),
        ];
        if standing.failing > 0 {
            let evidence = Evidence {
                chain: self.chain,
                configurations: self.configurations,
                poses: self.poses,
                points: &poses.points,
                noun: &format!("the positions of `against.{name}`"),
                base_from_frame: Some(Pose::identity()),
                tool_mm: self.tool_mm,
                worst_mm: standing.value,
                limit_mm,
            };
            lines.extend(evidence.diagnosis());
        }
        lines
    }

    fn left_open(&self, checks_orientation: bool) -> Vec<String> {
        let mut open = Vec::new();
        if !checks_orientation {
            open.push("the tool's orientation (no `orientation` check)".to_owned());
        }
        for (name, _) in self
            .routes
            .iter()
            .filter(|it| checks_orientation && it.1.rotations.is_none())
        {
            open.push(format!(
                "the orientation against `{name}`, which gives none"
            ));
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
