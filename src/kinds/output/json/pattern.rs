//! The paths that `ignore`, `at` and `values` name.

use crate::base::problem::Segment;

pub enum Step {
    Exactly(Segment),
    /// `*`
    AnyKey,
    /// `[]`
    AnyIndex,
    /// `**`
    AnyDepth,
}

/// `meta.time`, `rows[].id`, `rows[0]`, `*.id`, `**.id`, `"a.b".c`; a leading `$.` is allowed.
pub fn pattern(text: &str) -> Vec<Step> {
    let (mut steps, mut rest) = (Vec::new(), text.strip_prefix("$.").unwrap_or(text));
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (step, tail) = match (
            first,
            after.split_once(if first == '[' { ']' } else { '"' }),
        ) {
            ('.', _) => (None, after),
            ('[', Some(("" | "*", tail))) => (Some(Step::AnyIndex), tail),
            ('[', Some((digits, tail))) if let Ok(index) = digits.parse() => {
                (Some(Step::Exactly(Segment::Index(index))), tail)
            }
            ('"', Some((key, tail))) => (Some(Step::Exactly(Segment::Key(key.to_owned()))), tail),
            _ => {
                let (key, tail) =
                    rest.split_at(first.len_utf8() + after.find(['.', '[']).unwrap_or(after.len()));
                let step = match key {
                    "*" => Step::AnyKey,
                    "**" => Step::AnyDepth,
                    _ => Step::Exactly(Segment::Key(key.to_owned())),
                };
                (Some(step), tail)
            }
        };
        steps.extend(step);
        rest = tail;
    }
    steps
}

/// Wildcard matching that goes back only to the last `**`, and so takes at most quadratic time.
pub fn matches(pattern: &[Step], path: &[Segment]) -> bool {
    let (mut step, mut segment, mut retry) = (0, 0, None);
    while let Some(here) = path.get(segment) {
        let fits = match (pattern.get(step), here) {
            (Some(Step::AnyDepth), _) => {
                step += 1;
                retry = Some((step, segment));
                continue;
            }
            (Some(Step::Exactly(wanted)), _) => wanted == here,
            (Some(Step::AnyKey), Segment::Key(_)) | (Some(Step::AnyIndex), Segment::Index(_)) => {
                true
            }
            _ => false,
        };
        (step, segment) = match &mut retry {
            _ if fits => (step + 1, segment + 1),
            Some((after, skipped)) => {
                *skipped += 1;
                (*after, *skipped)
            }
            None => return false,
        };
    }
    step == pattern.len()
}
