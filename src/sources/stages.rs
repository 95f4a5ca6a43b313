//! Commands that several cases need, each run once. Nothing here outlives a run of goldpath.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::made::Made;
use crate::base::problem::Result;
use crate::case::placeholder::has_any;

#[derive(Default)]
pub struct Stages {
    /// The argv of each stage of the project, as written.
    declared: BTreeSet<Vec<String>>,
    runs: Mutex<HashMap<Identity, Arc<Run>>>,
}

struct Run {
    number: usize,
    made: OnceLock<Result<Arc<Made>>>,
}

/// All that a command is given. Its own temporary paths are spelled alike in every case.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub argv: Vec<String>,
    pub inputs: BTreeSet<String>,
    pub env: BTreeMap<String, String>,
    pub in_place: Option<String>,
    pub output: Option<String>,
    /// Or a case's verdict would depend on which case came first.
    pub timeout: Duration,
    pub isolate_home: bool,
    pub cores: Option<usize>,
}

impl Stages {
    pub fn new(declared: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            declared: declared.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Whether a stage could turn out to be this command. Only then is its result worth keeping.
    pub(super) fn may_have(&self, argv: &[String]) -> bool {
        let may_be = |(a, b): (&String, &String)| a == b || has_any(a) || has_any(b);
        let mut declared = self.declared.iter();
        declared.any(|it| it.len() == argv.len() && it.iter().zip(argv).all(may_be))
    }

    /// The first to ask runs `launch`, and the others wait for it. So it must ask for no stage itself.
    pub(super) fn once(
        &self,
        identity: Identity,
        launch: impl FnOnce() -> Result<Made>,
    ) -> Result<Arc<Made>> {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let (number, made) = (runs.len(), OnceLock::new());
        let run = runs
            .entry(identity)
            .or_insert_with(|| Arc::new(Run { number, made }))
            .clone();
        drop(runs);
        let made = run.made.get_or_init(|| launch().map(Arc::new));
        made.clone().map_err(|problem| problem.of_stage(run.number))
    }
}
