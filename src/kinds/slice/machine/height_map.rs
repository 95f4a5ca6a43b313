//! How high the print is, cell by cell. Only tiles that hold material take memory.

use std::collections::HashMap;

use nalgebra::Point3;

use crate::toolpath::planar::Bounds;

const TILE: i64 = 32;
/// 128 MiB.
const MAX_TILES: usize = 16_384;

type Tile = Box<[f64; (TILE * TILE) as usize]>;

pub struct HeightMap {
    cell_mm: f64,
    places: HashMap<[i64; 2], usize>,
    tiles: Vec<Tile>,
    /// Most cells are in the tile of the one before.
    last: Option<([i64; 2], usize)>,
    bounds: Bounds,
    pub is_full: bool,
}

impl HeightMap {
    pub fn new(cell_mm: f64) -> Self {
        Self {
            cell_mm,
            places: HashMap::new(),
            tiles: Vec::new(),
            last: None,
            bounds: Bounds::default(),
            is_full: false,
        }
    }

    /// Lays a bead, whose top ends up `drop` under the tip. `visit` is as for [`Self::cross`], and sees each cell as it was.
    pub fn lay(
        &mut self,
        ends: [Point3<f64>; 2],
        drop: f64,
        mut visit: impl FnMut(Point3<f64>, f64),
    ) {
        ends.iter().for_each(|end| self.bounds.add(&end.xy()));
        for (cell, low) in cells(ends, self.cell_mm) {
            let Some(height) = self.height(cell, true) else {
                self.is_full = true;
                return;
            };
            visit(low, *height);
            *height = height.max(low.z - drop);
        }
    }

    /// Tells `visit` the line's lowest point in each cell, and the height of the print there.
    pub fn cross(&mut self, [from, to]: [Point3<f64>; 2], mut visit: impl FnMut(Point3<f64>, f64)) {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let faces = [
                self.bounds.min[axis] - self.cell_mm,
                self.bounds.max[axis] + self.cell_mm,
            ];
            let [a, b] = faces.map(|face| (face - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        if enters > leaves {
            return;
        }
        for (cell, low) in cells(
            [enters, leaves].map(|t| from + (to - from) * t),
            self.cell_mm,
        ) {
            if let Some(height) = self.height(cell, false) {
                visit(low, *height);
            }
        }
    }

    fn height(&mut self, cell: [i64; 2], may_add: bool) -> Option<&mut f64> {
        let key = cell.map(|it| it.div_euclid(TILE));
        let known = self.last.filter(|last| last.0 == key).map(|last| last.1);
        let place = match known.or_else(|| self.places.get(&key).copied()) {
            Some(place) => place,
            None if may_add && self.tiles.len() < MAX_TILES => {
                self.places.insert(key, self.tiles.len());
                self.tiles.push(Box::new([f64::NEG_INFINITY; _]));
                self.tiles.len() - 1
            }
            None => return None,
        };
        self.last = Some((key, place));
        let [x, y] = cell.map(|it| it.rem_euclid(TILE));
        Some(&mut self.tiles[place][(y * TILE + x) as usize])
    }
}

/// Every cell that a line passes through, so that two lines that cross have one in common.
fn cells(
    [from, to]: [Point3<f64>; 2],
    cell_mm: f64,
) -> impl Iterator<Item = ([i64; 2], Point3<f64>)> {
    let cell_of = |point: Point3<f64>| [point.x, point.y].map(|it| (it / cell_mm).floor() as i64);
    let (mut cell, last, way) = (cell_of(from), cell_of(to), to - from);
    let mut enters = Some(0.0);
    std::iter::from_fn(move || {
        let (here, entered) = (cell, enters?);
        let exit = |axis: usize| match (last[axis] - here[axis]).signum() {
            0 => f64::INFINITY,
            step => ((here[axis] + step.max(0)) as f64 * cell_mm - from[axis]) / way[axis],
        };
        let axis = usize::from(exit(1) < exit(0));
        cell[axis] += (last[axis] - here[axis]).signum();
        enters = (here != last).then(|| exit(axis));
        let lowest = if way.z < 0.0 {
            enters.unwrap_or(1.0)
        } else {
            entered
        };
        Some((here, from + way * lowest))
    })
}
