//! What the planner gave: reading it and summing it up.

use super::keys;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::table::{self, Layout};
use crate::findings::bodies::listed;
use crate::findings::listing::{MAX_SUMMARY_JOINTS, joint_span, listing, places, span};
use crate::findings::motion::completed;
use crate::robot::kinematics::{Tree, Variable};
use crate::robot::tables::{self, TimedJoints};
use crate::robot::trajectory::Trajectory;

pub const POINT: &str = "point";

pub struct Plan {
    /// With the joints that the case holds, too.
    pub trajectory: Trajectory,
    /// The variables that the output gives.
    pub given: Vec<usize>,
    pub lines: Vec<u64>,
    pub unread: Vec<String>,
}

impl Plan {
    pub fn read(case: &keys::Trajectory, input: &Input, tree: &Tree) -> Result<Self> {
        let variables = Vec::from_iter(tree.variables());
        let mut fields = Vec::from_iter(variables.iter().map(|it| it.name.clone()));
        fields.extend(tables::rate_fields(&variables));
        fields.extend(["joints", "time"].map(String::from));
        let layout = Layout {
            headers: fields.clone(),
            ..case.joints.layout()
        };
        layout.expect_fields(&fields)?;
        let TimedJoints {
            trajectory,
            given,
            lines,
            unread,
        } = table::read(input, &layout, |table| tables::timed_joints(table, tree))?;
        let trajectory =
            completed(&trajectory, &given, tree, &case.motion, |_| true).map_err(|problem| {
                match unread.is_empty() {
                    true => problem,
                    false => problem.note(format!(
                        "its columns that name no joint: {}",
                        listed(&unread)
                    )),
                }
            })?;
        Ok(Self {
            trajectory,
            given,
            lines,
            unread,
        })
    }

    pub fn summary(&self, variables: &[Variable]) -> Vec<String> {
        let Trajectory {
            times, positions, ..
        } = &self.trajectory;
        let joints = || {
            self.given
                .iter()
                .take(MAX_SUMMARY_JOINTS)
                .map(|&it| (it, &variables[it]))
        };
        let mut lines = vec![
            format!("points: {}", times.len()),
            format!("time: {} s", span(times.iter().copied(), 3)),
        ];
        for (index, joint) in joints() {
            lines.push(joint_span(joint, positions.column(index)));
        }
        let header = [POINT, "time"]
            .into_iter()
            .chain(joints().map(|it| it.1.name.as_str()));
        lines.extend(listing(
            header.map(String::from).collect(),
            times.len(),
            |row| {
                let values =
                    joints().map(|(index, joint)| joint.kind.shown(positions.row(row)[index]));
                [times[row]]
                    .into_iter()
                    .chain(values)
                    .map(|it| places(it, 3))
                    .collect()
            },
        ));
        lines
    }
}
