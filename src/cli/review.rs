//! `goldpath review`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{Exit, ProgramArgs, RootArg, print, report_problem};
use super::dialogue::{choose, present, warn};
use super::signer::{Signer, SignerArgs};
use crate::base::platform::browser;
use crate::base::problem::{Problem, Result};
use crate::base::text::printable;
use crate::report::{self, html};
use crate::runner::approval::submission::Submission;
use crate::runner::outcome::Run;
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
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    signer: SignerArgs,
    #[command(flatten)]
    programs: ProgramArgs,
}

enum Answer {
    Accept,
    Reject,
    Skip,
    Quit,
}

/// Where a case's pending snapshot is: in artifacts, in the project (`None`), or, if the case only
/// lacks a signature, nowhere.
type Origins<'a> = Vec<Option<&'a Store>>;

struct Session<'a> {
    project: &'a Project,
    programs: &'a Programs,
    signer: &'a Signer,
    accepted: Vec<Submission<'a>>,
    rejected: usize,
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
    let mut session = Session {
        project: &project,
        programs: &programs,
        signer: &signer,
        accepted: Vec::new(),
        rejected: 0,
    };
    let mut exit = Exit::Success;
    for ((name, origins), position) in agenda.iter().zip(1..) {
        match session.review(name, origins, position, agenda.len()) {
            Ok(Answer::Quit) => break,
            Ok(_) => {}
            Err(problem) => {
                exit = report_problem(&problem.context(format!("cannot review `{name}`")))
            }
        }
    }
    session.finish(agenda.len()).map(|()| exit)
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

impl<'a> Session<'a> {
    /// Each answer is carried out at once, so that an interruption loses none.
    fn review(
        &mut self,
        name: &str,
        origins: &Origins<'a>,
        position: usize,
        count: usize,
    ) -> Result<Answer> {
        let submission = self.submission(name, origins)?;
        present(&submission, position, count)?;
        let answer = self.ask(&submission)?;
        match answer {
            Answer::Accept => {
                submission.accept(self.project)?;
                self.accepted.push(submission);
            }
            Answer::Reject => self.rejected += 1,
            Answer::Skip | Answer::Quit => return Ok(answer),
        }
        for origin in origins {
            origin
                .unwrap_or(&self.project.store)
                .remove(name, State::Pending)?;
        }
        Ok(answer)
    }

    fn submission(&self, name: &str, origins: &Origins<'a>) -> Result<Submission<'a>> {
        let approvals = self.signer.approvals();
        let Some((first, others)) = origins.split_first() else {
            return Submission::unsigned(self.project, self.programs, approvals, name);
        };
        let proposal = Proposal::pending(self.project, self.programs, *first, name)?;
        for other in others.iter().flatten() {
            if other.read(name, State::Pending)?.as_ref() != Some(&proposal.stored) {
                return Err(Problem::new("the folders hold different snapshots of it")
                    .help("review one folder at a time")
                    .in_file(other.shown(name, State::Pending)));
            }
        }
        Submission::new(self.project, approvals, name, Some(proposal))
    }

    fn ask(&self, submission: &Submission) -> Result<Answer> {
        let words: &[_] = match submission.proposal.as_ref().map(|proposal| proposal.state) {
            Some(State::Pending) => &[
                "accept",
                "reject",
                "skip",
                "open the picture",
                "whole snapshot",
                "quit",
            ],
            Some(State::Approved) => &[
                "accept",
                "skip",
                "open the picture",
                "whole snapshot",
                "quit",
            ],
            None => &["accept", "skip", "quit"],
        };
        loop {
            print("\n")?;
            match (choose(words)?, &submission.proposal) {
                (Some("accept"), _) => return Ok(Answer::Accept),
                (Some("reject"), _) => return Ok(Answer::Reject),
                (Some("skip"), _) => return Ok(Answer::Skip),
                (Some("whole snapshot"), Some(proposal)) => {
                    print(&report::submission::whole(&proposal.body))?
                }
                (Some("open the picture"), _) => {
                    if let Err(problem) = self.open_picture(submission) {
                        report_problem(&problem);
                    }
                }
                _ => return Ok(Answer::Quit),
            }
        }
    }

    /// The file stays, since a browser may read it after the review has ended.
    fn open_picture(&self, submission: &Submission) -> Result<()> {
        let page = html::page(&Run {
            outcomes: vec![submission.outcome(self.project)],
            signers: self
                .signer
                .approvals()
                .and_then(|approvals| approvals.source()),
            ..Run::default()
        });
        let file = tempfile::Builder::new()
            .prefix("goldpath-review-")
            .suffix(".html")
            .tempfile();
        let path = file
            .and_then(|mut file| {
                file.write_all(page.as_bytes())
                    .and_then(|()| Ok(file.keep()?.1))
            })
            .map_err(|error| Problem::new(format!("cannot write the picture: {error}")))?;
        print(&format!(
            "The picture is in {}\n",
            printable(&path.to_string_lossy())
        ))?;
        browser::open(&path).map_err(|error| {
            Problem::new(format!("cannot start a browser: {error}"))
                .help("open the file yourself, or set BROWSER")
        })
    }

    fn finish(mut self, count: usize) -> Result<()> {
        let (accepted, rejected) = (self.accepted.len(), self.rejected);
        let left = count - accepted - rejected;
        print(&format!(
            "\n{accepted} accepted, {rejected} rejected, {left} still waiting.\n"
        ))?;
        self.signer
            .sign(&mut self.accepted, None)
            .map_err(|problem| {
                problem.note(
                "what you accepted is kept, unsigned: `goldpath sign --all` finishes the review",
            )
            })?;
        match accepted {
            0 => Ok(()),
            _ => print(&format!("{}\n", self.signer.next_step())),
        }
    }
}
