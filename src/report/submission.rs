//! What a reviewer reads in the terminal before they approve a case.

use similar::{Algorithm, capture_diff_slices};

use super::group;
use super::screen::{Part, Screen};
use super::terminal::Page;
use super::wording::cautions;
use crate::base::problem::Result;
use crate::findings::Difference;
use crate::runner::approval::Approvals;
use crate::runner::approval::submission::Submission;
use crate::runner::group::{Group, Likeness};
use crate::runner::outcome::Outcome;
use crate::runner::proposal::Proposal;
use crate::snapshot::body::Body;
use crate::snapshot::signing::signers::FILE;
use crate::snapshot::store::State;

const RECORDED: &str = "the run recorded a known failure";

/// The change; and the snapshot, where the change alone would not tell enough.
pub fn case(submission: &Submission, briefing: &Outcome, position: &str) -> Screen {
    let state = submission.proposal.as_ref().map(|it| it.state);
    let what = match (state, &submission.before) {
        (None, _) => "the case is gone; signing retires it",
        (Some(State::Approved), _) => "accepted, but not signed",
        (Some(_), None) => "new",
        (Some(_), Some(_)) => "changed",
    };
    let mut screen = Screen::default();
    screen.add(Part::Title, |page| {
        page.title(&format!("{position} {}: {what}", submission.name));
    });
    match (&submission.proposal, &submission.before) {
        (Some(proposal), _) => describe(submission, proposal, briefing, &mut screen),
        (None, before) => {
            if let Some(doubt) = &submission.doubt {
                let warning = format!("this may not be what was approved: {doubt}");
                screen.add(Part::Alarms, |page| page.warning(&warning));
            }
            if let Some(body) = before {
                screen.add(Part::Headlines, |it| {
                    it.title("What will no longer be checked:")
                });
                snapshot(body, &mut screen);
            }
        }
    }
    screen
}

/// `members` are two or more, each with its briefing.
pub fn of_group(
    likeness: &Likeness,
    members: &[(&Submission, &Outcome)],
    position: &str,
) -> Screen {
    let group = &Group {
        likeness: likeness.clone(),
        members: members.iter().map(|it| it.1).collect(),
    };
    let proposals = || members.iter().flat_map(|it| &it.0.proposal);
    let mut screen = Screen::default();
    let (count, headline) = (group.members.len(), group.likeness.to_string());
    let what = match proposals().any(|it| it.state == State::Approved) {
        true => "changed alike; accepted, but not signed",
        false => "changed alike",
    };
    screen.add(Part::Title, |page| {
        page.title(&format!("{position} {count} cases: {what}"))
    });
    screen.add(Part::Headlines, |page| page.title(&headline));
    let gaps = proposals()
        .zip(&group.members)
        .flat_map(|(proposal, briefing)| {
            let recorded = briefing.unseen_failures(&proposal.body);
            let recorded = recorded.map(|it| format!("{RECORDED}: {}", it.check));
            let gaps = proposal.recheck.gaps.iter();
            gaps.map(ToString::to_string).chain(recorded)
        });
    screen.add(Part::Names, |page| {
        let lines = group::name_lines(group);
        lines.iter().for_each(|line| page.line(&line.join(", ")));
    });
    screen.add(Part::Changes, |page| page.diff_lines(&likeness.lines));
    let first = group.members[0];
    if let Some(output) = first.change.as_ref().and_then(|it| it.output.as_ref()) {
        screen.add(Part::Sorts, |page| {
            page.title(&format!("In {}: {}", first.name, output.headline));
            (output.sorts.iter()).for_each(|sort| page.line(&sort.to_string()));
        });
        details(output, &mut screen);
    }
    group::verdicts(group, &group::tallied(group, gaps), &mut screen);
    screen
}

fn describe(submission: &Submission, proposal: &Proposal, briefing: &Outcome, screen: &mut Screen) {
    screen.add(Part::About, |page| {
        page.aside(&briefing.file);
        briefing.description.iter().for_each(|text| page.line(text));
        let provenance = briefing.provenance.iter();
        provenance.for_each(|text| page.line(&format!("provenance: {text}")));
    });
    let change = briefing.change.as_ref();
    screen.add(Part::Headlines, |page| {
        let headlines = change.iter().flat_map(|it| &it.headlines);
        headlines.for_each(|headline| page.title(headline));
    });
    let output = change.and_then(|it| it.output.as_ref());
    screen.add(Part::Sorts, |page| {
        let sorts = output.iter().flat_map(|it| &it.sorts);
        sorts.for_each(|sort| page.line(&sort.to_string()));
    });
    screen.add(Part::Changes, |page| {
        change.iter().for_each(|it| page.diff_lines(&it.lines));
    });
    output.iter().for_each(|it| details(it, screen));
    if change.is_none_or(|it| it.gains_golden) || submission.doubt.is_some() {
        snapshot(&proposal.body, screen);
    }
    checks(proposal, briefing, screen);
    screen.add(Part::Alarms, |page| alarms(submission, briefing, page));
}

fn alarms(submission: &Submission, briefing: &Outcome, page: &mut Page) {
    if let Some(failure) = submission.failure() {
        page.alarm(&format!("the golden fails its checks: {failure}"));
    }
    if let Some(doubt) = &submission.doubt {
        page.warning(&format!(
            "judge the whole snapshot, not just its change: {doubt}"
        ));
    }
    page.warnings(&cautions(briefing));
}

fn checks(proposal: &Proposal, briefing: &Outcome, screen: &mut Screen) {
    let findings = &briefing.findings;
    for check in &findings.checks {
        screen.add(Part::of(briefing, check), |page| {
            page.verdict(briefing, check)
        });
        screen.add(Part::Diagnoses, |page| page.diagnosis(briefing, check));
    }
    screen.add(Part::Failures, |page| {
        if proposal.has_moved() && !proposal.recheck.has_moved && !findings.checks.is_empty() {
            page.notice("those are the checks of the kept golden; the run's output was not kept");
        }
        for gap in &proposal.recheck.gaps {
            page.notice(&gap.to_string());
        }
        for known in briefing.unseen_failures(&proposal.body) {
            page.notice(&format!("{RECORDED}: {known}"));
        }
    });
    screen.add(Part::NotVerified, |page| {
        page.warnings(&findings.warnings);
        page.not_verified(&findings.not_verified);
    });
}

fn details(difference: &Difference, screen: &mut Screen) {
    // The screen counts what it cuts, so no table may be cut before.
    let whole = |page: &mut Page, table| page.rows(table, usize::MAX);
    screen.add(Part::Totals, |page| {
        difference.totals.iter().for_each(|it| whole(page, it));
    });
    screen.add(Part::Details, |page| {
        page.diff_lines(&difference.details);
        difference.tables.iter().for_each(|it| whole(page, it));
    });
}

/// The summary first, since its first lines say most.
fn snapshot(body: &Body, screen: &mut Screen) {
    let summary = Body {
        summary: body.summary.clone(),
        ..Body::default()
    };
    let rest = Body {
        summary: Vec::new(),
        ..body.clone()
    };
    screen.add(Part::Summary, |page| page.text = whole(&summary));
    screen.add(Part::Settings, |page| page.text = whole(&rest));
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
