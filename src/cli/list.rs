//! `goldpath list`.

use super::common::{CaseArgs, Exit, print};
use super::signer::TrustArgs;
use crate::base::problem::Result;
use crate::findings::Table;
use crate::report::terminal::Page;
use crate::report::wording::moment;
use crate::runner::approval::Approvals;
use crate::runner::outcome::Approval;
use crate::runner::selection::Item;
use crate::snapshot::store::{State, Store};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath list\n  goldpath list --tag live")]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
    #[command(flatten)]
    trust: TrustArgs,
    /// Add the cases that signers have retired
    #[arg(long)]
    retired: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let project = args.cases.root.open()?;
    let selection = args.cases.selection(None);
    let approvals = args.trust.load(&project, false)?;
    let mut columns = vec!["case", "kind", "snapshot", "tags"];
    columns.extend(
        approvals
            .iter()
            .flat_map(|_| ["signed by", "when", "reason"]),
    );
    let row = |item: &Item| {
        let (kind, tags) = match item {
            Item::Case(entry) => match &entry.case {
                Ok(case) => (case.kind, case.tags.join(", ")),
                Err(_) => ("(invalid)", String::new()),
            },
            Item::Orphan(_) => ("(no case)", String::new()),
            Item::Signers(_) => {
                return [item.name(), "(signers)", "unsigned", ""]
                    .map(String::from)
                    .to_vec();
            }
        };
        let (state, approval) = snapshot_state(&project.store, approvals.as_ref(), item.name());
        let row = [item.name().to_owned(), kind.to_owned(), state, tags];
        row.into_iter()
            .chain(approval.into_iter().flat_map(cells))
            .collect()
    };
    let mut rows: Vec<_> = selection
        .apply(&project, approvals.as_ref())?
        .iter()
        .map(row)
        .collect();
    if let Some(approvals) = approvals.as_ref().filter(|_| args.retired) {
        let retired = |name: String| {
            let approval = approvals.of_retirement(&name).ok()?;
            let row = [name, String::new(), "retired".to_owned(), String::new()];
            Some(row.into_iter().chain(cells(approval)).collect())
        };
        rows.extend(
            approvals
                .without_case(&project)
                .into_iter()
                .filter_map(retired),
        );
    }
    let table = Table {
        columns: columns.into_iter().map(String::from).collect(),
        rows,
        ..Table::default()
    };
    let mut page = Page::default();
    page.rows(&table, usize::MAX);
    print(&page.text).map(|()| Exit::Success)
}

fn cells(approval: Approval) -> [String; 3] {
    [
        approval.by,
        moment(approval.time),
        approval.reason.unwrap_or_default(),
    ]
}

fn snapshot_state(
    store: &Store,
    approvals: Option<&Approvals>,
    name: &str,
) -> (String, Option<Approval>) {
    let (approved, approval) = match (store.read(name, State::Approved), approvals) {
        (Ok(Some(body)), Some(approvals)) => match approvals.of_snapshot(name, &body) {
            Ok(approval) => (Some("approved"), Some(approval)),
            Err(_) => (Some("unsigned"), None),
        },
        (Ok(Some(_)), None) => (Some("approved"), None),
        (Ok(None), _) => (None, None),
        (Err(problem), _) if problem.needs_upgrade => (Some("from a newer goldpath"), None),
        (Err(_), _) => (Some("damaged"), None),
    };
    let state = match (approved, store.path(name, State::Pending).exists()) {
        (Some(approved), true) => format!("{approved}, change pending"),
        (None, true) => "pending".to_owned(),
        (approved, false) => approved.unwrap_or("none").to_owned(),
    };
    (state, approval)
}
