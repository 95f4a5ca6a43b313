//! The blocks of a record as markup.

use super::figures::Gallery;
use crate::findings::{CellIndex, Table};
use crate::report::escape::quotations;
use crate::report::markup_escaped;
use crate::report::record::{Block, Mark};

pub fn render(blocks: &[Block], gallery: &mut Gallery) -> String {
    let render = |block: &Block| match block {
        Block::Text(text) => format!("<p>{}</p>\n", prose(text)),
        Block::Written(text) => format!("<div class=\"written\">{}</div>\n", text.html()),
        Block::List(items) => {
            let item = |text: &String| format!("<li>{}", prose(text));
            format!("<ul>{}</ul>\n", items.iter().map(item).collect::<String>())
        }
        Block::Terms(terms) => {
            let term = |(name, text): &(_, String)| format!("<dt>{name}<dd>{}", prose(text));
            format!("<dl>{}</dl>\n", terms.iter().map(term).collect::<String>())
        }
        Block::Verbatim(lines) => format!("<pre>{}</pre>\n", markup_escaped(&lines.join("\n"))),
        Block::Diff(lines) => {
            let lines: Vec<_> = lines.iter().map(|line| diff_line(line)).collect();
            format!("<pre class=\"wrapped\">{}</pre>\n", lines.join("\n"))
        }
        Block::Table(rows) => table("data", rows, &[]),
        Block::Checks(rows, marks) => table("checks", rows, marks),
        Block::Figures(figures) => {
            let figures: String = figures.iter().map(|it| gallery.add(it)).collect();
            format!("<div class=\"figures\">{figures}</div>\n")
        }
    };
    blocks.iter().map(render).collect()
}

/// A sentence, with what it quotes in backticks set as code.
pub fn prose(text: &str) -> String {
    let piece = |(is_quoted, piece)| match is_quoted {
        true => format!("<code>{}</code>", markup_escaped(piece)),
        false => markup_escaped(piece),
    };
    quotations(text).into_iter().map(piece).collect()
}

fn diff_line(line: &str) -> String {
    let text = markup_escaped(line);
    match line.chars().next() {
        Some('-') => format!("<del>{text}</del>"),
        Some('+') => format!("<ins>{text}</ins>"),
        _ => text,
    }
}

fn cell(text: &str, is_failing: bool) -> String {
    match is_failing {
        true => format!("<td class=\"failed\">{}", prose(text)),
        false => format!("<td>{}", prose(text)),
    }
}

fn table(class: &str, table: &Table, marks: &[Mark]) -> String {
    let mut html = String::new();
    if !table.title.is_empty() {
        html += &format!("<h4>{}</h4>", prose(&table.title));
    }
    html += &format!("<div class=\"{class}\"><table><thead><tr>");
    html.extend(table.columns.iter().map(|it| format!("<th>{}", prose(it))));
    html.push_str("<tbody>");
    for (place, row) in table.rows.iter().enumerate() {
        html.push_str(match marks.get(place) {
            None => "\n<tr>",
            Some(Mark::Holds) => "\n<tr class=\"passed\">",
            Some(Mark::KnownFailure) => "\n<tr class=\"changed\">",
            Some(Mark::Surprise) => "\n<tr class=\"failed\">",
        });
        let is_failing = |column| table.failing.contains(&CellIndex { row: place, column });
        html.extend(
            row.iter()
                .enumerate()
                .map(|(column, it)| cell(it, is_failing(column))),
        );
    }
    html + "</table></div>\n"
}
