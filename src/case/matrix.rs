//! `matrix:` turns one file into a case for each combination of its values.

use std::collections::HashSet;

use super::placeholder::substitute;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::units::Quantity;
use crate::base::yaml::Node;

const MAX_CASES: usize = 10_000;
const MAX_EXPANDED_BYTES: usize = 64 << 20;

struct Axis {
    name: String,
    /// Label and value.
    choices: Vec<(String, Node)>,
}

/// Each case's label and tree. The `matrix` itself is in none of them, so that adding a value
/// leaves the other cases' approvals alone.
pub fn expand(mut case: Node) -> Result<Vec<(Option<String>, Node)>> {
    let Some(matrix) = case.remove("matrix") else {
        return Ok(vec![(None, case)]);
    };
    let key = KeyPath::default().key("matrix");
    let axes = read_axes(matrix, &key).map_err(|problem| problem.at_key(&key))?;
    let sizes = axes.iter().map(|axis| axis.choices.len());
    let count = sizes.fold(1, usize::saturating_mul);
    if count > MAX_CASES {
        let message = format!("the matrix makes more than {MAX_CASES} cases, the limit for a file");
        return Err(Problem::new(message).at_key(&key));
    }
    let (mut cases, mut labels, mut bytes) = (Vec::new(), HashSet::new(), 0);
    let mut used = HashSet::new();
    for mut index in 0..count {
        let mut chosen = Vec::new();
        for axis in axes.iter().rev() {
            chosen.insert(
                0,
                (
                    axis.name.as_str(),
                    &axis.choices[index % axis.choices.len()],
                ),
            );
            index /= axis.choices.len();
        }
        let label: Vec<_> = chosen.iter().map(|(_, choice)| choice.0.as_str()).collect();
        let label = label.join("-");
        if !labels.insert(label.to_lowercase()) {
            return Err(
                Problem::new(format!("two cases of the matrix are both named `{label}`"))
                    .help("name the values: `part: {small: a/box.stl, large: b/box.stl}`")
                    .at_key(&key),
            );
        }
        let mut cell = Cell {
            chosen,
            used: &mut used,
            bytes: &mut bytes,
        };
        cases.push((Some(label), cell.fill(&case, &KeyPath::default())?));
    }
    match axes.iter().find(|axis| !used.contains(axis.name.as_str())) {
        Some(Axis { name, .. }) => Err(Problem::new(format!("the case never uses `{name}`"))
            .help(format!("write \"{{{name}}}\" where its value belongs"))
            .at_key(&key.key(name))),
        None => Ok(cases),
    }
}

fn read_axes(matrix: Node, key: &KeyPath) -> Result<Vec<Axis>> {
    let example = "write `matrix: {part: [box, funnel], layer: {fine: 1 mm, coarse: 2 mm}}`";
    let malformed = || Problem::new("a matrix maps each name to its values").help(example);
    let axis = |(name, values): (String, Node)| {
        let key = key.key(&name);
        if ["out", "dir"].contains(&name.as_str()) {
            let problem = Problem::new(format!("`{{{name}}}` belongs to commands"));
            return Err(problem.help("choose another name").at_key(&key));
        }
        let choices: Option<Vec<_>> = match values {
            Node::Map(named) => named
                .into_iter()
                .map(|(n, v)| Some((label(&n)?, v)))
                .collect(),
            Node::List(values) => values.into_iter().map(self_labelled).collect(),
            Node::Null | Node::Scalar(_) => None,
        };
        let choices = choices.filter(|choices| !choices.is_empty());
        Ok(Axis {
            choices: choices.ok_or_else(|| malformed().at_key(&key))?,
            name,
        })
    };
    match matrix {
        Node::Map(axes) if !axes.is_empty() => axes.into_iter().map(axis).collect(),
        _ => Err(malformed()),
    }
}

/// A value names its case; a path does so by its file's stem.
fn self_labelled(value: Node) -> Option<(String, Node)> {
    let Node::Scalar(text) = &value else {
        return None;
    };
    let name = match text.rsplit_once('/') {
        // Not `10 mm/s`.
        Some((_, file)) if Quantity::parse(text).is_err() => {
            file.rsplit_once('.').map_or(file, |(stem, _)| stem)
        }
        _ => text,
    };
    Some((label(name)?, value))
}

/// `text` as part of a file name on any system.
fn label(text: &str) -> Option<String> {
    let safe = |c: char| {
        if c.is_alphanumeric() || "-+.".contains(c) {
            c
        } else {
            '_'
        }
    };
    let label: String = text.chars().filter(|c| *c != ' ').map(safe).collect();
    Some(label.trim_matches('.').to_owned()).filter(|label| !label.is_empty())
}

struct Cell<'a, 'b> {
    chosen: Vec<(&'a str, &'a (String, Node))>,
    used: &'b mut HashSet<&'a str>,
    bytes: &'b mut usize,
}

impl<'a> Cell<'a, '_> {
    fn fill(&mut self, node: &Node, key: &KeyPath) -> Result<Node> {
        self.spend(0)?;
        Ok(match node {
            Node::Null => Node::Null,
            Node::Scalar(text) => self.fill_scalar(text).map_err(|p| p.at_key(key))?,
            Node::List(items) => {
                let item = |(index, item)| self.fill(item, &key.index(index));
                Node::List(items.iter().enumerate().map(item).collect::<Result<_>>()?)
            }
            Node::Map(entries) => {
                let entry = |(name, value): &(String, Node)| {
                    self.spend(name.len())?;
                    Ok((name.clone(), self.fill(value, &key.key(name))?))
                };
                Node::Map(entries.iter().map(entry).collect::<Result<_>>()?)
            }
        })
    }

    fn fill_scalar(&mut self, text: &str) -> Result<Node> {
        self.spend(text.len())?;
        let whole = text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        if let Some(name) = whole.filter(|name| !name.contains('}'))
            && let Some((_, value)) = self.look_up(name)?
        {
            self.spend(size(value))?;
            return Ok(value.clone());
        }
        let value_of = |name: &str| -> Result<_> {
            let text = self.look_up(name)?.map(|(label, value)| match value {
                Node::Scalar(text) => text.clone(),
                _ => label.to_owned(),
            });
            self.spend(text.as_ref().map_or(0, String::len))?;
            Ok(text)
        };
        substitute(text, value_of).map(Node::Scalar)
    }

    /// The label and value for `axis` or `axis.field`.
    fn look_up(&mut self, name: &str) -> Result<Option<(&'a str, &'a Node)>> {
        let mut parts = name.split('.');
        let first = parts.next();
        let Some(&(axis, (label, value))) = self.chosen.iter().find(|c| Some(c.0) == first) else {
            return Ok(None);
        };
        self.used.insert(axis);
        let field = parts.try_fold(value, |value, field| {
            let missing = || Problem::new(format!("the matrix value `{label}` has no `{field}`"));
            value.get(field).ok_or_else(missing)
        })?;
        Ok(Some((label, field)))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        *self.bytes += bytes + size_of::<Node>();
        if *self.bytes > MAX_EXPANDED_BYTES {
            return Err(Problem::new(
                "the matrix expands past 64 MiB, the limit for a file",
            ));
        }
        Ok(())
    }
}

fn size(node: &Node) -> usize {
    size_of::<Node>()
        + match node {
            Node::Null => 0,
            Node::Scalar(text) => text.len(),
            Node::List(items) => items.iter().map(size).sum(),
            Node::Map(entries) => entries.iter().map(|e| e.0.len() + size(&e.1)).sum(),
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::yaml::Document;

    fn parse(text: &str) -> Node {
        Document::new("a.yaml", text).parse().unwrap()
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
