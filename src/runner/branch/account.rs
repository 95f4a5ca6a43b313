//! All that a branch has done to one approval.

use std::sync::Arc;

use super::earlier::Earlier;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::{Difference, Draw};
use crate::kinds::Case;
use crate::runner::change::{WITHIN_TOLERANCE, incomparable};
use crate::runner::offer::{check_summary, summary};
use crate::runner::outcome::{Change, Fate, Outcome, Status};
use crate::runner::project::Project;
use crate::runner::recheck::Subject;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::store::{Caveats, State};
use crate::sources::Sources;

const NEW: &str = "new golden";

pub struct Account<'a> {
    pub project: &'a Project,
    pub earlier: &'a Earlier<'a>,
    pub draw: Draw,
}

/// A name, and its approved snapshot.
type Side<'a> = Option<(&'a str, &'a Result<Body>)>;

impl Account<'_> {
    pub fn of(&self, old: Side, new: Side) -> Outcome {
        let name = new.or(old).map_or("", |it| it.0);
        let entry = self.project.entry(name);
        let snapshot = || self.project.store.shown(name, State::Approved);
        let mut outcome = Outcome {
            name: name.to_owned(),
            file: entry.map_or_else(snapshot, |it| it.document.file.clone()),
            fate: Some(match (old, new) {
                (None, _) => Fate::New,
                (_, None) => Fate::Removed,
                (Some((from, _)), _) if from != name => Fate::Renamed(from.to_owned()),
                _ => Fate::Changed,
            }),
            ..Outcome::default()
        };
        if let Err(problem) = self.tell(old, new, &mut outcome) {
            outcome.blame(Status::Error, problem);
        }
        outcome
    }

    fn tell(&self, old: Side, new: Side, outcome: &mut Outcome) -> Result<()> {
        // One that the base cannot read is told like a first approval.
        let before = old.and_then(|(_, body)| body.clone().ok());
        let after = new.map(|(_, body)| body.clone()).transpose()?;
        let nothing = Body::default();
        let [from, to] = [&before, &after].map(|it| it.as_ref().unwrap_or(&nothing));
        let change =
            outcome
                .change
                .insert(Change::between(from, to, |_| 0.0, &self.project.accounts));
        change.alters_comparison &= before.is_some();
        let Some(after) = after else {
            let message = match self.project.is_orphan(&outcome.name) {
                true => "the case and its approval are gone",
                false => "its approval is gone, though the case is still there",
            };
            outcome.conclude(Status::Unapproved, message.to_owned());
            return Ok(());
        };
        outcome.body = Some(after.clone());
        let goldens = &self.project.store.goldens;
        let golden = after
            .golden
            .map(|hash| goldens.verify(hash).map(|()| goldens.input(hash, NEW)));
        let golden = golden.transpose()?;
        let case = self.examine(&after, golden.as_ref(), outcome);
        let (Some((from, _)), Some(before), Some(change)) = (old, &before, &mut outcome.change)
        else {
            let message = match old {
                Some((_, Err(problem))) => format!("approved anew, after {problem}"),
                _ => "approved for the first time".to_owned(),
            };
            outcome.conclude(Status::New, message.lines().take(1).collect());
            return Ok(());
        };
        let mut is_explained = false;
        if let (Some(hash), Some(golden)) = (before.golden, &golden)
            && before.golden != after.golden
        {
            // A branch that loosens a tolerance must not thereby hide what it then approves.
            let needs_old_case = case.is_none() || before.settings != after.settings;
            let old_case = needs_old_case.then(|| self.earlier.case(from, before));
            let approved = self.earlier.golden(hash)?;
            if let Some(case) = case.filter(|_| before.may_read_otherwise_in(&after)) {
                let sources = Sources::new(&self.project.root, None);
                let now = summary(Some(&approved), &mut *case.keys.examiner(sources));
                now.iter()
                    .for_each(|now| change.add_rereading(&before.summary, now));
            }
            is_explained = self.add_output(change, [&approved, golden], old_case, case);
        } else if before.golden == after.golden && before.may_read_otherwise_in(&after) {
            change.add_rereading(&before.summary, &after.summary);
            is_explained = true;
        }
        outcome
            .findings
            .not_verified
            .extend_from_slice(&change.passed_over);
        if !is_explained && before.summary != after.summary {
            change.add_summary_lines(&before.summary, &after.summary);
            if change.is_empty() {
                change
                    .headlines
                    .push("the summary changed, and the golden did not".to_owned());
            }
        }
        // Every approval is stored in the newest format, so that is news only if it is all.
        if before.format > after.format || before.format < after.format && change.is_empty() {
            let (from, to) = (before.format, after.format);
            change
                .headlines
                .push(format!("stored in format {to} instead of {from}"));
        }
        if from != outcome.name {
            let rest = if change.is_empty() {
                ", nothing else"
            } else {
                ""
            };
            change
                .headlines
                .insert(0, format!("renamed from {from}{rest}"));
        }
        let message = change.headline();
        outcome.conclude(Status::Changed, message);
        Ok(())
    }

    /// Puts the checks of `golden` into `outcome`. Gives the case, if it is the one that `body` is of.
    fn examine(&self, body: &Body, golden: Option<&Input>, outcome: &mut Outcome) -> Option<&Case> {
        let entry = self.project.entry(&outcome.name);
        let case = entry.and_then(|it| it.case.as_ref().ok());
        let case = case.filter(|case| clean_lines(&case.settings) == body.settings);
        let mut sources = Sources::new(&self.project.root, None);
        let mut fixtures = body.fixtures.iter();
        let stale = match (entry, case) {
            (None, _) => Some("the snapshot has no case".to_owned()),
            (_, None) => Some("the case was edited after this approval".to_owned()),
            _ => fixtures
                .find(|(path, hash)| sources.pin_input(path) != Ok(**hash))
                .map(|(path, _)| format!("{path} changed after this approval")),
        };
        case.iter().for_each(|case| outcome.describe(case));
        let (None, Some(case)) = (&stale, case) else {
            let warning = stale.map(|it| format!("{it}, so its checks were not worked out"));
            outcome.findings.warnings.extend(warning);
            return case;
        };
        let subject = Subject {
            root: &self.project.root,
            case,
            golden: body.golden.zip(golden.cloned()),
            is_from_here: false,
        };
        let mut recheck = subject.recheck(self.draw);
        recheck.add_caveats(&Caveats::default());
        outcome.findings = recheck.outcome.findings;
        let failure = outcome
            .failure_message()
            .map(|it| format!("the approved golden fails: {it}"));
        let findings = &mut outcome.findings;
        findings.warnings.extend(failure);
        findings
            .not_verified
            .extend(recheck.gaps.iter().map(ToString::to_string));
        findings.lines_of = findings.lines_of.take().map(|name| match body.golden {
            Some(hash) if name == NEW => self.project.store.goldens.shown(hash),
            _ => name,
        });
        let fresh = summary(golden, &mut *case.keys.examiner(sources));
        if body.is_current() && fresh.is_ok() {
            findings.warnings.extend(
                check_summary(body, &fresh)
                    .err()
                    .map(|it| it.message.clone()),
            );
        }
        Some(case)
    }

    /// Under the case as it is approved now, and under that of the base if it is given. Says
    /// whether either explains a difference.
    fn add_output(
        &self,
        change: &mut Change,
        [before, after]: [&Input; 2],
        old_case: Option<Option<Arc<Case>>>,
        case: Option<&Case>,
    ) -> bool {
        let mut compare = |case: Option<&Case>, draw| {
            let case =
                case.ok_or_else(|| Problem::new("no case has the settings of the snapshot"))?;
            let sources = Sources::new(&self.project.root, None);
            let mut examiner = case.keys.examiner(sources);
            let found = examiner.compare(before, after, draw);
            change.passed_over.extend_from_slice(examiner.passed_over());
            change.passed_over.dedup();
            found
        };
        let now = compare(case, self.draw);
        let draw = if matches!(now, Ok(Some(_))) {
            Draw::Nothing
        } else {
            self.draw
        };
        let then = old_case.map(|case| compare(case.as_deref(), draw));
        let by_old_settings =
            |headline: &str| format!("by the settings of {}, {headline}", self.earlier.name);
        let is_explained = matches!(now, Ok(Some(_))) || matches!(then, Some(Ok(Some(_))));
        match (now, then) {
            (Ok(Some(now)), Some(Ok(Some(then))))
                if (&now.headline, &now.sorts) != (&then.headline, &then.sorts) =>
            {
                change.add_output(Difference { gist: None, ..now });
                change.headlines.push(by_old_settings(&then.headline));
                change.lines.extend(
                    then.sorts
                        .iter()
                        .map(|it| format!("  {}", by_old_settings(&it.to_string()))),
                );
            }
            (Ok(None) | Err(_), Some(Ok(Some(then)))) => change.add_output(Difference {
                headline: by_old_settings(&then.headline),
                gist: None,
                ..then
            }),
            (Err(problem), _) => change.add_output(incomparable(&problem)),
            (Ok(now), then) => {
                match now {
                    Some(now) => change.add_output(now),
                    None => change.headlines.push(WITHIN_TOLERANCE.to_owned()),
                }
                if let Some(Err(_)) = then.filter(|_| change.alters_comparison) {
                    change
                        .headlines
                        .push(by_old_settings("the goldens cannot be compared"));
                }
            }
        }
        is_explained
    }
}
