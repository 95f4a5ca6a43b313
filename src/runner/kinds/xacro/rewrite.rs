//! Puts calls to goldpath's own `$(…)` commands into a copy of a xacro file.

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
            _ => {}
        }
        // The file's name is worked out in a property of its own, just before the element.
        for attribute in node.attributes() {
            let range = attribute.range_value();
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
