//! All that `shape` and `beads` count in a job besides its beads.

use std::collections::{BTreeMap, BTreeSet};

use super::margins::Margins;
use super::spots::Spots;
use crate::base::problem::{Problem, Result};
use crate::base::text::number;
use crate::toolpath::compare::mismatch::{Cause, Mismatch, Place};
use crate::toolpath::compare::piece::{Kind, Piece};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::compare::state::{hash_of, is_set_for_each_bead};
use crate::toolpath::step::{AxisSet, CommandRole, Instruction, Loss, Setting};

/// Of spots, commands and steps of start and end code, all of which are in memory together.
const MAX_ENTRIES: usize = 1_000_000;
/// Further names are listed as one.
const MAX_NAMES: usize = 256;

type Start = (AxisSet, Place);

#[derive(Default)]
pub struct Ledger {
    spots: Spots,
    margins: Margins,
    /// How many layers have deposited so far, and the number of the last.
    layers: (u32, Option<u32>),
    /// By layer and text: what acts once, and where.
    events: BTreeMap<(u32, String), Vec<Place>>,
    /// Since the last bead. They belong to the layer of the next. Each says whether it is left to
    /// `margins` if it proves to be end code.
    waiting: Vec<(String, Place, bool)>,
    /// By layer and by what made the position unknown: the axes that still were when work went on.
    starts: BTreeMap<(u32, (u16, Loss)), Vec<Start>>,
    /// By name, a sum over the commands that `shape` passes over.
    passed_over: BTreeMap<String, u64>,
    /// Since the last bead: a command has run that may undo any setting.
    is_after_macro: bool,
    /// Since the last bead, the last unknown command, if it has no arguments.
    last_switch: Option<String>,
    /// If the last motion was a plunge.
    plunge_feed: Option<f64>,
    end: Option<(u64, Place)>,
    count: usize,
}

impl Ledger {
    #[inline]
    pub fn observe(&mut self, piece: &Piece, rules: &Rules) -> Result<()> {
        if rules.mode == Mode::Beads {
            self.margins.observe(piece);
        }
        match &piece.kind {
            Kind::Command(command) => self.command(command, Place::of(piece), rules.mode),
            Kind::Arrival { .. } => {}
            Kind::End => {
                self.spots.observe(piece, rules);
                self.end = Some((piece.state, Place::of(piece)));
            }
            _ => self.motion(piece, rules),
        }
        if self.count + self.spots.len() + self.margins.len() <= MAX_ENTRIES {
            return Ok(());
        }
        let mode = rules.mode.name();
        let message = format!(
            "more than {MAX_ENTRIES} blobs, holes, commands and steps outside the layers, the limit for `{mode}`"
        );
        Err(Problem::new(message).help("compare the jobs as `path`, which has no limit"))
    }

    #[inline]
    fn motion(&mut self, piece: &Piece, rules: &Rules) {
        self.spots.observe(piece, rules);
        if piece.deposit && self.layers.1 != Some(piece.layer) {
            self.layers = (self.layers.0 + 1, Some(piece.layer));
        }
        if let Some(cause) = piece.resumes_after {
            let starts = self.starts.entry((self.layers.0, cause)).or_default();
            // Slicers trust a macro to keep the height, and name Z after it only if they happen to hop.
            let counted = match cause.1 {
                Loss::PositionAndModes => AxisSet::from_iter([0, 1]),
                _ => AxisSet::ALL,
            };
            starts.push((piece.unknown.within(counted), Place::of(piece)));
            self.count += 1;
        }
        let was_plunging = std::mem::replace(
            &mut self.plunge_feed,
            piece.plunges.then_some(piece.feed_mm_min),
        );
        let counts_plunges = rules.mode == Mode::Beads && !rules.ignore.feed;
        if counts_plunges && piece.plunges && was_plunging != self.plunge_feed {
            let text = format!("plunge at {} mm/min", number(piece.feed_mm_min));
            self.waiting.push((text, Place::of(piece), false));
            self.count += 1;
        }
        if (piece.deposit || piece.plunges) && (self.is_after_macro || !self.waiting.is_empty()) {
            self.settle();
        }
    }

    fn settle(&mut self) {
        (self.is_after_macro, self.last_switch) = (false, None);
        for (text, place, _) in self.waiting.drain(..) {
            self.events
                .entry((self.layers.0, text))
                .or_default()
                .push(place);
        }
    }

    fn command(&mut self, command: &Instruction, place: Place, mode: Mode) {
        use CommandRole::*;
        let is_process = matches!(command.role, Process | Unknown);
        if mode == Mode::Shape && is_process {
            return self.pass_over(command);
        }
        let key = command.sets.iter().find_map(Setting::key);
        let text = match (command.role, key) {
            (Process, Some(key)) if is_set_for_each_bead(key) => None,
            // It may seem to change nothing.
            (Process | Geometry, Some(_)) if self.is_after_macro => {
                Some(format!("{}, after a macro", command.text()))
            }
            // It may be undone before the next bead, and yet have borne on a retraction.
            (Geometry, Some(_)) | (Process, None) => Some(command.text()),
            (Unknown, _) => {
                let switch = command.arguments.is_empty().then(|| command.text());
                Some(
                    match (
                        std::mem::replace(&mut self.last_switch, switch.clone()),
                        switch,
                    ) {
                        (Some(last), Some(text)) if last != text => format!("{text}, after {last}"),
                        _ => command.text(),
                    },
                )
            }
            _ => None,
        };
        self.is_after_macro |=
            command.loses == Loss::PositionAndModes || command.role == Unmodelled;
        let is_start_code = place.layer == 0 && !self.margins.has_begun();
        if let Some(text) = text.filter(|_| !(is_process && is_start_code)) {
            self.waiting.push((text, place, is_process));
            self.count += 1;
        }
    }

    fn pass_over(&mut self, command: &Instruction) {
        let is_listed =
            self.passed_over.len() < MAX_NAMES || self.passed_over.contains_key(&command.name);
        let name = if is_listed { &command.name } else { "…" };
        let sum = self.passed_over.entry(name.to_owned()).or_default();
        *sum = sum.wrapping_add(hash_of((&command.arguments, self.layers.0)));
    }

    /// Once the job is over.
    pub fn close(mut self, rules: &Rules) -> Self {
        self.spots.close(rules);
        self.waiting
            .retain(|(_, place, is_left)| place.layer > 0 || !is_left);
        self.settle();
        self.starts
            .values_mut()
            .for_each(|all| all.sort_by_key(|it| it.0));
        self
    }

    pub fn has_holes(&self) -> bool {
        self.spots.has_holes()
    }

    /// The names of the commands that differ, though they do not count.
    pub fn passed_over(jobs: [&Self; 2]) -> Vec<String> {
        let names: BTreeSet<&String> = jobs.iter().flat_map(|it| it.passed_over.keys()).collect();
        let differs =
            |name: &&String| jobs[0].passed_over.get(*name) != jobs[1].passed_over.get(*name);
        names.into_iter().filter(differs).cloned().collect()
    }

    pub fn mismatches(
        jobs: [&Self; 2],
        rules: &Rules,
        mut report: impl FnMut(Mismatch),
    ) -> Result<()> {
        Spots::mismatches(jobs.map(|it| &it.spots), rules, &mut report);
        if rules.mode == Mode::Beads && !rules.is_across {
            Margins::mismatches(jobs.map(|it| &it.margins), rules, &mut report)?;
        }
        for side in 0..2 {
            for (key, places) in &jobs[side].events {
                let others = jobs[1 - side].events.get(key).map_or(0, Vec::len);
                if let Some(place) = places.get(others) {
                    let mut texts = [None, None];
                    texts[side] = Some(key.1.clone());
                    report(Mismatch::at([*place; 2], Cause::Commands(texts)));
                }
            }
        }
        // Where only one job has the command, that is the difference, if it is one.
        for (key @ (_, (_, loss)), before) in &jobs[0].starts {
            // A macro for each feature may come where no travel does, as the order has it.
            if *loss == Loss::PositionAndModes && before.len() > 1 {
                continue;
            }
            let after = jobs[1]
                .starts
                .get(key)
                .filter(|it| it.len() == before.len());
            let mut pairs = before.iter().zip(after.into_iter().flatten());
            if let Some((a, b)) = pairs.find(|(a, b)| a.0 != b.0) {
                report(Mismatch::at([a.1, b.1], Cause::Unplaced([a.0, b.0])));
            }
        }
        if let (Some(a), Some(b)) = (jobs[0].end, jobs[1].end)
            && a.0 != b.0
        {
            report(Mismatch::at([a.1, b.1], Cause::state([a.0, b.0], true)));
        }
        Ok(())
    }
}
