//! Whether two outputs differ. Only then are they aligned, to say how.

use super::content::{Content, Entries};
use super::explanation::{Explanation, of_another_format};
use super::json::compare::Trees;
use super::keys::{NumberTolerance, OutputFormat};
use super::rows::Rows;
use super::text;
use crate::base::problem::Result;
use crate::findings::Difference;

pub fn compare(
    approved: &Content,
    new: &Content,
    tolerance: NumberTolerance,
) -> Option<Difference> {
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

/// Any two texts, line by line and exactly.
pub fn compare_texts(texts: [&str; 2]) -> Result<Option<Difference>> {
    let [old, new] = texts.map(|it| -> Result<_> {
        Ok(Content {
            format: OutputFormat::Text,
            entries: Entries::Lines(text::read(it, &[], &mut [])?),
            ignored: Vec::new(),
        })
    });
    Ok(compare(&old?, &new?, NumberTolerance::default()))
}
