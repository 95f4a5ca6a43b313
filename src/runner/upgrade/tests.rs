//! What is put down to an upgrade when nothing proves it. `tests/product/upgrade/` has the rest.

use super::*;

const REVISION: Revision = Revision {
    detected: &["firmware", "layers"],
    checks: &["follows_mesh"],
};

fn body(detected: &[&str], known: &[(&str, f64)]) -> Body {
    let failure = |(check, value): &(&str, f64)| KnownFailure::new(check, Some(*value), "mm", &[]);
    Body {
        detected: detected.iter().map(ToString::to_string).collect(),
        known_failures: known.iter().map(failure).collect(),
        ..Body::default()
    }
}

fn unproved(old: &Body, now: &Body, revisions: &[Revision]) -> Body {
    let reading = Reading {
        body: Some(now.clone()),
        noise: [("envelope", 0.1), ("follows_mesh", 0.1)].into(),
        ..Reading::default()
    };
    revised(old, &reading, revisions)
}

#[test]
fn a_detected_value_gives_way_only_if_a_later_revision_names_it() {
    let old = body(&["dialect: marlin", "layers: by height"], &[]);
    let named = body(&["dialect: marlin", "firmware: 2", "layers: marked"], &[]);
    assert_eq!(unproved(&old, &named, &[REVISION]), named);
    assert_eq!(unproved(&old, &named, &[]), old);
    let other = body(&["dialect: klipper", "layers: marked"], &[]);
    assert_eq!(unproved(&old, &other, &[REVISION]), old);
}

#[test]
fn a_known_failure_gives_way_only_if_a_later_revision_names_its_check() {
    let old = body(&[], &[("envelope", 1.0), ("follows_mesh", 2.0)]);
    let worse = body(&[], &[("envelope", 5.0), ("follows_mesh", 6.0)]);
    let expected = body(&[], &[("envelope", 1.0), ("follows_mesh", 6.0)]);
    assert_eq!(unproved(&old, &worse, &[REVISION]), expected);
    assert_eq!(unproved(&old, &worse, &[]), old);
    let none = body(&[], &[]);
    assert_eq!(
        unproved(&old, &none, &[REVISION]),
        body(&[], &[("envelope", 1.0)])
    );
}

#[test]
fn noise_does_not_move_a_known_failure() {
    let old = body(&[], &[("follows_mesh", 2.0)]);
    let near = body(&[], &[("follows_mesh", 2.09)]);
    assert_eq!(unproved(&old, &near, &[REVISION]), old);
}

#[test]
fn every_format_but_the_current_one_has_later_revisions() {
    assert!(Format::CURRENT.later_revisions().is_empty());
    assert_eq!(
        Format::FIRST.later_revisions().len(),
        Format::CURRENT.number() - 1
    );
}
