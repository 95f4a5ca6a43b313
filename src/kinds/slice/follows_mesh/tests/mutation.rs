//! Real slices of the funnel, changed at random: every fault is found, and nothing else is.

use std::f64::consts::TAU;

use nalgebra::Vector3;

use super::*;
use crate::base::input::Input;
use crate::testing::Random;
use crate::toolpath::read::{Language, gcode};

/// The lowest of the funnel's 20, to keep the test quick.
const LAYERS: usize = 6;
const TRIALS_OF_EACH: usize = 4;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/fixtures/slice/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// The funnel, with its upper corners slid down its sides to the top of the last layer.
fn funnel() -> Vec<Triangle> {
    let corner = |bytes: &[u8]| {
        let number = |at: usize| f32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let [x, y, z] = [0, 4, 8].map(|at| f64::from(number(at)));
        let lowered = z.min(2.0 * LAYERS as f64);
        let widened = 1.0 + (z - lowered) / 2.0 / x.hypot(y);
        Point3::new(x * widened, y * widened, lowered)
    };
    let triangle = |record: &[u8]| [12, 24, 36].map(|at| corner(&record[at..]));
    fixture("funnel.stl")[84..]
        .chunks(50)
        .map(triangle)
        .collect()
}

fn beads(name: &str) -> Vec<Move> {
    let input = Input::from_bytes(name, fixture(name));
    let mut reader = gcode::Options::default().open(&input).unwrap();
    let beads = reader.steps().filter_map(|step| match step.unwrap() {
        Step::Move(step) if step.deposit && step.from.xy() != step.to.xy() => Some(step),
        _ => None,
    });
    beads
        .filter(|step| step.to.z < 2.0 * LAYERS as f64 + 1.0)
        .collect()
}

type Mutation = fn(&mut Vec<Move>, &mut Random);

/// The funnel's middle surface has a radius of 60 mm at the bottom and 40 mm at the top.
fn is_of_hole(step: &Move) -> bool {
    step.to.coords.xy().norm() < 60.0 - step.to.z / 2.0
}

/// The index of a bead that is longer than any seam.
fn long_bead(moves: &[Move], random: &mut Random) -> usize {
    let mut tries = std::iter::repeat_with(|| random.below(moves.len()));
    tries.find(|&index| moves[index].length_mm() > 3.2).unwrap()
}

fn any_layer(moves: &[Move], random: &mut Random) -> u32 {
    moves[0].layer + random.below(LAYERS) as u32
}

fn sideways(random: &mut Random, least: f64, most: f64) -> Vector3<f64> {
    let angle = random.between(0.0, TAU);
    Vector3::new(angle.cos(), angle.sin(), 0.0) * random.between(least, most)
}

fn shift(moves: &mut [Move], by: Vector3<f64>) {
    moves
        .iter_mut()
        .for_each(|step| (step.from, step.to) = (step.from + by, step.to + by));
}

/// Replaces a bead by several, through `points`.
fn reroute(moves: &mut Vec<Move>, index: usize, points: &[Point3<f64>]) {
    let step = moves[index].clone();
    let corners = [&[step.from], points, &[step.to]].concat();
    let piece = |pair: &[Point3<f64>]| {
        let e = step.e * (pair[1] - pair[0]).norm() / step.length_mm();
        Move {
            from: pair[0],
            to: pair[1],
            e,
            ..step.clone()
        }
    };
    moves.splice(index..=index, corners.windows(2).map(piece));
}

const FAULTS: [(&str, Mutation); 8] = [
    ("a dropped bead", |moves, random| {
        moves.remove(long_bead(moves, random));
    }),
    ("a dropped wall", |moves, random| {
        let layer = any_layer(moves, random);
        moves.retain(|step| step.layer != layer || is_of_hole(step));
    }),
    ("a missing hole", |moves, random| {
        let layer = any_layer(moves, random);
        moves.retain(|step| step.layer != layer || !is_of_hole(step));
    }),
    ("a missing top", |moves, random| {
        let kept = moves[moves.len() - 1].layer - 1 - random.below(3) as u32;
        moves.retain(|step| step.layer <= kept);
    }),
    ("a missing layer", |moves, random| {
        let layer = any_layer(moves, random);
        moves.retain(|step| step.layer != layer);
    }),
    ("a spike", |moves, random| {
        let index = long_bead(moves, random);
        let (step, t) = (moves[index].clone(), random.between(0.1, 0.9));
        let across = (step.to - step.from).cross(&Vector3::z()).normalize();
        let height = random.between(0.08, 1.0) * [1.0, -1.0][random.below(2)];
        let tip = step.point_at(t) + across * height;
        reroute(
            moves,
            index,
            &[step.point_at(t - 0.001), tip, step.point_at(t + 0.001)],
        );
    }),
    ("a stray bead", |moves, random| {
        let index = long_bead(moves, random).max(1);
        let (near, far) = [(0.0, 25.0), (75.0, 200.0)][random.below(2)];
        let from = Point3::new(0.0, 0.0, moves[index].to.z) + sideways(random, near, far);
        moves.insert(
            index,
            Move {
                from,
                to: from + sideways(random, 0.1, 2.0),
                ..moves[index].clone()
            },
        );
    }),
    ("a shift", |moves, random| {
        shift(moves, sideways(random, 0.07, 0.5))
    }),
];

const HARMLESS: [(&str, Mutation); 4] = [
    ("beads cut in two", |moves, random| {
        for _ in 0..50 {
            let index = long_bead(moves, random);
            let point = moves[index].point_at(random.between(0.01, 0.99));
            reroute(moves, index, &[point]);
        }
    }),
    ("a layer laid backwards", |moves, random| {
        let layer = any_layer(moves, random);
        let mut layers = moves.chunk_by_mut(|a, b| a.layer == b.layer);
        let beads = layers.find(|beads| beads[0].layer == layer).unwrap();
        beads.reverse();
        beads
            .iter_mut()
            .for_each(|step| (step.from, step.to) = (step.to, step.from));
    }),
    ("no extrusion values", |moves, _| {
        moves.iter_mut().for_each(|step| step.e = 0.0)
    }),
    ("a shift within the limit", |moves, random| {
        shift(moves, sideways(random, 0.0, 0.03))
    }),
];

#[test]
fn every_fault_is_found_and_no_harmless_change_is() {
    let part = part(funnel());
    let mut random = Random(6);
    for slicer in ["ornl", "cura", "prusa"] {
        let sliced = beads(&format!("funnel_{slicer}.gcode"));
        let faults = FAULTS.map(|mutation| (mutation, false));
        for ((name, mutate), is_right) in faults.into_iter().chain(HARMLESS.map(|it| (it, true))) {
            for trial in 0..TRIALS_OF_EACH {
                let mut moves = sliced.clone();
                if trial % 2 == 1 {
                    moves
                        .iter_mut()
                        .for_each(|step| step.feature = Feature::Unknown);
                }
                mutate(&mut moves, &mut random);
                let findings = examine(&moves, &part, KEYS).unwrap();
                let check = &findings.checks[0];
                assert_eq!(
                    check.passed, is_right,
                    "{slicer}, {name}, trial {trial}: {check:#?}"
                );
            }
        }
    }
}
