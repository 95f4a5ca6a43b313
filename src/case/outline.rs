//! What must be known of a case's sources before its kind asks for them one by one.

use crate::base::units::Quantity;
use crate::base::yaml::Node;

#[derive(Debug, Default)]
pub struct Outline {
    /// The argv of each stage.
    pub stages: Vec<Vec<String>>,
    /// Each value outside `run` and `inputs` that could be the path of a fixture.
    pub paths: Vec<String>,
    /// The paths under `inputs`, which may be folders.
    pub inputs: Vec<String>,
}

impl Outline {
    pub fn of(case: &Node) -> Self {
        let mut outline = Self::default();
        outline.add(case, [""; 2]);
        outline
    }

    /// `keys` are the last two on the way to `node`.
    fn add(&mut self, node: &Node, keys: [&str; 2]) {
        match node {
            Node::Scalar(text, _) if keys[0] == "inputs" => self.inputs.push(text.clone()),
            Node::Scalar(text, _) if Quantity::parse(text).is_err() => {
                self.paths.push(text.clone())
            }
            Node::Null | Node::Scalar(..) => {}
            Node::List(items) => items.iter().for_each(|it| self.add(it, keys)),
            Node::Map(entries) => {
                for (name, value) in entries {
                    match value {
                        Node::List(argv) if name == "run" => {
                            let argv = argv.iter().filter_map(Node::text).map(str::to_owned);
                            self.stages
                                .extend((keys[0] == "inputs").then(|| argv.collect()));
                        }
                        _ => self.add(value, [keys[1], name]),
                    }
                }
            }
        }
    }
}
