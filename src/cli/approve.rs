//! `goldpath accept` and `goldpath reject`.

use super::common::{Exit, ProgramArgs, RootArg, print, report_problem};
use super::dialogue::warn;
use super::parallel::for_each;
use super::signer::SignerArgs;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, matches_stars, printable};
use crate::runner::approval::submission::Submission;
use crate::runner::project::{CASES, Project};
use crate::runner::proposal::Proposal;
use crate::snapshot::store::State;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Names {
    /// Whole names of cases or matrices, patterns with `*`, or case files
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Every one that is waiting
    #[arg(long)]
    all: bool,
}

impl Names {
    /// Those of `waiting` that were asked for. `what` is what a name must have to be waiting.
    pub fn among(
        &self,
        project: &Project,
        mut waiting: Vec<String>,
        what: &str,
    ) -> Result<Vec<String>> {
        let covers = |asked: &str, name: &str| match project.entry(asked) {
            Some(_) => asked == name,
            None => asked == name || stands_for(project, asked, name),
        };
        let is_idle = |asked: &&String| !waiting.iter().any(|name| covers(asked, name));
        if let Some(name) = self.names.iter().find(is_idle) {
            let nearest = Problem::unknown("case", name, &waiting).help.clone();
            return Err(Problem::new(format!("`{name}` has no {what}")).help(
                nearest.unwrap_or_else(|| {
                    "run `goldpath run` first; a case that fails leaves nothing to approve"
                        .to_owned()
                }),
            ));
        }
        waiting.retain(|name| self.all || self.names.iter().any(|asked| covers(asked, name)));
        Ok(waiting)
    }
}

/// Whether `asked` is the file or the matrix of the case `name`, or a pattern for all of `name`.
fn stands_for(project: &Project, asked: &str, name: &str) -> bool {
    let path = asked.replace('\\', "/");
    let path = path.trim_start_matches("./");
    let is_source = |file: &str| {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        file == path || stem == format!("{CASES}/{path}")
    };
    project
        .entry(name)
        .is_some_and(|entry| is_source(&entry.document.file))
        || matches_stars(asked, name)
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldpath accept slice/box\n  goldpath accept --all --key ~/.ssh/id_ed25519 --reason \"new seam\""
)]
pub struct AcceptArgs {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    signer: SignerArgs,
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
    let names = args
        .names
        .among(&project, project.store.names(State::Pending), PENDING)?;
    if names.is_empty() {
        return print("Nothing is pending.\n").map(|()| Exit::Success);
    }
    let signer = args.signer.signer(&project)?;
    let (mut exit, mut submissions) = (Exit::Success, Vec::new());
    let mut refuse = |name: &str, problem: Problem| {
        exit = report_problem(&problem.context(format!("cannot accept `{name}`")));
    };
    let read = for_each(&names, |name| {
        let proposal = Proposal::pending(&project, &programs, None, name)?;
        Submission::new(&project, signer.approvals(), name, Some(proposal))
    });
    for (name, submission) in names.iter().zip(read) {
        match submission {
            Ok(submission) => {
                if let Some(failure) = submission.failure() {
                    warn(&format!("`{name}` keeps a golden that fails: {failure}"));
                }
                submissions.push(submission);
            }
            Err(problem) => refuse(name, problem),
        }
    }
    // First, so that a wrong passphrase leaves everything pending.
    signer.sign(&mut submissions, None)?;
    let mut accepted = 0;
    for submission in &submissions {
        match submission.accept(&project) {
            Ok(()) => {
                accepted += 1;
                print(&format!("accepted {}\n", printable(&submission.name)))?;
            }
            Err(problem) => refuse(&submission.name, problem),
        }
    }
    if accepted > 0 {
        print(&format!(
            "Approved {}. {}\n",
            counted(accepted, "snapshot"),
            signer.next_step()
        ))?;
    }
    Ok(exit)
}

pub fn reject(args: &RejectArgs) -> Result<Exit> {
    let project = args.root.open()?;
    let store = &project.store;
    let names = args
        .names
        .among(&project, store.names(State::Pending), PENDING)?;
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
