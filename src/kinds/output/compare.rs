//! Whether two outputs differ. Only then are they aligned, to say how.

use super::allowance::Allowance;
use super::content::{Content, Entries};
use super::explanation::{Explanation, of_another_format};
use super::json::compare::Trees;
use super::keys::OutputFormat;
use super::rows::Rows;
use super::tolerance::Tolerance;
use super::{json, text};
use crate::base::problem::Result;
use crate::findings::Difference;

/// How the second differs from the first. `whose` goes before a place in the first, as `approved` does.
pub fn compare(
    sides: [&Content; 2],
    whose: &str,
    tolerance: &Tolerance,
) -> Result<Option<Difference>> {
    let mut difference = told(sides, whose, tolerance)?;
    if let Some(difference) = difference
        .as_mut()
        .filter(|it| it.gist.is_some() && !tolerance.is_exact())
    {
        let exactly = told(sides, whose, Tolerance::EXACT)?;
        difference.drifts = exactly.is_none_or(|it| it.gist != difference.gist);
    }
    Ok(difference)
}

fn told(
    sides @ [approved, new]: [&Content; 2],
    whose: &str,
    tolerance: &Tolerance,
) -> Result<Option<Difference>> {
    if approved.format != new.format {
        return Ok(Some(of_another_format(sides)));
    }
    let allowances = &[
        Allowance::new(tolerance, approved)?,
        Allowance::new(tolerance, new)?,
    ];
    let told = match (&approved.entries, &new.entries) {
        (Entries::Json(old), Entries::Json(new)) => {
            let trees = Trees {
                old,
                new,
                allowances,
            };
            (!trees.are_same()).then(|| trees.tally())
        }
        (Entries::Lines(old), Entries::Lines(new)) => {
            let rows = Rows::new(old, new, allowances);
            (!rows.are_same()).then(|| rows.tally())
        }
        _ => return Ok(Some(of_another_format(sides))),
    };
    Ok(told.map(|(tally, gist)| Difference {
        gist,
        ..Explanation {
            sides,
            whose,
            tally: &tally,
        }
        .difference()
    }))
}

/// Any two texts, exactly: as JSON where both are that and differ as such, or else line by line.
pub fn compare_texts(texts: [&str; 2]) -> Result<Option<Difference>> {
    let exactly = |format, [old, new]: [Entries; 2]| {
        let [old, new] = [old, new].map(|entries| Content {
            format,
            entries,
            ignored: Vec::new(),
        });
        compare([&old, &new], "approved", Tolerance::EXACT)
    };
    let tree = |text: &str| {
        let read = || json::read(text.to_owned(), &[], &mut [], false).ok();
        json::looks_like(text).then(read)?.map(Entries::Json)
    };
    let trees = tree(texts[0]).zip(tree(texts[1]));
    if let Some(difference) = trees.map_or(Ok(None), |it| exactly(OutputFormat::Json, it.into()))? {
        return Ok(Some(difference));
    }
    let [old, new] = texts.map(|it| text::read(it, &[], &mut []).map(Entries::Lines));
    exactly(OutputFormat::Text, [old?, new?])
}
