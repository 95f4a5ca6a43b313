//! The check `values`: what the case says of single values holds, whatever was approved.

pub mod expected;

use std::collections::BTreeMap;

use self::expected::{Expected, Fault, Faults, Found};
use super::content::{Content, Entries};
use super::json::pattern::{Step, matches, pattern};
use super::json::tree::{Tree, Type};
use super::keys::OutputFormat;
use super::lines::Lines;
use super::places::{columns_named, names_nothing, spans_named};
use super::text::regex;
use crate::base::problem::Result;
use crate::base::text::{counted, number};
use crate::base::yaml::At;
use crate::findings::{Check, Findings};

pub type Values = BTreeMap<String, At<Expected>>;

/// One entry of `values`, held against all that its path matches.
struct Assertion<'a> {
    expected: &'a At<Expected>,
    matched: usize,
    /// What `count` is held against, if that is not `matched`.
    items: Option<usize>,
    faults: Faults,
    /// The items or rows that lack the value, such as `2 of 9 rows`.
    lacking: Option<String>,
}

pub fn check(values: &Values, content: &Content, findings: &mut Findings) -> Result<()> {
    let (mut faults, mut places, mut at, mut matched) = (Vec::new(), Vec::new(), None, 0);
    for (path, expected) in values {
        let mut it = Assertion {
            expected,
            matched: 0,
            items: None,
            faults: Faults::default(),
            lacking: None,
        };
        match &content.entries {
            Entries::Json(tree) => it.in_tree(&pattern(path), tree),
            Entries::Lines(lines) if content.format == OutputFormat::Csv => {
                it.in_columns(path, lines)
            }
            Entries::Lines(lines) => it.in_text(path, lines)?,
        }
        if it.matched == 0 {
            return Err(names_nothing(path, "nothing in the output", content).at_key(&expected.key));
        }
        matched += it.matched;
        let lacking = it
            .lacking
            .map(|it| format!("`{path}` in {it}, which lack it"));
        findings.not_verified.extend(lacking);
        let mut wrong = Vec::new();
        let count = it.items.unwrap_or(it.matched);
        if let Some(stated) = expected.count().filter(|&it| it != count) {
            wrong.push(format!("has {}, not {stated}", counted(count, "value")));
            places.push(format!("{path} has {count}"));
        }
        for (
            Fault {
                node,
                found,
                wanted,
                ..
            },
            (entry, column),
        ) in it.faults.worst.into_iter().flatten()
        {
            let place = content.place(node.unwrap_or(entry), column);
            wrong.push(format!("is {found}, {wanted}, at {place}"));
            places.push(format!("{path} is {}", found.parse().map_or(found, number)));
            at.get_or_insert(place);
        }
        if it.faults.count > 1 {
            wrong.push(format!("fails in {} places", it.faults.count));
            places.push(format!("{path} fails {} times", it.faults.count));
        }
        faults.extend((!wrong.is_empty()).then(|| format!("`{path}` {}", wrong.join("; "))));
    }
    let check = match faults.len() {
        0 => Check {
            name: "values",
            passed: true,
            ..Check::default()
        },
        count => Check {
            at,
            ..Check::at_most("values", count as f64, 0.0, "assertions")
        },
    };
    let message = match faults.len() {
        0 => format!("{} as stated", counted(matched, "value")),
        1 => faults.concat(),
        // Some reports show only the first line.
        count => format!(
            "{count} of {} assertions fail, the first as {}",
            values.len(),
            faults.join("\n")
        ),
    };
    findings
        .checks
        .push(check.saying(message).failing_in(places, 0.0));
    Ok(())
}

impl Assertion<'_> {
    fn judge(&mut self, found: Found, entry: usize, column: Option<usize>) {
        self.matched += 1;
        self.faults.place = (entry, column);
        self.expected.add_faults(found, 0.0, &mut self.faults);
    }

    fn in_tree(&mut self, steps: &[Step], tree: &Tree) {
        let nodes_of = |steps: &[Step]| {
            let mut nodes = Vec::new();
            tree.each_node(|path, node| nodes.extend(matches(steps, path).then_some(node)));
            nodes
        };
        let nodes = nodes_of(steps);
        nodes
            .iter()
            .for_each(|&it| self.judge(Found::Node(tree, it), it, None));
        let is_plain = steps.iter().all(|it| matches!(it, Step::Exactly(_)));
        let list = nodes
            .first()
            .filter(|it| is_plain && tree.type_of(**it) == Type::List);
        self.items = list.map(|it| tree.children(*it).count());
        let has_none = |item: &&usize| {
            let next = nodes.get(nodes.partition_point(|it| it < item));
            next.is_none_or(|it| !tree.span(**item).contains(it))
        };
        let fixed = steps.iter().take_while(|it| !matches!(it, Step::AnyDepth));
        let mut lists = (1..steps.len())
            .zip(fixed)
            .filter(|it| matches!(it.1, Step::AnyIndex | Step::AnyKey));
        self.lacking = lists.find_map(|(depth, _)| {
            let items = nodes_of(&steps[..depth]);
            let lacking = items.iter().filter(has_none).count();
            (lacking > 0).then(|| format!("{lacking} of {}", counted(items.len(), "item")))
        });
    }

    fn in_columns(&mut self, name: &str, lines: &Lines) {
        let (columns, mut lacking, mut all) = (columns_named(name, lines), 0, 0);
        for entry in (0..lines.len()).filter(|&it| lines.is_data(it)) {
            all += 1;
            let Some(mut cells) = lines.cells_by_column(entry) else {
                self.faults.place = (entry, None);
                self.faults.extend([Found::Word(lines.text(entry))
                    .fault("a row with more cells than the header".to_owned(), None)]);
                continue;
            };
            cells.retain(|it| columns.contains(&it.0));
            lacking += usize::from(cells.len() < columns.len());
            for (column, cell) in cells {
                let unquoted: Option<String> = cell
                    .starts_with('"')
                    .then(|| serde_json::from_str(cell).ok())
                    .flatten();
                let found = if lines.columns[column].holds_names {
                    Found::Name
                } else {
                    Found::Word
                };
                self.judge(
                    found(unquoted.as_deref().unwrap_or(cell)),
                    entry,
                    Some(column),
                );
            }
        }
        self.lacking = (lacking > 0).then(|| format!("{lacking} of {}", counted(all, "row")));
    }

    fn in_text(&mut self, pattern: &str, lines: &Lines) -> Result<()> {
        let regex = regex(pattern, &self.expected.key)?;
        if regex.captures_len() == 1 && self.expected.count().is_none() {
            return Err((self.expected.problem(
                "the output is text, and this regular expression has no group for the value",
            ))
            .help(r"put the value in parentheses, as in 'layers: (\S+)'"));
        }
        for entry in 0..lines.len() {
            for span in spans_named(&regex, lines.text(entry)) {
                self.judge(Found::Word(span.as_str().trim()), entry, None);
            }
        }
        Ok(())
    }
}
