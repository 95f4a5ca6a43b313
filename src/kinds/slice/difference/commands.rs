//! Commands that are changed, added, gone or moved, in words.

use super::clause::Clause;
use super::wording::{command, command_change};
use crate::base::text::{first_of, printable};
use crate::findings::Table;
use crate::kinds::slice::places::{layer_and_line, layer_name, vector};
use crate::toolpath::explain::commands::{CommandChange, Fate};
use crate::toolpath::explain::differences::Differences;
use crate::toolpath::explain::divergence::Divergence;

/// So many are told with their places. The rest are told without, and listed in a table.
const MAX_TOLD: usize = 3;
const MAX_NAMED: usize = 12;

pub fn clauses(whole: &Differences) -> Vec<Clause> {
    let all = whole.commands.gravest();
    let (told, rest) = all.split_at(all.len().min(MAX_TOLD));
    let told = told.iter().flat_map(|it| {
        let text = match it.count {
            1 => words(it.worst),
            count => format!(
                "{} (the largest of {count} {})",
                words(it.worst),
                verb(it.fate)
            ),
        };
        let other = it
            .other
            .map(|it| Clause::new(words(it), words(it), it.places));
        [Clause::new(words(it.worst), text, it.worst.places)]
            .into_iter()
            .chain(other)
    });
    let mut clauses: Vec<_> = told.collect();
    if !rest.is_empty() {
        let names = rest.iter().map(|it| match it.fate {
            Fate::Moved => format!("`{}` moved", name(it.worst)),
            _ => words(it.worst),
        });
        let text = format!("also {}", first_of(names, MAX_NAMED));
        clauses.push(Clause {
            brief: text.clone(),
            ..Clause::saying(text)
        });
    }
    clauses
}

pub fn table(divergence: &Divergence) -> Option<Table> {
    let all = divergence.whole().commands.gravest();
    let rows = all.iter().map(|it| {
        let (fate, count, change) = (it.fate, it.count, it.worst);
        let place = layer_and_line(change.places[1].layer, change.places[1].line);
        vec![
            name(change),
            verb(fate).to_owned(),
            count.to_string(),
            words(change),
            place,
        ]
    });
    (all.len() > MAX_TOLD).then(|| Table {
        title: "Commands, gravest first".to_owned(),
        columns: ["command", "is", "times", "the largest", "at"]
            .map(String::from)
            .into(),
        rows: rows.collect(),
        ..Table::default()
    })
}

fn name(change: &CommandChange) -> String {
    change
        .subject()
        .map_or(String::new(), |it| printable(&it.command.name))
}

fn verb(fate: Fate) -> &'static str {
    match fate {
        Fate::Changed => "changed",
        Fate::Gone => "gone",
        Fate::Added => "added",
        Fate::Moved => "moved",
    }
}

fn words(change: &CommandChange) -> String {
    let [from, to] = change.places;
    let said = match change.said.each_ref().map(|it| Some(&*it.as_ref()?.text)) {
        [Some(before), Some(after)] if before == after => command(after),
        texts => return command_change(texts),
    };
    let [from, to] = if from.layer != to.layer {
        [from.layer, to.layer].map(layer_name)
    } else if change.at[0] != change.at[1] {
        change.at.map(|at| vector(&at.coords))
    } else {
        return format!("{said} has moved");
    };
    format!("{said} has moved from {from} to {to}")
}
