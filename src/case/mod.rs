//! Case files: YAML to validated, unit-free values that know their place.

pub mod bodies;
mod choices;
pub mod comparisons;
mod extends;
pub mod files;
mod gcode;
pub mod joints;
mod keys;
mod matrix;
pub mod motion;
pub mod origins;
mod outline;
pub mod own_units;
pub mod placeholder;
pub mod placement;
pub mod pose;
mod program;
pub mod robot;
pub mod scene;
pub mod schema;
mod settings;
pub mod source;
pub mod table;
pub mod toolpath;

use std::sync::Arc;

use self::extends::Merger;
use self::files::Files;
use self::keys::CaseKeys;
pub use self::keys::KindKeys;
use self::matrix::{Cell, Matrix};
use self::origins::Origins;
use self::outline::Outline;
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
    pub outline: Outline,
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
    pub origins: Arc<Origins>,
}

/// The cases of one file: one, or one for each cell of its `for_each` and `matrix`.
pub fn load<K: KindKeys>(document: &Document, files: &dyn Files) -> Result<Vec<Instance<K::Keys>>> {
    let mut merger = Merger::new(document, files)?;
    let common = Arc::new(merger.merge(None)?);
    let place = |problem| common.place(problem);
    let matrix = Matrix::of(&common.case, files).map_err(place)?;
    let mut instances = Vec::new();
    for cell in matrix.cells().map_err(place)? {
        let origins = match common.waits_for_cell {
            true => Arc::new(merger.merge(Some(&cell))?),
            false => common.clone(),
        };
        let place = |problem| origins.place(problem);
        let is_own = |key: &&str| origins.case.get(key) != common.case.get(key);
        if let Some(key) = matrix::KEYS
            .into_iter()
            .filter(|_| common.waits_for_cell)
            .find(is_own)
        {
            let problem = Problem::new(format!(
                "a file that a placeholder chooses cannot add to `{key}`"
            ));
            return Err(place(
                problem
                    .help("move it into the case")
                    .at_key(&KeyPath::default().key(key)),
            ));
        }
        let node = cell.case(&origins.case).map_err(place)?;
        let case = read::<K>(node, &origins, &cell).map_err(place);
        instances.push(Instance {
            label: cell.label(),
            case,
            origins,
        });
    }
    matrix.demand_use().map_err(place)?;
    Ok(instances)
}

fn read<K: KindKeys>(mut node: Node, origins: &Origins, cell: &Cell) -> Result<Case<K::Keys>> {
    let one_kind = || format!("a case has exactly one of {}", K::NAMES.join(", "));
    if node == Node::Null {
        return Err(Problem::new("the file holds no case").help(one_kind()));
    }
    let reading = Reading::new(Nulls::Refused);
    let keys: CaseKeys<K> = reading.read(&node)?;
    origins.demand_own_units(&node, &reading, cell)?;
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
        outline: Outline::of(&node),
    })
}
