//! A first reading of a job finds its heights and its usual bead. A second hands over the beads,
//! one height at a time from the bed up.

use std::collections::BTreeMap;

use super::beads::Beads;
use super::layer::{Level, Printed, SAME_Z_MM, median};
use super::sorter::Sorter;
use super::stack::{Stack, key};
use crate::base::problem::Result;
use crate::toolpath::step::{Feature, Step};

/// Shows every step of a job to its argument.
pub type Replay<'a> = dyn Fn(&mut dyn FnMut(&Step)) -> Result<()> + 'a;

#[derive(Default)]
pub struct Survey {
    pub sorter: Sorter,
    /// In the order of the file.
    sheets: Vec<Sheet>,
}

/// What is kept of a layer.
#[derive(Debug, Clone, Copy)]
struct Sheet {
    number: u32,
    level: Level,
    flow: f64,
    has_outer_wall: bool,
}

/// The outer wall of most layers.
#[derive(Debug, Clone, Copy)]
pub struct UsualWall {
    /// Extrusion for each mm of its length and of its thickness; 0 if the file gives none.
    pub e_per_mm2: f64,
    pub thickness: f64,
}

impl Sheet {
    fn of(layer: Printed) -> Self {
        Self {
            number: layer.number,
            level: layer.level(),
            flow: layer.flow(),
            has_outer_wall: layer
                .beads
                .iter()
                .any(|it| it.feature == Feature::OuterWall),
        }
    }
}

impl Survey {
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        (self.sorter).observe(step, &mut |layer| self.sheets.push(Sheet::of(layer)));
    }

    /// `None` if no layer deposits any of the part.
    pub fn finish(&mut self) -> Option<UsualWall> {
        (self.sorter).finish(&mut |layer| self.sheets.push(Sheet::of(layer)));
        let first = self.sheets.first()?;
        let steps = self
            .sheets
            .windows(2)
            .map(|it| (it[1].flow, it[1].level.top - it[0].level.top));
        let mut layers = Vec::from_iter(steps.filter(|it| it.1 > SAME_Z_MM));
        if layers.is_empty() {
            layers.push((first.flow, first.level.top.max(SAME_Z_MM)));
        }
        Some(UsualWall {
            e_per_mm2: median(
                layers
                    .iter()
                    .map(|(flow, thickness)| (flow / thickness, 1.0)),
            )?,
            thickness: median(layers.iter().map(|it| (it.1, 1.0)))?,
        })
    }

    /// Tells `stack` where the job starts, and gives the top of each height in the part's frame.
    pub fn start(&self, stack: &mut Stack, beads: Beads) -> Vec<f64> {
        let first = Vec::from_iter(
            self.sheets
                .iter()
                .take(4)
                .map(|it| (it.number, it.level.top)),
        );
        // A wall that is not called an overhang has the flow that its layer's height asks for.
        let walled = self
            .sheets
            .first()
            .filter(|it| it.has_outer_wall && beads.are_measured);
        let by_flow = walled.map(|it| it.flow * beads.mm3_per_e / beads.flat_width);
        stack.start(&first, &self.sorter.bases, by_flow);
        let tops = self
            .sheets
            .iter()
            .map(|it| stack.top(it.number, it.level.top));
        BTreeMap::from_iter(tops.map(|top| (key(top), top)))
            .into_values()
            .collect()
    }

    /// Objects that are printed one after another come to the same heights again. Their beads are
    /// held until the last has, and then shown together.
    pub fn by_height(
        &self,
        replay: &Replay,
        stack: &mut Stack,
        mut visit: impl FnMut(&mut Stack, &Printed, Level),
    ) -> Result<()> {
        struct Height {
            to_come: usize,
            level: Level,
            beads: Option<Printed>,
        }
        let keys = Vec::from_iter(
            self.sheets
                .iter()
                .map(|it| key(stack.top(it.number, it.level.top))),
        );
        let mut heights = BTreeMap::new();
        for (key, Sheet { level, .. }) in keys.iter().zip(&self.sheets) {
            let none = Height {
                to_come: 0,
                level: *level,
                beads: None,
            };
            heights.entry(*key).or_insert(none).to_come += 1;
        }
        let mut keys = keys.into_iter();
        let mut whole = |mut layer: Printed| {
            layer.smooth();
            if let Some(height) = keys.next().and_then(|key| heights.get_mut(&key)) {
                height.to_come -= 1;
                match &mut height.beads {
                    Some(earlier) => earlier.append(layer),
                    none => *none = Some(layer),
                }
            }
            while let Some(lowest) = heights.first_entry().filter(|it| it.get().to_come == 0) {
                let Height { level, beads, .. } = lowest.remove();
                beads.inspect(|beads| visit(stack, beads, level));
            }
        };
        let mut sorter = Sorter::default();
        replay(&mut |step| sorter.observe(step, &mut whole))?;
        sorter.finish(&mut whole);
        Ok(())
    }
}
