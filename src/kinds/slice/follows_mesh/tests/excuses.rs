//! Each allowance of the oracle, with a fault just outside it.

use std::f64::consts::{FRAC_PI_8, SQRT_2};

use super::*;
use crate::mesh::shapes::{loft, prism, regular, reversed};
use crate::toolpath::step::Feature::*;

fn slab(z: [f64; 2]) -> Vec<Triangle> {
    cuboid([-30.0, -30.0, z[0]], [30.0, 30.0, z[1]])
}

fn walls_at(tops: &[f64]) -> Job {
    Job::layers(tops, |job| job.ring(OuterWall, &square(27.0)))
}

#[test]
fn a_loop_beside_the_part_is_no_skirt() {
    for [min, max] in [
        [[40.0; 2], [50.0; 2]],
        [[40.0, -90.0], [90.0; 2]],
        [[-90.0; 2], [-40.0, 90.0]],
    ] {
        let job = Job::layers(&FIVE_LAYERS, |job| {
            if job.layer == 1 {
                job.ring(Unknown, &rectangle(min, max));
            }
            job.ring(Unknown, &square(27.0));
        });
        job.fails(&block(), "outside the part");
    }
}

#[test]
fn a_purge_line_with_no_name_comes_before_all_else() {
    let purge = [[40.0, 0.0], [40.0, 9.0], [41.0, 9.0], [41.0, 20.0]];
    let job = |is_first: bool| {
        Job::layers(&FIVE_LAYERS, |job| {
            for is_purge in [is_first, !is_first] {
                match is_purge {
                    true if job.layer > 1 => {}
                    true => job.stroke(Unknown, &purge),
                    false => job.ring(Unknown, &square(27.0)),
                }
            }
        })
    };
    let findings = job(true).examine(&block(), KEYS).unwrap();
    assert!(findings.checks[0].passed && findings.not_verified[0].starts_with("21 mm of beads"));
    job(false).fails(&block(), "outside the part");
}

#[test]
fn only_up_to_eight_layers_of_support_are_a_raft() {
    let on = |feature, layers: u32| {
        let tops: Vec<_> = (1..=layers + 15).map(|n| f64::from(2 * n)).collect();
        Job::layers(&tops, |job| match job.layer > layers {
            true => job.ring(OuterWall, &square(27.0)),
            false => job.ring(feature, &square(25.0)),
        })
    };
    let tall = slab([0.0, 30.0]);
    on(Support, 8).passes(&tall);
    on(Raft, 9).passes(&tall);
    on(Support, 9).fails(&tall, "");
    on(Skirt, 1).fails(&tall, "");
}

#[test]
fn max_layer_height_excuses_the_start_of_a_body_but_no_lost_layer() {
    let keys = FollowsMesh {
        max_layer_height: Some(Length(0.2)),
        ..KEYS
    };
    let lost = walls_at(&[0.2, 0.4, 0.8, 1.0]);
    assert!(!lost.check(&slab([0.0, 1.0]), keys).passed);
    let both = [slab([0.0, 0.4]), slab([0.92, 1.4])].concat();
    assert!(walls_at(&[0.2, 0.4, 1.2, 1.4]).check(&both, keys).passed);
}

#[test]
fn a_body_with_no_layer_is_excused_only_if_it_is_thinner_than_one() {
    let with_body = |height: f64| [slab([0.0, 0.6]), slab([5.0, 5.0 + height])].concat();
    let job = walls_at(&[0.2, 0.4, 0.6]);
    job.passes(&with_body(0.15));
    job.fails(&with_body(0.25), "no layer fills");
}

#[test]
fn infill_alone_lacks_its_wall_under_any_limit() {
    let job = Job::layers(&FIVE_LAYERS, |job| job.ring(Infill, &square(5.0)));
    for within in [0.05, 50.0] {
        assert!(
            !job.check(
                &block(),
                FollowsMesh {
                    within: Some(NonNegative(Length(within))),
                    ..KEYS
                }
            )
            .passed
        );
    }
}

#[test]
fn a_thin_layer_is_no_end_of_a_spiral() {
    let job = Job::layers(&[2.0, 4.0, 6.0, 8.0, 9.8, 10.0], |job| match job.layer {
        6 => job.stroke(OuterWall, &square(27.0)),
        _ => job.ring(OuterWall, &square(27.0)),
    });
    job.fails(&block(), "lacks its wall");
}

#[test]
fn a_stroke_must_reach_its_layer_and_start_within_it() {
    // How far below the layer's top of 6 mm a bead of infill starts and ends.
    for (below, fault) in [([1.5, 0.0], 0.0), ([2.5, 0.0], 0.5), ([0.5, 0.5], 0.5)] {
        let job = Job::layers(&FIVE_LAYERS, |job| {
            job.ring(OuterWall, &square(27.0));
            job.stroke(Infill, &[[0.0, 0.0], [9.0, 0.0]]);
        });
        let job = job.edited(|step| {
            if (step.layer, step.feature) == (3, Infill) {
                (step.from.z, step.to.z) = (6.0 - below[0], 6.0 - below[1]);
            }
        });
        let check = job.check(&block(), KEYS);
        assert_eq!(check.passed, fault == 0.0, "{check:#?}");
        assert_near(check.value.unwrap(), fault);
    }
}

#[test]
fn a_known_failure_may_move_by_half_the_limit() {
    let check = Job::walls(&[square(27.5)]).check(&block(), KEYS);
    assert_eq!(check.noise, KEYS.within_mm() / 2.0);
}

#[test]
fn a_body_that_starts_in_a_point_needs_its_layers() {
    let funnel = loft(&regular(24, 0.1), &regular(24, 20.0), [20.0, 40.0]);
    Job::walls(&[square(27.0)]).fails(&[block(), funnel].concat(), "from Z = 20 to 40");
}

#[test]
fn a_bead_beyond_a_corner_is_outside() {
    let diamond = |r: f64| vec![[r, 0.0], [0.0, r], [-r, 0.0], [0.0, -r]];
    let job = Job::layers(&FIVE_LAYERS, |job| {
        job.ring(OuterWall, &diamond(30.0 - 3.0 * SQRT_2));
        job.stroke(Infill, &[[-40.0, 1.0], [-36.0, 1.0]]);
    });
    job.fails(&prism(&diamond(30.0), [0.0, 10.0]), "outside the part");
}

#[test]
fn the_wall_of_a_hole_must_go_round_its_corners() {
    let rings = [square(40.0), reversed(square(10.0))];
    let frame = rings.map(|ring| prism(&ring, [0.0, 10.0])).concat();
    let job = Job::layers(&FIVE_LAYERS, |job| {
        job.ring(OuterWall, &square(37.0));
        for side in [-13.0, 13.0] {
            job.stroke(OuterWall, &[[side, -10.0], [side, 10.0]]);
            job.stroke(OuterWall, &[[-10.0, side], [10.0, side]]);
        }
    });
    // The chord of half the corner's arc, less the room for a mitre.
    let bare = 6.0 * FRAC_PI_8.sin() - 3.0 * (SQRT_2 - 1.0);
    assert_near(job.fails(&frame, "lacks its wall"), bare);
}

/// One layer high, around a hole of radius 50 mm.
fn shell(thickness: f64) -> Vec<Triangle> {
    let rings = [regular(90, 50.0 + thickness), reversed(regular(90, 50.0))];
    rings.map(|ring| prism(&ring, [0.0, 2.0])).concat()
}

#[test]
fn only_walls_of_varying_width_may_lie_between_the_usual_places() {
    // In a shell of 9 mm those are 2.25, 3 and 4.5 mm deep.
    for (depth, flow, passes) in [(2.6, 1.0, false), (2.6, 1.2, true), (2.0, 1.2, false)] {
        let job = Job::layers(&[2.0], |job| {
            job.ring(OuterWall, &regular(90, 50.0 + depth));
            job.ring(OuterWall, &regular(90, 59.0 - depth));
        });
        let job = job.edited(|step| step.e *= if step.line % 2 == 0 { flow } else { 1.0 });
        let check = job.check(&shell(9.0), KEYS);
        assert_eq!(check.passed, passes, "{depth}, {flow}: {check:#?}");
    }
}

#[test]
fn one_wall_down_a_shell_must_be_whole_and_in_the_middle() {
    let ring = |radius| Job::layers(&[2.0], |job| job.ring(OuterWall, &regular(90, radius)));
    assert!(ring(53.4).check(&shell(6.8), KEYS).passed);
    ring(52.4).fails(&shell(6.8), "");
    let open = Job::layers(&[2.0], |job| job.stroke(OuterWall, &regular(90, 54.0)));
    open.fails(&shell(8.0), "lacks its wall");
}
