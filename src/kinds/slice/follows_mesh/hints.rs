//! Causes that explain many faults at once, each proved by judging the layer again with it undone.
//! They change the message, never the verdict.

use std::mem::discriminant;

use nalgebra::{UnitQuaternion, Vector2, Vector3};

use super::judge::{Judge, Judged};
use super::keys::{CutAt, FollowsMesh};
use crate::base::text::fixed;
use crate::base::yaml::{Length, NonNegative};
use crate::kinds::slice::part::Filament;
use crate::kinds::slice::places::{layer_runs, listed, vector};
use crate::kinds::slice::printed::beads::Beads;
use crate::kinds::slice::printed::layer::{Printed, length, median};
use crate::kinds::slice::printed::stack::Stack;
use crate::mesh::{Part, Placement};
use crate::toolpath::planar::Bounds;
use crate::toolpath::step::Feature;

/// After this many layers that no cause explains, the search is given up.
const MAX_MISSES: usize = 3;
/// The default of the Slic3r family.
const USUAL_CLOSING_MM: f64 = 0.049;
/// A job with this many times the wall that the mesh needs prints something else too.
const MORE_PARTS: f64 = 1.5;

#[derive(Debug, Clone, Copy)]
enum Cause {
    Shift(Vector2<f64>),
    ElephantFoot(f64),
    CutAtTop,
    Closing,
    /// Each bead has its own width.
    Filament(f64),
    BeadWidth(f64),
    Compensation(f64),
}

pub struct Hint {
    pub text: String,
    /// Those that it explains. `None` if it is of the whole job.
    pub layers: Option<Vec<u32>>,
}

#[derive(Debug, Default)]
pub struct Hints {
    /// Each with the layers that it explains.
    causes: Vec<(Cause, Vec<u32>)>,
    misses: usize,
    failing: usize,
    passing: usize,
    layers: usize,
    /// Around all the walls, and the highest of them.
    reach: Option<(Bounds, f64)>,
    /// The length of the outer walls, and of the wall line.
    lengths: [f64; 2],
}

impl Hints {
    pub fn observe(&mut self, judge: &Judge, layer: &Printed, judged: &Judged) {
        self.lengths[0] += length(
            layer
                .outer_walls()
                .filter(|bead| bead.feature == Feature::OuterWall),
        );
        self.lengths[1] += judged
            .outline
            .wall_line
            .items()
            .iter()
            .map(|it| it.0.length_mm())
            .sum::<f64>();
        let walls = Bounds::around(layer.outer_walls().map(|bead| bead.path));
        let (all, top) = self.reach.get_or_insert((walls, judge.level.top));
        all.join(&walls);
        *top = top.max(judge.level.top);
        self.layers += 1;
        if !judged.outline.needs_wall() {
            return;
        }
        if !judge.fails(judged) {
            self.passing += 1;
            return;
        }
        self.failing += 1;
        if self.misses >= MAX_MISSES {
            return;
        }
        if let Some((_, layers)) = self
            .causes
            .iter_mut()
            .find(|it| explains(it.0, judge, layer))
        {
            return layers.push(layer.number);
        }
        let is_new = |cause: &Cause| {
            (self.causes.iter()).all(|it| discriminant(&it.0) != discriminant(cause))
        };
        let mut guesses = guesses(judge, layer, walls, judged).filter(is_new);
        match guesses.find(|&cause| explains(cause, judge, layer)) {
            Some(cause) => self.causes.push((cause, vec![layer.number])),
            None => self.misses += 1,
        }
    }

    pub fn tell(&self, part: &Part, stack: &Stack, keys: &FollowsMesh, beads: Beads) -> Vec<Hint> {
        // Less than half a layer is no cause unless most layers show it.
        let most_fail = self.failing * 2 > self.layers;
        let rise = rise(part, stack, keys.within_mm())
            .filter(|mm| most_fail || mm.abs() >= stack.usual_thickness() / 2.0);
        let shifted = |by: Vector2<f64>, subject: &str, is_whole: bool| {
            let by = by
                .push(rise.unwrap_or(0.0))
                .map(|mm| (mm * 1000.0).round() / 1000.0);
            let slack = [keys.within_mm(), stack.usual_thickness()];
            let fix = placement_for(part, by, slack)
                .filter(|_| is_whole)
                .map(|placement| format!("\nif it belongs there, write `placement: {placement}`"));
            let (by, fix) = (vector(&by), fix.unwrap_or_default());
            format!("{subject} shifted by {by} mm from where `placement` puts the mesh{fix}")
        };
        // A first layer that is drawn in like the others has no foot.
        let is_drawn_in = |by: f64| {
            let is_alike = |it: &(Cause, _)| matches!(it.0, Cause::Compensation(mm) if (mm + by).abs() < keys.within_mm());
            most_fail && self.causes.iter().any(is_alike)
        };
        let hint = |(cause, layers): &(Cause, Vec<u32>)| {
            let explains_most = layers.len() * 2 >= self.failing;
            let (count, layers) = (layers.len(), listed(&layer_runs(layers.iter().copied())));
            let told = |key: &str| {
                format!("{layers} would hold with `{key}`; write that if the slicer was told so")
            };
            let mm = |value: f64| format!("{} mm", fixed(value, 3));
            match *cause {
                Cause::Shift(by) => explains_most.then(|| shifted(by, &format!("the toolpath of {layers} is"), self.passing == 0)),
                Cause::BeadWidth(width) => explains_most.then(|| {
                    let (half, width) = (mm(width / 2.0), mm(width));
                    format!("the walls of {layers} lie {half} inside the part, as for a `bead_width` of {width}")
                }),
                Cause::Compensation(by) => most_fail.then(|| {
                    let key = format!("xy_compensation: {}", mm(by));
                    let needed = beads.flat_width + 2.0 * (keys.xy_compensation.map_or(0.0, f64::from) - by);
                    if !beads.are_measured || needed < stack.usual_thickness() {
                        return told(&key);
                    }
                    let percent = fixed(100.0 * beads.flat_width / needed, 0);
                    format!("the walls of {layers} have {percent}% of the flow that their place needs; if the slicer was told to move them, write `{key}`")
                }),
                Cause::ElephantFoot(by) => (!is_drawn_in(by)).then(|| told(&format!("elephant_foot: {}", mm(by)))),
                // One layer alone may have lost a flat top.
                Cause::CutAtTop => (count > 1).then(|| told("cut_at: top")),
                Cause::Closing => Some(told(&format!("closing_radius: {}", mm(USUAL_CLOSING_MM)))),
                Cause::Filament(diameter) if beads.are_measured => explains_most.then(|| told(&format!("filament: {}", mm(diameter)))),
                Cause::Filament(diameter) => Some(format!(
                    "{layers} would hold if each bead had its own width; for that, write `filament: {}` beside `gcode`",
                    mm(diameter)
                )),
            }
        };
        let mut hints = Vec::from_iter(self.causes.iter().filter_map(|it| {
            Some(Hint {
                text: hint(it)?,
                layers: Some(it.1.clone()),
            })
        }));
        let times = self.lengths[0] / self.lengths[1];
        let more_parts = || {
            let times =
                (times >= MORE_PARTS && times.is_finite() && most_fail).then(|| fixed(times, 1))?;
            Some(format!(
                "the job has {times} times the outer wall that the mesh needs; if it prints copies or other parts, list each under `parts`"
            ))
        };
        if hints.is_empty() {
            let raised = |_| {
                shifted(
                    Vector2::zeros(),
                    "by its heights, the toolpath is",
                    self.is_over(part, beads.width),
                )
            };
            let text = rise
                .map(raised)
                .or_else(|| self.scale(part))
                .or_else(more_parts);
            hints.extend(text.map(|text| Hint { text, layers: None }));
        }
        hints
    }

    /// Whether the walls and the part have about the same middle, seen from above.
    fn is_over(&self, part: &Part, slack: f64) -> bool {
        let [min, max] = part.bounds().map(|corner| corner.xy());
        self.reach
            .is_some_and(|(walls, _)| ((walls.min - min) + (walls.max - max)).norm() / 2.0 <= slack)
    }

    fn scale(&self, part: &Part) -> Option<String> {
        let ([min, max], (walls, top)) = (part.bounds(), self.reach?);
        let ratios = [
            top / (max.z - min.z),
            (walls.max - walls.min).norm() / (max - min).xy().norm(),
        ];
        let fits = |factor: f64| {
            (ratios[0] / factor - 1.0).abs() < 0.25 && (0.4..1.25).contains(&(ratios[1] / factor))
        };
        [(25.4, "in"), (10.0, "cm"), (1000.0, "m")].into_iter().find_map(|(factor, unit)| {
            if fits(factor) {
                let fix = format!("`stl: {{file: PATH, units: {{length: {unit}}}}}`");
                return Some(format!("the toolpath is about {factor} times the size of the mesh; if that is in {unit}, write {fix}"));
            }
            fits(1.0 / factor).then(|| format!("the mesh is about {factor} times the size of the toolpath"))
        })
    }
}

/// The `placement` that would move the part by `by`; a named one if it is near enough across and in Z.
fn placement_for(part: &Part, by: Vector3<f64>, [across, up]: [f64; 2]) -> Option<String> {
    let named = [
        ("on_bed", Placement::OnBed),
        ("as_is", Placement::AsIs),
        ("centered", Placement::Centered),
    ];
    for (name, placement) in named {
        let shift = part.shift_to(placement)?;
        let rest = by - shift;
        if rest.xy().norm() <= across && rest.z.abs() <= up && rest.norm() < by.norm() / 2.0 {
            return Some(name.to_owned());
        }
    }
    // Slicers arrange a part about the middle of the bed, which is a round number.
    let [min, max] = part.bounds();
    let center = (min.coords + max.coords + 2.0 * by).xy().map(f64::round) / 2.0;
    let over = part.shift_to(Placement::Over(center.into(), UnitQuaternion::identity()))?;
    if (by - over).norm() <= across / 5.0 && by.xy().norm() > (max - min).xy().min() {
        let [x, y] = [center.x, center.y].map(|mm| fixed(mm, 1));
        return Some(format!("{{center: [{x} mm, {y} mm]}}"));
    }
    let xyz = by - part.shift_to(Placement::AsIs)?;
    let [x, y, z] = [xyz.x, xyz.y, xyz.z].map(|mm| fixed(mm, 3));
    Some(format!("{{xyz: [{x} mm, {y} mm, {z} mm]}}"))
}

fn guesses(
    judge: &Judge,
    layer: &Printed,
    walls: Bounds,
    judged: &Judged,
) -> impl Iterator<Item = Cause> {
    let (keys, widths, is_measured) = (&judge.keys, judged.widths, judge.beads.are_measured);
    let line = judged.outline.wall_line.bounds();
    let shift = ((walls.min - line.min) + (walls.max - line.max)) / 2.0;
    let depths = layer.outer_walls().map(|bead| {
        (
            judged.outline.depth(bead.path.at(0.5)),
            bead.path.length_mm(),
        )
    });
    let depth = median(depths).unwrap_or(f64::NAN);
    let too_deep = depth - widths.half - widths.inset;
    let compensation = keys.xy_compensation.map_or(0.0, f64::from) - too_deep;
    // Nobody tells a slicer to move the outline further.
    let furthest = judge.beads.width.max(widths.thickness) * 2.0;
    let mut guesses = vec![
        (
            shift.norm().is_finite() && shift.norm() > keys.within_mm(),
            Cause::Shift(shift),
        ),
        (keys.closing_radius.is_none(), Cause::Closing),
        (keys.cut_at == CutAt::Middle, Cause::CutAtTop),
    ];
    let stated = judge.beads.mm3_per_e;
    let is_other = |mm| !is_measured || Filament::Diameter(mm).mm3_per_e() != stated;
    guesses
        .extend(Filament::USUAL_MM.map(|it| (stated > 0.0 && is_other(it), Cause::Filament(it))));
    guesses.extend([
        (!is_measured && depth > 0.005, Cause::BeadWidth(2.0 * depth)),
        (
            judge.slab.is_first && depth > widths.half && depth - widths.half < furthest,
            Cause::ElephantFoot(depth - widths.half),
        ),
        (
            compensation.abs() < furthest,
            Cause::Compensation(compensation),
        ),
    ]);
    guesses.into_iter().filter(|it| it.0).map(|it| it.1)
}

/// Whether the layer passes once `cause` is undone.
fn explains(cause: Cause, judge: &Judge, layer: &Printed) -> bool {
    let (mut judge, mut shifted) = (*judge, None);
    let Judge { keys, beads, .. } = &mut judge;
    match cause {
        Cause::Shift(by) => shifted = Some(layer.shifted(-by)),
        Cause::ElephantFoot(mm) => keys.elephant_foot = Some(NonNegative(Length(mm))),
        Cause::CutAtTop => keys.cut_at = CutAt::Top,
        Cause::Closing => keys.closing_radius = Some(NonNegative(Length(USUAL_CLOSING_MM))),
        Cause::Compensation(mm) => keys.xy_compensation = Some(Length(mm)),
        Cause::BeadWidth(mm) => {
            (keys.bead_width, keys.first_layer_bead_width) = (Some(Length(mm)), None)
        }
        Cause::Filament(diameter) => {
            let mm3_per_e = Filament::Diameter(diameter).mm3_per_e();
            beads.flat_width *= mm3_per_e / beads.mm3_per_e;
            (beads.mm3_per_e, beads.are_measured, judge.has_round_sides) = (mm3_per_e, true, None);
        }
    }
    let judged = judge.judge(shifted.as_ref().unwrap_or(layer));
    judged.outline.needs_wall() && !judge.fails(&judged)
}

/// How far the layers are above the part, if their bottom and their top agree on it.
fn rise(part: &Part, stack: &Stack, within: f64) -> Option<f64> {
    let ([bottom, top], [min, max]) = (stack.extent()?, part.bounds());
    let (at_bottom, at_top) = (bottom - min.z, top - max.z);
    let half_layer = stack.usual_thickness() / 2.0;
    let agree = (at_bottom - at_top).abs() <= half_layer;
    (agree && at_bottom.abs() > within && at_top.abs() > within).then_some(at_bottom)
}
