//! `follows_mesh` and `fills_mesh` with `filament`, on a block that a few lines here slice by formula.

mod edge;
mod hints;
mod inside;

use std::fmt::Write;

use super::{examined_on, examined_with};
use crate::findings::Check;
use crate::mesh::shapes::{cuboid, loft, part, prism, rectangle, reversed};
use crate::mesh::{Mesh, Part, Triangle};
use crate::testing::Random;

const LAYERS: usize = 30;
const FOLLOWS: &str = "follows_mesh: {}";
const FILLS: &str = "fills_mesh: {top: 0.8, bottom: 0.6, infill: [15%, 25%]}";

/// 20 × 20 × 6 mm.
fn block() -> Vec<Triangle> {
    cuboid([0.0; 3], [20.0, 20.0, 6.0])
}

/// Beads with flat sides, 0.2 mm high, of a filament of 2 mm².
fn stroke(label: &str, points: &[[f64; 2]], width: f64) -> String {
    let mut text = format!(
        "|;TYPE:{label}|G0 X{:.3} Y{:.3}",
        points[0][0], points[0][1]
    );
    for pair in points.windows(2) {
        let ([a, b], [x, y]) = (pair[0], pair[1]);
        write!(
            text,
            "|G1 X{x:.3} Y{y:.3} E{:.5}",
            (x - a).hypot(y - b) * width * 0.1
        )
        .unwrap();
    }
    text
}

fn ring(label: &str, [min, max]: [[f64; 2]; 2], width: f64) -> String {
    let corners = rectangle(min, max);
    stroke(label, &[&corners[..], &corners[..1]].concat(), width)
}

/// The block's outer wall, with its middle this deep.
fn wall(depth: f64, width: f64) -> String {
    ring("WALL-OUTER", [[depth; 2], [20.0 - depth; 2]], width)
}

/// Lines inside the two walls, that cover this share. Those whose Y is in `lost` are left out.
fn fill(share: f64, width: f64, lost: std::ops::Range<f64>) -> String {
    let spacing = 0.4 / share;
    let heights =
        (0..(18.4 / spacing + 0.01) as usize).map(|line| 0.8 + spacing * (line as f64 + 0.5));
    let line = |y| stroke("FILL", &[[0.8, y], [19.2, y]], width);
    heights.filter(|y| !lost.contains(y)).map(line).collect()
}

fn walls(flow: f64) -> String {
    wall(0.2, 0.4 * flow) + &ring("WALL-INNER", [[0.6; 2], [19.4; 2]], 0.4 * flow)
}

/// The right layer, from 1, at this flow.
fn right(layer: usize, flow: f64) -> String {
    let share = if (4..=LAYERS - 4).contains(&layer) {
        0.2
    } else {
        1.0
    };
    walls(flow) + &fill(share, 0.4 * flow, 0.0..0.0)
}

fn job(layers: usize, lay: impl Fn(usize) -> String) -> String {
    let layer = |number| {
        format!(
            "|;LAYER:{number}|G0 Z{:.1} F1200{}",
            0.2 * number as f64,
            lay(number)
        )
    };
    format!("M83{}|", String::from_iter((1..=layers).map(layer)))
}

fn block_with(layer: usize, instead: &str) -> String {
    job(LAYERS, |it| {
        if it == layer {
            instead.to_owned()
        } else {
            right(it, 1.0)
        }
    })
}

fn checked(part: &Part, job: &str, keys: &str) -> Check {
    examined_on(Some(part), job, keys).unwrap().checks.remove(0)
}

#[track_caller]
fn holds(mesh: &[Triangle], job: &str, keys: &str) {
    let check = checked(&part(mesh.to_vec()), job, keys);
    assert!(check.passed, "{check:#?}");
}

/// Gives the value.
#[track_caller]
fn fails(mesh: &[Triangle], job: &str, keys: &str, saying: &str) -> f64 {
    let check = checked(&part(mesh.to_vec()), job, keys);
    assert!(
        !check.passed && check.message.contains(saying),
        "{check:#?}"
    );
    check.value.unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!(
        (value - expected).abs() <= within,
        "{value} is not {expected}"
    );
}
