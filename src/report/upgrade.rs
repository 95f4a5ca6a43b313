//! What a report says of a snapshot that an earlier release stored.

use crate::base::text::{counted, first_of, shortened};
use crate::runner::outcome::{Outcome, Run, Section, Upgrade};

/// For each section, where a case is not shown in full.
const MAX_LINES: usize = 3;
const MAX_CHARACTERS: usize = 200;

/// The kind's own warnings, then those about the upgrade.
pub fn case_warnings(outcome: &Outcome, in_full: bool) -> Vec<String> {
    let (upgrade, mut warnings) = (&outcome.upgrade, outcome.findings.warnings.clone());
    let most = if in_full { usize::MAX } else { MAX_LINES };
    let sections = upgrade.lines.chunk_by(|a, b| a.section == b.section);
    warnings.extend(sections.map(|lines| {
        let mut told: Vec<_> = lines
            .iter()
            .take(most)
            .map(|it| shortened(&it.to_string(), MAX_CHARACTERS))
            .collect();
        told.extend((lines.len() > most).then(|| format!("and {} more", lines.len() - most)));
        format!(
            "since an upgrade, {}: {}",
            subject(lines[0].section),
            told.join("; ")
        )
    }));
    warnings.extend(caveats(upgrade, most));
    warnings
}

fn subject(section: Section) -> &'static str {
    match section {
        Section::Detected => "goldpath detects other values than were approved",
        Section::KnownFailures => "known failures measure otherwise than was approved",
        Section::Summary => "the approved golden reads otherwise",
        Section::Golden => "the same fixtures give another golden",
    }
}

fn caveats(upgrade: &Upgrade, most: usize) -> Vec<String> {
    let mut caveats = Vec::new();
    if !upgrade.lines.is_empty() && !upgrade.is_proved {
        caveats.push(
            "a real change could hide behind that, as this case reads what no snapshot keeps"
                .to_owned(),
        );
    }
    let mended = upgrade.mended.iter();
    caveats.extend(mended.map(|it| format!("`{it}` now holds: take it out of `expect_failure`")));
    if !upgrade.never_pinned.is_empty() {
        let files = first_of(&upgrade.never_pinned, most);
        caveats.push(format!("the snapshot is from before an upgrade and never pinned {files}: a change there goes unseen"));
    }
    caveats
}

pub fn run_warning(run: &Run) -> Option<String> {
    let count = run
        .outcomes
        .iter()
        .filter(|it| !it.upgrade.is_empty())
        .count();
    (count > 0).then(|| {
        format!(
            "this goldpath reads {} otherwise than the release that stored {}; that alone needs no new approval",
            counted(count, "snapshot"),
            if count == 1 { "it" } else { "them" }
        )
    })
}
