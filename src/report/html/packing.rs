//! A layer's drawing as a few short texts, which `paths.js` unpacks.

use crate::findings::figure::{LayerDrawing, Polyline};

/// Points are whole numbers of this many steps to the millimetre.
const STEPS_PER_MM: f64 = 1e4;
const FARTHEST_STEPS: f64 = 1e14;

/// The lines, then the feeds and the flows, in the order in which `paths.js` reads them.
pub fn packed(drawing: &LayerDrawing) -> Vec<String> {
    let (before, after) = (&drawing.before, &drawing.after);
    let rates = [
        &before.deposit_feeds_mm_min,
        &after.deposit_feeds_mm_min,
        &before.travel_feeds_mm_min,
        &after.travel_feeds_mm_min,
        &before.flows,
        &after.flows,
    ];
    let lines = line_sets(drawing).map(packed_lines).into_iter();
    lines.chain(rates.map(|it| packed_rates(it))).collect()
}

pub fn line_sets(drawing: &LayerDrawing) -> [&[Polyline]; 6] {
    let (before, after) = (&drawing.before, &drawing.after);
    [
        &before.deposit,
        &after.deposit,
        &before.travel,
        &after.travel,
        &drawing.section,
        &drawing.bare,
    ]
}

/// For each line its number of points, then each point less the one before it.
fn packed_lines(lines: &[Polyline]) -> String {
    let (mut text, mut last) = (String::new(), [0; 2]);
    for line in lines {
        write(&mut text, line.len() as i64);
        for point in line {
            let steps = point.map(|mm| (mm * STEPS_PER_MM).round());
            let steps = steps.map(|it| it.clamp(-FARTHEST_STEPS, FARTHEST_STEPS) as i64);
            (0..2).for_each(|axis| write(&mut text, steps[axis] - last[axis]));
            last = steps;
        }
    }
    text
}

/// For each run of equal values its length, then its code less the one before it.
fn packed_rates(values: &[f64]) -> String {
    let codes = Vec::from_iter(values.iter().copied().map(code));
    let (mut text, mut last) = (String::new(), 0);
    for run in codes.chunk_by(|a, b| a == b) {
        write(&mut text, run.len() as i64);
        write(&mut text, run[0] - last);
        last = run[0];
    }
    text
}

/// Four digits, and before them 20 more than the power of ten of the last. Zero for no value.
fn code(value: f64) -> i64 {
    if !(1e-12..1e12).contains(&value) {
        return 0;
    }
    let power = value.log10().floor() - 3.0;
    match (value / 10f64.powf(power)).round() as i64 {
        10_000 => (power as i64 + 21) * 10_000 + 1000,
        digits => (power as i64 + 20) * 10_000 + digits,
    }
}

/// With its sign in the lowest bit, five bits a letter, lowest first; a sixth bit says that more follow.
fn write(text: &mut String, number: i64) {
    const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut rest = (number.unsigned_abs() << 1) | u64::from(number < 0);
    while rest >= 32 {
        text.push(LETTERS[32 + (rest % 32) as usize].into());
        rest /= 32;
    }
    text.push(LETTERS[rest as usize].into());
}
