//! What is extruded off the beads: retractions, and what is put back beyond them.

use super::pair::Pair;
use crate::toolpath::compare::flow::{Balance, E_ROUNDING};
use crate::toolpath::explain::differences::Differences;
use crate::toolpath::explain::extremes::{Extreme, Reach};
use crate::toolpath::explain::trace::{Role, Trace};
use crate::toolpath::explain::worst::{Change, Worst};

/// Of the ways from one bead to the next. Each is sized by an extrusion, and holds a move.
#[derive(Default)]
struct Ways {
    retractions: usize,
    deepest: Worst<usize>,
    /// More put out than was taken back.
    blob: Worst<usize>,
    all_blobs: f64,
    /// Less put back than was taken.
    debt: Worst<usize>,
}

pub fn compare(pair: &Pair, is_lone: bool, found: &mut Differences) {
    let ways = (pair.traces).map(|trace| Ways::of(trace, pair.reach_mm * E_ROUNDING));
    found.totals.retractions = ways.each_ref().map(|it| it.retractions);
    let both_retract = ways.iter().all(|it| it.retractions > 0);
    for (side, own) in ways.iter().enumerate() {
        for (reach, worst, is_alone) in [
            (Reach::Blob, &own.blob, is_lone),
            (Reach::Retraction, &own.deepest, !both_retract),
        ] {
            if let Some((value, &number)) = worst.sized() {
                let alone_at =
                    is_alone.then(|| pair.site_of(side, number, pair.beside(side, number)));
                found.extremes.add(Extreme {
                    side,
                    reach,
                    value,
                    alone_at,
                });
            }
        }
    }
    if is_lone {
        return;
    }
    let sizes =
        |sides: [&Worst<usize>; 2], sign: f64| sides.map(|it| sign * it.size().unwrap_or(0.0));
    let offer = |worst: &mut Worst<Change>, sides: [&Worst<usize>; 2], values: [f64; 2]| {
        if !Balance::default().add(values, 0.0, pair.rules) {
            let side = usize::from(values[1].abs() > values[0].abs());
            let [own, other] = [side, 1 - side].map(|side| sides[side].get().copied());
            let own = own.unwrap_or(0);
            let site = pair.site_of(side, own, other.unwrap_or(pair.beside(side, own)));
            worst.offer((values[0] - values[1]).abs(), || Change { values, site });
        }
    };
    if both_retract {
        let deepest = ways.each_ref().map(|it| &it.deepest);
        offer(&mut found.retraction, deepest, sizes(deepest, -1.0));
    }
    // The other modes keep a ledger of these.
    if pair.rules.mode.keeps_order() {
        let blobs = ways.each_ref().map(|it| &it.blob);
        offer(&mut found.blob, blobs, sizes(blobs, 1.0));
        offer(
            &mut found.blob,
            blobs,
            ways.each_ref().map(|it| it.all_blobs),
        );
        // Start and end code owes as much as it retracts.
        if pair.traces.iter().all(|it| it.ends_with_bead()) {
            let debts = ways.each_ref().map(|it| &it.debt);
            offer(&mut found.blob, debts, sizes(debts, -1.0));
        }
    }
}

impl Ways {
    fn of(trace: &Trace, rounding: f64) -> Self {
        let (mut ways, mut net, mut last) = (Self::default(), 0.0, None);
        let (mut depth, mut peak) = ((0.0, 0), (0.0, 0));
        for number in 1..=trace.len() {
            if number < trace.len() && trace.role(number) != Role::Bead {
                if trace.e(number) != 0.0 {
                    (net, last) = (net + trace.e(number), Some(number));
                }
                if -net > depth.0 {
                    depth = (-net, number);
                } else if net > peak.0 {
                    peak = (net, number);
                }
            } else if let Some(last) = last.take() {
                if depth.0 > rounding {
                    ways.retractions += 1;
                    ways.deepest.offer(depth.0, || depth.1);
                }
                if peak.0 > rounding {
                    ways.all_blobs += peak.0;
                    ways.blob.offer(peak.0, || peak.1);
                }
                if net < 0.0 {
                    ways.debt.offer(-net, || last);
                }
                (net, depth, peak) = (0.0, (0.0, 0), (0.0, 0));
            }
        }
        ways
    }
}
