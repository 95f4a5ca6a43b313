//! A subroutine or a rotation may lay beads that no move shows, so `shape` compares their text.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::{Cause, Mismatch, Place};
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::step::{Command, CommandRole, Step};
use crate::toolpath::stream::Steps;

/// Of the text that has gone by, so that jobs which agree are read only once.
pub struct Digest(Arc<AtomicU64>);

impl Digest {
    pub fn watch(steps: Steps, rules: &Rules) -> (Steps, Self) {
        let digest = Arc::new(AtomicU64::new(0));
        let (shared, rules, mut hasher) = (digest.clone(), rules.clone(), DefaultHasher::new());
        let steps = steps.inspect(move |step| {
            if let Ok(Step::Command(command)) = step
                && is_compared(command, &rules)
            {
                command.text().hash(&mut hasher);
                shared.store(hasher.finish(), SeqCst);
            }
        });
        (Box::new(steps), Self(digest))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.0.load(SeqCst) == other.0.load(SeqCst)
    }
}

/// The first line whose text differs.
pub fn mismatch(mut jobs: [Steps; 2], rules: &Rules) -> Result<Option<Mismatch>> {
    let mut places = [Place { line: 1, layer: 0 }; 2];
    loop {
        let mut texts = [None, None];
        for (side, steps) in jobs.iter_mut().enumerate() {
            for step in steps {
                if let Step::Command(command) = step?
                    && is_compared(&command, rules)
                {
                    (places[side].line, places[side].layer) = (command.line, command.layer);
                    texts[side] = Some(command.text());
                    break;
                }
            }
        }
        if texts[0] != texts[1] {
            return Ok(Some(Mismatch {
                cause: Cause::Commands(texts),
                places,
                last_lines: places.map(|place| place.line),
            }));
        } else if texts[0].is_none() {
            return Ok(None);
        }
    }
}

fn is_compared(command: &Command, rules: &Rules) -> bool {
    command.role == CommandRole::Unmodelled && !rules.ignore.passes_over(command)
}
