//! `goldpath sign`.

use super::approve::Names;
use super::common::{Exit, ProgramArgs, RootArg, print, report_problem};
use super::dialogue::{confirm, warn};
use super::parallel::for_each;
use super::signer::{Signer, SignerArgs, subjects};
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::report;
use crate::runner::approval::Approvals;
use crate::runner::approval::submission::Submission;
use crate::runner::group::alike;
use crate::runner::outcome::Outcome;
use crate::snapshot::signing::signers;
use crate::snapshot::store::State;

const EXAMPLES: &str = "\
Examples:
  goldpath sign --all                      after `cargo insta review`, or when signers are new
  goldpath sign slice/old --reason \"part withdrawn\"
                                           retire a case that was deleted
  goldpath sign allowed_signers            a change to the list of signers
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
    let (signer, over_list) = args.signer.ready_signer(&project)?;
    let mut waiting = signer.unsigned(&project);
    waiting.extend(over_list.iter().map(|_| signers::FILE.to_owned()));
    let what = "accepted snapshot or change that lacks a signature";
    let names = args.names.among(&project, waiting, what)?;
    let (names, over_list) = within_reach(&signer, names, over_list)?;
    let (mut exit, mut briefed) = (Exit::Success, Vec::new());
    let read = for_each(&names, |name| {
        let submission = Submission::unsigned(&project, &programs, signer.approvals(), name)?;
        Ok((submission.briefing(), submission))
    });
    for (name, result) in names.iter().zip(read) {
        match result {
            Ok(case) => briefed.push(case),
            Err(problem) => {
                exit = report_problem(&problem.context(format!("cannot sign `{name}`")))
            }
        }
    }
    let count = show(&briefed, usize::from(over_list.is_some()))?;
    let mut submissions: Vec<_> = briefed.into_iter().map(|it| it.1).collect();
    if let Some(approvals) = &over_list {
        print(&report::submission::signers(approvals, count)?)?;
    }
    let question = format!("Sign {}?", subjects(submissions.len(), over_list.is_some()));
    if submissions.is_empty() && over_list.is_none() {
        print(match project.store.names(State::Pending).is_empty() {
            true => "Nothing to sign.\n",
            false => "Nothing to sign. `goldpath review` accepts and signs what is pending.\n",
        })?;
    } else if print("\n").and_then(|()| Ok(args.yes || confirm(&question)?))? {
        signer.sign(&mut submissions, over_list.as_ref())?;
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

/// Shows each group and each other case in full. Gives their count, with `more` that follow.
fn show(briefed: &[(Outcome, Submission)], more: usize) -> Result<usize> {
    let cases = briefed.iter().map(|(briefing, it)| (it, briefing));
    let (groups, alone) = alike(cases, |(it, briefing)| it.likeness(briefing));
    let count = groups.len() + alone.len() + more;
    let position = |place| format!("[{place}/{count}]");
    for (((likeness, _), members), place) in groups.iter().zip(1..) {
        let screen = report::submission::of_group(likeness, members, &position(place));
        print(&format!("\n{}", screen.whole()))?;
    }
    for ((submission, briefing), place) in alone.into_iter().zip(groups.len() + 1..) {
        let screen = report::submission::case(submission, briefing, &position(place));
        print(&format!("\n{}", screen.whole()))?;
    }
    Ok(count)
}

/// Parts the cases from the list. While keys change, one key may be good for only one of the two.
fn within_reach(
    signer: &Signer,
    mut names: Vec<String>,
    over_list: Option<Approvals>,
) -> Result<(Vec<String>, Option<Approvals>)> {
    let for_cases = signer.try_key(signer.approvals());
    let Some(over_list) = over_list.filter(|_| names.iter().any(|name| name == signers::FILE))
    else {
        return for_cases.map(|()| (names, None));
    };
    names.retain(|name| name != signers::FILE);
    match (signer.try_key(Some(&over_list)), for_cases) {
        (Ok(()), Err(problem)) if !names.is_empty() => {
            let cases = counted(names.len(), "case");
            warn(&format!(
                "another key must sign {cases}: {}",
                problem.message
            ));
            Ok((Vec::new(), Some(over_list)))
        }
        (Ok(()), _) => Ok((names, Some(over_list))),
        (Err(problem), Ok(())) if !names.is_empty() => {
            warn(&format!(
                "another key must sign the list of signers: {}",
                problem.message
            ));
            Ok((names, None))
        }
        (Err(problem), _) => Err(problem),
    }
}
