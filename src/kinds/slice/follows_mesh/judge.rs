//! One layer against the mesh: where to cut it, and which beads are the part's.

use std::cell::LazyCell;

use super::fault::{Fault, Kind, keep_worst};
use super::keys::FollowsMesh;
use super::measure::{Gauge, Measured};
use super::outline::Outline;
use super::partings::parted;
use super::widths::{CREDIT, Widths};
use crate::base::yaml::NonNegative;
use crate::kinds::slice::printed::beads::{Beads, ROUND_SIDES};
use crate::kinds::slice::printed::layer::{Bead, Level, Printed, SAME_Z_MM, Seam, length, median};
use crate::kinds::slice::printed::stack::Slab;
use crate::mesh::{Part, Section};
use crate::toolpath::planar::{Bounds, Segment};
use crate::toolpath::region::{Region, area};
use crate::toolpath::step::Feature;

/// A nozzle that is no longer fed gives about a cube of its width, in cubes of a bead's.
const COASTED_CUBES: f64 = 1.25;
/// The longest stretch of wall that coasting, or the way into a turn of a spiral, may stand for.
const MAX_GLIDE_MM: f64 = 2.0;
/// Of the first turn of a spiral, this share may be too thin to have any extrusion.
const FADING_IN: f64 = 0.05;
/// A turn that rises by more than this share of the one before is a whole one.
const WHOLE_TURN: f64 = 0.75;
/// How many beads of a layer are asked which sides they have.
const SAMPLES: usize = 32;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub part: &'a Part,
    pub keys: FollowsMesh,
    pub beads: Beads,
    /// Once a layer has shown it.
    pub has_round_sides: Option<bool>,
    pub slab: Slab,
    pub level: Level,
    pub starts_spiral: bool,
    /// It is the first layer, or the one below had a skirt with no name.
    pub may_have_skirt: bool,
}

pub struct Judged {
    pub cut_z: f64,
    pub outline: Outline,
    pub widths: Widths,
    pub shows_round_sides: Option<bool>,
    pub measured: Measured,
    /// The length of the strokes with no name that were taken for aids.
    pub aids_mm: f64,
    pub is_all_aids: bool,
}

/// One way in which a slicer may have meant a layer.
#[derive(Clone, Copy)]
struct Reading {
    cut_z: f64,
    /// The cut that a smoothed spiral passes from.
    below: Option<f64>,
    thickness: f64,
    /// How far the outline is drawn in before bodies that touch are parted, and after.
    insets: [f64; 2],
}

impl Judge<'_> {
    /// Only if the layer fails at its own cut does it try the others that a slicer may rightly have meant.
    pub fn judge(&self, layer: &Printed) -> Judged {
        let Slab {
            top,
            usual_thickness,
            is_unsure,
            ..
        } = self.slab;
        let rise = self.level.rises_from.map(|low| self.level.top - low);
        let under_top = 1.0 - self.keys.cut_at.share();
        let cut_z = top - rise.unwrap_or(self.slab.thickness()) * under_top;
        let step = rise.map(|rise| usual_thickness.map_or(rise, |usual| usual.max(rise)));
        // The turn that closes a spiral rises less, with the flow of the others.
        let is_whole = |rise: &f64| step.is_some_and(|step| *rise > WHOLE_TURN * step);
        let thickness = rise
            .filter(is_whole)
            .or(step)
            .unwrap_or(self.slab.bead_thickness());
        let foot = self.keys.elephant_foot.filter(|_| self.slab.is_first);
        let foot = foot.map_or(0.0, NonNegative::get);
        let at = |cut_z, below| Reading {
            cut_z,
            below,
            thickness,
            insets: [0.0, foot],
        };
        let mut best = self.read(layer, at(cut_z, None), self.keys.section(self.part, cut_z));
        // A flat face at the cut may count as above or below.
        let mut others = vec![at(cut_z - SAME_Z_MM, None), at(cut_z + SAME_Z_MM, None)];
        if let Some((rise, step)) = rise.zip(step) {
            // A smoothed spiral passes from one section to the next, and may do so a turn late.
            let below = top - rise - step * under_top - SAME_Z_MM;
            others.extend([
                at(cut_z, Some(below)),
                at(below, Some(below - step)),
                at(below, None),
            ]);
        } else if let Some(usual) = usual_thickness.filter(|_| is_unsure) {
            let thickness = self.slab.thickness().max(SAME_Z_MM);
            others.push(Reading {
                thickness: usual,
                ..at(top - usual * under_top, None)
            });
            others.push(Reading {
                thickness,
                ..at(cut_z, None)
            });
        }
        others.extend((foot > 0.0).then_some(Reading {
            insets: [foot, 0.0],
            ..at(cut_z, None)
        }));
        for (index, reading) in others.into_iter().enumerate() {
            if !self.fails(&best) {
                break;
            }
            let section = self.keys.section(self.part, reading.cut_z);
            if section.contours.is_empty() || index < 2 && self.is_alike(&section, &best.outline) {
                continue;
            }
            let other = self.read(layer, reading, section);
            if !self.fails(&other) || other.measured.mm() < best.measured.mm() / 2.0 {
                best = other;
            }
        }
        self.check_level(layer, &mut best.measured.worst);
        best
    }

    pub fn fails(&self, judged: &Judged) -> bool {
        let worst = judged.measured.worst_of_all();
        worst.is_some_and(|fault| fault.exceeds(self.keys.within_mm()))
    }

    fn is_alike(&self, section: &Section, outline: &Outline) -> bool {
        let both = [&section.contours, &outline.region.contours];
        let [one, other] = both.map(|contours| contours.iter().map(|it| area(it)).sum::<f64>());
        both[0].len() == both[1].len()
            && (one - other).abs() <= self.keys.within_mm() * self.beads.width
    }

    fn read(&self, layer: &Printed, reading: Reading, section: Section) -> Judged {
        let Reading {
            cut_z,
            below,
            thickness,
            insets,
        } = reading;
        let section = parted(
            section.grown(-insets[0]),
            self.part,
            cut_z,
            layer,
            self.beads.width,
        );
        let region = Region::new(section.contours);
        let (widths, shows_round_sides) = self.widths(layer, &region, thickness, insets[1]);
        let outline_of = |region, open: &[_]| {
            Outline::new(
                region,
                open,
                2.0 * (widths.half + widths.inset),
                self.beads.are_measured,
            )
        };
        let outline = outline_of(region, &section.open);
        let (mut strokes, mut aids_mm) = (Vec::new(), 0.0);
        let is_unnamed = layer
            .beads
            .iter()
            .all(|bead| bead.feature == Feature::Unknown);
        for stroke in layer.strokes() {
            match is_unnamed && self.is_unnamed_aid(stroke, &outline, strokes.is_empty()) {
                true => aids_mm += length(stroke),
                false => strokes.push(stroke),
            }
        }
        let mut measured = match strokes.first() {
            Some([bead, ..]) if outline.is_empty() => Measured {
                worst: Some(Fault::of(
                    bead,
                    bead.path.from,
                    Kind::InThinAir,
                    self.slab.thickness(),
                )),
                bare: Vec::new(),
            },
            _ => {
                let below = below.map(|z| self.keys.section(self.part, z));
                let below = below.filter(|it| !it.contours.is_empty());
                let below = below.map(|it| outline_of(Region::new(it.contours), &it.open));
                let under = LazyCell::new(|| {
                    Region::new(self.keys.section(self.part, cut_z - thickness).contours)
                });
                let is_on_bed = self.slab.is_first && self.level.top <= thickness + SAME_Z_MM;
                let lead_in = strokes
                    .first()
                    .map(|it| &it[0])
                    .filter(|_| self.starts_spiral);
                let gauge = Gauge {
                    outline: &outline,
                    below: below.as_ref(),
                    widths,
                    within: self.keys.within_mm(),
                    is_in_air: &|point| !is_on_bed && under.depth(point) < 0.0,
                    lead_in: lead_in.map(|bead| bead.line),
                };
                gauge.measure(&strokes, self.seams(layer, widths, lead_in))
            }
        };
        if self.is_end_of_spiral() {
            measured.bare.clear();
        }
        Judged {
            cut_z,
            outline,
            widths,
            shows_round_sides,
            measured,
            aids_mm,
            is_all_aids: strokes.is_empty(),
        }
    }

    /// Also whether the walls plainly have round sides, or flat ones.
    fn widths(
        &self,
        layer: &Printed,
        region: &Region,
        thickness: f64,
        inset: f64,
    ) -> (Widths, Option<bool>) {
        let (beads, keys, is_first) = (self.beads, &self.keys, self.slab.is_first);
        let round = ROUND_SIDES * thickness;
        let spare = |bead: &Bead| {
            2.0 * (region.depth(bead.path.at(0.5)) - inset) - beads.flat_width(bead, thickness)
        };
        // What the place of the walls, or their stated width, leaves for round sides.
        let spare = match (keys.bead_width, self.has_round_sides) {
            _ if !beads.are_measured => 0.0,
            (_, Some(has_round_sides)) => round * f64::from(has_round_sides),
            (Some(stated), _) => stated.0 - beads.flat_width,
            (None, _) => {
                let every = layer.outer_walls().count() / SAMPLES + 1;
                let walls = layer.outer_walls().step_by(every);
                let spares = walls.map(|bead| (spare(bead), bead.path.length_mm()));
                median(spares.filter(|it| it.0 < beads.width)).unwrap_or(round)
            }
        };
        let sides = if spare > round / 2.0 { round } else { 0.0 };
        let own_first = (is_first && beads.are_measured).then(|| {
            (layer.flow() * beads.mm3_per_e / thickness).max(beads.flat_width / CREDIT) + sides
        });
        let first = keys
            .first_layer_bead_width
            .filter(|_| is_first)
            .map(f64::from);
        let width = first.or(own_first).or(keys.bead_width.map(f64::from));
        let half = width.unwrap_or(beads.flat_width + sides).max(SAME_Z_MM) / 2.0;
        let is_plain = !is_first && (spare - sides).abs() < round / 4.0;
        let widths = Widths {
            beads,
            half,
            sides,
            thickness,
            top: self.level.top,
            inset,
        };
        (widths, is_plain.then_some(sides > 0.0))
    }

    fn seams(&self, layer: &Printed, widths: Widths, lead_in: Option<&Bead>) -> Vec<Seam> {
        let (width, stated) = (2.0 * widths.half, self.keys.seam_gap.map(NonNegative::get));
        let is_spiral = self.level.rises_from.is_some();
        let fades_in = |first: &Bead| first.flow < 2.0 * FADING_IN * layer.flow();
        let glide = match is_spiral {
            true if lead_in.is_some_and(fades_in) => {
                MAX_GLIDE_MM.max(FADING_IN * length(&layer.beads))
            }
            true => MAX_GLIDE_MM,
            false => MAX_GLIDE_MM.min(COASTED_CUBES * width * width / widths.thickness),
        };
        let gap = self.keys.bead_width.map_or(width, f64::from) / 2.0;
        let mut seams = layer.seams(stated.unwrap_or(gap), stated.unwrap_or(glide), is_spiral);
        // A spiral has no travel, so its first bead starts wherever the layer below ended.
        seams.extend(lead_in.map(|Bead { path, .. }| {
            let start = Segment::new(path.from, path.at((glide / path.length_mm()).min(1.0)));
            (start, start.length_mm() + width)
        }));
        seams
    }

    /// With no layer comments, a spiral's last few beads may count as a layer of their own.
    fn is_end_of_spiral(&self) -> bool {
        let is_sliver = |usual: f64| self.slab.thickness() < usual / 4.0;
        self.level.rises_from.is_some()
            && !self.slab.is_first
            && self.slab.usual_thickness.is_some_and(is_sliver)
    }

    /// In a file that names no features, a skirt or brim is a loop around the part, and a purge
    /// line is an open stroke before all else.
    fn is_unnamed_aid(&self, stroke: &[Bead], outline: &Outline, comes_first: bool) -> bool {
        let is_outside = |bead: &Bead| {
            outline.depth(bead.path.from) < 0.0
                && outline.region.edges.clearance(&bead.path, 1e-6) > 0.0
        };
        if self.keys.unnamed_support {
            return stroke.iter().all(is_outside);
        }
        if !self.may_have_skirt
            || outline.region.contours.is_empty()
            || !stroke.iter().all(is_outside)
        {
            return false;
        }
        let gap = (stroke[0].path.from - stroke[stroke.len() - 1].path.to).norm();
        if gap > self.beads.width || stroke.len() < 3 {
            return comes_first && self.slab.is_first;
        }
        let bounds = Bounds::around(stroke.iter().map(|bead| bead.path));
        outline
            .region
            .contours
            .iter()
            .any(|contour| bounds.holds(&Bounds::of(contour.iter().copied())))
    }

    /// A stroke may rise to its layer's height, as a spiral or a scarf seam does, but not beyond
    /// it, and it may not fall.
    fn check_level(&self, layer: &Printed, worst: &mut Option<Fault>) {
        let mut note = |mm: f64, bead: &Bead| {
            if mm > SAME_Z_MM {
                keep_worst(worst, Fault::of(bead, bead.path.to, Kind::OffLevel, mm));
            }
        };
        let bottom = self.level.top - self.slab.thickness();
        let bottom = self.level.rises_from.map_or(bottom, |low| low.min(bottom));
        for stroke in layer.strokes() {
            let mut highest = f64::MIN;
            for bead in stroke {
                highest = highest.max(bead.z[0]).max(bead.z[1]);
                note((highest - self.level.top).max(highest - bead.z[1]), bead);
                note(bottom - bead.z[0], bead);
            }
            if self.level.rises_from.is_none() {
                note(self.level.top - highest, &stroke[0]);
            }
        }
    }
}
