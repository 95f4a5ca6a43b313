//! A ROS message in YAML, as `ros2 topic echo` and `rostopic echo` print it, respelled as JSON.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::problem::{Problem, Result};
use crate::base::yaml::{Document, Node};

/// By a key of a trajectory, without the quotes that JSON would give it.
pub(super) fn is_message(text: &str) -> bool {
    const HEAD_BYTES: usize = 1 << 20;
    static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r"(?m)^([ \t-]*|[ \t]*\{.*\b)(joint_names|time_from_start):[ \t]*($|[\[{0-9&*#])",
        )
        .ok()
    });
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    ["joint_names:", "time_from_start:"]
        .iter()
        .any(|it| head.contains(it))
        && KEY.as_ref().is_some_and(|it| it.is_match(head))
}

pub(super) fn as_json(file: &str, text: &str) -> Result<String> {
    let mut json = String::with_capacity(text.len());
    write(
        &Document::new(file, only_message(text)?).parse()?,
        false,
        &mut json,
    )?;
    Ok(json)
}

/// Each message ends with `---`. A publisher may repeat itself.
fn only_message(text: &str) -> Result<&str> {
    let is_content =
        |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%']);
    let (mut messages, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n').chain(["---"]) {
        if line.trim_end() == "---" {
            messages.extend(text[start..at].lines().any(is_content).then_some(start..at));
            start = at + line.len();
        }
        at += line.len();
    }
    let content = |index: usize| text[messages[index].clone()].trim();
    if (1..messages.len()).any(|it| content(it) != content(0)) {
        let problem = Problem::new(format!("holds {} different messages", messages.len()));
        return Err(
            problem.help("keep one, as with `ros2 topic echo --once` or `rostopic echo -n 1`")
        );
    }
    Ok(messages.first().map_or(text, |it| &text[..it.end]))
}

fn write(node: &Node, is_name: bool, json: &mut String) -> Result<()> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    match node {
        Node::Null => json.push_str("null"),
        Node::Scalar(text, _) if text == "..." => {
            let problem = Problem::new("a list of the message is cut short by `'...'`");
            return Err(problem.help("print it with `ros2 topic echo --full-length`"));
        }
        Node::Scalar(text, _) => match text.parse::<f64>() {
            Ok(number) if number.is_finite() && !is_name => json.push_str(&format!("{number:e}")),
            _ => json.push_str(&quoted(text)),
        },
        Node::List(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.extend((index > 0).then_some(','));
                write(item, is_name, json)?;
            }
            json.push(']');
        }
        Node::Map(entries) => {
            json.push('{');
            for (index, (key, value)) in entries.iter().enumerate() {
                json.extend((index > 0).then_some(','));
                json.push_str(&(quoted(key) + ":"));
                write(value, key.contains("name"), json)?;
            }
            json.push('}');
        }
    }
    Ok(())
}
