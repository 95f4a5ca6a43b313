//! `goldpath accept` and `goldpath reject`.

use super::common::{Exit, ProgramArgs, RootArg, print, report_problem};
use crate::problem::{Problem, Result};
use crate::runner::proposal::Proposal;
use crate::snapshot::store::State;
use crate::text::{counted, printable};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Names {
    /// Whole names of cases, as `goldpath list` shows them
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Every one that is waiting
    #[arg(long)]
    all: bool,
}

impl Names {
    /// Those of `waiting` that were asked for. `what` is what a name must have to be waiting.
    pub fn among(&self, waiting: Vec<String>, what: &str) -> Result<Vec<String>> {
        if let Some(name) = self.names.iter().find(|name| !waiting.contains(name)) {
            let nearest = Problem::unknown("case", name, &waiting).help.clone();
            return Err(Problem::new(format!("`{name}` has no {what}"))
                .help(nearest.unwrap_or_else(|| "run `goldpath run` first".to_owned())));
        }
        Ok(waiting
            .into_iter()
            .filter(|name| self.all || self.names.contains(name))
            .collect())
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath accept slice/box\n  goldpath accept --all")]
pub struct AcceptArgs {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    programs: ProgramArgs,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath reject slice/box\n  goldpath reject --all")]
pub struct RejectArgs {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    root: RootArg,
}

pub const PENDING: &str = "pending snapshot";

pub fn accept(args: &AcceptArgs) -> Result<Exit> {
    let (project, programs) = (args.root.open()?, args.programs.programs());
    let (mut exit, mut accepted) = (Exit::Success, 0);
    for name in args
        .names
        .among(project.store.names(State::Pending), PENDING)?
    {
        match Proposal::pending(&project, &programs, None, &name)
            .and_then(|proposal| proposal.accept())
        {
            Ok(()) => {
                accepted += 1;
                print(&format!("accepted {}\n", printable(&name)))?;
            }
            Err(problem) => {
                exit = report_problem(&problem.context(format!("cannot accept `{name}`")))
            }
        }
    }
    match accepted {
        0 if exit == Exit::Success => print("Nothing is pending.\n")?,
        0 => {}
        count => print(&format!(
            "Approved {}. Next: commit snapshots/.\n",
            counted(count, "snapshot")
        ))?,
    }
    Ok(exit)
}

pub fn reject(args: &RejectArgs) -> Result<Exit> {
    let store = args.root.open()?.store;
    let names = args.names.among(store.names(State::Pending), PENDING)?;
    for name in &names {
        store.remove(name, State::Pending)?;
        print(&format!("rejected {}\n", printable(name)))?;
    }
    print(match names.is_empty() {
        true => "Nothing is pending.\n",
        false => "Next: undo the change, then `goldpath run`.\n",
    })?;
    Ok(Exit::Success)
}
