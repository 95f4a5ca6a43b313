//! The checks of a snapshot that is under review, worked out again with no command.

use std::fmt;
use std::path::Path;

use super::offer::examine;
use super::outcome::Outcome;
use crate::base::input::Input;
use crate::base::problem::Problem;
use crate::findings::Draw;
use crate::kinds::Case;
use crate::snapshot::hash::Hash;
use crate::snapshot::store::Caveats;
use crate::sources::Sources;
use crate::sources::lack::Lack;

const UNKNOWN: &str = "perhaps more, which `goldpath run --verbose` lists";

#[derive(Default)]
pub struct Recheck {
    /// Only with the checks that were worked out.
    pub outcome: Outcome,
    pub gaps: Vec<Gap>,
    /// The output here is within the tolerance of the golden, and is not the golden.
    pub has_moved: bool,
    /// Why the case fails as the files here stand, whatever the golden holds.
    pub failure_here: Option<String>,
}

/// Checks that could not be worked out.
pub struct Gap {
    checks: Vec<&'static str>,
    cause: Cause,
}

#[derive(Clone, PartialEq)]
enum Cause {
    Lack(Lack),
    /// goldpath makes the golden from the fixtures, and here it comes out otherwise.
    OtherGolden,
    Problem(Problem),
}

/// What to check.
pub struct Subject<'a> {
    pub root: &'a Path,
    pub case: &'a Case,
    pub golden: Option<(Hash, Input)>,
    /// The run took place here. Else the outputs that lie here say nothing about it.
    pub is_from_here: bool,
}

/// One examination, and how what it examined stands to the golden.
struct Attempt {
    outcome: Outcome,
    gaps: Vec<Gap>,
    is_golden: bool,
    is_near_golden: bool,
}

impl Recheck {
    /// Fills what could not be worked out with what the run left open.
    pub fn add_caveats(&mut self, caveats: &Caveats) {
        let is_whole = self.gaps.is_empty();
        let quotes_all = !is_whole && !caveats.not_verified.is_empty();
        let quoted = if quotes_all {
            &caveats.not_verified
        } else {
            &caveats.passed_over
        };
        let open = &mut self.outcome.findings.not_verified;
        let missing: Vec<_> = quoted
            .iter()
            .filter(|it| !open.contains(it))
            .cloned()
            .collect();
        open.extend(missing);
        if !is_whole && !quotes_all {
            open.push(UNKNOWN.to_owned());
        }
        let is_filled = |gap: &Gap| gap.checks.is_empty() && matches!(gap.cause, Cause::Lack(_));
        self.gaps.retain(|gap| !is_filled(gap));
    }
}

impl Subject<'_> {
    /// A file here is preferred to the golden, which may be an earlier output that was kept.
    pub fn recheck(&self, draw: Draw) -> Recheck {
        let sources = || Sources::for_review(self.root);
        let here = self.is_from_here.then(|| self.attempt(sources(), draw));
        let here = here.and_then(Result::ok);
        let failure_here = here.as_ref().and_then(|it| it.outcome.failure_message());
        let here = here.filter(|it| it.is_near_golden);
        let has_moved = here.as_ref().is_some_and(|it| !it.is_golden);
        let golden = self.golden.as_ref().map(|it| &it.1);
        let attempt = here.map_or_else(|| self.attempt(sources().replaying(golden), draw), Ok);
        let (outcome, gaps) = match attempt {
            Ok(attempt) if attempt.is_near_golden => (attempt.outcome, attempt.gaps),
            Ok(_) => self.nothing(Cause::OtherGolden),
            Err(cause) => self.nothing(cause),
        };
        Recheck {
            outcome,
            gaps,
            has_moved,
            failure_here,
        }
    }

    fn attempt(&self, sources: Sources, draw: Draw) -> Result<Attempt, Cause> {
        let mut outcome = Outcome::default();
        outcome.describe(self.case);
        let examiner = &mut *self.case.keys.examiner(sources);
        let offer = examine(self.case, examiner, draw, &mut outcome).map_err(|problem| {
            let lack = examiner.sources().refused().cloned();
            lack.map_or(Cause::Problem(problem), Cause::Lack)
        })?;
        let is_golden = offer.body.golden == self.golden.as_ref().map(|it| it.0);
        let mut pair = self.golden.iter().zip(&offer.golden);
        let is_near_golden = is_golden
            || pair.any(|((_, golden), output)| {
                matches!(examiner.compare(golden, output, Draw::Nothing), Ok(None))
            });
        Ok(Attempt {
            outcome,
            gaps: self.gaps(examiner.sources()),
            is_golden,
            is_near_golden,
        })
    }

    fn gaps(&self, sources: &Sources) -> Vec<Gap> {
        let mut gaps: Vec<Gap> = Vec::new();
        for check in self.case.keys.check_names() {
            let Some(cause) = sources.lack_of(check).cloned().map(Cause::Lack) else {
                continue;
            };
            match gaps.iter_mut().find(|gap| gap.cause == cause) {
                Some(gap) => gap.checks.push(check),
                None => gaps.push(Gap {
                    checks: vec![check],
                    cause,
                }),
            }
        }
        // With no check left out, a refused fixture may still hide what is not verified.
        let refused = sources.refused().filter(|_| gaps.is_empty());
        gaps.extend(refused.map(|lack| Gap {
            checks: Vec::new(),
            cause: Cause::Lack(lack.clone()),
        }));
        gaps
    }

    fn nothing(&self, cause: Cause) -> (Outcome, Vec<Gap>) {
        let mut outcome = Outcome::default();
        outcome.describe(self.case);
        let gap = Gap {
            checks: self.case.keys.check_names(),
            cause,
        };
        (outcome, vec![gap])
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.checks.is_empty() {
            true => "what is not verified".to_owned(),
            false => self.checks.join(", "),
        };
        write!(f, "not worked out here: {what} (")?;
        match &self.cause {
            Cause::Lack(lack) => write!(f, "{lack})"),
            Cause::OtherGolden => f.write_str("the fixtures here give another golden)"),
            Cause::Problem(problem) => write!(f, "{})", problem.message),
        }
    }
}
