//! The check `allowed_commands`: a job uses only what its machine knows.

use std::collections::BTreeMap;

use crate::base::problem::Result;
use crate::base::text::counted;
use crate::base::yaml::{At, OneOrMore};
use crate::findings::Check;
use crate::toolpath::line::Line;
use crate::toolpath::read::{AllowList, Language};
use crate::toolpath::step::Step;

/// How many different commands a failure counts and pins, and how many of them its message names.
const MAX_KEPT: usize = 10_000;
const MAX_NAMED: usize = 20;

pub struct AllowedCommands {
    allowed: Box<dyn AllowList>,
    uses: usize,
    /// By name.
    refused: BTreeMap<String, Uses>,
}

struct Uses {
    first_line: u64,
    count: usize,
}

impl AllowedCommands {
    pub fn new(list: &At<OneOrMore<At<String>>>, language: &dyn Language) -> Result<Self> {
        if list.is_empty() {
            return Err(list.problem("the list is empty"));
        }
        let mut allowed = language.allow_list();
        for pattern in list.iter() {
            let added = allowed.allow(pattern);
            added.map_err(|problem| problem.at_key(&pattern.key))?;
        }
        Ok(Self {
            allowed,
            uses: 0,
            refused: BTreeMap::new(),
        })
    }

    pub fn observe(&mut self, step: &Step) {
        self.count(Some(step));
    }

    fn count(&mut self, step: Option<&Step>) {
        self.allowed.observe(step, &mut |first_line, name| {
            self.uses += 1;
            if let Some(uses) = self.refused.get_mut(name) {
                uses.count += 1;
            } else if self.refused.len() < MAX_KEPT {
                let count = 1;
                self.refused
                    .insert(name.to_owned(), Uses { first_line, count });
            }
        });
    }

    pub fn check(mut self) -> Check {
        self.count(None);
        let check = Check::at_most(
            "allowed_commands",
            self.refused.len() as f64,
            0.0,
            "commands",
        );
        let Some(first) = self.refused.values().map(|uses| uses.first_line).min() else {
            return check.saying("every command is on the list");
        };
        let entry = |(name, Uses { first_line, count }): (&String, &Uses)| match count {
            1 => format!("{name} ({})", Line::from(*first_line)),
            _ => format!("{name} ({count} times from {})", Line::from(*first_line)),
        };
        let named = || self.refused.iter().take(MAX_NAMED);
        let mut entries: Vec<String> = named().map(entry).collect();
        let unnamed = self.uses - named().map(|(_, uses)| uses.count).sum::<usize>();
        if unnamed > 0 {
            entries.push(counted(unnamed, "more use"));
        }
        let mut check = check
            .at(Line::from(first).to_string())
            .saying(format!("not on the list: {}", entries.join(", ")));
        let counts = self
            .refused
            .iter()
            .map(|(name, uses)| (name.clone(), uses.count));
        check.uses = counts.collect();
        let unkept = self.uses - check.uses.iter().map(|it| it.1).sum::<usize>();
        check
            .uses
            .extend((unkept > 0).then(|| ("others".to_owned(), unkept)));
        check.failing_in(self.refused.into_keys().collect(), 0.0)
    }
}
