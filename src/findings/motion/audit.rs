//! A motion with all that it is held against, and what its checks have in common.

use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, fixed};
use crate::case::motion::{MotionChecks, MotionKeys};
use crate::findings::bodies::listed;
use crate::findings::figure::Figure;
use crate::findings::{Check, Draw, Findings};
use crate::robot::description::limits::Dynamics;
use crate::robot::kinematics::{Chain, Drive, Pose, Robot, Tolerance, Tree, Variable};
use crate::robot::series::{Series, WorstRow};
use crate::robot::trajectory::{Interpolation, Trajectory};
use crate::sources::motion::Surroundings;
use crate::toolpath::line::Line;

pub struct Motion<'a> {
    pub keys: &'a MotionKeys,
    pub checks: &'a MotionChecks,
    pub robot: &'a Robot,
    pub dynamics: &'a Dynamics,
    pub surroundings: &'a Surroundings,
    /// With every variable of the robot; see [`completed`].
    pub trajectory: &'a Trajectory,
    /// The variables that the output gives.
    pub given: &'a [usize],
    /// How far a joint may move without being a change.
    pub tolerance: Tolerance,
    /// What a point is called, and each one's line as far as it is known.
    pub noun: &'static str,
    pub lines: &'a [u64],
}

/// `partial`, which has the variables `given`, with all those of `tree`. One that the case does not
/// hold is an error if it `matters`, and else at zero.
pub fn completed(
    partial: &Trajectory,
    given: &[usize],
    tree: &Tree,
    keys: &MotionKeys,
    matters: impl Fn(usize) -> bool,
) -> Result<Trajectory> {
    let (mut drives, mut missing) = (Vec::new(), Vec::new());
    for (variable, held) in keys.held(tree, given)?.into_iter().enumerate() {
        let column = given.iter().position(|&it| it == variable);
        if column.is_none() && held.is_none() && matters(variable) {
            missing.push(&tree.variables()[variable].name);
        }
        let terms = Vec::from_iter(column.map(|it| (it, 1.0)));
        drives.push(Drive {
            terms,
            offset: held.unwrap_or(0.0),
        });
    }
    if let Some(first) = missing.first() {
        let message = format!(
            "the output leaves out {}: {}",
            counted(missing.len(), "joint"),
            listed(&missing)
        );
        return Err(Problem::new(message).help(format!(
            "say where each stands, as in `hold: {{{first}: 0}}`"
        )));
    }
    let mut whole = partial.driving(&drives);
    keys.shape(&mut whole)?;
    Ok(whole)
}

/// Each check adds to `findings`.
pub struct MotionAudit<'a> {
    pub(super) motion: &'a Motion<'a>,
    /// With every variable, and no tip.
    pub(super) chain: Chain,
    /// Where the joints really stand, which coupling makes differ from what is given.
    pub(super) real: Trajectory,
    /// The joints that the output moves, by coupling too.
    pub(super) moving: Vec<usize>,
    pub(super) draw: Draw,
    pub(super) findings: &'a mut Findings,
}

impl<'a> MotionAudit<'a> {
    pub fn new(motion: &'a Motion<'a>, draw: Draw, findings: &'a mut Findings) -> Self {
        let Robot { tree, base, .. } = motion.robot;
        let all = Vec::from_iter(0..tree.variables().len());
        let chain = tree.chain(*base, *base, Pose::identity(), &all);
        let drives = Vec::from_iter(chain.joints().iter().map(|it| it.position.clone()));
        let interpolation = match motion.trajectory.interpolation {
            Interpolation::Straight => "straight",
            Interpolation::Cubic => "cubic",
            Interpolation::Quintic => "quintic",
        };
        findings
            .detected
            .push(("interpolation".to_owned(), interpolation.to_owned()));
        let moves = |joint: &usize| {
            drives[*joint]
                .terms
                .iter()
                .any(|it| motion.given.contains(&it.0))
        };
        Self {
            motion,
            moving: all.into_iter().filter(moves).collect(),
            real: motion.trajectory.driving(&drives),
            chain,
            draw,
            findings,
        }
    }

    pub(super) fn variable(&self, joint: usize) -> &'a Variable {
        &self.motion.robot.tree.variables()[joint]
    }

    /// Whether to leave out a check that needs times, as there are none and `timing` has said so.
    pub(super) fn lacks_times(&mut self, check: &str) -> bool {
        let is_told = self
            .findings
            .checks
            .iter()
            .any(|it| it.name == "timing" && !it.passed);
        let lacks = is_told && self.real.timed_runs().is_empty();
        self.leave_open("checks that need times which rise", lacks.then_some(check));
        lacks
    }

    /// How the joints move between the points.
    pub(super) fn curve(&self) -> &'static str {
        match self.real.interpolation {
            Interpolation::Straight => "the straight line",
            Interpolation::Cubic => "the cubic through the stated velocities",
            Interpolation::Quintic => "the quintic through the stated velocities and accelerations",
        }
    }

    pub(super) fn point(&self, point: usize) -> String {
        let line = self
            .motion
            .lines
            .get(point)
            .map(|&it| format!(", {}", Line::from(it)));
        format!(
            "{} {}{}",
            self.motion.noun,
            point + 1,
            line.unwrap_or_default()
        )
    }

    /// `1.25 s (point 4)`, for a time on the way to that point.
    pub(super) fn when(&self, time: f64, point: usize) -> String {
        let way = if time == self.real.times[point] {
            ""
        } else {
            "on the way to "
        };
        format!("{} s ({way}{})", fixed(time, 6), self.point(point))
    }

    /// Where each of these joints fails.
    pub(super) fn places(&self, joints: &[(usize, WorstRow)]) -> Vec<String> {
        let own = |(joint, rows): &(usize, WorstRow)| {
            let name = &self.variable(*joint).name;
            Vec::from_iter(
                rows.places(self.motion.noun)
                    .iter()
                    .map(|it| format!("{name} {it}")),
            )
        };
        joints.iter().flat_map(own).collect()
    }

    /// `lines` start with what is worst, which is `at` a place. The check's own `at` may name it,
    /// and its own `places` be finer than the rows.
    pub(super) fn report(
        &mut self,
        check: Check,
        worst: &WorstRow,
        at: String,
        noise: f64,
        mut lines: Vec<String>,
    ) {
        lines[0] += &format!(" at {at}{}.", worst.where_it_fails(self.motion.noun));
        let at = check
            .at
            .as_ref()
            .map_or(at.clone(), |what| format!("{what} at {at}"));
        let check = check.at(at).saying(lines.join("\n"));
        let places = if check.places.is_empty() {
            worst.places(self.motion.noun)
        } else {
            check.places.clone()
        };
        self.findings.checks.push(check.failing_in(places, noise));
    }

    /// `time` gives that of each value of `series`. `limits` are as for [`Series::chart`].
    pub(super) fn chart(
        &mut self,
        series: &Series,
        time: impl Fn(usize) -> f64,
        [title, unit]: [&str; 2],
        limits: Vec<f64>,
    ) {
        if self.draw == Draw::Figures
            && let Figure::Chart(mut chart) = series.chart(title, "time (s)", unit, limits)
        {
            for point in chart.series.iter_mut().flat_map(|it| &mut it.points) {
                point[0] = time(point[0] as usize - 1);
            }
            self.findings.figures.push(Figure::Chart(chart));
        }
    }

    /// Nothing if there are no `names`.
    pub(super) fn leave_open(
        &mut self,
        what: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let names = listed(names);
        if !names.is_empty() {
            self.findings.not_verified.push(format!("{what}: {names}"));
        }
    }
}

pub(super) fn also(joints: impl Iterator<Item = String>) -> Option<String> {
    let joints = listed(joints);
    (!joints.is_empty()).then(|| format!("Also beyond a limit: {joints}."))
}
