//! A snapshot that is put before a reviewer. All that they see is worked out afresh from the
//! goldens, and nothing reassuring is taken from a pending file's `description`.

use super::change::{WITHIN_TOLERANCE, incomparable};
use super::comparison::APPROVED;
use super::offer::{check_summary, summary};
use super::outcome::Change;
use super::project::{Entry, Project};
use super::recheck::{Recheck, Subject};
use super::upgrade::{Reading, reread};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::kinds::Case;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::hash::Hash;
use crate::snapshot::store::{Caveats, State, Store};
use crate::sources::programs::Programs;

/// A snapshot that fits its case and its fixtures as they are now, and describes its golden.
pub struct Proposal<'a> {
    project: &'a Project,
    programs: &'a Programs,
    /// Where the snapshot and its golden are: the project's store, or an artifact from CI.
    origin: &'a Store,
    pub entry: &'a Entry,
    case: &'a Case,
    pub state: State,
    /// In the current format, which is the only one that is ever approved or signed.
    pub body: Body,
    /// The file as it is, which an earlier release may have written.
    pub stored: Body,
    /// The golden of `body`, if this release works out another than the one stored.
    derived: Option<Input>,
    caveats: Caveats,
    pub recheck: Recheck,
}

impl<'a> Proposal<'a> {
    /// The pending snapshot of `name` in `artifact`, or else in the project.
    pub fn pending(
        project: &'a Project,
        programs: &'a Programs,
        artifact: Option<&'a Store>,
        name: &str,
    ) -> Result<Self> {
        let origin = artifact.unwrap_or(&project.store);
        let proposal = Self::open(project, programs, origin, name, State::Pending)?;
        if let Some(failure) = &proposal.recheck.failure_here {
            return Err(stale(&format!("the case now fails: {failure}")));
        }
        // A run offers no output that fails. But it may keep the approved golden for one that holds.
        let approved = project.store.read(name, State::Approved).ok().flatten();
        let is_kept = proposal.caveats.keeps_golden
            && approved.is_some_and(|it| it.golden == proposal.stored.golden);
        match proposal.recheck.outcome.failure_message() {
            Some(failure) if !is_kept => Err(Problem::new(format!("its golden fails: {failure}"))
                .help("a failed check cannot be approved; `goldpath reject` it, and run again")
                .in_file(origin.shown(name, State::Pending))),
            _ => Ok(proposal),
        }
    }

    pub fn open(
        project: &'a Project,
        programs: &'a Programs,
        origin: &'a Store,
        name: &str,
        state: State,
    ) -> Result<Self> {
        let entry = project.entry(name).ok_or_else(|| {
            Problem::new("the snapshot has no case")
                .help("remove it with `goldpath reject` or `goldpath prune`")
        })?;
        let case = entry.case.as_ref().map_err(Clone::clone)?;
        let mut body = origin
            .read(name, state)?
            .ok_or_else(|| stale("it is gone"))?;
        if body.settings != clean_lines(&case.settings) {
            return Err(stale("the case was edited since"));
        }
        let mut sources = project.sources(programs);
        for (path, hash) in &body.fixtures {
            if sources.pin_input(path) != Ok(*hash) {
                return Err(stale(&format!("{path} has changed since")));
            }
        }
        body.golden
            .map(|hash| origin.goldens.verify(hash))
            .transpose()?;
        let mut golden = body.golden.map(|hash| origin.goldens.input(hash, "golden"));
        let mut derived = None;
        let examiner = &mut *case.keys.examiner(sources);
        let stored = body.clone();
        if !stored.is_current() {
            let reading = Reading::of_golden(case, examiner, &stored, golden.as_ref());
            let upgrade;
            (body, upgrade) = reread(&stored, &reading);
            if let Some(check) = upgrade.mended.first() {
                return Err(Problem::new(format!("since an upgrade, `{check}` holds"))
                    .help("take it out of `expect_failure`, then run and review"));
            }
            derived = reading.golden.map(|it| it.content);
            golden = derived.clone().or(golden);
        }
        check_summary(&body, &summary(golden.as_ref(), examiner))
            .map_err(|problem| problem.help(RUN_AGAIN).in_file(origin.shown(name, state)))?;
        let mut proposal = Self {
            project,
            programs,
            origin,
            entry,
            case,
            state,
            body,
            stored,
            derived,
            caveats: origin.caveats(name, state),
            recheck: Recheck::default(),
        };
        proposal.recheck = proposal.checks(Draw::Nothing);
        Ok(proposal)
    }

    fn golden(&self, hash: Hash, name: &str) -> Input {
        let stored = || self.origin.goldens.input(hash, name);
        self.derived.clone().unwrap_or_else(stored)
    }

    /// How this differs from `old`, whose golden is in the project.
    pub fn change_from(&self, old: &Body, draw: Draw) -> Change {
        let mut change = Change::between(old, &self.body, |_| 0.0, &self.project.accounts);
        change.has_moved = self.has_moved();
        change.passed_over.clone_from(&self.caveats.passed_over);
        let Some((before, after)) = old.golden.zip(self.body.golden) else {
            return change;
        };
        let may_read_otherwise = old.may_read_otherwise_in(&self.body);
        if before == after {
            if may_read_otherwise {
                change.add_rereading(&old.summary, &self.body.summary);
            }
            return change;
        }
        let goldens = &self.project.store.goldens;
        let approved = goldens.input(before, APPROVED);
        let sources = self.project.sources(self.programs);
        let examiner = &mut *self.case.keys.examiner(sources);
        if may_read_otherwise && let Ok(now) = summary(Some(&approved), examiner) {
            change.add_rereading(&old.summary, &now);
        }
        let compared = (goldens.verify(before))
            .and_then(|()| examiner.compare(&approved, &self.golden(after, "new output"), draw));
        match compared {
            Ok(Some(difference)) => change.add_output(difference),
            Ok(None) => {
                change.headlines.push(WITHIN_TOLERANCE.to_owned());
                change.has_moved = true;
            }
            Err(problem) => change.add_output(incomparable(&problem)),
        }
        change
    }

    pub fn checks(&self, draw: Draw) -> Recheck {
        let golden = |hash| (hash, self.golden(hash, "golden"));
        let subject = Subject {
            root: &self.project.root,
            case: self.case,
            golden: self.body.golden.map(golden),
            is_from_here: std::ptr::eq(self.origin, &self.project.store),
        };
        let mut recheck = subject.recheck(draw);
        recheck.add_caveats(&self.caveats);
        recheck
    }

    /// Whether the output is known to be within the tolerance of the golden, and not the golden.
    pub fn has_moved(&self) -> bool {
        self.recheck.has_moved || self.caveats.keeps_golden
    }

    pub fn accept(&self) -> Result<()> {
        let (store, name) = (&self.project.store, &self.entry.name);
        if self.state == State::Approved && self.stored == self.body {
            return Ok(());
        }
        if let Some(hash) = self.body.golden {
            store
                .goldens
                .store(hash, &self.golden(hash, "new output"))?;
        }
        store.approve(name, &self.entry.document.file, &self.body)?;
        if self.state == State::Pending {
            store.remove(name, State::Pending)?;
            self.origin.remove(name, State::Pending)?;
        }
        Ok(())
    }
}

const RUN_AGAIN: &str = "run `goldpath run` again";

fn stale(cause: &str) -> Problem {
    Problem::new(format!("the snapshot is stale: {cause}")).help(RUN_AGAIN)
}
