//! What one layer must hold. A cell is a bead wide, and a share of 1 is solid.

use super::raster::Window;
use crate::toolpath::planar::Point;

/// Cells from this depth on are clear of the edge of the section; from the next on, of the outer wall.
const CLEAR_OF_EDGE: u8 = 2;
const CLEAR_OF_WALL: u8 = 3;
/// Slicers leave out slivers of skin, so none is asked for this near to what is covered.
const SKIN_MARGIN: u8 = 3;
/// Three by three cells that hold less have a hole of about two beads in them.
const HOLE: f64 = 0.25;
/// Bridges are laid at down to three quarters of the flow.
pub const SOLID: f64 = 0.7;
/// Where a thick bridge is anchored, a layer holds up to two thirds more than it has room for.
const OVERFULL: f64 = 1.75;
/// The fewest cells that give a share of solid layers, and of infill, whose lines are far apart.
const MIN_SKIN_CELLS: usize = 16;
const MIN_INFILL_CELLS: usize = 220;
/// Near a surface, slicers add rings and anchors of skin, which swell the share of a smaller patch.
const MIN_SHALLOW_CELLS: usize = 3 * MIN_INFILL_CELLS;
/// From this share on, infill cannot be told from walls and skins, and need not be.
const DENSE: f64 = 0.5;
/// Walls, and the solid layers that slicers add around a skin, reach no deeper.
const SOLID_REACH: u8 = 10;
/// The widest hole of any pattern is under this many times a bead's width over its share.
const WIDEST_HOLE: f64 = 3.0;
/// A line gives some cell at least this share. A wall beside the cell gives it less.
const ON_A_LINE: f64 = 0.35;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    Top,
    Bottom,
    Infill,
    Wall,
    Layer,
}

/// The share of material at a place, and the bound that it is held against.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub zone: Zone,
    pub at: Point,
    pub value: f64,
    pub limit: f64,
    /// By how much of the limit it is past it, less what cells cannot resolve; negative if it holds.
    pub excess: f64,
}

pub struct Sheet {
    pub window: Window,
    /// In the section.
    pub depths: Vec<u8>,
    pub shares: Vec<f64>,
    pub blurred: Vec<f64>,
}

/// What a layer's infill leaves to be judged beside the next layer's.
pub struct Infill {
    window: Window,
    /// Cells on a line, clear of the rim of their patch.
    lines: Vec<bool>,
    /// In patches with no line, though too wide to lie between two parallel ones.
    bare: Vec<Point>,
    least: f64,
    pub has_small_patch: bool,
}

impl Infill {
    /// Grids have wider holes than parallel lines, but those move little from layer to layer. So a
    /// bare patch is a fault where the layer over or under it has a line.
    pub fn lost_beside(&self, neighbour: &Self) -> Option<Share> {
        let has_line = |at: &&Point| {
            let cell = neighbour.window.cell_at(**at);
            cell.is_some_and(|it| neighbour.lines[it])
        };
        self.bare.iter().find(has_line).map(|&at| Share {
            zone: Zone::Infill,
            at,
            value: 0.0,
            limit: self.least,
            excess: 1.0,
        })
    }
}

impl Sheet {
    fn at_least(&self, zone: Zone, cell: usize, value: f64, limit: f64) -> Share {
        let excess = if limit > 0.0 {
            1.0 - value / limit
        } else {
            -1.0
        };
        Share {
            zone,
            at: self.window.middle(cell),
            value,
            limit,
            excess,
        }
    }

    fn at_most(&self, zone: Zone, cell: usize, value: f64, limit: f64) -> Share {
        let excess = (value - limit) / limit.max(0.01);
        Share {
            zone,
            at: self.window.middle(cell),
            value,
            limit,
            excess,
        }
    }

    /// What is not `covered` must be solid.
    pub fn skin(&self, zone: Zone, covered: &[bool], found: &mut Vec<Share>) {
        let is_exposed = |cell: usize| self.depths[cell] >= CLEAR_OF_EDGE && !covered[cell];
        if !(0..covered.len()).any(is_exposed) {
            return;
        }
        let from_covered = self.window.depths(|cell| !covered[cell]);
        let skin =
            (0..covered.len()).map(|cell| is_exposed(cell) && from_covered[cell] > SKIN_MARGIN);
        for mut patch in self.window.patches(skin.collect()) {
            let emptiest = patch
                .iter()
                .min_by(|a, b| self.blurred[**a].total_cmp(&self.blurred[**b]));
            let emptiest = emptiest.copied().unwrap_or_default();
            found.push(self.at_least(zone, emptiest, self.blurred[emptiest], HOLE));
            patch.retain(|cell| self.depths[*cell] >= CLEAR_OF_WALL);
            if patch.len() >= MIN_SKIN_CELLS {
                found.push(self.at_least(zone, emptiest, mean(&self.blurred, &patch), SOLID));
            }
        }
    }

    /// No patch may hold far more than a solid layer does. `pressed` gives the shares without what
    /// can sag into the air.
    pub fn overfull(&self, pressed: impl FnOnce() -> Vec<f64>, found: &mut Vec<Share>) {
        if self.blurred.iter().filter(|it| **it > OVERFULL).count() < MIN_SKIN_CELLS {
            return;
        }
        let blurred = self.window.blurred(&pressed());
        let cells = blurred.iter().zip(&self.depths);
        let patches = self.window.patches(
            cells
                .map(|(share, depth)| *share > OVERFULL && *depth > 0)
                .collect(),
        );
        for patch in patches.iter().filter(|it| it.len() >= MIN_SKIN_CELLS) {
            found.push(self.at_most(
                Zone::Layer,
                patch[patch.len() / 2],
                mean(&blurred, patch),
                OVERFULL,
            ));
        }
    }

    /// What is `covered` and not solid must hold a share from `least` to `most`. `deep` is as for
    /// [`Self::core`].
    pub fn infill(
        &self,
        covered: &[bool],
        deep: &[bool],
        [least, most]: [f64; 2],
        found: &mut Vec<Share>,
    ) -> Infill {
        let (window, cells) = (&self.window, 0..covered.len());
        let is_solid = |cell: usize| {
            self.depths[cell] < CLEAR_OF_EDGE || least < DENSE && self.blurred[cell] >= SOLID
        };
        // Lines of infill are solid where they cross, but nowhere three cells wide.
        let in_solid = window.depths(is_solid);
        let from_solid = window.depths(|cell| in_solid[cell] < 2);
        let is_sparse = |cell: usize| {
            covered[cell] && self.depths[cell] >= CLEAR_OF_WALL && from_solid[cell] > 2
        };
        let in_sparse = window.depths(is_sparse);
        let in_hole = window.depths(|cell| in_sparse[cell] > 0 && self.shares[cell] == 0.0);
        let is_on_line = |cell: usize| self.shares[cell] >= ON_A_LINE;
        let mut infill = Infill {
            window: *window,
            lines: Vec::from_iter(cells.clone().map(|it| in_sparse[it] > 1 && is_on_line(it))),
            bare: Vec::new(),
            least,
            has_small_patch: false,
        };
        for patch in window.patches(cells.map(|cell| in_sparse[cell] > 0).collect()) {
            let inner = Vec::from_iter(patch.iter().copied().filter(|cell| in_sparse[*cell] > 1));
            let emptiest = patch
                .iter()
                .copied()
                .max_by_key(|cell| in_hole[*cell])
                .unwrap_or_default();
            if inner.len() < MIN_INFILL_CELLS {
                // It has no share to speak of, but if it is long and no sliver, some line must cross it.
                if !inner.is_empty() && !patch.iter().any(|it| is_on_line(*it)) {
                    let [narrowest, longest] = window.widths(&patch);
                    if longest * least > WIDEST_HOLE {
                        found.push(self.at_least(Zone::Infill, emptiest, 0.0, least));
                    } else if narrowest * least >= 1.0 {
                        infill
                            .bare
                            .extend(inner.iter().map(|it| window.middle(*it)));
                    }
                }
                infill.has_small_patch |= inner.len() >= MIN_SKIN_CELLS;
                continue;
            }
            let value = mean(&self.shares, &patch);
            // Whether a line at the rim of the patch is in it is chance.
            let rim = patch.len() as f64 / inner.len() as f64;
            found.push(Share {
                value,
                ..self.at_least(Zone::Infill, emptiest, value * rim, least)
            });
            if least < DENSE
                && (inner.len() >= MIN_SHALLOW_CELLS || inner.iter().all(|it| deep[*it]))
            {
                let fewest = mean(&self.shares, &inner) / rim;
                found.push(Share {
                    value,
                    ..self.at_most(Zone::Infill, inner[inner.len() / 2], fewest, most)
                });
            }
            if 2.0 * f64::from(in_hole[emptiest]) * least > WIDEST_HOLE {
                found.push(self.at_least(Zone::Infill, emptiest, 0.0, least));
            }
        }
        infill
    }

    /// Far from every surface, solid layers count as infill too. `deep` is far from those above and below.
    pub fn core(&self, deep: &[bool], most: f64, found: &mut Vec<Share>) {
        let depths = self
            .window
            .depths(|cell| deep[cell] && self.depths[cell] > 0);
        for patch in self
            .window
            .patches(depths.iter().map(|it| *it > SOLID_REACH).collect())
        {
            let inner = patch
                .iter()
                .filter(|cell| depths[**cell] > SOLID_REACH + 1)
                .count();
            if inner >= MIN_INFILL_CELLS {
                let value = mean(&self.shares, &patch);
                let fewest = value * (inner as f64 / patch.len() as f64).powi(2);
                found.push(Share {
                    value,
                    ..self.at_most(Zone::Infill, patch[patch.len() / 2], fewest, most)
                });
            }
        }
    }
}

fn mean(values: &[f64], cells: &[usize]) -> f64 {
    cells.iter().map(|cell| values[*cell]).sum::<f64>() / cells.len() as f64
}
