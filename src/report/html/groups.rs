//! A group of cases that changed alike: what they share, and then each of them.

use super::blocks::{self, prose};
use super::figures::Gallery;
use crate::base::text::counted;
use crate::report::{group, record};
use crate::runner::group::Group;

/// For all groups, beside their cases.
pub const MAX_BYTES: usize = 100_000;

/// `members` is the markup of its cases.
pub fn around(group: &Group, members: &str, is_open: bool) -> String {
    let (open, count) = (if is_open { " open" } else { "" }, group.members.len());
    let (cases, message) = (counted(count, "case"), group.likeness.to_string());
    let shared = blocks::render(&group::blocks(group), &mut Gallery::new(0));
    format!(
        "<details class=\"group changed\"{open}><summary class=\"head\"><b>changed</b> <h2>{cases}</h2> \
         <span>{}</span></summary>\n<div class=\"sheet\">\n{shared}\
         <details class=\"members\"><summary>Each of the {cases}</summary>\n{members}</details>\n\
         </div></details><!-- group -->\n",
        prose(&record::line(&message))
    )
}
