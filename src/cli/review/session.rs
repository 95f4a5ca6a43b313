//! The questions of a review. Each answer is carried out at once, so that an interruption loses none.

use std::collections::VecDeque;
use std::io::Write;

use crate::base::platform::browser;
use crate::base::problem::{Problem, Result};
use crate::base::text::printable;
use crate::cli::common::{Exit, print, report_problem};
use crate::cli::dialogue::{ask, confirm};
use crate::cli::signer::Signer;
use crate::report::{self, html};
use crate::runner::approval::submission::Submission;
use crate::runner::group::Likeness;
use crate::runner::outcome::{Outcome, Run};
use crate::runner::project::Project;
use crate::snapshot::store::{State, Store};

const PICTURE: &str = "open the picture";

/// Where a case's pending snapshot is: in artifacts, in the project (`None`), or, if the case only
/// lacks a signature, nowhere.
pub type Origins<'a> = Vec<Option<&'a Store>>;

/// A case that waits for an answer.
pub struct Candidate<'a> {
    pub submission: Submission<'a>,
    pub briefing: Outcome,
    pub origins: Origins<'a>,
}

pub enum Question<'a> {
    Case(Result<Box<Candidate<'a>>>),
    Group(Likeness, VecDeque<Candidate<'a>>),
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Reject,
    Skip,
    /// From a group to its cases, or back.
    Switch,
    Quit,
}

impl Answer {
    fn of(word: Option<&str>) -> Self {
        match word {
            Some("accept" | "accept all") => Self::Accept,
            Some("reject" | "reject all") => Self::Reject,
            Some("skip") => Self::Skip,
            Some("case by case" | "group") => Self::Switch,
            _ => Self::Quit,
        }
    }
}

impl Candidate<'_> {
    /// What only lacks a signature has no pending snapshot to discard.
    fn can_be_rejected(&self) -> bool {
        let proposal = self.submission.proposal.as_ref();
        proposal.is_some_and(|it| it.state == State::Pending)
    }
}

pub struct Session<'a> {
    project: &'a Project,
    signer: &'a Signer,
    accepted: Vec<Submission<'a>>,
    rejected: usize,
    exit: Exit,
}

impl<'a> Session<'a> {
    pub fn new(project: &'a Project, signer: &'a Signer) -> Self {
        Self {
            project,
            signer,
            accepted: Vec::new(),
            rejected: 0,
            exit: Exit::Success,
        }
    }

    pub fn hold(mut self, questions: Vec<Question<'a>>, cases: usize) -> Result<Exit> {
        let count = questions.len();
        for (question, position) in questions.into_iter().zip(1..) {
            let position = format!("[{position}/{count}]");
            let answer = match question {
                Question::Group(likeness, members) => self.group(&likeness, members, &position),
                Question::Case(candidate) => candidate.and_then(|candidate| {
                    let answer = self.ask_of_case(&candidate, &position, false)?;
                    self.carry_out(answer, *candidate);
                    Ok(answer)
                }),
            };
            match answer {
                Ok(Answer::Quit) => break,
                Ok(_) => {}
                Err(problem) => self.exit = report_problem(&problem),
            }
        }
        let exit = self.exit;
        self.finish(cases).map(|()| exit)
    }

    /// A reviewer may go through some of its cases, and then answer for the rest at once.
    fn group(
        &mut self,
        likeness: &Likeness,
        mut members: VecDeque<Candidate<'a>>,
        position: &str,
    ) -> Result<Answer> {
        let (count, mut is_open) = (members.len(), false);
        while let Some(first) = members.front() {
            let answer = match is_open {
                true => {
                    let place = count - members.len() + 1;
                    let position = format!("{position} [{place}/{count}]");
                    self.ask_of_case(first, &position, members.len() > 1)?
                }
                false => self.ask_of_group(likeness, &members, position)?,
            };
            match answer {
                Answer::Quit => return Ok(answer),
                Answer::Switch => is_open = !is_open,
                _ => {
                    let answered = if is_open { 1 } else { members.len() };
                    (members.drain(..answered)).for_each(|it| self.carry_out(answer, it));
                }
            }
        }
        Ok(Answer::Skip)
    }

    fn ask_of_group(
        &self,
        likeness: &Likeness,
        members: &VecDeque<Candidate>,
        position: &str,
    ) -> Result<Answer> {
        let briefed: Vec<_> = members
            .iter()
            .map(|it| (&it.submission, &it.briefing))
            .collect();
        let screen = report::submission::of_group(likeness, &briefed, position);
        let words = offered(&[
            ("accept all", true),
            ("reject all", members.iter().all(Candidate::can_be_rejected)),
            ("skip", true),
            ("case by case", true),
            (PICTURE, true),
            ("quit", true),
        ]);
        let look = |word: &str| {
            if word == PICTURE {
                self.show_picture(&members[0].submission);
            }
            Ok(word == PICTURE)
        };
        ask(&screen, &words, look).map(Answer::of)
    }

    fn ask_of_case(&self, case: &Candidate, position: &str, in_group: bool) -> Result<Answer> {
        let (submission, proposal) = (&case.submission, case.submission.proposal.as_ref());
        let words = offered(&[
            ("accept", true),
            ("reject", case.can_be_rejected()),
            ("skip", true),
            (PICTURE, proposal.is_some()),
            ("whole snapshot", proposal.is_some()),
            ("group", in_group),
            ("quit", true),
        ]);
        let screen = report::submission::case(submission, &case.briefing, position);
        let look = |word: &str| match (word, proposal) {
            ("whole snapshot", Some(it)) => {
                print(&report::submission::whole(&it.body)).map(|()| true)
            }
            (PICTURE, _) => {
                self.show_picture(submission);
                Ok(true)
            }
            ("accept", _) if submission.failure().is_some() => {
                Ok(!confirm("Accept a golden that fails its checks?")?)
            }
            _ => Ok(false),
        };
        ask(&screen, &words, look).map(Answer::of)
    }

    fn carry_out(&mut self, answer: Answer, candidate: Candidate<'a>) {
        let name = candidate.submission.name.clone();
        if let Err(problem) = self.try_to_carry_out(answer, candidate) {
            self.exit = report_problem(&problem.context(format!("cannot review `{name}`")));
        }
    }

    fn try_to_carry_out(&mut self, answer: Answer, candidate: Candidate<'a>) -> Result<()> {
        let name = &candidate.briefing.name;
        match answer {
            Answer::Accept => {
                candidate.submission.accept(self.project)?;
                self.accepted.push(candidate.submission);
            }
            Answer::Reject => self.rejected += 1,
            Answer::Skip | Answer::Switch | Answer::Quit => return Ok(()),
        }
        let mut stores = candidate.origins.iter();
        stores.try_for_each(|it| {
            it.unwrap_or(&self.project.store)
                .remove(name, State::Pending)
        })
    }

    /// A review can do without it.
    fn show_picture(&self, submission: &Submission) {
        if let Err(problem) = self.open_picture(submission) {
            report_problem(&problem);
        }
    }

    /// The file stays, since a browser may read it after the review has ended.
    fn open_picture(&self, submission: &Submission) -> Result<()> {
        let page = html::page(&Run {
            outcomes: vec![submission.illustrated()],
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

fn offered(words: &[(&'static str, bool)]) -> Vec<&'static str> {
    words.iter().filter(|it| it.1).map(|it| it.0).collect()
}
