//! Whether two outputs differ. Only then are they aligned, to say how.

use super::content::{Content, Entries};
use super::explanation::{Explanation, of_another_format};
use super::json::compare::Trees;
use super::keys::{NumberTolerance, OutputFormat};
use super::rows::Rows;
use super::{json, text};
use crate::base::problem::Result;
use crate::findings::Difference;

pub fn compare(
    approved: &Content,
    new: &Content,
    tolerance: NumberTolerance,
) -> Option<Difference> {
    let mut difference = told(approved, new, tolerance)?;
    if difference.gist.is_some() && !tolerance.is_exact() {
        let exactly = told(approved, new, NumberTolerance::default());
        difference.drifts = exactly.is_none_or(|it| it.gist != difference.gist);
    }
    Some(difference)
}

fn told(approved: &Content, new: &Content, tolerance: NumberTolerance) -> Option<Difference> {
    let sides = [approved, new];
    let (tally, gist) = match (&approved.entries, &new.entries) {
        (Entries::Json(old), Entries::Json(new)) => {
            let trees = Trees {
                old,
                new,
                tolerance,
            };
            (!trees.are_same()).then(|| trees.tally())?
        }
        (Entries::Lines(old), Entries::Lines(new)) if old.format == new.format => {
            let rows = Rows::new(old, new, tolerance);
            (!rows.are_same()).then(|| rows.tally())?
        }
        _ => return Some(of_another_format(sides)),
    };
    let difference = Explanation {
        sides,
        tally: &tally,
    }
    .difference();
    Some(Difference { gist, ..difference })
}

/// Any two texts, exactly: as JSON where both are that and differ as such, or else line by line.
pub fn compare_texts(texts: [&str; 2]) -> Result<Option<Difference>> {
    let exactly = |format, [old, new]: [Entries; 2]| {
        let [old, new] = [old, new].map(|entries| Content {
            format,
            entries,
            ignored: Vec::new(),
        });
        compare(&old, &new, NumberTolerance::default())
    };
    let tree = |text: &str| {
        let read = || json::read(text.to_owned(), &[], &mut [], false).ok();
        json::looks_like(text).then(read)?.map(Entries::Json)
    };
    let trees = tree(texts[0]).zip(tree(texts[1]));
    if let Some(difference) = trees.and_then(|it| exactly(OutputFormat::Json, it.into())) {
        return Ok(Some(difference));
    }
    let [old, new] = texts.map(|it| text::read(it, &[], &mut []).map(Entries::Lines));
    Ok(exactly(OutputFormat::Text, [old?, new?]))
}
