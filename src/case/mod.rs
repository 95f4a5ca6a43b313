//! Case files: YAML to validated, unit-free values that know their place.

pub mod bodies;
mod gcode;
pub mod joints;
mod keys;
mod matrix;
pub mod motion;
pub mod own_units;
pub mod placeholder;
pub mod pose;
mod program;
pub mod robot;
pub mod scene;
pub mod schema;
mod settings;
pub mod source;
pub mod table;
pub mod toolpath;

use self::keys::CaseKeys;
pub use self::keys::KindKeys;
use self::own_units::OwnUnits;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{At, Document, Node, Nulls, OneOrMore, Reading, Text};

#[derive(Debug)]
pub struct Case<Keys> {
    pub description: Option<String>,
    pub limitations: Option<String>,
    pub tags: Vec<String>,
    pub provenance: Option<String>,
    pub requires: Vec<String>,
    pub expect_failure: Vec<At<String>>,
    pub golden: bool,
    pub kind: &'static str,
    /// What stands under the key `kind`.
    pub keys: Keys,
    /// The case as written, less comments, layout and `description`.
    pub settings: Vec<String>,
    pub units: OwnUnits,
}

impl<Keys> Case<Keys> {
    pub fn key(&self) -> KeyPath {
        KeyPath::default().key(self.kind)
    }
}

/// One case of a file. `label` tells the cases of a `matrix` apart.
pub struct Instance<Keys> {
    pub label: Option<String>,
    pub case: Result<Case<Keys>>,
}

/// The cases of one file: one, or one for each cell of its `matrix`.
pub fn load<K: KindKeys>(document: &Document) -> Result<Vec<Instance<K::Keys>>> {
    let cells = matrix::expand(document.parse()?).map_err(|problem| document.place(problem))?;
    let instance = |(label, node)| Instance {
        label,
        case: read::<K>(node).map_err(|problem| document.place(problem)),
    };
    Ok(cells.into_iter().map(instance).collect())
}

fn read<K: KindKeys>(mut node: Node) -> Result<Case<K::Keys>> {
    let one_kind = || format!("a case has exactly one of {}", K::NAMES.join(", "));
    if node == Node::Null {
        return Err(Problem::new("the file holds no case").help(one_kind()));
    }
    let reading = Reading::new(Nulls::Refused);
    let keys: CaseKeys<K> = reading.read(&node)?;
    let mut kinds = keys.kinds.given().into_iter();
    let (kind, own) = kinds.next().ok_or_else(|| {
        let problem = Problem::new("the case has no kind").help(one_kind());
        problem.at_key(&KeyPath::default())
    })?;
    let key = |kind| KeyPath::default().key(kind);
    if let Some((second, _)) = kinds.next() {
        let message = format!("the case is both `{kind}` and `{second}`");
        return Err(Problem::new(message).help(one_kind()).at_key(&key(second)));
    }
    K::validate(&own, &key(kind)).map_err(|problem| problem.at_key(&key(kind)))?;
    node.remove("description");
    let texts = |list: Option<OneOrMore<Text>>| -> Vec<String> {
        list.unwrap_or_default()
            .iter()
            .map(|text| text.0.clone())
            .collect()
    };
    Ok(Case {
        description: keys.description.map(|text| text.0),
        limitations: keys.limitations.map(|text| text.0),
        tags: texts(keys.tags),
        provenance: keys.provenance.map(|text| text.0),
        requires: texts(keys.requires),
        expect_failure: keys.expect_failure.unwrap_or_default().to_vec(),
        golden: keys.golden.unwrap_or(true),
        kind,
        keys: own,
        settings: settings::lines(&node, &reading),
        units: OwnUnits::of(&node, kind),
    })
}
