//! A case as its snapshot pins it: one `key.path: value` a line, whatever the file's layout.
//!
//! This spelling is part of the snapshot format. A change to it would ask for new approvals.

use crate::base::problem::KeyPath;
use crate::base::yaml::{Node, Reading, Scalar};

/// Past this, values are joined into fewer, longer lines. None is ever left out.
const MAX_LINES: usize = 80;
const DEEPEST: usize = 6;

pub fn lines(case: &Node, reading: &Reading) -> Vec<String> {
    let mut lines = Vec::new();
    for depth in (1..=DEEPEST).rev() {
        lines.clear();
        let mut writer = Writer {
            reading,
            lines: &mut lines,
        };
        writer.split(case, &KeyPath::default(), "", depth);
        if lines.len() <= MAX_LINES {
            break;
        }
    }
    lines
}

struct Writer<'a> {
    reading: &'a Reading,
    lines: &'a mut Vec<String>,
}

impl Writer<'_> {
    fn split(&mut self, node: &Node, key: &KeyPath, prefix: &str, depth: usize) {
        let is_nested = |item: &Node| matches!(item, Node::List(_) | Node::Map(_));
        match node {
            Node::Map(entries) if depth > 0 && !entries.is_empty() => {
                let dot = if prefix.is_empty() { "" } else { "." };
                for (name, value) in self.in_order(entries, key) {
                    let prefix = format!("{prefix}{dot}{}", quoted(name, "_-/"));
                    self.split(value, &key.key(name), &prefix, depth - 1);
                }
            }
            Node::List(items) if depth > 0 && items.iter().any(is_nested) => {
                for (index, item) in items.iter().enumerate() {
                    self.split(item, &key.index(index), &format!("{prefix}[{index}]"), 0);
                }
            }
            _ => {
                let value = self.joined(node, key);
                self.lines.push(format!("{prefix}: {value}"));
            }
        }
    }

    fn joined(&self, node: &Node, key: &KeyPath) -> String {
        match node {
            Node::Null => "~".to_owned(),
            Node::Scalar(text, Scalar::Text) if self.reading.is_literal(key) => {
                serde_json::Value::from(text.as_str()).to_string()
            }
            Node::Scalar(text, _) => quoted(text, "_-/.+*%=()^° "),
            Node::List(items) => {
                let item = |(index, item)| self.joined(item, &key.index(index));
                let items: Vec<_> = items.iter().enumerate().map(item).collect();
                format!("[{}]", items.join(", "))
            }
            Node::Map(entries) => {
                let entry = |(name, value): &(String, Node)| {
                    format!(
                        "{}: {}",
                        quoted(name, "_-/"),
                        self.joined(value, &key.key(name))
                    )
                };
                let entries: Vec<_> = self.in_order(entries, key).into_iter().map(entry).collect();
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    fn in_order<'n>(
        &self,
        entries: &'n [(String, Node)],
        key: &KeyPath,
    ) -> Vec<&'n (String, Node)> {
        let mut entries: Vec<_> = entries.iter().collect();
        if !self.reading.is_ordered(key) {
            entries.sort_by_key(|entry| &entry.0);
        }
        entries
    }
}

/// `text` as it is if it holds only ASCII letters, digits and `plain`; else as a JSON string.
fn quoted(text: &str, plain: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || plain.contains(c);
    if !text.is_empty() && text.trim() == text && text.chars().all(is_plain) {
        return text.to_owned();
    }
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::yaml::{Document, Named, Nulls};

    fn settings(text: &str) -> Vec<String> {
        let node = Document::new("a.yaml", text).parse().unwrap();
        lines(&node, &Reading::new(Nulls::Refused))
    }

    #[test]
    fn layout_comments_quotes_and_key_order_do_not_count() {
        let expected = [
            "a.list: [1, 2 mm]",
            "a.rows[0]: {x: 0.10, y: \"{out}\"}",
            "b: x",
        ];
        assert_eq!(
            settings("b: x\na: {rows: [{y: '{out}', x: 0.10}], list: [1, 2 mm]}"),
            expected
        );
        let block =
            "a: # note\n  list:\n  - '1'\n  - 2 mm\n  rows:\n  - x: 0.10\n    y: \"{out}\"\nb: x";
        assert_eq!(settings(block), expected);
    }

    #[test]
    fn different_cases_never_share_a_spelling() {
        let cases = [
            "a: {b: c}",
            "a.b: c",
            "a: [b, c]",
            "a: ['b, c']",
            "a: '[b, c]'",
            "a: 'b '",
            "a: b",
        ];
        let spellings: std::collections::HashSet<_> = cases.map(settings).into_iter().collect();
        assert_eq!(spellings.len(), cases.len());
    }

    #[test]
    fn order_counts_where_it_has_a_meaning() {
        let node = Document::new("a.yaml", "b: 1\na: 2").parse().unwrap();
        let reading = Reading::new(Nulls::Refused);
        reading.read::<Named<u32>>(&node).unwrap();
        assert_eq!(lines(&node, &reading), ["b: 1", "a: 2"]);
    }

    #[test]
    fn a_long_case_is_joined_and_loses_nothing() {
        let rows: Vec<_> = (0..500).map(|row| format!("[{row}, 1]")).collect();
        let rows = format!("[{}]", rows.join(", "));
        assert_eq!(
            settings(&format!("fk: {{joints: {rows}}}")),
            [format!("fk.joints: {rows}")]
        );
    }
}
