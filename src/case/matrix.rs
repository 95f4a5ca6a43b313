//! `for_each:` and `matrix:` turn one file into a case for each combination of their values.

use std::cell::RefCell;
use std::collections::HashSet;

use super::choices::{Choice, file_choices, value_choices};
use super::files::Files;
use super::placeholder::substitute;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Node, Scalar};

pub const KEYS: [&str; 2] = ["for_each", "matrix"];
const MAX_CASES: usize = 10_000;
const MAX_EXPANDED_BYTES: usize = 64 << 20;

/// With no axes it has one cell, which has no label.
#[derive(Default)]
pub struct Matrix {
    axes: Vec<Axis>,
    used: RefCell<HashSet<String>>,
    bytes: std::cell::Cell<usize>,
}

struct Axis {
    name: String,
    key: KeyPath,
    choices: Vec<Choice>,
}

#[derive(Clone)]
pub struct Cell<'a> {
    matrix: &'a Matrix,
    /// One for each axis.
    chosen: Vec<&'a Choice>,
    /// Names that mean a command's input here.
    hidden: Vec<String>,
}

impl Matrix {
    pub fn of(case: &Node, files: &dyn Files) -> Result<Self> {
        let mut matrix = Self::default();
        let [for_each, values] = KEYS;
        matrix.add(case, for_each, |node| file_choices(node, files))?;
        matrix.add(case, values, value_choices)?;
        Ok(matrix)
    }

    /// `choices` must refuse an empty list.
    fn add(
        &mut self,
        case: &Node,
        key: &str,
        choices: impl Fn(&Node) -> Result<Vec<Choice>>,
    ) -> Result<()> {
        let (node, key) = (case.get(key), KeyPath::default().key(key));
        let axes = match node {
            None => return Ok(()),
            Some(Node::Map(axes)) if !axes.is_empty() => axes,
            Some(_) => return choices(&Node::Null).map(drop).map_err(|it| it.at_key(&key)),
        };
        for (name, values) in axes {
            let key = key.key(name);
            let owner = match name.as_str() {
                "out" | "dir" => Some("commands"),
                _ => self
                    .axes
                    .iter()
                    .any(|it| it.name == *name)
                    .then_some("`for_each`"),
            };
            if let Some(owner) = owner {
                let problem = Problem::new(format!("`{{{name}}}` belongs to {owner}"));
                return Err(problem.help("choose another name").at_key(&key));
            }
            let choices = choices(values).map_err(|it| it.at_key(&key))?;
            self.axes.push(Axis {
                name: name.clone(),
                key,
                choices,
            });
        }
        if self.count() > MAX_CASES {
            let message =
                format!("`{key}` makes more than {MAX_CASES} cases, the limit for a file");
            return Err(Problem::new(message).at_key(&key));
        }
        Ok(())
    }

    fn count(&self) -> usize {
        let sizes = self.axes.iter().map(|axis| axis.choices.len());
        sizes.fold(1, usize::saturating_mul)
    }

    pub fn cells(&self) -> Result<Vec<Cell<'_>>> {
        let (mut cells, mut labels) = (Vec::new(), HashSet::new());
        for mut index in 0..self.count() {
            let mut chosen = Vec::new();
            for axis in self.axes.iter().rev() {
                chosen.insert(0, &axis.choices[index % axis.choices.len()]);
                index /= axis.choices.len();
            }
            let cell = Cell {
                matrix: self,
                chosen,
                hidden: Vec::new(),
            };
            if let Some(label) = cell.label().filter(|it| !labels.insert(it.to_lowercase())) {
                return Err(Problem::new(format!(
                    "two cases of the matrix are both named `{label}`"
                ))
                .help("name the values: `part: {small: a/box.stl, large: b/box.stl}`")
                .at_key(&KeyPath::default().key(KEYS[1])));
            }
            cells.push(cell);
        }
        Ok(cells)
    }

    /// Once every cell is filled.
    pub fn demand_use(&self) -> Result<()> {
        let used = self.used.borrow();
        match self.axes.iter().find(|axis| !used.contains(&axis.name)) {
            Some(Axis { name, key, .. }) => {
                Err(Problem::new(format!("the case never uses `{name}`"))
                    .help(format!("write \"{{{name}}}\" where its value belongs"))
                    .at_key(key))
            }
            None => Ok(()),
        }
    }
}

impl<'a> Cell<'a> {
    pub fn label(&self) -> Option<String> {
        let labels = Vec::from_iter(self.chosen.iter().map(|it| it.label.as_str()));
        (!labels.is_empty()).then(|| labels.join("-"))
    }

    /// The axes themselves are left out, so that adding a value leaves the other cases' approvals alone.
    pub fn case(&self, case: &Node) -> Result<Node> {
        let (Node::Map(entries), false) = (case, self.chosen.is_empty()) else {
            return Ok(case.clone());
        };
        let own = entries.iter().filter(|it| !KEYS.contains(&it.0.as_str()));
        self.fill_entries(own, &KeyPath::default())
    }

    pub fn text(&self, text: &str) -> Result<String> {
        substitute(text, |name| {
            let found = self.look_up(name)?;
            let text = found.map(|(choice, value)| match value.text() {
                Some(text) if choice.parts.is_none() => self.of_files().text(text),
                text => Ok(text.unwrap_or(&choice.label).to_owned()),
            });
            let text = text.transpose()?;
            self.spend(text.as_ref().map_or(0, String::len))
                .map(|()| text)
        })
    }

    /// Where the value of the first placeholder in `text` is written.
    pub fn key_for(&self, text: &str) -> Option<KeyPath> {
        let name = substitute(text, |name| Err(name.to_owned())).err()?;
        let mut parts = name.split('.');
        let (axis, choice) = self.chosen_for(parts.next()?)?;
        let own = choice.name.iter().map(String::as_str);
        Some(
            own.chain(parts)
                .fold(axis.key.clone(), |key, part| key.key(part)),
        )
    }

    fn fill(&self, node: &Node, key: &KeyPath) -> Result<Node> {
        self.spend(0)?;
        match node {
            Node::Null => Ok(Node::Null),
            Node::Scalar(text, kind) => self
                .fill_scalar(text, *kind, key)
                .map_err(|p| p.at_key(key)),
            Node::List(items) => {
                let item = |(index, item)| self.fill(item, &key.index(index));
                items
                    .iter()
                    .enumerate()
                    .map(item)
                    .collect::<Result<_>>()
                    .map(Node::List)
            }
            Node::Map(entries) if node.get("run").is_some() => {
                self.fill_command(node, entries, key)
            }
            Node::Map(entries) => self.fill_entries(entries.iter(), key),
        }
    }

    /// In a command's own words, a stage or the input of `in_place` keeps its name, though an axis has it too.
    fn fill_command(
        &self,
        command: &Node,
        entries: &[(String, Node)],
        key: &KeyPath,
    ) -> Result<Node> {
        let mut own = self.clone();
        let inputs = command
            .get("inputs")
            .map(|it| self.fill(it, &key.key("inputs")))
            .transpose()?;
        if let Some(Node::Map(inputs)) = &inputs {
            let in_place = command.get("in_place").and_then(Node::text);
            let hiding = inputs
                .iter()
                .filter(|(name, it)| it.get("run").is_some() || in_place == Some(name));
            own.hidden = hiding.map(|it| it.0.clone()).collect();
        }
        let entry = |(name, value): &(String, Node)| {
            let filled = match (name.as_str(), &inputs) {
                ("inputs", Some(inputs)) => inputs.clone(),
                _ => own.fill(value, &key.key(name))?,
            };
            self.spend(name.len()).map(|()| (name.clone(), filled))
        };
        entries
            .iter()
            .map(entry)
            .collect::<Result<_>>()
            .map(Node::Map)
    }

    /// With only the axes of `for_each`, which a value of the matrix may use.
    fn of_files(&self) -> Self {
        let files = self.chosen.iter().take_while(|it| it.parts.is_some());
        Self {
            chosen: files.copied().collect(),
            ..self.clone()
        }
    }

    fn fill_entries<'n>(
        &self,
        entries: impl Iterator<Item = &'n (String, Node)>,
        key: &KeyPath,
    ) -> Result<Node> {
        let entry = |(name, value): &(String, Node)| {
            self.spend(name.len())?;
            Ok((name.clone(), self.fill(value, &key.key(name))?))
        };
        entries.map(entry).collect::<Result<_>>().map(Node::Map)
    }

    fn fill_scalar(&self, text: &str, kind: Scalar, key: &KeyPath) -> Result<Node> {
        self.spend(text.len())?;
        let whole = text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        if let Some(name) = whole.filter(|name| !name.contains('}'))
            && let Some((choice, value)) = self.look_up(name)?
        {
            return match choice.parts {
                None => self.of_files().fill(value, key),
                Some(_) => self.spend(value.size()).map(|()| value.clone()),
            };
        }
        Ok(Node::Scalar(self.text(text)?, kind))
    }

    fn chosen_for(&self, axis: &str) -> Option<(&'a Axis, &'a Choice)> {
        let mut chosen = self.matrix.axes.iter().zip(self.chosen.iter().copied());
        chosen.find(|it| it.0.name == axis)
    }

    /// The choice and its value for `axis` or `axis.field`.
    fn look_up(&self, name: &str) -> Result<Option<(&'a Choice, &'a Node)>> {
        if self.hidden.iter().any(|it| it == name) {
            return Ok(None);
        }
        let mut parts = name.split('.').peekable();
        let Some((axis, choice)) = parts.next().and_then(|it| self.chosen_for(it)) else {
            return Ok(None);
        };
        self.matrix.used.borrow_mut().insert(axis.name.clone());
        let of_file = choice.parts.as_ref().filter(|_| parts.peek().is_some());
        let field = parts.try_fold(of_file.unwrap_or(&choice.value), |value, field| {
            value.get(field).ok_or_else(|| match of_file {
                Some(_) => Problem::unknown("part of a path", field, ["stem", "folder"]),
                None => Problem::new(format!(
                    "the matrix value `{}` has no `{field}`",
                    choice.label
                )),
            })
        })?;
        Ok(Some((choice, field)))
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        let spent = &self.matrix.bytes;
        spent.set(spent.get() + bytes + size_of::<Node>());
        if spent.get() > MAX_EXPANDED_BYTES {
            return Err(Problem::new(
                "the matrix expands past 64 MiB, the limit for a file",
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::yaml::Document;

    fn parse(text: &str) -> Node {
        Document::new("a.yaml", text).parse().unwrap()
    }

    fn expand(case: Node) -> Result<Vec<(Option<String>, Node)>> {
        let matrix = Matrix::of(&case, &crate::case::files::NoFiles)?;
        let cells = matrix.cells()?.into_iter();
        let cases = cells.map(|cell| Ok((cell.label(), cell.case(&case)?)));
        let cases = cases.collect::<Result<_>>()?;
        matrix.demand_use().map(|()| cases)
    }

    #[test]
    fn every_combination_is_a_case() {
        let text = "matrix: {part: [x/box.stl, x/cup.stl], h: {fine: {n: 10, at: [1, 2]}, big: {n: 5, at: []}}}\n\
            k: ['{part}', '{h}-{h.n}.ini', '{h.at}', '{out}']";
        let cases = expand(parse(text)).unwrap();
        let labels: Vec<_> = cases
            .iter()
            .map(|case| case.0.as_deref().unwrap())
            .collect();
        assert_eq!(labels, ["box-fine", "box-big", "cup-fine", "cup-big"]);
        assert_eq!(
            cases[2].1,
            parse("k: [x/cup.stl, fine-10.ini, [1, 2], '{out}']")
        );
    }

    #[test]
    fn a_speed_is_no_path() {
        let cases = expand(parse("matrix: {a: [10 mm/s, 20 mm/s]}\nk: '{a}'")).unwrap();
        assert_eq!(cases[1].0.as_deref(), Some("20mm_s"));
    }

    #[test]
    fn a_label_cannot_leave_its_folder() {
        let cases = expand(parse("matrix: {a: {../../x: 1}}\nk: '{a}'")).unwrap();
        assert_eq!(cases[0].0.as_deref(), Some("_.._x"));
    }

    #[test]
    fn mistakes_are_named() {
        let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
        let huge = format!("matrix: {{a: {ten}, b: {ten}, c: {ten}, d: {ten}, e: {ten}}}");
        for (text, cause) in [
            ("matrix: {a: [1, 2]}\nk: x", "never uses `a`"),
            ("matrix: {a: []}\nk: '{a}'", "maps each name to its values"),
            (
                "matrix: {a: [x/p.stl, y/p.stl]}\nk: '{a}'",
                "both named `p`",
            ),
            ("matrix: {a: {x: {n: 1}}}\nk: '{a.m}'", "has no `m`"),
            (&huge, "more than 10000 cases"),
        ] {
            assert!(
                expand(parse(text)).unwrap_err().message.contains(cause),
                "{text}"
            );
        }
    }
}
