//! The edge of the material against the section.

use super::*;

#[test]
fn the_edge_of_a_wall_is_half_its_own_width_from_its_middle() {
    let with = |depth, width| block_with(9, &wall(depth, width));
    holds(&block(), &with(0.235, 0.47), "follows_mesh: {within: 0.02}");
    assert_near(
        fails(&block(), &with(0.2, 0.8), FOLLOWS, "0.8 mm wide"),
        0.2,
        0.002,
    );
    assert_near(
        fails(&block(), &with(0.2, 0.1), FOLLOWS, "lacks its wall"),
        0.15,
        0.002,
    );
}

#[test]
fn a_width_far_from_the_usual_excuses_no_wall() {
    for (depth, width) in [(0.4, 0.8), (0.02, 0.04)] {
        fails(&block(), &block_with(9, &wall(depth, width)), FOLLOWS, "");
    }
    let one_side = stroke("WALL-OUTER", &[[0.2, 0.4], [19.8, 0.4]], 0.8)
        + &stroke(
            "WALL-OUTER",
            &[[19.8, 0.2], [19.8, 19.8], [0.2, 19.8], [0.2, 0.2]],
            0.4,
        );
    fails(&block(), &job(LAYERS, |_| one_side.clone()), FOLLOWS, "");
}

#[test]
fn each_object_is_printed_from_its_bottom_up() {
    let pair = [0.0, 30.0]
        .map(|x| cuboid([x, 0.0, 0.0], [x + 20.0, 20.0, 2.0]))
        .concat();
    let in_turn = |runs: &[(f64, std::ops::RangeInclusive<u8>)]| {
        let layers = runs.iter().flat_map(|(x, layers)| {
            let wall = ring("WALL-OUTER", [[x + 0.2, 0.2], [x + 19.8, 19.8]], 0.4);
            (layers.clone())
                .map(move |it| format!("|;LAYER:{it}|G0 Z{:.1} F1200{wall}", 0.2 * f64::from(it)))
        });
        format!("M83{}|", String::from_iter(layers))
    };
    holds(&pair, &in_turn(&[(0.0, 1..=10), (30.0, 1..=10)]), FOLLOWS);
    let upside_down = in_turn(&[(0.0, 1..=10), (30.0, 6..=10), (30.0, 1..=5)]);
    assert_near(
        fails(&pair, &upside_down, FOLLOWS, "comes later, in layer 20"),
        1.2,
        1e-6,
    );
    let topless = checked(
        &part(pair),
        &in_turn(&[(0.0, 1..=10), (30.0, 1..=9)]),
        FOLLOWS,
    );
    assert!(
        !topless.passed && !topless.message.contains("cut_at"),
        "{topless:#?}"
    );
}

#[test]
fn a_raft_stands_on_the_bed() {
    let on_raft = |tops: [f64; 2]| {
        let raft = stroke("RAFT", &[[0.0, 0.0], [20.0, 20.0]], 0.8);
        let raft = tops.map(|z| (z, raft.clone()));
        let part = (1..=LAYERS).map(|it| (tops[1] + 0.1 + 0.2 * it as f64, wall(0.2, 0.4)));
        let layer = |(z, beads)| format!("|;LAYER:0|G0 Z{z:.1} F1200{beads}");
        format!(
            "M83{}|",
            String::from_iter(raft.into_iter().chain(part).map(layer))
        )
    };
    holds(&block(), &on_raft([0.3, 0.6]), FOLLOWS);
    fails(&block(), &on_raft([0.9, 1.2]), FOLLOWS, "");
    fails(&block(), &on_raft([0.3, 1.2]), FOLLOWS, "");
}

#[test]
fn a_job_has_round_sides_or_flat_ones_and_not_both() {
    // Round sides add (1 − π/4) × 0.2 mm to the width.
    let keys = "follows_mesh: {within: 0.005}";
    holds(&block(), &job(LAYERS, |_| wall(0.22146, 0.4)), keys);
    holds(&block(), &job(LAYERS, |_| wall(0.2, 0.4)), keys);
    fails(&block(), &block_with(9, &wall(0.22146, 0.4)), keys, "");
    fails(
        &block(),
        &job(LAYERS, |_| wall(0.22146, 0.4)),
        "follows_mesh: {within: 0.005, bead_width: 0.4}",
        "",
    );
}

#[test]
fn a_notch_with_a_slightly_blunt_tip_may_be_mitred() {
    // The sides of the notch meet at 53°, so their mitre is 0.2 × √5 mm under the tip, and a round corner 0.2 mm.
    let mitre = 0.2 * 5_f64.sqrt();
    let mouth = (9.8 + mitre) / 2.0;
    let path = [
        [0.2, 0.2],
        [19.8, 0.2],
        [19.8, 19.8],
        [10.0 + mouth, 19.8],
        [10.0, 10.0 - mitre],
        [10.0 - mouth, 19.8],
        [0.2, 19.8],
        [0.2, 0.2],
    ];
    let job = job(3, |_| stroke("WALL-OUTER", &path, 0.4));
    let notched = |blunt: f64| {
        let tip = [0.5, -0.5].map(|side| [10.0 + side * blunt, 10.0 + blunt]);
        let ring = vec![
            [0.0, 0.0],
            [20.0, 0.0],
            [20.0, 20.0],
            [15.0, 20.0],
            tip[0],
            tip[1],
            [5.0, 20.0],
            [0.0, 20.0],
        ];
        prism(&ring, [0.0, 0.6])
    };
    holds(&notched(0.04), &job, FOLLOWS);
    fails(&notched(0.2), &job, FOLLOWS, "");
}

#[test]
fn a_narrow_wall_is_filled_by_beads_that_fit_it() {
    let rings = [
        rectangle([0.0; 2], [20.0; 2]),
        reversed(rectangle([1.1; 2], [18.9; 2])),
    ];
    let frame = [
        cuboid([30.0, 0.0, 0.0], [90.0, 60.0, 1.0]),
        rings.map(|it| prism(&it, [0.0, 1.0])).concat(),
    ]
    .concat();
    let beside = ring("WALL-OUTER", [[30.2, 0.2], [89.8, 59.8]], 0.4);
    let with = |depth: f64, width| {
        job(5, |_| {
            beside.clone() + &wall(depth, width) + &wall(1.1 - depth, width)
        })
    };
    holds(&frame, &with(0.275, 0.55), FOLLOWS);
    fails(&frame, &with(0.4, 0.4), FOLLOWS, "");
    fails(&frame, &with(0.275, 0.8), FOLLOWS, "");
}

#[test]
fn the_far_side_of_a_narrow_wall_does_not_stand_in_for_the_near_one() {
    let rings = [
        rectangle([0.0; 2], [20.0; 2]),
        reversed(rectangle([1.2; 2], [18.8; 2])),
    ];
    let frame = rings.map(|it| prism(&it, [0.0, 1.0])).concat();
    let with = |first: &[f64]| {
        job(5, |layer| {
            let depths = if layer == 1 { first } else { &[0.2, 1.0] };
            depths.iter().map(|&depth| wall(depth, 0.4)).collect()
        })
    };
    let keys = "follows_mesh: {elephant_foot: 0.2}";
    holds(&frame, &with(&[0.4, 0.8]), keys);
    // The material ends 0.6 mm from the hole, and may end 0.2 mm from it.
    assert_near(fails(&frame, &with(&[0.4]), keys, "lacks"), 0.4, 0.17);
}

#[test]
fn only_a_bead_in_the_air_may_be_round() {
    // 0.14 mm² is 0.7 mm wide when it is pressed flat, and 0.42 mm when it is round.
    let thick = job(LAYERS, |it| {
        wall(
            if it < 9 { 5.2 } else { 0.2 },
            if it == 9 { 0.7 } else { 0.4 },
        )
    });
    let table = [
        cuboid([5.0, 5.0, 0.0], [15.0, 15.0, 1.6]),
        cuboid([0.0, 0.0, 1.6], [20.0, 20.0, 6.0]),
    ];
    holds(&table.concat(), &thick, FOLLOWS);
    fails(&block(), &block_with(9, &wall(0.2, 0.7)), FOLLOWS, "");
}

#[test]
fn what_the_slicer_does_to_the_outline_is_stated_and_then_demanded() {
    let plain = job(LAYERS, |_| wall(0.2, 0.4));
    let leaning = |layer: usize, share: f64| wall(0.2 + 0.3 * (layer as f64 - share), 0.4);
    let frustum = loft(
        &rectangle([0.0; 2], [20.0; 2]),
        &rectangle([3.0; 2], [17.0; 2]),
        [0.0, 2.0],
    );
    let slit = [
        cuboid([0.0; 3], [9.96, 20.0, 6.0]),
        cuboid([10.04, 0.0, 0.0], [20.0, 20.0, 6.0]),
    ]
    .concat();
    let apart = job(LAYERS, |_| {
        [[0.2, 9.76], [10.24, 19.8]]
            .map(|[a, b]| ring("WALL-OUTER", [[a, 0.2], [b, 19.8]], 0.4))
            .concat()
    });
    for (mesh, told, key, untold) in [
        (
            block(),
            block_with(1, &wall(0.4, 0.4)),
            "elephant_foot: 0.2 mm",
            &plain,
        ),
        (
            block(),
            job(LAYERS, |_| wall(0.05, 0.4)),
            "xy_compensation: 0.15 mm",
            &plain,
        ),
        (
            block(),
            job(LAYERS, |_| wall(0.5, 0.4)),
            "xy_compensation: -0.3 mm",
            &plain,
        ),
        (
            frustum,
            job(10, |it| leaning(it, 0.0)),
            "cut_at: top",
            &job(10, |it| leaning(it, 0.5)),
        ),
        (slit, plain.clone(), "closing_radius: 0.049 mm", &apart),
    ] {
        // With round or flat sides unknown, the suggested amount could be off by their difference.
        fails(
            &mesh,
            &told,
            "follows_mesh: {bead_width: 0.4}",
            &format!("`{key}`"),
        );
        holds(
            &mesh,
            &told,
            &format!("follows_mesh: {{within: 0.01, {key}}}"),
        );
        holds(&mesh, untold, FOLLOWS);
        fails(&mesh, untold, &format!("follows_mesh: {{{key}}}"), "");
    }
}

#[test]
fn a_loop_may_coast_to_its_start_and_no_further() {
    let short_by = |mm: f64, then: &str| {
        let open = [&rectangle([0.2; 2], [19.8; 2])[..], &[[0.2, 0.2 + mm]]].concat();
        block_with(9, &(stroke("WALL-OUTER", &open, 0.4) + then))
    };
    let coast = "|G0 X0.2 Y0.2";
    holds(&block(), &short_by(0.8, coast), FOLLOWS);
    assert_near(
        fails(&block(), &short_by(0.8, ""), FOLLOWS, "lacks its wall"),
        0.4,
        0.02,
    );
    fails(
        &block(),
        &short_by(0.8, "|G1 E-1|G0 X0.2 Y0.2|G1 E1"),
        FOLLOWS,
        "lacks its wall",
    );
    fails(&block(), &short_by(1.5, coast), FOLLOWS, "lacks its wall");
    fails(
        &block(),
        &short_by(0.8, coast),
        "follows_mesh: {seam_gap: 0.2}",
        "lacks its wall",
    );
}

#[test]
fn bodies_that_touch_have_their_own_walls_if_their_tools_or_objects_differ() {
    let halves = [
        cuboid([0.0; 3], [10.0, 20.0, 1.0]),
        cuboid([10.0, 0.0, 0.0], [20.0, 20.0, 1.0]),
    ];
    let split_at = |x: f64, tool: u8| {
        let [left, right] = [[0.2, x - 0.2], [x + 0.2, 19.8]]
            .map(|[a, b]| ring("WALL-OUTER", [[a, 0.2], [b, 19.8]], 0.4));
        job(5, |_| format!("|T0{left}|T{tool}{right}"))
    };
    holds(&halves.concat(), &split_at(10.0, 1), FOLLOWS);
    fails(&halves.concat(), &split_at(10.0, 0), FOLLOWS, "");
    fails(&halves.concat(), &split_at(10.15, 1), FOLLOWS, "");
    fails(
        &cuboid([0.0; 3], [20.0, 20.0, 1.0]),
        &split_at(10.0, 1),
        FOLLOWS,
        "",
    );
    let drawn_in = |inset: f64| {
        let [left, right] = [[inset, 9.8], [10.2, 20.0 - inset]]
            .map(|[a, b]| ring("WALL-OUTER", [[a, inset], [b, 20.0 - inset]], 0.4));
        format!("|T0{left}|T1{right}")
    };
    let with_foot = job(5, |it| drawn_in(if it == 1 { 0.5 } else { 0.2 }));
    holds(
        &halves.concat(),
        &with_foot,
        "follows_mesh: {elephant_foot: 0.3}",
    );
    let plate = Part::plate(Mesh::together(halves.into_iter().filter_map(Mesh::new)).unwrap());
    assert!(checked(&plate, &split_at(10.0, 0), FOLLOWS).passed);
}
