//! Judges the layers from the bed up, and sums them up.

use super::fault::{Fault, Kind, keep_worst};
use super::figure::Deviations;
use super::hints::Hints;
use super::judge::Judge;
use super::keys::FollowsMesh;
use super::verdict::{self, Entry, Record};
use crate::base::problem::{Problem, Result};
use crate::base::text::{first_of, fixed};
use crate::findings::Findings;
use crate::kinds::slice::printed::beads::Beads;
use crate::kinds::slice::printed::layer::{Level, Printed};
use crate::kinds::slice::printed::stack::{Slab, Stack};
use crate::mesh::Part;
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::Segment;

const MAX_GAPS: usize = 3;

pub struct Oracle<'a> {
    part: &'a Part,
    keys: FollowsMesh,
    beads: Beads,
    has_round_sides: Option<bool>,
    was_spiral: bool,
    may_have_skirt: bool,
    /// The walls of the height below, each with its layer.
    walls: Vec<(Segment, u32)>,
    records: Vec<Record>,
    hints: Hints,
    unnamed_aids_mm: f64,
}

impl<'a> Oracle<'a> {
    pub fn new(part: &'a Part, keys: FollowsMesh, beads: Beads) -> Self {
        Self {
            part,
            keys,
            beads,
            has_round_sides: None,
            was_spiral: false,
            may_have_skirt: true,
            walls: Vec::new(),
            records: Vec::new(),
            hints: Hints::default(),
            unnamed_aids_mm: 0.0,
        }
    }

    /// False if the layer is all aids, and none of the part.
    pub fn judge(&mut self, layer: &Printed, level: Level, slab: Slab) -> bool {
        let is_spiral = level.rises_from.is_some();
        let judge = Judge {
            part: self.part,
            keys: self.keys,
            beads: self.beads,
            has_round_sides: self.has_round_sides,
            slab,
            level,
            starts_spiral: !std::mem::replace(&mut self.was_spiral, is_spiral) && is_spiral,
            may_have_skirt: self.may_have_skirt,
        };
        let mut judged = judge.judge(layer);
        self.unnamed_aids_mm += judged.aids_mm;
        self.may_have_skirt = judged.aids_mm > 0.0;
        if judged.is_all_aids {
            return false;
        }
        self.has_round_sides = self.has_round_sides.or(judged.shows_round_sides);
        self.hints.observe(&judge, layer, &judged);
        if let Some(fault) = self.too_early(layer, slab) {
            keep_worst(&mut judged.measured.worst, fault);
        }
        let of_bead = judged.measured.worst_of_all().and_then(|fault| fault.bead);
        self.records.push(Record {
            number: of_bead.map_or(layer.number, |(layer, _)| layer),
            z: level.top,
            cut_z: judged.cut_z,
            measured: judged.measured,
            needs_wall: judged.outline.needs_wall(),
            is_open: judged.outline.is_open(),
            thin: judged.outline.narrows.thin,
        });
        true
    }

    /// Objects may be printed one after another, but each from its bottom up.
    fn too_early(&mut self, layer: &Printed, slab: Slab) -> Option<Fault> {
        let paths = layer.outer_walls().map(|bead| (bead.path, bead.layer));
        let mut later = std::mem::replace(&mut self.walls, paths.collect());
        later.retain(|it| it.1 > layer.number);
        let later = (!later.is_empty()).then(|| PlanarIndex::new(later))?;
        layer.outer_walls().find_map(|bead| {
            let &(path, under) = later.nearest_item(&bead.path.from)?;
            let is_over_it = under > bead.layer && path.distance(bead.path.from) < self.beads.width;
            is_over_it.then(|| Fault::of(bead, bead.path.from, Kind::TooEarly { under }, slab.top))
        })
    }

    /// `purge_mm` is what the start code lays.
    pub fn finish(
        mut self,
        stack: &Stack,
        purge_mm: f64,
        findings: &mut Findings,
    ) -> Result<Deviations<'a>> {
        self.unnamed_aids_mm += purge_mm;
        let unfilled = |(layer, [from, to]): (_, [f64; 2])| {
            (layer, Fault::new(Kind::Unfilled { from, to }, to - from))
        };
        let mut of_heights = Vec::from_iter(stack.lost().into_iter().map(unfilled));
        if let Some((layer, [z, expected])) = stack.first_layer_off()
            && of_heights.iter().all(|it| it.0 != Some(layer))
        {
            let fault = Fault::new(Kind::FirstLayerOff { z, expected }, (z - expected).abs());
            of_heights.push((Some(layer), fault));
        }
        let mut entries: Vec<Entry> = self.records.iter().filter_map(Record::entry).collect();
        entries.extend(of_heights.iter().map(|&(layer, fault)| Entry {
            layer,
            z: None,
            fault,
        }));
        let hints = self.hints.tell(self.part, stack, &self.keys, self.beads);
        let (check, table) = verdict::sum_up(entries, self.records.len(), hints, &self.keys);
        if check.passed && !self.records.iter().any(|record| record.needs_wall) {
            return Err(self.nothing_measured());
        }
        findings.checks.push(check);
        findings.tables.extend(table);
        self.note_what_is_open(stack, findings);
        Ok(Deviations {
            part: self.part,
            records: self.records,
            of_heights,
            lift: stack.lift,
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
                "check `bead_width` or `filament`, and the `units` of `stl`",
            ),
        };
        Problem::new(format!("`follows_mesh` could measure nothing: {cause}")).help(fix)
    }

    fn note_what_is_open(&self, stack: &Stack, findings: &mut Findings) {
        let open = &mut findings.not_verified;
        open.extend(verdict::not_verified(&self.records));
        if self.unnamed_aids_mm > 0.0 {
            let mm = fixed(self.unnamed_aids_mm, 1);
            open.push(format!(
                "{mm} mm of beads with no feature name, taken for purge, skirt, brim or support"
            ));
        }
        let unlaid = stack.unjudged_gaps();
        if !unlaid.is_empty() {
            let range =
                |[from, to]: &[f64; 2]| format!("Z = {} to {} mm", fixed(*from, 3), fixed(*to, 3));
            open.push(format!(
                "the part from {}, which has no layer: it is thinner than a bead there, or its mesh is open",
                first_of(unlaid.iter().map(range), MAX_GAPS)
            ));
        }
        if stack.lift != 0.0 {
            let mm = fixed(stack.lift, 3);
            open.push(format!(
                "the raft, which is taken to lift the part by {mm} mm"
            ));
        }
        if let Some(z) = stack.unexplained_first_z(self.keys.within_mm()) {
            open.push(format!(
                "that the first layer belongs at Z = {} mm (no `first_layer_height`)",
                fixed(z, 3)
            ));
        }
        if let Some(depth) = stack.sunk() {
            let lost = format!("the lowest {} mm of the part", fixed(depth, 3));
            findings.warnings.push(format!(
                "`placement` puts {lost} under the bed, and it is not printed"
            ));
            open.push(format!("{lost}, under Z = 0"));
        }
        let thickness = stack.usual_thickness();
        if thickness > self.beads.width && self.keys.max_layer_height.is_none() {
            let mm = fixed(thickness, 3);
            findings.warnings.push(format!(
                "layers are {mm} mm apart, more than a bead is wide"
            ));
        }
    }
}
