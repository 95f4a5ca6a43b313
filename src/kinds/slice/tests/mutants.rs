//! Changes to a list of moves, harmful and harmless, and the G-code that says them.

use std::fmt::Write;

use nalgebra::{Point3, Vector3};

use crate::testing::Random;
use crate::toolpath::step::{Feature, Motion, Move};

pub struct Mutant<'a> {
    pub moves: Vec<Move>,
    pub random: &'a mut Random,
}

fn travel(like: &Move, from: Point3<f64>, to: Point3<f64>) -> Move {
    Move {
        motion: Motion::Linear,
        from,
        to,
        e: 0.0,
        feature: Feature::Travel,
        deposit: false,
        ..like.clone()
    }
}

/// The stretch of `whole` between two fractions. An arc stays an arc.
fn stretch(whole: &Move, start: f64, end: f64) -> Move {
    let mut part = Move {
        from: whole.point_at(start),
        to: whole.point_at(end),
        e: whole.e * (end - start).abs(),
        ..whole.clone()
    };
    if let Motion::Arc(arc) = &mut part.motion {
        arc.sweep_rad *= end - start;
    }
    part
}

impl Mutant<'_> {
    /// The place of a straight bead of at least 1 mm.
    fn bead(&mut self) -> usize {
        let places = (0..self.moves.len()).filter(|place| is_plain_bead(&self.moves[*place]));
        let places: Vec<_> = places.collect();
        places[self.random.below(places.len())]
    }

    fn replace_bead(&mut self, with: impl FnOnce(&Move, &mut Random) -> Vec<Move>) {
        let place = self.bead();
        let moves = with(&self.moves[place], self.random);
        self.moves.splice(place..=place, moves);
    }

    fn layer(&mut self) -> std::ops::Range<usize> {
        let place = self.bead();
        let number = self.moves[place].layer;
        let start = self.moves.partition_point(|step| step.layer < number);
        start..self.moves.partition_point(|step| step.layer <= number)
    }

    pub fn move_bead(&mut self) {
        self.replace_bead(|bead, random| {
            let aside = sideways(bead) * random.between(0.015, 0.3);
            let (from, to) = (bead.from + aside, bead.to + aside);
            let moved = Move {
                from,
                to,
                ..bead.clone()
            };
            vec![
                travel(bead, bead.from, from),
                moved,
                travel(bead, to, bead.to),
            ]
        });
    }

    pub fn spike(&mut self) {
        self.replace_bead(|bead, random| {
            let t = random.between(0.1, 0.8);
            let cuts = [0.0, t, t + 0.001, t + 0.002, 1.0];
            let parts = cuts.windows(2).map(|cut| stretch(bead, cut[0], cut[1]));
            let mut parts: Vec<_> = parts.collect();
            parts[1].to += sideways(bead) * random.between(0.015, 0.1);
            parts[2].from = parts[1].to;
            parts
        });
    }

    pub fn drop_bead(&mut self) {
        self.replace_bead(|bead, _| vec![travel(bead, bead.from, bead.to)]);
    }

    pub fn double_bead(&mut self) {
        self.replace_bead(|bead, _| {
            vec![bead.clone(), travel(bead, bead.to, bead.from), bead.clone()]
        });
    }

    pub fn drop_layer(&mut self) {
        let layer = self.layer();
        let (first, last) = (
            self.moves[layer.start].clone(),
            self.moves[layer.end - 1].clone(),
        );
        self.moves
            .splice(layer, [travel(&first, first.from, last.to)]);
    }

    pub fn change_feed(&mut self) {
        let place = self.bead();
        self.moves[place].feed_mm_min *= self.factor(0.002);
    }

    pub fn change_flow(&mut self) {
        let place = self.bead();
        self.moves[place].e *= self.factor(0.05);
    }

    fn factor(&mut self, least: f64) -> f64 {
        1.0 + self.random.between(least, 4.0 * least) * [1.0, -1.0][self.random.below(2)]
    }

    /// Cuts one bead for certain, and a third of the other moves.
    pub fn split(&mut self) {
        let certain = self.bead();
        let mut moves = Vec::new();
        for (place, step) in self.moves.iter().enumerate() {
            if place == certain || (step.length_mm() > 0.05 && self.random.below(3) == 0) {
                let t = self.random.between(0.1, 0.9);
                moves.extend([stretch(step, 0.0, t), stretch(step, t, 1.0)]);
            } else {
                moves.push(step.clone());
            }
        }
        self.moves = moves;
    }

    /// Starts a layer part of the way along a bead, and lays what came before it last.
    pub fn reseam(&mut self) {
        let place = self.bead();
        let (bead, t) = (self.moves[place].clone(), self.random.between(0.1, 0.9));
        let start = self.moves.partition_point(|step| step.layer < bead.layer);
        let end = self.moves.partition_point(|step| step.layer <= bead.layer);
        let (entry, seam, exit) = (
            self.moves[start].from,
            bead.point_at(t),
            self.moves[end - 1].to,
        );
        let moves = [
            &[travel(&bead, entry, seam), stretch(&bead, t, 1.0)],
            &self.moves[place + 1..end],
            &[travel(&bead, exit, entry)],
            &self.moves[start..place],
            &[stretch(&bead, 0.0, t), travel(&bead, seam, exit)],
        ];
        self.moves.splice(start..end, moves.concat());
    }

    pub fn reverse_layer(&mut self) {
        let layer = self.layer();
        let (first, last) = (
            self.moves[layer.start].clone(),
            self.moves[layer.end - 1].clone(),
        );
        let mut moves = vec![travel(&first, first.from, last.to)];
        moves.extend(
            self.moves[layer.clone()]
                .iter()
                .rev()
                .map(|it| stretch(it, 1.0, 0.0)),
        );
        moves.push(travel(&first, first.from, last.to));
        self.moves.splice(layer, moves);
    }

    /// Moves every vertex between straight moves by up to 0.0085 mm.
    pub fn jitter(&mut self) {
        for place in 1..self.moves.len() {
            let pair = &mut self.moves[place - 1..=place];
            let is_straight = |step: &Move| !matches!(step.motion, Motion::Arc(_));
            if pair
                .iter()
                .all(|step| is_straight(step) && step.length_mm() > 0.05)
            {
                let [x, y] = [0; 2].map(|_| self.random.between(-0.006, 0.006));
                pair[0].to += Vector3::new(x, y, 0.0);
                pair[1].from = pair[0].to;
            }
        }
    }
}

pub fn is_plain_bead(step: &Move) -> bool {
    step.deposit && step.motion == Motion::Linear && (step.to - step.from).xy().norm() >= 1.0
}

fn sideways(bead: &Move) -> Vector3<f64> {
    (bead.to - bead.from).cross(&Vector3::z()).normalize()
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Notation {
    pub inches: bool,
    pub absolute_e: bool,
}

pub fn write(moves: &[Move], notation: Notation) -> String {
    let (units, mm) = match notation.inches {
        true => ("G20", 25.4),
        false => ("G21", 1.0),
    };
    let e_mode = if notation.absolute_e { "M82" } else { "M83" };
    let mut text = format!("{units}\nG90\n{e_mode}\n");
    let (mut layer, mut e) = (None, 0.0);
    let approach = travel(&moves[0], Point3::origin(), moves[0].from);
    for step in std::iter::once(&approach).chain(moves) {
        if layer.replace(step.layer) != Some(step.layer) {
            writeln!(text, ";LAYER:{}", step.layer).unwrap();
        }
        match step.motion {
            Motion::Arc(arc) => {
                let (code, to_center) = (2 + u8::from(arc.sweep_rad > 0.0), arc.center - step.from);
                write!(
                    text,
                    "G{code} I{:.6} J{:.6}",
                    to_center.x / mm,
                    to_center.y / mm
                )
                .unwrap();
            }
            Motion::Rapid => text += "G0",
            Motion::Linear | Motion::Home => text += "G1",
        }
        e = step.e + if notation.absolute_e { e } else { 0.0 };
        let [x, y, z, e, feed] =
            [step.to.x, step.to.y, step.to.z, e, step.feed_mm_min].map(|it| it / mm);
        writeln!(text, " X{x:.6} Y{y:.6} Z{z:.6} E{e:.6} F{feed:.4}").unwrap();
    }
    text
}
