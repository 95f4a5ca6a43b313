//! What a reviewer reads in the terminal before they approve a case.

use super::terminal::Page;
use crate::runner::approval::submission::Submission;
use crate::runner::proposal::Proposal;
use crate::snapshot::body::Body;
use crate::snapshot::store::State;
use crate::verify::findings::Draw;

/// The change; and the whole snapshot, where the change alone would not tell enough.
pub fn render(submission: &Submission, position: usize, count: usize) -> String {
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
        Some(proposal) => describe(submission, proposal, &mut page),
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

fn describe(submission: &Submission, proposal: &Proposal, page: &mut Page) {
    let case = proposal.case;
    page.aside(&proposal.entry.document.file);
    case.description.iter().for_each(|text| page.line(text));
    case.provenance
        .iter()
        .for_each(|text| page.line(&format!("provenance: {text}")));
    let change = submission.change(Draw::Nothing);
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
    if let Some(change) = change {
        change
            .headlines
            .iter()
            .for_each(|headline| page.title(headline));
        page.change(&change);
    }
}

pub fn whole(body: &Body) -> String {
    let mut page = Page::indented();
    body.to_string()
        .lines()
        .skip(1)
        .for_each(|line| page.line(line));
    page.text
}
