//! `goldpath sign`.

use super::approve::Names;
use super::common::{Exit, ProgramArgs, RootArg, print, report_problem};
use super::dialogue::confirm;
use super::signer::SignerArgs;
use crate::problem::Result;
use crate::report;
use crate::runner::approval::submission::Submission;
use crate::snapshot::store::State;
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  goldpath sign --all                      after `cargo insta review`, or when signers are new
  goldpath sign slice/old --reason \"part withdrawn\"
                                           retire a case that was deleted
  goldpath sign --all --base origin/main   all that `run --base origin/main` finds unapproved";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    signer: SignerArgs,
    #[command(flatten)]
    programs: ProgramArgs,
    /// Do not ask, after showing the changes
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (project, programs) = (args.root.open()?, args.programs.programs());
    let signer = args.signer.ready_signer(&project)?;
    let names = args.names.among(
        signer.unsigned(&project),
        "accepted snapshot that lacks a signature",
    )?;
    let (mut exit, mut submissions) = (Exit::Success, Vec::new());
    for (name, position) in names.iter().zip(1..) {
        match Submission::unsigned(&project, &programs, signer.approvals(), name) {
            Ok(submission) => {
                print(&report::submission::render(
                    &submission,
                    position,
                    names.len(),
                ))?;
                submissions.push(submission);
            }
            Err(problem) => {
                exit = report_problem(&problem.context(format!("cannot sign `{name}`")))
            }
        }
    }
    let question = format!("Sign {}?", counted(submissions.len(), "case"));
    if submissions.is_empty() {
        print(match project.store.names(State::Pending).is_empty() {
            true => "Nothing to sign.\n",
            false => "Nothing to sign. `goldpath review` accepts and signs what is pending.\n",
        })?;
    } else if print("\n").and_then(|()| Ok(args.yes || confirm(&question)?))? {
        signer.sign(&mut submissions)?;
        submissions
            .iter()
            .try_for_each(|submission| submission.accept(&project))?;
        print(&format!("{}\n", signer.next_step()))?;
    } else {
        print("Nothing was signed.\n")?;
        exit = exit.max(Exit::Finding);
    }
    Ok(exit)
}
