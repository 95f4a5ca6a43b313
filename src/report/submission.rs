//! What a reviewer reads in the terminal before they approve a case.

use similar::{Algorithm, capture_diff_slices};

use super::terminal::Page;
use crate::base::problem::Result;
use crate::runner::approval::Approvals;
use crate::runner::approval::submission::{Briefing, Submission};
use crate::runner::outcome::Outcome;
use crate::runner::proposal::Proposal;
use crate::snapshot::body::Body;
use crate::snapshot::signing::signers::FILE;
use crate::snapshot::store::State;

/// The change; and the whole snapshot, where the change alone would not tell enough.
pub fn render(
    submission: &Submission,
    briefing: &Briefing,
    position: usize,
    count: usize,
) -> String {
    let (mut head, mut page) = (Page::default(), Page::indented());
    let what = match (&submission.proposal, &submission.before) {
        (None, _) => "the case is gone; signing retires it",
        (
            Some(Proposal {
                state: State::Approved,
                ..
            }),
            _,
        ) => "accepted, but not signed",
        (Some(_), None) => "new",
        (Some(_), Some(_)) => "changed",
    };
    head.title(&format!("[{position}/{count}] {}: {what}", submission.name));
    match &submission.proposal {
        Some(proposal) => describe(submission, proposal, briefing, &mut page),
        None => {
            for body in submission.before.iter() {
                page.title("What will no longer be checked:");
                page.text += &whole(body);
            }
            if let Some(doubt) = &submission.doubt {
                page.warning(&format!("this may not be what was approved: {doubt}"));
            }
        }
    }
    format!("\n{}{}", head.text, page.text)
}

fn describe(submission: &Submission, proposal: &Proposal, briefing: &Briefing, page: &mut Page) {
    let case = proposal.case;
    page.aside(&proposal.entry.document.file);
    case.description.iter().for_each(|text| page.line(text));
    case.provenance
        .iter()
        .for_each(|text| page.line(&format!("provenance: {text}")));
    let change = &briefing.change;
    let had_golden = submission
        .before
        .as_ref()
        .is_some_and(|body| body.golden.is_some());
    let gains_golden = proposal.body.golden.is_some() && !had_golden;
    if change.is_none() || submission.doubt.is_some() || gains_golden {
        page.text += &whole(&proposal.body);
    }
    if let Some(doubt) = &submission.doubt {
        page.warning(&format!(
            "judge the whole snapshot above, not just its change: {doubt}"
        ));
    }
    checks(briefing.rechecked.as_ref(), page);
    if let Some(change) = change {
        change
            .headlines
            .iter()
            .for_each(|headline| page.title(headline));
        page.change(change);
        if change.alters_comparison && proposal.body.golden.is_some() {
            if briefing.has_moved {
                page.warning(
                    "the output is no longer the golden, and is known to pass only under the new \
                     tolerance; run with the old setting to see how it differs",
                );
            }
            page.warning(
                "this changes how output is compared: whatever differs from the golden by no more \
                 than the new setting allows will pass unseen",
            );
        }
    }
}

fn checks(rechecked: Option<&Outcome>, page: &mut Page) {
    let Some(outcome) = rechecked else {
        return page.aside("`goldpath run --verbose` shows its checks, and what is not verified");
    };
    let findings = &outcome.findings;
    for check in &findings.checks {
        page.check(outcome, check);
    }
    for what in &findings.not_verified {
        page.aside(&format!("not verified: {what}"));
    }
    findings.warnings.iter().for_each(|text| page.warning(text));
}

/// The whole list of signers, with the lines marked that differ from the ref's. It is the last of
/// `count` questions.
pub fn signers(approvals: &Approvals, count: usize) -> Result<String> {
    let (mut head, mut page) = (Page::default(), Page::indented());
    if let Some((list, source)) = approvals.list().zip(approvals.source()) {
        head.title(&format!(
            "[{count}/{count}] {FILE}: who may approve changes"
        ));
        page.aside(&format!("compared with {source}"));
        let before: Vec<_> = list.at_ref.lines().collect();
        let after: Vec<_> = list.proposed()?.unwrap_or_default().lines().collect();
        let operations = capture_diff_slices(Algorithm::Myers, &before, &after);
        let lines = operations
            .iter()
            .flat_map(|operation| operation.iter_changes(&before, &after));
        let lines = lines.map(|line| format!("{} {}", line.tag(), line.value()));
        page.diff_lines(&lines.collect::<Vec<_>>());
        page.warning("once this is merged, each key on the list can approve anything");
    }
    Ok(format!("\n{}{}", head.text, page.text))
}

pub fn whole(body: &Body) -> String {
    let mut page = Page::indented();
    body.to_string()
        .lines()
        .skip(1)
        .for_each(|line| page.line(line));
    page.text
}
