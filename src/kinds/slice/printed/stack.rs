//! Which slab of the part each layer stands for, and which slabs have no layer.

use std::collections::BTreeMap;

use super::beads::Beads;
use super::layer::{Level, SAME_Z_MM, median};
use crate::mesh::{Part, Section};

/// A layer this many times as thick as its fellows may be hiding a lost one.
const SUSPECT: f64 = 1.6;
const MAX_SAMPLES: f64 = 50.0;
/// More layers of support than this are no raft: they hold up a part that floats.
const MAX_RAFT_LAYERS: usize = 8;
/// Over a raft, unless half a layer is more.
const WIDEST_AIR_GAP_MM: f64 = 0.6;
/// Flows that differ by less than this share were meant to be the same.
const SAME_FLOW: f64 = 0.002;
/// A first layer's flow may differ by this share for its width alone. From twice the flow on, less
/// rounding, it is a fault and no height.
const OTHER_WIDTH: f64 = 0.2;
const DOUBLE: f64 = 1.9;

/// In the part's own heights, which a raft lifts.
#[derive(Debug, Clone, Copy)]
pub struct Slab {
    pub bottom: f64,
    pub top: f64,
    /// Of the layer below, or else of the one above.
    pub usual_thickness: Option<f64>,
    /// Its bottom is the start of a body in mid air, or further down than is usual.
    pub is_unsure: bool,
    pub is_first: bool,
}

impl Slab {
    pub fn thickness(&self) -> f64 {
        self.top - self.bottom
    }

    /// What the slicer most likely reckoned its flow with.
    pub fn bead_thickness(&self) -> f64 {
        let usual = self
            .usual_thickness
            .filter(|_| self.is_unsure && !self.is_first);
        usual.unwrap_or(self.thickness()).max(SAME_Z_MM)
    }
}

/// What the case says of the layers.
#[derive(Debug, Clone, Copy)]
pub struct Stated {
    pub beads: Beads,
    /// How far up a layer the slicer cuts the mesh, from 0 to 1.
    pub cut_share: f64,
    pub first_layer_height: Option<f64>,
    pub max_layer_height: Option<f64>,
    pub has_first_layer_width: bool,
}

#[derive(Debug, Clone, Copy)]
struct Tier {
    number: u32,
    slab: Slab,
    flow: f64,
}

/// Heights that no layer fills.
struct Gap {
    /// The layer above it.
    under: Option<u32>,
    range: [f64; 2],
    /// How thick its layers would have been.
    step: f64,
}

impl Gap {
    /// Where those layers would have been cut.
    fn heights(&self, cut_share: f64) -> impl Iterator<Item = f64> {
        let [from, to] = self.range;
        let first = from + self.step * cut_share + SAME_Z_MM;
        let step = self.step.max((to - from) / MAX_SAMPLES);
        (0..=MAX_SAMPLES as usize)
            .map(move |i| first + step * i as f64)
            .take_while(move |&z| z < to)
    }
}

/// A layer of support laid before the part's first layer.
#[derive(Debug, Clone, Copy)]
pub struct Base {
    pub top: f64,
    /// The most extrusion for each mm.
    pub flow: f64,
    pub is_named_raft: bool,
}

pub struct Stack<'a> {
    part: &'a Part,
    keys: Stated,
    /// Whether a wall fits into the section at a height.
    needs_wall: &'a dyn Fn(f64) -> bool,
    /// By the [`key`] of their top.
    tiers: BTreeMap<i64, Tier>,
    /// From the first layer to the second.
    first_step: Option<f64>,
    on_raft: Option<FirstOnRaft>,
    pub lift: f64,
}

#[derive(Debug, Clone, Copy)]
struct FirstOnRaft {
    z: f64,
    thickness: f64,
    /// Its number, if the second layer is sunk to the same Z.
    only: Option<u32>,
}

/// Heights are told apart to a micrometre.
pub fn key(z: f64) -> i64 {
    (z * 1000.0).round() as i64
}

impl<'a> Stack<'a> {
    pub fn new(part: &'a Part, keys: Stated, needs_wall: &'a dyn Fn(f64) -> bool) -> Self {
        Self {
            part,
            keys,
            needs_wall,
            tiers: BTreeMap::new(),
            first_step: None,
            on_raft: None,
            lift: 0.0,
        }
    }

    /// Takes the number and Z of the first few layers. Support where the part should be is a raft under it.
    /// The gap over a raft hides how thick the first layer is; `by_flow` is what its flow says.
    pub fn start(&mut self, layers: &[(u32, f64)], bases: &[Base], by_flow: Option<f64>) {
        let tops = Vec::from_iter(layers.iter().map(|it| it.1));
        // Support in the first layer stands beside the part, not under it.
        let is_below = |base: &Base| tops.first().is_some_and(|top| base.top < top - SAME_Z_MM);
        let bases = &bases[..bases.partition_point(is_below)];
        let steps = Vec::from_iter(tops.windows(2).map(|pair| pair[1] - pair[0]));
        self.first_step = steps.first().copied().filter(|&step| step > SAME_Z_MM);
        // The layers above the first may be sunk into the gap over a raft.
        let step = match steps[..] {
            [first, second, third, ..]
                if (second - third).abs() < SAME_Z_MM && second > SAME_Z_MM =>
            {
                Some(first.max(second))
            }
            _ => self.first_step,
        };
        let bottom = self.part.bounds()[0].z;
        let is_another = |mm: &f64| {
            step.is_some_and(|step| (mm / step - 1.0).abs() > OTHER_WIDTH && *mm < DOUBLE * step)
        };
        let by_flow = by_flow
            .filter(is_another)
            .map(|mm| (mm * 100.0).round() / 100.0);
        let thickness = self.keys.first_layer_height.or(by_flow).or(step);
        let (Some(base), Some(thickness)) = (bases.last(), thickness) else {
            return;
        };
        let within_base = base.top - thickness.min(base.top - bottom) / 2.0;
        let is_raft = || {
            base.is_named_raft || bases.len() <= MAX_RAFT_LAYERS && (self.needs_wall)(within_base)
        };
        let first_top = step.map_or(tops[0], |step| tops[1] - step);
        let rests_on_it =
            first_top - thickness - base.top <= WIDEST_AIR_GAP_MM.max(thickness / 2.0);
        if base.top > bottom + SAME_Z_MM && rests_on_it && self.stands(bases) && is_raft() {
            self.lift = first_top - thickness - bottom;
            let is_level = steps.first().is_some_and(|step| step.abs() < SAME_Z_MM);
            let (z, only) = (tops[0], is_level.then_some(layers[0].0));
            (self.on_raft, self.first_step) = (Some(FirstOnRaft { z, thickness, only }), step);
        }
    }

    /// Whether each layer of a raft reaches down to the one before, and the first to the bed.
    fn stands(&self, bases: &[Base]) -> bool {
        let (beads, mut floor) = (self.keys.beads, 0.0);
        bases.iter().all(|base| {
            let thickest = beads.width.max(2.0 * beads.radius(base.flow));
            base.top - std::mem::replace(&mut floor, base.top) <= thickest * (1.0 + OTHER_WIDTH)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    /// How high in the part the top of a layer is, whose nozzle is at `z`.
    pub fn top(&self, number: u32, z: f64) -> f64 {
        let is_it = |first: &FirstOnRaft| {
            (z - first.z).abs() < SAME_Z_MM && first.only.is_none_or(|it| it == number)
        };
        let first = self.on_raft.filter(is_it);
        first.map_or(z - self.lift, |first| {
            self.part.bounds()[0].z + first.thickness
        })
    }

    pub fn slab(&self, number: u32, z: f64) -> Slab {
        let top = self.top(number, z);
        let below = self
            .tiers
            .range(..key(top - SAME_Z_MM))
            .next_back()
            .map(|(_, tier)| tier.slab);
        let usual_thickness = below.map(|slab| slab.thickness()).or(self.first_step);
        let spans = self.part.spans();
        let start = spans[..spans.partition_point(|span| span[0] < top - SAME_Z_MM)].last();
        let ground = below
            .map(|slab| slab.top)
            .or((top > SAME_Z_MM).then_some(0.0));
        let bottom = match (start, ground) {
            (Some(span), ground) => ground.map_or(span[0], |ground| ground.max(span[0])),
            (None, ground) => ground.unwrap_or(top - usual_thickness.unwrap_or(0.0)),
        };
        let is_thick = usual_thickness.is_some_and(|usual| top - bottom > usual * SUSPECT);
        let is_unsure = is_thick || ground.is_some_and(|ground| bottom > ground + SAME_Z_MM);
        Slab {
            bottom,
            top,
            usual_thickness,
            is_unsure,
            is_first: below.is_none(),
        }
    }

    pub fn add(&mut self, number: u32, level: Level, flow: f64) {
        let level_start = level.rises_from.filter(|_| level.has_level_start);
        for z in level_start.into_iter().chain([level.top]) {
            let slab = self.slab(number, z);
            (self.tiers.entry(key(slab.top))).or_insert(Tier { number, slab, flow });
        }
    }

    /// From the bottom of the first layer, were it as thick as the second, to the top of the last.
    pub fn extent(&self) -> Option<[f64; 2]> {
        let (first, last) = (
            self.tiers.values().next()?,
            self.tiers.values().next_back()?,
        );
        let thickness = self.keys.first_layer_height.or(self.first_step)?;
        Some([first.slab.top - thickness, last.slab.top])
    }

    /// How much of the part is under the first layer, because it is under the bed.
    pub fn sunk(&self) -> Option<f64> {
        let depth = self.tiers.values().next()?.slab.bottom.min(0.0) - self.part.bounds()[0].z;
        (depth > SAME_Z_MM).then_some(depth)
    }

    /// The slabs with no layer, each with the number of the layer above it if there is one.
    pub fn lost(&self) -> Vec<(Option<u32>, [f64; 2])> {
        let is_lost = |gap: &Gap| gap.heights(self.keys.cut_share).any(self.needs_wall);
        let lost = self.gaps().into_iter().filter(is_lost);
        lost.map(|gap| (gap.under, gap.range)).collect()
    }

    /// The heights that have some of the part and no layer, where no wall can be asked for.
    pub fn unjudged_gaps(&self) -> Vec<[f64; 2]> {
        let is_unjudged = |gap: &Gap| {
            gap.heights(self.keys.cut_share)
                .all(|z| !(self.needs_wall)(z))
                && gap
                    .heights(self.keys.cut_share)
                    .any(|z| self.part.section(z) != Section::default())
        };
        let gaps = self.gaps().into_iter().filter(is_unjudged);
        gaps.map(|gap| gap.range).collect()
    }

    fn gaps(&self) -> Vec<Gap> {
        let tiers: Vec<Tier> = self.tiers.values().copied().collect();
        let usual = usual(&tiers);
        let mut found = Vec::new();
        for (index, Tier { number, slab, .. }) in tiers.iter().enumerate() {
            found.extend(self.real_thickness(&tiers, index, usual).map(|real| Gap {
                under: Some(*number),
                range: [slab.bottom, slab.top - real],
                step: real.min(slab.thickness() - real),
            }));
        }
        let floor = tiers.first().map_or(0.0, |tier| tier.slab.bottom.min(0.0));
        for &[start, end] in self.part.spans() {
            let under_end = &tiers[..tiers.partition_point(|tier| tier.slab.bottom < end)];
            let (from, step) = match under_end.last().filter(|tier| tier.slab.top > start) {
                Some(Tier { slab, .. }) => (
                    slab.top,
                    slab.thickness().max(slab.usual_thickness.unwrap_or(0.0)),
                ),
                None => (start.max(floor), usual[0] * 2.0),
            };
            found.push(Gap {
                under: None,
                range: [from, end],
                step,
            });
        }
        found
    }

    /// The first layer, if it is on the bed, and the second, if the third is as thick.
    fn first_and_second(&self) -> Option<(Tier, Option<Tier>)> {
        let mut tiers = self.tiers.values().copied();
        let is_on_bed = |first: &Tier| first.slab.bottom.abs() <= SAME_Z_MM;
        let first = tiers
            .next()
            .filter(is_on_bed)
            .filter(|_| self.on_raft.is_none())?;
        let is_steady = |(second, third): &(Tier, Tier)| {
            (second.slab.thickness() - third.slab.thickness()).abs() <= 2.0 * SAME_Z_MM
        };
        let next = tiers.next().zip(tiers.next()).filter(is_steady);
        Some((first, next.map(|pair| pair.0)))
    }

    /// On upright walls, a small shift in Z shows only here. The first layer is as thick as the
    /// case says, or as the second if it has the same flow. Gives its number, its Z, and the Z expected.
    pub fn first_layer_off(&self) -> Option<(u32, [f64; 2])> {
        let (first, second) = self.first_and_second()?;
        let has_same_flow = |second: &Tier| {
            (first.flow - second.flow).abs() < first.flow * SAME_FLOW
                && !self.keys.has_first_layer_width
        };
        let by_flow = second
            .filter(has_same_flow)
            .map(|tier| tier.slab.thickness());
        let (z, expected) = (first.slab.top, self.keys.first_layer_height.or(by_flow)?);
        let off = z - expected;
        // Under a part that starts in a point, a slicer may leave a layer empty.
        (off.abs() > 2.0 * SAME_Z_MM && (self.needs_wall)(off.abs() / 2.0))
            .then_some((first.number, [z, expected]))
    }

    /// The Z of a first layer that is unlike the next, when nothing says how thick it is meant to be.
    pub fn unexplained_first_z(&self, within_mm: f64) -> Option<f64> {
        let (first, second) = self.first_and_second()?;
        let is_unlike = (first.slab.top - second?.slab.thickness()).abs() > within_mm;
        (is_unlike && first.flow == 0.0 && self.keys.first_layer_height.is_none())
            .then_some(first.slab.top)
    }

    /// How thick the layer really is, if it cannot be as thick as its slab. Heights may vary from
    /// layer to layer, but then the flow varies with them.
    fn real_thickness(&self, tiers: &[Tier], index: usize, usual: [f64; 2]) -> Option<f64> {
        let Tier { slab, flow, .. } = tiers[index];
        let first = self.keys.first_layer_height.filter(|_| index == 0);
        if let Some(stated) = first.or(self.keys.max_layer_height) {
            return (slab.thickness() > stated + 2.0 * SAME_Z_MM && !self.starts_body(slab))
                .then_some(stated);
        }
        let neighbours = [index.wrapping_sub(1), index + 1]
            .into_iter()
            .filter_map(|i| tiers.get(i));
        // A neighbour that overhangs has the flow of a bridge, which is no measure.
        let most_flow = |thickness: f64| {
            if usual[1] > 0.0 {
                usual[1] * thickness / usual[0]
            } else {
                f64::INFINITY
            }
        };
        let neighbours = neighbours.map(|tier| {
            [
                tier.slab.thickness(),
                tier.flow.min(most_flow(tier.slab.thickness())),
            ]
        });
        let Some(thicker) = neighbours.max_by(|a, b| a[0].total_cmp(&b[0])) else {
            return (slab.thickness() > self.keys.beads.width)
                .then_some(self.keys.beads.width / 2.0);
        };
        let is_starved = |&[other_thickness, other_flow]: &[f64; 2]| {
            let ratio = slab.thickness() / other_thickness;
            ratio > SUSPECT && flow <= other_flow * ratio.sqrt()
        };
        let fellows = [Some(thicker), (flow > 0.0).then_some(usual)];
        fellows
            .into_iter()
            .flatten()
            .find(is_starved)
            .map(|[thickness, _]| thickness)
    }

    /// A body in mid air starts anywhere in a layer, which then seems up to half thicker.
    fn starts_body(&self, slab: Slab) -> bool {
        let is_usual = |usual: f64| slab.thickness() <= usual * 1.5 + SAME_Z_MM;
        slab.is_unsure && slab.usual_thickness.is_some_and(is_usual)
    }

    pub fn usual_thickness(&self) -> f64 {
        usual(&self.tiers.values().copied().collect::<Vec<_>>())[0]
    }
}

/// The thickness that a quarter of the layers do not exceed, since lost layers only add to it,
/// and the median flow of the layers that have it.
fn usual(tiers: &[Tier]) -> [f64; 2] {
    let mut all: Vec<f64> = tiers.iter().map(|tier| tier.slab.thickness()).collect();
    all.sort_unstable_by(f64::total_cmp);
    let thickness = all.get(all.len() / 4).copied().unwrap_or(0.0);
    let alike = tiers
        .iter()
        .filter(|tier| (tier.slab.thickness() - thickness).abs() <= thickness / 10.0);
    [
        thickness,
        median(alike.map(|tier| (tier.flow, 1.0))).unwrap_or(0.0),
    ]
}
