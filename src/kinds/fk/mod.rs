//! `fk` cases: a robot's forward kinematics against other routes to the same poses.

pub mod checks;
pub mod formula;
pub mod joints;
pub mod keys;
pub mod poses;

use self::checks::Subject;
use self::keys::{Fk, FkJoints};
use self::poses::{Poses, golden};
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::base::table::{self, Layout};
use crate::case::table::TableSource;
use crate::findings::arm::{Configurations, tables};
use crate::findings::{Difference, Draw};
use crate::robot::kinematics::ChainJoint;
use crate::sources::robot;
use crate::sources::{Placeholders, Sources};

impl Kind for Fk {
    type Setup = ();
    type Output = Poses;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_keys(key)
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
            routes.push((
                "formula",
                formula::poses(keys, chain.joints(), &configurations)?,
            ));
        }
        if let Some(source) = &self.against.poses {
            let input = match shared {
                Some(input) => input,
                None => run_on(&configurations, chain.joints(), source, sources)?,
            };
            let read = read_table(source, &input, chain.joints(), Poses::read)?;
            recorded = Some((input, routes.len()));
            routes.push(("poses", read));
        }
        if let Some(keys) = &self.against.robot {
            let other = robot::load(keys, sources, &none)?.chain();
            let poses =
                other.and_then(|other| joints::poses_of(&other, chain.joints(), &configurations));
            routes.push((
                "robot",
                Poses::of(&poses.map_err(|it| it.at_key(&keys.key))?),
            ));
        }
        let subject = Subject {
            chain: &chain,
            tool_mm: robot.tool_offset_mm(),
            configurations: &configurations,
            poses: &poses,
            routes: &routes,
            tolerance: self.tolerance(),
        };
        let orientation = self.checks.orientation.as_ref().map(|limit| limit.get());
        let findings = subject.examine(self.position_limit_mm(), orientation, draw);
        let mut findings = findings.map_err(|it| it.at_key(&self.against.key))?;
        findings.detected = robot::detected(&robot, &chain)?;
        let (golden, output) = match recorded {
            Some((input, route)) => (input, routes.swap_remove(route).1),
            None => {
                let golden = golden(&poses);
                (golden.clone(), read_golden(self, &golden)?)
            }
        };
        Ok(Examination {
            findings,
            golden,
            output,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Poses> {
        read_golden(self, golden)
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
    ) -> Result<Option<Difference>> {
        Ok(new.difference_from(approved, self.tolerance(), draw))
    }
}

/// With them, the table that they came from if it holds the poses too. It is then no fixture.
fn configurations(
    case: &Fk,
    joints: &[ChainJoint],
    sources: &mut Sources,
) -> Result<(Configurations, Option<Input>)> {
    let source = match &case.joints.value {
        FkJoints::List(rows) => return Ok((joints::written(rows, joints)?, None)),
        FkJoints::Random(keys) => return Ok((joints::drawn(&keys.random, joints)?, None)),
        FkJoints::Scalar(source) | FkJoints::Map(source) => source,
    };
    let is_output = case
        .against
        .poses
        .as_ref()
        .is_some_and(|poses| poses.origin == source.origin);
    let (extension, none) = (source.options.extension(), Placeholders::new());
    let input = match is_output {
        true => sources.output(source, extension, &none)?.input,
        false => sources.fixture(source, extension, &none)?.input,
    };
    let read = read_table(source, &input, joints, |table| {
        tables::configurations(table, joints, |_| false)
    })?;
    Ok((read, is_output.then_some(input)))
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
    take: impl Fn(&table::Table) -> Result<T>,
) -> Result<T> {
    let mut fields = tables::joint_fields(&tables::variables(joints));
    fields.extend(tables::POSE_FIELDS.map(String::from));
    let layout = source.layout();
    layout
        .expect_fields(&fields)
        .and_then(|()| table::read(input, &layout, take))
        .map_err(|it| it.at_key(&source.key))
}

fn read_golden(case: &Fk, golden: &Input) -> Result<Poses> {
    let layout = case
        .against
        .poses
        .as_ref()
        .map_or_else(Layout::default, TableSource::layout);
    table::read(golden, &layout, Poses::read)
}
