//! The check `bed`: the beads of the layers lie over the bed. Start code may purge beside it.

use super::keys::Bed;
use super::watch::{State, Watch, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::planar::{Point, Segment};
use crate::toolpath::region::Region;
use crate::toolpath::step::Move;

const ARC_ERROR_MM: f64 = 0.001;

enum Shape {
    Circle(Point, f64),
    Outline(Region),
}

pub struct Overhangs {
    shape: Shape,
    worst: Worst,
    noise_mm: f64,
}

impl Overhangs {
    pub fn new(keys: &Bed, noise_mm: f64) -> Self {
        let point = |xy: [_; 2]| Point::from(xy.map(f64::from));
        let shape = match keys {
            Bed::Circle(it) => Shape::Circle(point(it.center), it.radius.get()),
            Bed::Outline(it) => Shape::Outline(Region::inside(
                it.outline.iter().copied().map(point).collect(),
            )),
            Bed::Map(it) => {
                let ([x0, y0], [x1, y1]) = (it.min, it.max);
                Shape::Outline(Region::inside(
                    [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(point).into(),
                ))
            }
        };
        Self {
            shape,
            worst: Worst::default(),
            noise_mm,
        }
    }

    fn note(&mut self, step: &Move, point: Point) {
        let beyond = match &self.shape {
            Shape::Circle(center, radius) => (point - center).norm() - radius,
            Shape::Outline(region) => -region.depth(point),
        };
        self.worst.note((step.layer, step.line), beyond, || {
            let [x, y, mm] = [point.x, point.y, beyond.abs()].map(|it| fixed(it, 3));
            let side = if beyond > 0.0 { "beyond" } else { "within" };
            Measurement {
                value: beyond.max(0.0),
                limit: 0.0,
                message: format!("a bead at ({x}, {y}) is {mm} mm {side} the edge of the bed"),
            }
        });
    }
}

impl Watch for Overhangs {
    fn observe(&mut self, step: &Move, _: &State) {
        if !step.deposit || step.layer == 0 {
            return;
        }
        self.note(step, step.from.xy());
        for [from, to] in step.chords(ARC_ERROR_MM) {
            let chord = Segment::new(from.xy(), to.xy());
            self.note(step, chord.to);
            // Both ends may be on a bed with a notch, and the middle not.
            let mut crossings = Vec::new();
            if let Shape::Outline(region) = &self.shape {
                (region.edges).near(&chord, 0.0, |edge, ()| {
                    crossings.extend(chord.crossing(edge))
                });
            }
            crossings.sort_by(f64::total_cmp);
            (crossings.windows(2)).for_each(|it| self.note(step, chord.at(it[0].midpoint(it[1]))));
        }
    }

    fn finish(self: Box<Self>, _: &mut Vec<String>) -> Result<Check> {
        (self.worst.check("bed", "mm", self.noise_mm))
            .ok_or_else(|| nothing_to_measure("bed", "no layer deposits"))
    }
}
