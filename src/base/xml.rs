//! XML as ROS tools accept it, within limits.

use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::base::problem::{Problem, Result};

const MAX_DEPTH: usize = 100;
const MAX_NODES: u32 = 2_000_000;
const MAX_UNDECLARED_PREFIXES: usize = 16;

/// Text that parses, with its lines where they were.
pub struct Xml {
    text: String,
    line_ends: Vec<usize>,
    asides: Vec<String>,
}

impl Xml {
    /// ROS reads past a misplaced declaration, `--` in a comment and undeclared prefixes such as
    /// `sensor:`, so real files have them.
    pub fn new(text: &str) -> Result<Self> {
        let mut asides = Vec::new();
        let mut text = without_comments(text, &mut asides)?;
        for _ in 0..MAX_UNDECLARED_PREFIXES {
            let Err(Error::UnknownNamespace(prefix, _)) = parse(&text) else {
                break;
            };
            let is_root = |at: &usize| !text[*at..].starts_with("<!");
            let root = text
                .match_indices('<')
                .map(|it| it.0)
                .find(is_root)
                .unwrap_or(0);
            let name = text[root..].find([' ', '\t', '\n', '>', '/']).unwrap_or(0);
            let uri = format!("http://www.ros.org/wiki/{prefix}");
            text.insert_str(root + name, &format!(" xmlns:{prefix}=\"{uri}\""));
        }
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self {
            text,
            line_ends,
            asides,
        })
    }

    /// The comments and declarations that [`Self::text`] lacks.
    pub fn asides(&self) -> impl Iterator<Item = &str> {
        self.asides.iter().map(String::as_str)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn document(&self) -> Result<Document<'_>> {
        parse(&self.text).map_err(|error| match error {
            Error::NodesLimitReached => Problem::new(format!(
                "has more than {MAX_NODES} nodes, the limit for XML"
            )),
            Error::NoRootNode => Problem::new("holds no XML"),
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
                Problem::new("the XML is cut short")
            }
            error => {
                let (message, at) = (error.to_string(), error.pos());
                let cause = message.replace(&format!(" at {at}"), "");
                Problem::new(format!("is not valid XML: {cause}")).on_line(at.row.into())
            }
        })
    }

    pub fn line(&self, node: Node) -> u64 {
        self.line_ends
            .partition_point(|&end| end < node.range().start) as u64
            + 1
    }
}

fn parse(text: &str) -> Result<Document<'_>, Error> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options)
}

/// Also refuses entities and deep nesting, which would exhaust the parser.
fn without_comments(text: &str, asides: &mut Vec<String>) -> Result<String> {
    let (mut kept, mut rest, mut depth) = (String::with_capacity(text.len()), text, 0_usize);
    while let Some(start) = rest.find('<') {
        kept.push_str(&rest[..start]);
        rest = &rest[start..];
        let refuse = |problem: Problem| Err(problem.on_line(kept.matches('\n').count() as u64 + 1));
        let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (length, is_kept) = match rest.as_bytes() {
            [_, b'!', b'-', b'-', ..] => (until("-->"), false),
            [_, b'?', ..] => (until("?>"), false),
            [_, b'!', b'[', ..] => (until("]]>"), true),
            [_, b'!', b'E', b'N', ..] => {
                let problem = Problem::new("declares an XML entity, and the limit for those is 0");
                return refuse(problem.help("use a xacro property"));
            }
            [_, b'!', ..] => (2, true),
            tag => {
                let tag = &tag[..tag_length(tag)];
                if tag.starts_with(b"</") {
                    depth = depth.saturating_sub(1);
                } else if !tag.ends_with(b"/>") {
                    depth += 1;
                }
                (tag.len(), true)
            }
        };
        if depth > MAX_DEPTH {
            return refuse(Problem::new(format!(
                "is nested more than {MAX_DEPTH} deep, the limit for XML"
            )));
        }
        match is_kept {
            true => kept.push_str(&rest[..length]),
            false => {
                kept.extend(rest[..length].matches('\n'));
                asides.push(rest[..length].to_owned());
            }
        }
        rest = &rest[length..];
    }
    Ok(kept + rest)
}

/// Up to the first `>` that is not in quotes.
fn tag_length(tag: &[u8]) -> usize {
    let mut quote = None;
    let ends = |&byte: &u8| {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    };
    tag.iter().position(ends).map_or(tag.len(), |at| at + 1)
}
