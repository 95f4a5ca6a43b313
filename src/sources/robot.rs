//! Loads a case's robot.

use super::xacro;
use super::{Placeholders, Sources};
use crate::base::problem::Result;
use crate::base::yaml::At;
use crate::case::robot::{self, Format};
use crate::case::scene;
use crate::case::source::Source;
use crate::robot::description::xacro::is_xacro;
use crate::robot::description::xml::Xml;
use crate::robot::description::{dh, urdf};
use crate::robot::kinematics::{Chain, Robot, Tree};

/// Its files are pinned as fixtures.
pub fn load(keys: &At<robot::Robot>, sources: &mut Sources, with: &Placeholders) -> Result<Robot> {
    let tree = match keys.format()? {
        Format::Urdf(source) => load_urdf(keys, source, sources, with),
        Format::Dh(table) => table.tree().map_err(|it| it.at_key(&table.key)),
        Format::Scene(source) => scene::read(&sources.fixture(source, "json", with)?.input),
        Format::BuiltIn(name) => dh::built_in(name).map_err(|it| it.at_key(&name.key)),
    };
    keys.around(tree.map_err(|it| it.at_key(&keys.key))?)
}

fn load_urdf(
    keys: &robot::Robot,
    source: &Source,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<Tree> {
    let file = sources.fixture(source, "urdf", with)?;
    let text = file.input.read_text("a robot", urdf::MAX_MIB)?;
    Xml::new(&text)
        .and_then(|xml| match is_xacro(&xml) {
            true => xacro::read(&file, keys, sources, with),
            false => urdf::read(&xml),
        })
        .map_err(|problem| match problem.key {
            Some(_) => problem,
            None => problem.in_file(file.input.name()),
        })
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
