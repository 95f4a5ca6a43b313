//! A problem for the terminal, with the line of the user's file that it is about.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::problem::Problem;
use crate::base::text::{printable, shortened};

const LONGEST_EXCERPT: usize = 2000;

/// With colour codes; the stream drops them where they do not belong.
pub fn render(problem: &Problem) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(printable(&problem.message)));
    let file = problem.file.as_deref().map(printable);
    let line = problem.line.map(|line| line as usize);
    match (&problem.excerpt, line, file) {
        (Some(excerpt), Some(line), file) => {
            let (text, span) = marked(excerpt, problem.column);
            let snippet = Snippet::source(text).line_start(line).path(file);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        (_, _, Some(file)) => {
            let origin = line.into_iter().fold(Origin::path(file), Origin::line);
            let column = problem.column.map(|column| column as usize);
            group = group.element(column.into_iter().fold(origin, Origin::char_column));
        }
        (_, _, None) => {}
    }
    if !problem.notes.is_empty() {
        let notes: Vec<_> = problem
            .notes
            .iter()
            .flat_map(|note| note.lines())
            .map(printable)
            .collect();
        group = group.element(Level::NOTE.message(notes.join("\n")));
    }
    if let Some(help) = &problem.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group])
}

/// The line, and the bytes of the word at `column`; with no column, of all of it.
fn marked(excerpt: &str, column: Option<u64>) -> (String, std::ops::Range<usize>) {
    let blank = |c: char| if c.is_control() { ' ' } else { c };
    let text = printable(
        &shortened(excerpt, LONGEST_EXCERPT)
            .chars()
            .map(blank)
            .collect::<String>(),
    );
    let start =
        column.and_then(|column| text.char_indices().nth(column.saturating_sub(1) as usize));
    let span = match start {
        Some((start, first)) => {
            let after = start + first.len_utf8();
            let end = text[after..]
                .find([' ', ':', ',', ']', '}'])
                .map_or(text.len(), |end| after + end);
            start..end
        }
        None => text.len() - text.trim_start().len()..text.len(),
    };
    (text, span)
}
