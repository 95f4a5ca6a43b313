//! `goldpath review`.

mod session;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use self::session::{Candidate, Origins, Question, Session};
use super::common::{Exit, ProgramArgs, RootArg, print};
use super::dialogue::warn;
use super::parallel::for_each;
use super::signer::{Signer, SignerArgs};
use crate::base::problem::{Problem, Result};
use crate::base::text::counted;
use crate::report::terminal::Page;
use crate::runner::approval::submission::Submission;
use crate::runner::group::alike;
use crate::runner::project::Project;
use crate::runner::proposal::Proposal;
use crate::snapshot::store::{State, Store};
use crate::sources::programs::Programs;

const EXAMPLES: &str = "\
Examples:
  goldpath review                        all that the last run left pending
  goldpath review slice/ --reason \"new seam\"
  goldpath review --from pending-1 pending-2
                                         what the shards of `run --ci --pending-dir` wrote";

const FROM: &str = "`--from` takes what `goldpath run --pending-dir DIR` wrote, unpacked";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Parts of names [default: every case that waits]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Take the pending snapshots from folders that `run --pending-dir` wrote
    #[arg(long, value_name = "DIR", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Ask once for each group of cases that changed alike, also when the answers are piped in
    #[arg(long)]
    groups: bool,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    signer: SignerArgs,
    #[command(flatten)]
    programs: ProgramArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (project, programs) = (args.root.open()?, args.programs.programs());
    let artifacts = artifacts(&project, &args.from)?;
    let signer = args.signer.signer(&project)?;
    let mut agenda = agenda(&project, &artifacts, &signer);
    agenda.retain(|name, _| {
        args.filters.is_empty() || args.filters.iter().any(|filter| name.contains(filter))
    });
    if agenda.is_empty() {
        let scope = if args.filters.is_empty() {
            ""
        } else {
            " under such a name"
        };
        return print(&format!("Nothing is pending{scope}.\n")).map(|()| Exit::Success);
    }
    let names = Vec::from_iter(agenda.keys().cloned());
    let candidates = for_each(&names, |name| {
        let origins = agenda[name].clone();
        let submission = submission(&project, &programs, &signer, name, &origins);
        let submission = submission.map_err(|it| it.context(format!("cannot review `{name}`")))?;
        Ok(Candidate {
            briefing: submission.briefing(),
            submission,
            origins,
        })
    });
    // A script's `a` was written for one case, and must never approve many.
    let questions = questions(candidates, args.groups || io::stdin().is_terminal())?;
    Session::new(&project, &signer).hold(questions, names.len())
}

/// The groups, the largest first, and then the other cases by name.
fn questions(candidates: Vec<Result<Candidate>>, in_groups: bool) -> Result<Vec<Question>> {
    let likeness = |candidate: &Result<Candidate>| {
        let candidate = candidate.as_ref().ok()?;
        candidate.submission.likeness(&candidate.briefing)
    };
    let alone = |it: Result<_>| Question::Case(it.map(Box::new));
    if in_groups {
        let (groups, others) = alike(candidates, likeness);
        let groups = groups.into_iter().map(|((likeness, _), members)| {
            Question::Group(likeness, members.into_iter().flatten().collect())
        });
        return Ok(groups.chain(others.into_iter().map(alone)).collect());
    }
    let (groups, _) = alike(&candidates, |it| likeness(it));
    let mut page = Page::default();
    for ((likeness, _), members) in &groups {
        page.line(&format!("{}: {likeness}", counted(members.len(), "case")));
    }
    if !groups.is_empty() {
        page.aside("Piped answers go to one case each; `--groups` asks once for a group.");
    }
    print(&page.text)?;
    Ok(candidates.into_iter().map(alone).collect())
}

/// A shard in which all passed has nothing pending, so one such folder among others is no error.
fn artifacts(project: &Project, folders: &[PathBuf]) -> Result<Vec<Store>> {
    let stores = folders.iter().map(|folder| artifact(project, folder));
    let stores: Vec<_> = stores.collect::<Result<_>>()?;
    let empty = stores
        .iter()
        .filter(|store| store.names(State::Pending).is_empty());
    let empty: Vec<_> = empty
        .map(|store| store.folder().to_string_lossy())
        .collect();
    let message = format!("there is no pending snapshot in {}", empty.join(", "));
    match empty.len() {
        0 => {}
        count if count == stores.len() => return Err(Problem::new(message).help(FROM)),
        _ => warn(&message),
    }
    Ok(stores)
}

/// `folder`, or the one in it where the workflow of `goldpath init` puts pending snapshots.
fn artifact(project: &Project, folder: &Path) -> Result<Store> {
    if !folder.is_dir() {
        return Err(Problem::new(format!("there is no folder {}", folder.display())).help(FROM));
    }
    let open = |folder: &Path| Store::new(folder.to_owned(), &folder.to_string_lossy());
    let (outer, inner) = (open(folder), folder.join("pending"));
    let names = outer.names(State::Pending);
    let holds_cases = names.iter().any(|name| project.entry(name).is_some());
    Ok(if inner.is_dir() && !holds_cases {
        open(&inner)
    } else {
        outer
    })
}

fn agenda<'a>(
    project: &Project,
    artifacts: &'a [Store],
    signer: &Signer,
) -> BTreeMap<String, Origins<'a>> {
    let unsigned = signer.unsigned(project).into_iter();
    let mut agenda: BTreeMap<_, _> = unsigned.map(|name| (name, Origins::new())).collect();
    for origin in artifacts
        .iter()
        .map(Some)
        .chain(artifacts.is_empty().then_some(None))
    {
        for name in origin.unwrap_or(&project.store).names(State::Pending) {
            // A case that is gone needs retiring, whatever it once left pending.
            if !(project.is_orphan(&name) && agenda.contains_key(&name)) {
                agenda.entry(name).or_default().push(origin);
            }
        }
    }
    agenda
}

fn submission<'a>(
    project: &'a Project,
    programs: &'a Programs,
    signer: &Signer,
    name: &str,
    origins: &Origins<'a>,
) -> Result<Submission<'a>> {
    let approvals = signer.approvals();
    let Some((first, others)) = origins.split_first() else {
        return Submission::unsigned(project, programs, approvals, name);
    };
    let proposal = Proposal::pending(project, programs, *first, name)?;
    for other in others.iter().flatten() {
        if other.read(name, State::Pending)?.as_ref() != Some(&proposal.stored) {
            return Err(Problem::new("the folders hold different snapshots of it")
                .help("review one folder at a time")
                .in_file(other.shown(name, State::Pending)));
        }
    }
    Submission::new(project, approvals, name, Some(proposal))
}
