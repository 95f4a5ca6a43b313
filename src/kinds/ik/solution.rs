//! What the solver gave: reading it and summing it up.

use super::keys::IkChecks;
use crate::base::problem::{Problem, Result};
use crate::base::table::Table;
use crate::findings::listing::{MAX_SUMMARY_JOINTS, joint_span, listing, places};
use crate::findings::waypoints::ROW;
use crate::robot::kinematics::{ChainJoint, Configurations, Rate};
use crate::robot::tables;

/// What `columns` may name beside the joints.
pub const FIELDS: [&str; 2] = ["time", "reachable"];
const FLAG_NAMES: [&str; 4] = ["reachable", "reachability", "success", "solved"];

pub struct Solution {
    /// A row that the solver calls unreachable may be unknown.
    pub configurations: Configurations,
    pub reachable: Option<Vec<bool>>,
    /// Seconds from the row before.
    pub durations: Option<Vec<f64>>,
    /// The velocities and the accelerations that it states.
    pub rates: [Option<Configurations>; 2],
    /// Of flags and times that could not be read.
    pub warnings: Vec<String>,
}

impl Solution {
    /// Flags and times that cannot be read are a problem only if a check needs them.
    pub fn read(table: &Table, joints: &[ChainJoint], checks: &IkChecks) -> Result<Self> {
        // Without this, a list that holds no joints at all would be blamed for its flags.
        let variables = tables::variables(joints);
        let columns = tables::joint_columns(table, &variables)?;
        let mut warnings = Vec::new();
        let mut pass_over = |what: &str, problem: Problem| {
            let cause = &problem.message;
            warnings.push(format!("the solver's {what} are not read: {cause}"));
        };
        let reachable = match table
            .require(&FLAG_NAMES)
            .and_then(|column| table.flags(column))
        {
            Err(problem) if checks.reachable => {
                return Err(
                    problem.note("a list of flags beside the rows must have one for each row")
                );
            }
            Ok(flags) => Some(flags),
            Err(problem) => {
                match (table.find(&FLAG_NAMES), table.refuse_unpaired(&FLAG_NAMES)) {
                    (Ok(None), Ok(())) => {}
                    (Ok(None), Err(problem)) => pass_over("flags", problem),
                    _ => pass_over("flags", problem),
                }
                None
            }
        };
        let excused =
            |row: usize| checks.reachable && reachable.as_ref().is_some_and(|flags| !flags[row]);
        let has_given_up = reachable
            .as_ref()
            .is_some_and(|flags| flags.contains(&false));
        let configurations = tables::configurations(table, joints, excused).map_err(|problem| {
            match !checks.reachable && has_given_up && problem.help.is_none() {
                true => problem.help("with the check `reachable: true`, rows that the solver gave up on may be empty"),
                false => problem,
            }
        })?;
        let durations = tables::durations(table).or_else(|it| {
            if checks.joint_speed.is_some() || checks.judge_motion() {
                Err(it)
            } else {
                pass_over("times", it);
                Ok(None)
            }
        })?;
        let columns = Vec::from_iter(columns.iter().map(|it| it.0));

        let [velocities, accelerations] = [Rate::Speed, Rate::Acceleration].map(|rate| {
            match tables::rates(table, &variables, &columns, rate) {
                Err(problem) if checks.judge_motion() => Err(problem),
                found => Ok(found.ok().flatten().map(|it| it.0)),
            }
        });
        Ok(Self {
            configurations,
            reachable,
            durations,
            rates: [velocities?, accelerations?],
            warnings,
        })
    }

    fn unreachable(&self) -> usize {
        self.reachable
            .iter()
            .flatten()
            .filter(|flag| !**flag)
            .count()
    }

    pub fn summary(&self, joints: &[ChainJoint]) -> Vec<String> {
        let rows = self.configurations.len();
        let mut lines = vec![format!("waypoints: {rows}")];
        lines.extend(
            self.reachable
                .iter()
                .map(|_| format!("flagged unreachable: {}", self.unreachable())),
        );
        lines.extend(
            self.durations
                .iter()
                .map(|all| format!("time: {} s", places(all.iter().skip(1).sum(), 3))),
        );
        let joints = || {
            joints
                .iter()
                .map(|joint| &joint.variable)
                .enumerate()
                .take(MAX_SUMMARY_JOINTS)
        };
        for (index, joint) in joints() {
            lines.push(joint_span(joint, self.configurations.column(index)));
        }
        let header = [ROW.to_owned()]
            .into_iter()
            .chain(joints().map(|it| it.1.name.clone()));
        lines.extend(listing(header.collect(), rows, |row| {
            joints()
                .map(|(index, joint)| {
                    places(joint.kind.shown(self.configurations.row(row)[index]), 3)
                })
                .collect()
        }));
        lines
    }
}
