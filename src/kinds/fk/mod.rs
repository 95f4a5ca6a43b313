//! `fk` cases: a robot's forward kinematics against other routes to the same poses.

mod checks;
mod formula;
mod joints;
pub mod keys;
mod poses;
mod routes;

use self::checks::RouteChecks;
use self::keys::{Fk, FkJoints};
use self::poses::{Poses, golden};
use self::routes::Route;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::base::table::{self, Layout};
use crate::case::table::TableSource;
use crate::findings::{Difference, Draw};
use crate::robot::kinematics::{ChainJoint, Configurations};
use crate::robot::tables;
use crate::sources::{Placeholders, Sources, robot};

impl Kind for Fk {
    type Setup = ();
    type Output = Poses;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        self.robot.format()?;
        self.against.validate()?;
        self.joints.validate()
    }

    fn check_names(&self) -> Vec<&'static str> {
        let has_orientation = self.checks.orientation.is_some();
        those_set([("position", true), ("orientation", has_orientation)])
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(&self, _: &(), sources: &mut Sources, draw: Draw) -> Result<Examination<Poses>> {
        let none = Placeholders::new();
        let robot = robot::load(&self.robot, sources, &none)?;
        let chain = robot.chain().map_err(|it| it.at_key(&self.robot.key))?;
        let (configurations, shared) = configurations(self, chain.joints(), sources)
            .map_err(|it| it.at_key(&self.joints.key))?;
        let poses: Vec<_> = configurations.rows().map(|row| chain.pose(row)).collect();

        let (mut routes, mut recorded) = (Vec::new(), None);
        if let Some(keys) = &self.against.formula {
            let poses = formula::poses(keys, chain.joints(), &configurations)?;
            routes.push(Route {
                key: "formula",
                poses,
            });
        }
        if let Some(source) = &self.against.poses {
            let PoseTable { input, poses } = match shared {
                Some(table) => table,
                None => PoseTable {
                    input: run_on(&configurations, chain.joints(), source, sources)?,
                    poses: None,
                },
            };
            let poses = poses.map_or_else(
                || read_table(source, &input, chain.joints(), true, Poses::read),
                Ok,
            )?;
            recorded = Some((input, routes.len()));
            routes.push(Route {
                key: "poses",
                poses,
            });
        }
        if let Some(keys) = &self.against.robot {
            let other = robot::load(keys, sources, &none)?.chain();
            let poses =
                other.and_then(|other| joints::poses_of(&other, chain.joints(), &configurations));
            let poses = Poses::of(&poses.map_err(|it| it.at_key(&keys.key))?);
            routes.push(Route {
                key: "robot",
                poses,
            });
        }
        let checks = RouteChecks {
            case: self,
            draw,
            chain: &chain,
            tool_mm: robot.tool_offset_mm(),
            configurations: &configurations,
            poses: &poses,
            routes: &routes,
        };
        let mut findings = checks.run().map_err(|it| it.at_key(&self.against.key))?;
        findings.detected = robot::detected(&robot, &chain)?;
        let (golden, output) = match recorded {
            Some((input, route)) => (input, routes.swap_remove(route).poses),
            None => {
                let golden = golden(&poses);
                (golden.clone(), self.read(&(), &golden)?)
            }
        };
        Ok(Examination {
            findings,
            golden,
            output,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Poses> {
        let source = self.against.poses.as_ref();
        let layout = source.map_or_else(Layout::default, TableSource::layout);
        table::read(golden, &layout, Poses::read)
    }

    fn summarize(&self, _: &(), output: &Poses) -> Result<Vec<String>> {
        Ok(output.summary())
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Poses; 2],
        _: &mut Sources,
        draw: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        let mut difference = new.difference_from(approved, self.tolerance(), draw);
        if let FkJoints::Random(keys) = &self.joints.value
            && keys.random.range.is_none()
            && let Some(difference) = difference.as_mut().filter(|it| it.gist.is_none())
        {
            let note = "  (if a joint's limit has changed, so have the random joints that give these poses)";
            difference.details.push(note.to_owned());
        }
        Ok(difference)
    }
}

/// What `against.poses` gave.
struct PoseTable {
    input: Input,
    /// If they have been read already.
    poses: Option<Poses>,
}

/// With them, the table that they came from if it holds the poses too. It is then no fixture.
fn configurations(
    case: &Fk,
    joints: &[ChainJoint],
    sources: &mut Sources,
) -> Result<(Configurations, Option<PoseTable>)> {
    let source = match &case.joints.value {
        FkJoints::List(rows) => return Ok((joints::written(rows, joints)?, None)),
        FkJoints::Random(keys) => return Ok((joints::drawn(&keys.random, joints)?, None)),
        FkJoints::Scalar(source) | FkJoints::Map(source) => source,
    };
    let shared = case
        .against
        .poses
        .as_ref()
        .filter(|poses| poses.origin == source.origin);
    let (extension, none) = (source.options.extension(), Placeholders::new());
    let input = match shared {
        Some(_) => sources.output(source, extension, &none)?.input,
        None => sources.fixture(source, extension, &none)?.input,
    };
    let is_read_alike =
        shared.is_some_and(|it| it.options == source.options && it.units == source.units);
    let (read, poses) = read_table(source, &input, joints, shared.is_some(), |table| {
        let read = tables::configurations(table, joints, |_| false)?;
        // In JSON with no `at`, the poses may be in another list.
        let has_one_list = source.options.at.is_some() || table.line(0).is_some();
        let poses = (is_read_alike && has_one_list).then(|| Poses::read(table).ok());
        Ok((read, poses.flatten()))
    })?;
    Ok((read, shared.map(|_| PoseTable { input, poses })))
}

fn run_on(
    configurations: &Configurations,
    joints: &[ChainJoint],
    source: &TableSource,
    sources: &mut Sources,
) -> Result<Input> {
    let mut with = Placeholders::new();
    if source.is_command() {
        let csv = joints::csv(configurations, joints, source.units);
        with.insert(
            "joints".to_owned(),
            sources.scratch_file("joints.csv", csv.as_bytes())?,
        );
    }
    Ok(sources
        .output(source, source.options.extension(), &with)?
        .input)
}

fn read_table<T>(
    source: &TableSource,
    input: &Input,
    joints: &[ChainJoint],
    is_golden: bool,
    take: impl Fn(&table::Table) -> Result<T>,
) -> Result<T> {
    let mut fields = tables::joint_fields(&tables::variables(joints));
    fields.extend(tables::POSE_FIELDS.map(String::from));
    // A golden is read with no robot at hand, so a header of numbers could not be found in it.
    let layout = Layout {
        headers: if is_golden {
            Vec::new()
        } else {
            fields.clone()
        },
        ..source.layout()
    };
    layout
        .expect_fields(&fields)
        .and_then(|()| table::read(input, &layout, take))
        .map_err(|it| it.at_key(&source.key))
}
