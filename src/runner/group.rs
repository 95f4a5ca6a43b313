//! Cases that changed in the same way. One approval may stand for all of them, so a case is in a
//! group only if all that a reviewer is told of the group is the whole of its own change.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::outcome::{Change, Outcome, Run, Status};

/// All that the cases of a group share.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    /// Of all but the output.
    pub headlines: Vec<String>,
    /// `None` if the output is the same, as far as it is compared.
    pub gist: Option<String>,
    pub lines: Vec<String>,
    pub alters_comparison: bool,
    pub has_moved: bool,
    pub passed_over: Vec<String>,
    pub has_golden: bool,
    pub known_failures: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Group<'a> {
    pub likeness: Likeness,
    /// Two or more.
    pub members: Vec<&'a Outcome>,
}

impl Likeness {
    /// `None` for a case that must be looked at alone.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        // Every field is named, so that a new one cannot be overlooked.
        let Change {
            headlines,
            lines,
            output,
            alters_comparison,
            has_moved,
            passed_over,
            gains_golden,
            reads_otherwise,
        } = outcome.change.as_ref()?;
        let is_plain = outcome.status == Status::Changed
            && outcome.surprises().next().is_none()
            && outcome.upgrade.is_empty()
            && !gains_golden
            && !reads_otherwise;
        let mut headlines = is_plain.then(|| headlines.clone())?;
        let mut gist = None;
        if let Some(output) = output {
            gist = Some(output.gist.clone()?);
            headlines.retain(|headline| *headline != output.headline);
        }
        Some(Self {
            headlines,
            gist,
            lines: lines.clone(),
            alters_comparison: *alters_comparison,
            has_moved: *has_moved || output.as_ref().is_some_and(|it| it.drifts),
            passed_over: passed_over.clone(),
            has_golden: outcome.body.as_ref()?.golden.is_some(),
            known_failures: outcome.expected_failures.clone(),
            warnings: outcome.findings.warnings.clone(),
        })
    }

    /// Whether it is known that nothing else differs. A new tolerance may hide anything.
    pub fn is_whole(&self) -> bool {
        self.has_golden && !self.alters_comparison && !self.has_moved
    }
}

/// `outer walls 1500 → 1800 mm/min, nothing else`.
impl fmt::Display for Likeness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrases = self.headlines.iter().chain(&self.gist);
        let phrases: Vec<_> = phrases.map(String::as_str).collect();
        let rest = match (self.has_golden, self.alters_comparison, self.has_moved) {
            (false, ..) => "; the output is not compared",
            (true, true, true) => "; the output differs, within the new tolerance",
            (true, true, false) => "; the output is compared otherwise",
            (true, false, true) if self.gist.is_some() => {
                "; more differs, which the cases let pass"
            }
            (true, false, true) => "; the output differs, within the tolerance",
            (true, false, false) => ", nothing else",
        };
        write!(f, "{}{rest}", phrases.join("; "))
    }
}

/// Each key that two or more `items` have, with those items, the most common first; and the other
/// items, in their order.
pub fn alike<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> (Vec<(K, Vec<T>)>, Vec<T>) {
    let (mut sets, mut alone) = (BTreeMap::<K, Vec<_>>::new(), Vec::new());
    for (place, item) in items.into_iter().enumerate() {
        match key(&item) {
            Some(key) => sets.entry(key).or_default().push((place, item)),
            None => alone.push((place, item)),
        }
    }
    let (mut groups, singles): (Vec<_>, Vec<_>) = sets.into_iter().partition(|it| it.1.len() > 1);
    groups.sort_by_key(|(_, members)| (Reverse(members.len()), members[0].0));
    alone.extend(singles.into_iter().flat_map(|it| it.1));
    alone.sort_by_key(|it| it.0);
    let bare = |items: Vec<(usize, T)>| items.into_iter().map(|it| it.1).collect();
    let groups = groups.into_iter().map(|(key, all)| (key, bare(all)));
    (groups.collect(), bare(alone))
}

/// One entry of a report's list of cases.
pub enum Listed<'a> {
    Case(&'a Outcome),
    Group(Group<'a>),
}

impl Listed<'_> {
    pub fn outcomes(&self) -> &[&Outcome] {
        match self {
            Self::Case(outcome) => std::slice::from_ref(outcome),
            Self::Group(group) => &group.members,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Case(outcome) => outcome.status,
            Self::Group(_) => Status::Changed,
        }
    }
}

impl Run {
    pub fn groups(&self) -> Vec<Group<'_>> {
        let group = |listed| match listed {
            Listed::Group(group) => Some(group),
            Listed::Case(_) => None,
        };
        self.listed().into_iter().filter_map(group).collect()
    }

    /// Every case once, worst first. Groups come before the other changed cases.
    pub fn listed(&self) -> Vec<Listed<'_>> {
        let (groups, alone) = alike(&self.outcomes, |it| Likeness::of(it));
        let group = |(likeness, members)| Listed::Group(Group { likeness, members });
        let (groups, alone) = (groups.into_iter().map(group), alone.into_iter());
        let mut listed: Vec<_> = groups.chain(alone.map(Listed::Case)).collect();
        listed.sort_by_key(|it| Reverse(it.status()));
        listed
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::findings::{Check, Difference};
    use crate::snapshot::body::Body;
    use crate::snapshot::hash::Hash;

    /// A case whose outer walls became faster, in a place of its own.
    pub fn faster(index: usize) -> Outcome {
        let mut change = Change::default();
        change.add_output(Difference {
            headline: format!("the feed is 20% higher, first at line {index}"),
            gist: Some("outer walls 1500 → 1800 mm/min".to_owned()),
            ..Difference::default()
        });
        let mut outcome = Outcome {
            name: format!("parts/{index:03}"),
            status: Status::Changed,
            message: change.headline(),
            change: Some(change),
            body: Some(Body {
                golden: Some(Hash([1; 32])),
                ..Body::default()
            }),
            ..Outcome::default()
        };
        let check = Check::at_most("follows_mesh", index as f64 / 1e4, 0.1, "mm");
        outcome.findings.checks.push(check);
        outcome
    }

    fn change(outcome: &mut Outcome) -> &mut Change {
        outcome.change.as_mut().unwrap()
    }

    fn output(outcome: &mut Outcome) -> &mut Difference {
        change(outcome).output.as_mut().unwrap()
    }

    #[test]
    fn a_case_with_any_further_difference_is_not_in_the_group() {
        let differences: [fn(&mut Outcome); 14] = [
            |it| output(it).gist = None,
            |it| output(it).gist = Some("outer walls 1500 → 18000 mm/min".to_owned()),
            |it| change(it).lines.push("+ joint 1: limit 2".to_owned()),
            |it| change(it).headlines.push("a golden is dropped".to_owned()),
            |it| change(it).alters_comparison = true,
            |it| change(it).has_moved = true,
            |it| change(it).passed_over.push("M900 differs".to_owned()),
            |it| change(it).gains_golden = true,
            |it| it.status = Status::Unapproved,
            |it| it.findings.checks[0].passed = false,
            |it| {
                it.findings.checks[0].passed = false;
                it.expected_failures.push("follows_mesh".to_owned());
            },
            |it| it.findings.warnings.push("a layer floats".to_owned()),
            |it| it.upgrade.never_pinned.push("a.xacro".to_owned()),
            |it| it.body = Some(Body::default()),
        ];
        for (index, differ) in differences.iter().enumerate() {
            let mut run = Run::of((0..4).map(faster));
            differ(&mut run.outcomes[1]);
            let groups = run.groups();
            let names: Vec<_> = groups[0].members.iter().map(|it| &it.name[6..]).collect();
            assert_eq!(
                (groups.len(), names),
                (1, vec!["000", "002", "003"]),
                "{index}"
            );
            assert_eq!(run.listed().len(), 2);
        }
    }

    #[test]
    fn equal_words_without_a_gist_or_with_a_first_golden_make_no_group() {
        let spoilers: [fn(&mut Outcome); 2] = [
            |it| output(it).gist = None,
            |it| change(it).gains_golden = true,
        ];
        for spoil in spoilers {
            let mut run = Run::of([faster(0), faster(0)]);
            run.outcomes.iter_mut().for_each(spoil);
            assert!(run.groups().is_empty());
        }
    }

    #[test]
    fn nothing_else_is_said_only_of_the_whole_case() {
        for bits in 0..8 {
            let likeness = Likeness {
                has_golden: bits & 1 == 0,
                alters_comparison: bits & 2 != 0,
                has_moved: bits & 4 != 0,
                ..Likeness::of(&faster(0)).unwrap()
            };
            let says = likeness.to_string() == "outer walls 1500 → 1800 mm/min, nothing else";
            assert_eq!([says, likeness.is_whole()], [bits == 0; 2]);
        }
    }
}
