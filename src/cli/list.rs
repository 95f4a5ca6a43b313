//! `goldpath list`.

use super::common::{Exit, RootArg, print};
use crate::problem::Result;
use crate::report::terminal::Page;
use crate::runner::selection::{Item, Selection};
use crate::snapshot::store::{State, Store};
use crate::verify::findings::Table;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath list\n  goldpath list --tag live")]
pub struct Args {
    /// Parts of names, patterns with `*`, or case files [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    root: RootArg,
    /// Only cases with this tag; repeat it for any of several
    #[arg(long = "tag", value_name = "T")]
    tags: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let project = args.root.open()?;
    let selection = Selection {
        filters: args.filters,
        tags: args.tags,
        shard: None,
    };
    let row = |item: &Item| {
        let (kind, tags) = match item {
            Item::Case(entry) => match &entry.case {
                Ok(case) => (case.spec.name(), case.tags.join(", ")),
                Err(_) => ("(invalid)", String::new()),
            },
            Item::Orphan(_) => ("(no case)", String::new()),
        };
        vec![
            item.name().to_owned(),
            kind.to_owned(),
            snapshot_state(&project.store, item.name()),
            tags,
        ]
    };
    let table = Table {
        title: String::new(),
        columns: ["case", "kind", "snapshot", "tags"]
            .map(String::from)
            .into(),
        rows: selection.apply(&project)?.iter().map(row).collect(),
    };
    let mut page = Page::default();
    page.rows(&table, usize::MAX);
    print(&page.text).map(|()| Exit::Success)
}

fn snapshot_state(store: &Store, name: &str) -> String {
    let approved = match store.read(name, State::Approved) {
        Ok(Some(_)) => Some("approved"),
        Ok(None) => None,
        Err(_) => Some("damaged"),
    };
    match (approved, store.path(name, State::Pending).exists()) {
        (Some(approved), true) => format!("{approved}, change pending"),
        (None, true) => "pending".to_owned(),
        (approved, false) => approved.unwrap_or("none").to_owned(),
    }
}
