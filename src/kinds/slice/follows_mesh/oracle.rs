//! Sorts the moves into layers, and holds each against the mesh once it is whole.

use super::figure::Deviations;
use super::heights::{Base, Stack};
use super::judge::Judge;
use super::keys::FollowsMesh;
use super::printed::{Printed, SAME_Z_MM, is_aid};
use super::stories::Stories;
use super::verdict::{self, Entry, Record};
use crate::base::problem::{Problem, Result};
use crate::base::text::{first_of, fixed};
use crate::findings::Findings;
use crate::mesh::Part;
use crate::toolpath::step::{Feature, Motion, Move};

/// The first layer's slab is told from the heights of this many.
const LAYERS_AHEAD: usize = 4;
const MAX_GAPS: usize = 3;

/// Is shown every move in order, and then finished.
pub struct Oracle<'a> {
    part: &'a Part,
    keys: FollowsMesh,
    /// The layer being read is the last.
    waiting: Vec<Printed>,
    has_started: bool,
    /// The layers of raft or support before the part's first bead.
    bases: Vec<Base>,
    stack: Stack<'a>,
    records: Vec<Record>,
    stories: Stories,
    may_have_skirt: bool,
    unnamed_aids_mm: f64,
    /// The last move, if it is a bead that goes straight up.
    climb: Option<Move>,
    /// Of the first bead, and the first line that has others.
    rotary_deg: Option<[f64; 3]>,
    turns_at: Option<u64>,
}

impl<'a> Oracle<'a> {
    pub fn new(part: &'a Part, keys: FollowsMesh) -> Self {
        Self {
            part,
            keys,
            waiting: Vec::new(),
            has_started: false,
            bases: Vec::new(),
            stack: Stack::new(part, keys),
            records: Vec::new(),
            stories: Stories::default(),
            may_have_skirt: true,
            unnamed_aids_mm: 0.0,
            climb: None,
            rotary_deg: None,
            turns_at: None,
        }
    }

    pub fn observe(&mut self, step: &Move) {
        let is_straight = !matches!(step.motion, Motion::Arc(_));
        let is_bead = step.deposit && !(is_straight && step.from == step.to);
        if let Some(climb) = self.climb.take() {
            // A print that never stops climbs to its next layer, on either side of that layer's mark.
            let leads_on = is_bead && step.layer > 0 && !is_aid(step.feature);
            let layer = if leads_on { step.layer } else { climb.layer };
            self.lay(&Move { layer, ..climb });
        }
        if step.deposit && step.layer > 0 {
            let first = *self.rotary_deg.get_or_insert(step.rotary_deg);
            self.turns_at = self
                .turns_at
                .or((step.rotary_deg != first).then_some(step.line));
        }
        let climbs = is_straight && step.from.xy() == step.to.xy() && step.to.z > step.from.z;
        if is_bead && climbs && step.layer > 0 {
            self.climb = Some(*step);
        } else if is_bead {
            self.lay(step);
        }
    }

    fn lay(&mut self, step: &Move) {
        if is_aid(step.feature) {
            return self.observe_aid(step);
        }
        let current = self.waiting.last().map(|layer| layer.number);
        // Only the start code may purge. What the end code lays counts with the last layer.
        let Some(number) = Some(step.layer).filter(|&layer| layer > 0).or(current) else {
            self.unnamed_aids_mm += step.length_mm();
            return;
        };
        if current != Some(number) {
            if self.has_started || self.waiting.len() >= LAYERS_AHEAD {
                self.judge_waiting();
            }
            self.waiting.push(Printed::new(number));
        }
        if let Some(layer) = self.waiting.last_mut() {
            layer.push(step);
        }
    }

    fn observe_aid(&mut self, step: &Move) {
        let is_named_raft = step.feature == Feature::Raft;
        let is_higher = self
            .bases
            .last()
            .is_none_or(|base| step.to.z > base.top + SAME_Z_MM);
        if self.waiting.is_empty()
            && is_higher
            && (is_named_raft || step.feature == Feature::Support)
        {
            self.bases.push(Base {
                top: step.to.z,
                is_named_raft,
            });
        }
    }

    fn judge_waiting(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        if !std::mem::replace(&mut self.has_started, true) {
            let tops: Vec<f64> = waiting.iter().map(|layer| layer.level().top).collect();
            // Support in the first layer stands beside the part, not under it.
            let is_below = |base: &Base| tops.first().is_some_and(|top| base.top < top - SAME_Z_MM);
            self.bases.retain(is_below);
            self.stack.start(&tops, &self.bases);
        }
        waiting.iter().for_each(|layer| self.judge(layer));
    }

    fn judge(&mut self, layer: &Printed) {
        let level = layer.level();
        let slab = self.stack.slab(level.top);
        let first_width = self.keys.first_layer_bead_width.filter(|_| slab.is_first);
        let judge = Judge {
            part: self.part,
            keys: self.keys,
            bead_width: first_width.unwrap_or(self.keys.bead_width).0,
            slab,
            level,
            may_have_skirt: self.may_have_skirt,
        };
        let mut judged = judge.judge(layer);
        self.unnamed_aids_mm += judged.aids_mm;
        self.may_have_skirt = judged.aids_mm > 0.0;
        if judged.is_all_aids {
            return;
        }
        self.stories.observe(&judge, layer, &judged);
        let first_here = self.stack.add(layer.number, level, layer.flow());
        if first_here != layer.number
            && let Some(earlier) = self
                .records
                .iter_mut()
                .rfind(|record| record.number == first_here)
        {
            earlier.share_contours(&mut judged.measured);
        }
        self.records.push(Record {
            number: layer.number,
            z: level.top,
            cut_z: judged.cut_z,
            measured: judged.measured,
            needs_wall: judged.outline.needs_wall(),
            is_open: judged.outline.is_open(),
            thin: judged.outline.narrows.thin,
        });
    }

    pub fn finish(mut self, findings: &mut Findings) -> Result<Deviations<'a>> {
        if let Some(climb) = self.climb.take() {
            self.lay(&climb);
        }
        self.judge_waiting();
        if self.records.is_empty() {
            return Err(Problem::new(
                "`follows_mesh` found no layer that deposits any of the part",
            )
            .help("`goldpath moves FILE` shows which moves deposit, and their features"));
        }
        let mut entries: Vec<Entry> = self.records.iter().filter_map(Record::entry).collect();
        let of_heights = self.stack.faults();
        entries.extend(of_heights.iter().map(|&(layer, fault)| Entry {
            layer,
            z: None,
            fault,
        }));
        let story = self.stories.tell(self.part, &self.stack, &self.keys);
        let (check, table) = verdict::sum_up(entries, self.records.len(), story, &self.keys);
        if check.passed && !self.records.iter().any(|record| record.needs_wall) {
            return Err(self.nothing_measured());
        }
        findings.checks.push(check);
        findings.tables.extend(table);
        self.note_what_is_open(findings);
        Ok(Deviations {
            part: self.part,
            records: self.records,
            of_heights,
            lift: self.stack.lift,
            within: self.keys.within_mm(),
        })
    }

    fn nothing_measured(&self) -> Problem {
        let (cause, fix) = match self.records.iter().any(|record| record.is_open) {
            true => (
                "the mesh is open, and its section closes in no layer",
                "repair the mesh",
            ),
            false => (
                "the part is thinner than a bead in every layer",
                "check `bead_width`, and the `units` of `stl`",
            ),
        };
        Problem::new(format!("`follows_mesh` could measure nothing: {cause}")).help(fix)
    }

    fn note_what_is_open(&self, findings: &mut Findings) {
        let open = &mut findings.not_verified;
        open.extend(verdict::not_verified(&self.records));
        if self.unnamed_aids_mm > 0.0 {
            let mm = fixed(self.unnamed_aids_mm, 1);
            open.push(format!(
                "{mm} mm of beads with no feature name, taken for purge, skirt, brim or support"
            ));
        }
        if let Some(line) = self.turns_at {
            open.push(format!(
                "where the rotary axes put the beads, from line {line} (`follows_mesh` judges X, Y and Z)"
            ));
            findings.warnings.push(format!(
                "a rotary axis turns between beads, first by line {line}; if it moves the part or the tip, `follows_mesh` does not see that"
            ));
        }
        let unlaid = self.stack.unjudged_gaps();
        if !unlaid.is_empty() {
            let range =
                |[from, to]: &[f64; 2]| format!("Z = {} to {} mm", fixed(*from, 3), fixed(*to, 3));
            open.push(format!(
                "the part from {}, which has no layer: it is thinner than a bead there, or its mesh is open",
                first_of(unlaid.iter().map(range), MAX_GAPS)
            ));
        }
        if self.stack.lift != 0.0 {
            open.push(format!(
                "the raft, which is taken to lift the part by {} mm",
                fixed(self.stack.lift, 3)
            ));
        }
        if let Some(z) = self.stack.unexplained_first_z() {
            open.push(format!(
                "that the first layer belongs at Z = {} mm (no `first_layer_height`)",
                fixed(z, 3)
            ));
        }
        if let Some(depth) = self.stack.sunk() {
            let lost = format!("the lowest {} mm of the part", fixed(depth, 3));
            findings.warnings.push(format!(
                "`placement` puts {lost} under the bed, and it is not printed"
            ));
            open.push(format!("{lost}, under Z = 0"));
        }
        open.push(
            "how the inside of the part is filled (`follows_mesh` judges its outline)".to_owned(),
        );
        let thickness = self.stack.usual_thickness();
        if thickness > self.keys.bead_width.0 && self.keys.max_layer_height.is_none() {
            let mm = fixed(thickness, 3);
            findings.warnings.push(format!(
                "layers are {mm} mm apart, more than a bead is wide"
            ));
        }
    }
}
