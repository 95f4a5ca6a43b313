//! The verdict on one case, with all that a report may say about it.

use std::time::Duration;

use crate::base::problem::Problem;
use crate::case::own_units::OwnUnits;
use crate::findings::{Check, Difference, Findings};
use crate::kinds::Case;
use crate::snapshot::body::{Body, KnownFailure};
use crate::snapshot::format::Format;

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Status {
    Passed,
    Skipped,
    New,
    Changed,
    Unapproved,
    Failed,
    #[default]
    Error,
}

impl Status {
    pub const ALL: [Self; 7] = [
        Self::Passed,
        Self::Skipped,
        Self::New,
        Self::Changed,
        Self::Unapproved,
        Self::Failed,
        Self::Error,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::New => "new",
            Self::Changed => "changed",
            Self::Unapproved => "unapproved",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }

    pub fn gate(self, ci: bool) -> Gate {
        match self {
            Self::Passed => Gate::Open,
            Self::Skipped if !ci => Gate::Open,
            Self::New | Self::Changed | Self::Unapproved | Self::Failed => Gate::Closed,
            Self::Skipped | Self::Error => Gate::Trouble,
        }
    }
}

/// What a status means for the build: exit code 0, 1 or 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Open,
    Closed,
    Trouble,
}

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub name: String,
    /// From the project root: the case's file, or an orphan's snapshot.
    pub file: String,
    /// The line of `file` that a status other than `passed` is most about.
    pub line: Option<u64>,
    pub kind: Option<&'static str>,
    pub description: Option<String>,
    pub limitations: Option<String>,
    pub provenance: Option<String>,
    pub units: OwnUnits,
    pub status: Status,
    /// Only in the account of a branch, where `status` is just how much it matters.
    pub fate: Option<Fate>,
    /// One line.
    pub message: String,
    /// The cause of `error` or `unapproved`.
    pub problem: Option<Problem>,
    pub findings: Findings,
    /// The checks in `expect_failure`.
    pub expected_failures: Vec<String>,
    /// How it differs from what was approved.
    pub change: Option<Change>,
    pub upgrade: Upgrade,
    /// The settings, fixtures and summary of this run.
    pub body: Option<Body>,
    /// The argv of each command that ran, as written.
    pub commands: Vec<Vec<String>>,
    /// Who signed the approved snapshot, if signers are set and it is signed.
    pub approval: Option<Approval>,
    /// Whether a pending snapshot now waits for review.
    pub pending: bool,
    /// Whether it had figures that no report would have room for.
    pub figures_dropped: bool,
    pub duration: Duration,
}

/// What a branch has done to an approval.
#[derive(Debug, Clone)]
pub enum Fate {
    New,
    Changed,
    /// From this name. It may have changed too.
    Renamed(String),
    Removed,
}

impl Outcome {
    /// The word that a report puts before the case's name.
    pub fn label(&self) -> &'static str {
        match &self.fate {
            _ if self.status == Status::Error => self.status.name(),
            None => self.status.name(),
            Some(Fate::New) => "new",
            Some(Fate::Changed) => "changed",
            Some(Fate::Renamed(_)) => "renamed",
            Some(Fate::Removed) => "removed",
        }
    }

    pub fn expects_to_fail(&self, check: &Check) -> bool {
        self.expected_failures.iter().any(|name| name == check.name)
    }

    /// Checks that fail unexpectedly, or pass where they should fail.
    pub fn surprises(&self) -> impl Iterator<Item = &Check> {
        let checks = self.findings.checks.iter();
        checks.filter(|check| check.passed == self.expects_to_fail(check))
    }

    /// Checks that fail as expected.
    pub fn known_failures(&self) -> impl Iterator<Item = &Check> {
        let checks = self.findings.checks.iter();
        checks.filter(|check| !check.passed && self.expects_to_fail(check))
    }

    /// The known failures of `body` whose checks were not worked out here.
    pub fn unseen_failures<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a KnownFailure> {
        let is_seen = |name: &str| self.findings.checks.iter().any(|it| it.name == name);
        let known = body.known_failures.iter();
        known.filter(move |it| !is_seen(&it.check))
    }
}

/// A signature that counts.
#[derive(Debug, Clone)]
pub struct Approval {
    /// As the list of signers names the key.
    pub by: String,
    /// Its fingerprint.
    pub key: String,
    pub time: jiff::Timestamp,
    pub reason: Option<String>,
    /// The key has expired since `time`, and only the signer says that `time` is true.
    pub time_unproven: bool,
}

impl Outcome {
    pub(super) fn describe(&mut self, case: &Case) {
        self.kind = Some(case.kind);
        self.description.clone_from(&case.description);
        self.limitations.clone_from(&case.limitations);
        self.provenance.clone_from(&case.provenance);
        self.units.clone_from(&case.units);
        self.expected_failures = case
            .expect_failure
            .iter()
            .map(|name| name.value.clone())
            .collect();
    }

    pub(super) fn conclude(&mut self, status: Status, message: String) {
        (self.status, self.message) = (status, message);
    }

    pub(super) fn blame(&mut self, status: Status, problem: Problem) {
        self.conclude(status, problem.to_string().lines().take(1).collect());
        self.problem = Some(problem);
    }

    pub fn failure_message(&self) -> Option<String> {
        let phrase = |check: &Check| match check.passed {
            true => format!("{} now passes: remove it from `expect_failure`", check.name),
            false => format!(
                "{}: {}",
                check.name,
                check.message.lines().next().unwrap_or("does not hold")
            ),
        };
        let phrases: Vec<_> = self.surprises().map(phrase).collect();
        (!phrases.is_empty()).then(|| phrases.join("; "))
    }

    pub(super) fn pass_message(&self, body: &Body) -> String {
        let known = body.known_failures.len();
        let holding = self.findings.checks.len() - known;
        let phrases = [
            (holding > 0).then(|| match holding {
                1 => "1 check holds".to_owned(),
                _ => format!("{holding} checks hold"),
            }),
            (known > 0).then(|| match known {
                1 => format!("{} fails as expected", body.known_failures[0].check),
                _ => format!("{known} checks fail as expected"),
            }),
            body.golden.map(|_| "output unchanged".to_owned()),
        ];
        phrases.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// The differences between two snapshots of one case.
#[derive(Debug, Clone, Default)]
pub struct Change {
    /// One phrase each, such as `fixture fixtures/box.stl changed`.
    pub headlines: Vec<String>,
    /// Settings, fixtures and known failures, as the `-` and `+` lines of a diff.
    pub lines: Vec<String>,
    pub output: Option<Difference>,
    /// A setting changed that says which output counts as the same.
    pub alters_comparison: bool,
    /// The output is within the tolerance of a golden, and is not that golden.
    pub has_moved: bool,
    /// What else differs in that output, and does not count.
    pub passed_over: Vec<String>,
    /// There is an output, and none to compare it with.
    pub gains_golden: bool,
    /// The approved golden has another meaning now, of which only a summary is compared.
    pub reads_otherwise: bool,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.headlines.is_empty()
    }

    pub fn headline(&self) -> String {
        self.headlines.join("; ")
    }

    /// The headline, where a failure is told before it.
    pub fn since_approval(&self) -> String {
        format!("since its approval: {}", self.headline())
    }
}

/// Where this release reads an approval otherwise than the one that stored it.
#[derive(Debug, Clone, Default)]
pub struct Upgrade {
    pub format: Format,
    pub lines: Vec<LineChange>,
    /// `false` if some of `lines` could as well be a change in the user's program.
    pub is_proved: bool,
    /// Fixtures that the snapshot does not hold to any content.
    pub never_pinned: Vec<String>,
    /// Known failures that now hold.
    pub mended: Vec<String>,
}

impl Upgrade {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.never_pinned.is_empty()
    }
}

/// One line of a snapshot, as it was and as it is. `None` where there is no such line.
#[derive(Debug, Clone, PartialEq)]
pub struct LineChange {
    pub section: Section,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Detected,
    KnownFailures,
    Summary,
    Golden,
}

impl Section {
    /// As a snapshot has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Detected => "detected",
            Self::KnownFailures => "known failures",
            Self::Summary => "summary",
            Self::Golden => "golden",
        }
    }
}

/// A whole run.
#[derive(Default)]
pub struct Run {
    pub outcomes: Vec<Outcome>,
    pub ci: bool,
    /// Whether this is one shard of several.
    pub partial: bool,
    /// Where the signers came from; `None` if approvals are unsigned.
    pub signers: Option<String>,
    /// The cases that are gone since the merge base, in a project with no signers to retire them.
    pub gone: Vec<String>,
    /// Only if a report will show it.
    pub stamp: Option<Stamp>,
    pub duration: Duration,
}

/// When a run took place, and on what.
pub struct Stamp {
    pub time: jiff::Timestamp,
    pub commit: Option<Commit>,
}

pub struct Commit {
    pub id: String,
    /// The files are as the commit has them.
    pub is_exact: bool,
}

impl Run {
    #[cfg(test)]
    pub fn of(outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        Self {
            outcomes: outcomes.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Those of one status stay in their order.
    pub fn worst_first(&self) -> Vec<&Outcome> {
        let mut outcomes: Vec<_> = self.outcomes.iter().collect();
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.status));
        outcomes
    }

    /// How many cases have each label, the worst first.
    pub fn labels(&self) -> Vec<(&'static str, usize)> {
        let mut counts = Vec::<(_, usize)>::new();
        for label in self.worst_first().into_iter().map(Outcome::label) {
            match counts.iter_mut().find(|it| it.0 == label) {
                Some((_, count)) => *count += 1,
                None => counts.push((label, 1)),
            }
        }
        counts
    }

    pub fn count(&self, status: Status) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.status == status)
            .count()
    }

    pub fn known_failures(&self) -> impl Iterator<Item = (&Outcome, &Check)> {
        let outcomes = self.outcomes.iter();
        outcomes.flat_map(|outcome| outcome.known_failures().map(move |check| (outcome, check)))
    }

    /// Nothing ran, so nothing was verified. Only a shard may be empty.
    pub fn verified_nothing(&self) -> bool {
        self.count(Status::Skipped) == self.outcomes.len()
            && !(self.partial && self.outcomes.is_empty())
    }

    pub fn gate(&self) -> Gate {
        let gates = self
            .outcomes
            .iter()
            .map(|outcome| outcome.status.gate(self.ci));
        match self.verified_nothing() {
            true => Gate::Trouble,
            false => gates.max().unwrap_or(Gate::Open),
        }
    }
}
