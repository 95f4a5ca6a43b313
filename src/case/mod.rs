//! Case files: YAML to validated, unit-free values that know their place.

pub mod gcode;
mod matrix;
pub mod placeholder;
pub mod pose;
pub mod robot;
pub mod scene;
pub mod schema;
mod settings;
pub mod source;
pub mod table;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{At, Document, Node, Nulls, OneOrMore, Reading, Text};

/// Declares every kind of case: its key, and the type of the value under that key. Each type has
/// `fn validate(&self, key: &KeyPath) -> Result<()>` for what types alone cannot rule out.
macro_rules! kinds {
    ($($(#[$doc:meta])* $key:ident: $variant:ident($type:ty),)*) => {
        #[derive(Debug)]
        pub enum Spec {
            $($variant(Box<$type>),)*
        }

        pub const KINDS: &[&str] = &[$(stringify!($key),)*];

        #[derive(Deserialize, JsonSchema)]
        struct KindKeys {
            $($(#[$doc])* $key: Option<Box<$type>>,)*
        }

        impl KindKeys {
            fn given(self) -> Vec<Spec> {
                [$(self.$key.map(Spec::$variant),)*].into_iter().flatten().collect()
            }
        }

        impl Spec {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => stringify!($key),)*
                }
            }

            fn validate(&self) -> Result<()> {
                let key = self.key();
                match self {
                    $(Self::$variant(spec) => spec.validate(&key),)*
                }
                .map_err(|problem| problem.at_key(&key))
            }
        }
    };
}

kinds! {
    /// G-code from a slicer.
    slice: Slice(crate::kinds::slice::keys::Slice),
    /// A robot's forward kinematics, against a formula, recorded poses or a second model.
    fk: Fk(crate::kinds::fk::keys::Fk),
    /// A solver's joints, against the targets that they should reach.
    ik: Ik(crate::kinds::ik::keys::Ik),
    /// The frames, clearances and labels of a modular robot.
    assembly: Assembly(crate::kinds::assembly::keys::Assembly),
    /// Any text, JSON or CSV, as a plain golden.
    output: Output(crate::kinds::output::keys::Output),
}

impl Spec {
    pub fn key(&self) -> KeyPath {
        KeyPath::default().key(self.name())
    }
}

/// A goldpath case: one kind, and what all kinds share.
#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// What the case is for. The only key that can change without approval.
    description: Option<Text>,
    /// For `--tag`.
    tags: Option<OneOrMore<Text>>,
    /// How the fixtures were made: program, version, settings, by whom. Shown at review.
    provenance: Option<Text>,
    /// Programs that the case needs. If one is missing the case is skipped, and `--ci` fails.
    requires: Option<OneOrMore<Text>>,
    /// The checks that must fail, for a known bug or as proof that a check can fail.
    expect_failure: Option<OneOrMore<At<String>>>,
    /// `false` if the output may vary: then only checks, settings and fixtures count.
    golden: Option<bool>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    kinds: KindKeys,
}

#[derive(Debug)]
pub struct Case {
    pub description: Option<String>,
    pub tags: Vec<String>,
    pub provenance: Option<String>,
    pub requires: Vec<String>,
    pub expect_failure: Vec<At<String>>,
    pub golden: bool,
    pub spec: Spec,
    /// The case as written, less comments, layout and `description`.
    pub settings: Vec<String>,
}

/// One case of a file. `label` tells the cases of a `matrix` apart.
pub struct Instance {
    pub label: Option<String>,
    pub case: Result<Case>,
}

/// The cases of one file: one, or one for each cell of its `matrix`.
pub fn load(document: &Document) -> Result<Vec<Instance>> {
    let cells = matrix::expand(document.parse()?).map_err(|problem| document.place(problem))?;
    let instance = |(label, node)| Instance {
        label,
        case: read(node).map_err(|problem| document.place(problem)),
    };
    Ok(cells.into_iter().map(instance).collect())
}

fn read(mut node: Node) -> Result<Case> {
    let one_kind = || format!("a case has exactly one of {}", KINDS.join(", "));
    if node == Node::Null {
        return Err(Problem::new("the file holds no case").help(one_kind()));
    }
    let reading = Reading::new(Nulls::Refused);
    let keys: CaseKeys = reading.read(&node)?;
    let mut kinds = keys.kinds.given().into_iter();
    let spec = kinds.next().ok_or_else(|| {
        let problem = Problem::new("the case has no kind").help(one_kind());
        problem.at_key(&KeyPath::default())
    })?;
    if let Some(second) = kinds.next() {
        let message = format!("the case is both `{}` and `{}`", spec.name(), second.name());
        return Err(Problem::new(message).help(one_kind()).at_key(&second.key()));
    }
    spec.validate()?;
    node.remove("description");
    let texts = |list: Option<OneOrMore<Text>>| -> Vec<String> {
        list.unwrap_or_default()
            .iter()
            .map(|text| text.0.clone())
            .collect()
    };
    Ok(Case {
        description: keys.description.map(|text| text.0),
        tags: texts(keys.tags),
        provenance: keys.provenance.map(|text| text.0),
        requires: texts(keys.requires),
        expect_failure: keys.expect_failure.unwrap_or_default().to_vec(),
        golden: keys.golden.unwrap_or(true),
        spec,
        settings: settings::lines(&node, &reading),
    })
}
