//! Loads a case's robot, and its SRDF.

use super::xacro::{self, Sort};
use super::{Placeholders, Resolved, Sources};
use crate::base::problem::Result;
use crate::base::xml::Xml;
use crate::base::yaml::At;
use crate::case::robot::{self, Format};
use crate::case::scene;
use crate::robot::description::srdf::{self, Srdf};
use crate::robot::description::{dh, urdf};
use crate::robot::kinematics::{Chain, Robot, Tree};
use crate::snapshot::format::Format as SnapshotFormat;

/// Its files are pinned as fixtures. A URDF's shapes are not read.
pub fn load(keys: &At<robot::Robot>, sources: &mut Sources, with: &Placeholders) -> Result<Robot> {
    load_by(urdf::read_without_shapes, keys, sources, with)
}

pub fn load_with_shapes(
    keys: &At<robot::Robot>,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<Robot> {
    load_by(urdf::read, keys, sources, with)
}

fn load_by(
    parse: fn(&Xml) -> Result<Tree>,
    keys: &At<robot::Robot>,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<Robot> {
    let sort = Sort {
        noun: "a robot",
        max_mib: urdf::MAX_MIB,
        parse,
        pinned_since: SnapshotFormat::FIRST,
    };
    let tree = match keys.format()? {
        Format::Urdf(source) => sources
            .fixture(source, "urdf", with)
            .and_then(|file| xacro::read(&sort, &file, Some(keys), sources, with)),
        Format::Dh(table) => table.tree().map_err(|it| it.at_key(&table.key)),
        Format::Scene(source) => scene::read(&sources.fixture(source, "json", with)?.input),
        Format::BuiltIn(name) => dh::built_in(name).map_err(|it| it.at_key(&name.key)),
    };
    keys.around(tree.map_err(|it| it.at_key(&keys.key))?)
}

/// It is expanded with the xacro keys of `robot`.
pub fn read_srdf(
    file: &Resolved,
    robot: Option<&robot::Robot>,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<Srdf> {
    let sort = Sort {
        noun: "an SRDF file",
        max_mib: srdf::MAX_MIB,
        parse: Srdf::read,
        pinned_since: SnapshotFormat::THIRD,
    };
    xacro::read(&sort, file, robot, sources, with)
}

/// The frames and the order of the joints, which a case may leave unsaid.
pub fn detected(robot: &Robot, chain: &Chain) -> Result<Vec<(String, String)>> {
    let name = |link: usize| robot.tree.links()[link].name.clone();
    let joints: Vec<_> = chain
        .joints()
        .iter()
        .map(|it| it.variable.name.as_str())
        .collect();
    let lines = [
        ("base", name(robot.base)),
        ("tip", name(robot.tip()?)),
        ("joints", joints.join(", ")),
    ];
    Ok(lines.map(|(key, value)| (key.to_owned(), value)).into())
}
