//! The edges of the policy: what is a change, and what opens the gate.

use super::fixtures::Accounts;
use super::outcome::{Change, Gate, Outcome, Run, Status};
use crate::snapshot::body::{Body, KnownFailure};
use crate::snapshot::hash::Hash;

fn between(old: &Body, new: &Body, noise: impl Fn(&str) -> f64) -> Change {
    Change::between(old, new, noise, &Accounts::new(".".as_ref()))
}

#[test]
fn a_known_failure_may_move_by_its_noise_and_a_millionth() {
    let body = |value| Body {
        known_failures: vec![KnownFailure::new("position", value, "", &[])],
        ..Body::default()
    };
    for (old, new, noise, is_same) in [
        (Some(5.0), Some(5.000004), 0.0, true),
        (Some(5.0), Some(5.000006), 0.0, false),
        (Some(5.0), Some(5.1), 0.1, true),
        (Some(5.0), Some(5.1001), 0.1, false),
        (Some(1e-5), Some(2e-5), 0.0, false),
        (None, None, 0.0, true),
        (None, Some(5.0), 9.0, false),
    ] {
        for [a, b] in [[old, new], [new, old]] {
            let change = between(&body(a), &body(b), |_| noise);
            assert_eq!(change.is_empty(), is_same, "{a:?} to {b:?}");
        }
    }
}

#[test]
fn gaining_or_losing_the_golden_is_a_change() {
    let with = Body {
        golden: Some(Hash([1; 32])),
        ..Body::default()
    };
    assert!(!between(&with, &Body::default(), |_| 0.0).is_empty());
    assert!(!between(&Body::default(), &with, |_| 0.0).is_empty());
}

#[test]
fn a_shard_may_be_empty_but_not_all_skipped() {
    for (statuses, partial, gate) in [
        (&[][..], true, Gate::Open),
        (&[], false, Gate::Trouble),
        (&[Status::Skipped], true, Gate::Trouble),
        (&[Status::Skipped, Status::Passed], true, Gate::Open),
    ] {
        let outcome = |&status| Outcome {
            status,
            ..Outcome::default()
        };
        let run = Run {
            partial,
            ..Run::of(statuses.iter().map(outcome))
        };
        assert_eq!(run.gate(), gate, "{statuses:?}, partial: {partial}");
    }
}
