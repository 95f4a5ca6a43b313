//! Puts calls to goldpath's own `$(…)` commands into a copy of a xacro file.

use super::pitfalls::{expressions, is_eager, names};
use crate::kinematics::Xml;
use crate::problem::Result;

/// `index` tells the commands which file calls them.
pub fn with_hooks(xml: &Xml, index: usize) -> Result<String> {
    let (text, document) = (xml.text(), xml.document()?);
    let mut edits = Vec::new();
    for node in document
        .descendants()
        .filter(|it| text[it.range()].starts_with("<xacro:"))
    {
        let value = |name| node.attribute_node(name).map(|it| it.range_value());
        match (
            node.tag_name().name(),
            value("filename"),
            node.first_child(),
        ) {
            ("include", Some(name), _) => {
                let is_optional = matches!(node.attribute("optional"), Some("true" | "True" | "1"));
                let command = if is_optional { "optional" } else { "include" };
                edits.push((
                    name.start..name.start,
                    format!("$(goldpath_{command} {index} "),
                ));
                edits.push((name.end..name.end, ")".to_owned()));
            }
            ("macro", _, Some(body)) => {
                let start = body.range().start;
                edits.push((
                    start..start,
                    "<xacro:if value=\"$(goldpath_call)\"/>".to_owned(),
                ));
            }
            // The library knows no `lazy_eval`, but works out at once what a macro gives its caller.
            ("property", _, None) if is_eager(node) && !node.has_attribute("scope") => {
                let (start, end) = (node.range().start, node.range().end);
                let (name, inside) = (
                    format!("goldpath_{index}_at_{start}"),
                    start + "<xacro:property".len(),
                );
                edits.push((
                    start..start,
                    format!("<xacro:macro name=\"{name}\" params=\"\">"),
                ));
                edits.push((inside..inside, " scope=\"parent\"".to_owned()));
                edits.push((end..end, format!("</xacro:macro><xacro:{name}/>")));
            }
            _ => {}
        }
        // The file's name is worked out in a property of its own, just before the element.
        for attribute in node.attributes() {
            let range = attribute.range_value();
            let is_value = !["macro", "include", "if", "unless"].contains(&node.tag_name().name())
                && attribute.name() != "name";
            if is_value && may_grow(attribute.value()) {
                edits.push((range.start..range.start, "$(goldpath_value ".to_owned()));
                edits.push((range.end..range.end, ")".to_owned()));
            }
            for (start, end) in yaml_arguments(&text[range.clone()]) {
                let (start, end) = (range.start + start, range.start + end);
                let (name, argument) = (
                    format!("goldpath_{index}_{start}"),
                    text[start..end].replace('"', "&quot;"),
                );
                let value = format!("$(goldpath_yaml {index} ${{{argument}}})");
                let property = format!("<xacro:property name=\"{name}\" value=\"{value}\"/>");
                edits.push((node.range().start..node.range().start, property));
                edits.push((start..end, name));
            }
        }
    }
    edits.sort_by_key(|edit| edit.0.start);
    let (mut edited, mut done) = (String::new(), 0);
    for (replaced, new) in edits {
        if replaced.start >= done {
            edited.extend([&text[done..replaced.start], &new]);
            done = replaced.end;
        }
    }
    Ok(edited + &text[done..])
}

/// Whether a value joins texts or lists, and so could double at each step. One with quotes or parentheses would
/// not come through a `$(…)` unchanged.
fn may_grow(value: &str) -> bool {
    let repeats = || names(value).any(|name| names(value).filter(|it| *it == name).count() > 1);
    let joins = expressions(value).count() > 1 || (value.contains(['+', ',']) && repeats());
    joins && !value.contains(['(', ')', '\'', '"']) && !value.contains("lambda")
}

/// Where the argument of each `load_yaml(…)` starts and ends.
fn yaml_arguments(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.match_indices("load_yaml(").filter_map(|(at, call)| {
        let (start, mut depth) = (at + call.len(), 1);
        let length = text[start..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        Some((start, start + length))
    })
}
