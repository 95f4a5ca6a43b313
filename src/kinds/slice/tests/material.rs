//! `follows_mesh` and `fills_mesh` with `filament`, on a block that a few lines here slice by formula.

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
fn a_wrong_flow_is_not_taken_for_a_setting() {
    let first = checked(&part(block()), &block_with(1, &wall(0.2, 0.04)), FOLLOWS);
    assert!(
        !first.passed && !first.message.contains("elephant_foot"),
        "{first:#?}"
    );
    for (width, percent) in [
        (0.05, "% of the flow"),
        (0.01, "% of the flow"),
        (0.125, "`filament: 2.85 mm`"),
    ] {
        fails(
            &block(),
            &job(LAYERS, |_| wall(0.2, width)),
            FOLLOWS,
            percent,
        );
    }
    let starved = job(LAYERS, |it| right(it, 0.5));
    fails(&block(), &starved, FILLS, "a top surface");
    let no_outer_wall = job(LAYERS, |it| right(it, 1.0).replace(&wall(0.2, 0.4), ""));
    fails(&block(), &no_outer_wall, FOLLOWS, "lacks its wall");
    let fat_inner = wall(0.2, 0.4) + &ring("WALL-INNER", [[0.6; 2], [19.4; 2]], 1.2);
    let fat_inner = block_with(15, &(fat_inner + &fill(0.2, 0.4, 0.0..0.0)));
    fails(&block(), &fat_inner, FILLS, "the wall");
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
fn a_print_beside_the_mesh_fails_both_checks_and_gets_its_placement() {
    let beside = part(cuboid([100.0, 0.0, 0.0], [120.0, 20.0, 6.0]));
    let job = job(LAYERS, |it| right(it, 1.0));
    let both = examined_on(Some(&beside), &job, &format!("{FOLLOWS}, {FILLS}"));
    let checks = both.unwrap().checks;
    assert_eq!(checks.len(), 2);
    for (check, saying) in checks
        .iter()
        .zip(["shifted by (-100, 0, 0)", "no material in the part"])
    {
        assert!(
            !check.passed && check.message.contains(saying),
            "{check:#?}"
        );
    }
    let alone = examined_on(Some(&beside), &job, FILLS).unwrap_err();
    assert!(format!("{alone:?}").contains("`placement`"), "{alone:?}");
}

#[test]
fn a_mesh_ten_times_too_large_has_no_elephant_foot() {
    let large = cuboid([-90.0, -90.0, 0.0], [110.0, 110.0, 60.0]);
    let job = job(LAYERS, |_| wall(0.2, 0.4));
    fails(&large, &job, FOLLOWS, "the mesh is about 10 times the size");
}

#[test]
fn a_setting_leads_the_message_only_if_it_explains_the_worst_and_the_most() {
    let message = |first, ninth, others| {
        let depth = |layer| match layer {
            1 => first,
            9 => ninth,
            _ => others,
        };
        let job = job(LAYERS, |it| wall(depth(it), 0.4));
        checked(&part(block()), &job, FOLLOWS).message
    };
    let foot = "layer 1 would hold with `elephant_foot: ";
    assert!(message(0.4, 0.2, 0.2).starts_with(foot));
    let with_a_spill = message(0.4, -3.0, 0.2);
    assert!(
        with_a_spill.find(foot).is_some_and(|at| at > 0),
        "{with_a_spill}"
    );
    let all_drawn_in = message(0.4, 0.4, 0.4);
    assert!(
        all_drawn_in.contains("`xy_compensation: -0.") && !all_drawn_in.contains("elephant_foot"),
        "{all_drawn_in}"
    );
}

#[test]
fn the_stated_filament_is_not_suggested() {
    // From 2.405 mm² of filament, this is 0.4 mm wide. Layer 9 lies as if it had round sides.
    let job = job(LAYERS, |it| {
        wall(if it == 9 { 0.22146 } else { 0.2 }, 0.4 * 2.0 / 2.4053)
    });
    let keys = "follows_mesh: {within: 0.005}";
    let found = examined_with(Some(&part(block())), &job, 1.75, keys).unwrap();
    let check = &found.checks[0];
    assert!(
        !check.passed && !check.message.contains("filament"),
        "{check:#?}"
    );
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

#[test]
fn surfaces_need_solid_layers_of_their_thickness() {
    let right_job = block_with(0, "");
    holds(&block(), &right_job, FILLS);
    holds(
        &block(),
        &right_job,
        "fills_mesh: {top: 0.2, bottom: 0.2, infill: [15%, 25%]}",
    );
    fails(&block(), &right_job, "fills_mesh: {top: 1}", "(layer 26)");
    fails(
        &block(),
        &right_job,
        "fills_mesh: {bottom: 0.7}",
        "(layer 4)",
    );
    for (layer, surface) in [(1, "bottom"), (3, "bottom"), (27, "top"), (30, "top")] {
        assert_eq!(
            fails(&block(), &block_with(layer, &walls(1.0)), FILLS, surface),
            0.0
        );
        fails(
            &block(),
            &block_with(layer, &(walls(1.0) + &fill(1.0, 0.4, 8.0..9.3))),
            FILLS,
            surface,
        );
        let starved = block_with(layer, &(walls(1.0) + &fill(1.0, 0.2, 0.0..0.0)));
        assert_near(fails(&block(), &starved, FILLS, surface), 50.0, 3.0);
    }
    fails(
        &block(),
        &job(LAYERS - 2, |it| right(it, 1.0)),
        FILLS,
        "from Z = 5.6 to 6 mm",
    );
}

#[test]
fn a_step_and_a_ceiling_are_surfaces_too() {
    let tower = |z| cuboid([0.0, 0.0, z], [4.0, 4.0, z + 3.0]);
    let tower_layer = ring("WALL-OUTER", [[0.2; 2], [3.8; 2]], 0.4);
    let on_top = |lost| {
        job(LAYERS + 15, |it| {
            if it > LAYERS {
                tower_layer.clone()
            } else if it == lost {
                walls(1.0)
            } else {
                right(it, 1.0)
            }
        })
    };
    let stepped = [block(), tower(6.0)].concat();
    let top = checked(&part(stepped.clone()), &on_top(0), "fills_mesh: {top: 0.8}");
    assert_eq!(
        top.places,
        ["layers 42-45"],
        "only the tower's own top is open"
    );
    assert_eq!(
        checked(&part(stepped), &on_top(28), "fills_mesh: {top: 0.8}").places,
        ["layer 28", "layers 42-45"]
    );
    let table = [tower(0.0), cuboid([0.0, 0.0, 3.0], [20.0, 20.0, 9.0])].concat();
    let under = job(LAYERS + 15, |it| {
        if it <= 15 {
            tower_layer.clone()
        } else {
            right(it - 15, 1.0)
        }
    });
    assert_eq!(
        checked(&part(table), &under, "fills_mesh: {bottom: 0.8}").places,
        ["layers 1-4", "layer 19"]
    );
}

#[test]
fn the_rest_of_a_layer_holds_its_share() {
    let with = |share, width, lost| block_with(15, &(walls(1.0) + &fill(share, width, lost)));
    for (job, percent) in [
        (with(0.2, 0.4, 0.0..20.0), 0.0),
        (with(0.1, 0.4, 0.0..0.0), 10.0),
        (with(0.4, 0.4, 0.0..0.0), 40.0),
        (with(0.2, 0.8, 0.0..0.0), 40.0),
        (with(1.0, 0.4, 0.0..0.0), 100.0),
    ] {
        assert_near(fails(&block(), &job, FILLS, "the infill"), percent, 3.0);
    }
    // Half of it is lost, though what is left gives the least share.
    fails(&block(), &with(0.45, 0.4, 0.0..12.0), FILLS, "the infill");
}

#[test]
fn a_long_rib_needs_some_infill() {
    let rib = cuboid([0.0; 3], [40.0, 4.0, 1.0]);
    let walls = ring("WALL-OUTER", [[0.2; 2], [39.8, 3.8]], 0.4);
    let rungs = String::from_iter((1..20).map(|it| {
        stroke(
            "FILL",
            &[[2.0 * f64::from(it), 0.4], [2.0 * f64::from(it), 3.6]],
            0.4,
        )
    }));
    let keys = "fills_mesh: {infill: [10%, 30%]}";
    holds(&rib, &job(5, |_| walls.clone() + &rungs), keys);
    fails(&rib, &job(5, |_| walls.clone()), keys, "the infill");
}

#[test]
fn a_small_patch_needs_a_line_where_the_next_layer_has_one() {
    // At 10%, parallel lines are 4 mm apart, and those of a grid up to 12 mm.
    let keys = "fills_mesh: {bottom: 0.2, infill: [10%, 30%]}";
    for (depth, may_lie_between_lines) in [(7.2, false), (4.4, true)] {
        let post = cuboid([0.0; 3], [7.2, depth, 1.2]);
        let walls = ring("WALL-OUTER", [[0.2; 2], [7.0, depth - 0.2]], 0.4);
        let line = |x| stroke("FILL", &[[x, 0.4], [x, depth - 0.4]], 0.4);
        let solid = String::from_iter((0..16).map(|it| line(0.6 + 0.4 * f64::from(it))));
        let without = |lost| {
            job(6, |layer| match layer {
                1 => walls.clone() + &solid,
                _ if layer == lost => walls.clone(),
                _ => walls.clone() + &line(3.6),
            })
        };
        holds(&post, &without(0), keys);

        for lost in [2, 4] {
            if may_lie_between_lines {
                holds(&post, &without(lost), keys);
            } else {
                let saying = format!("least is 10% (layer {lost})");
                fails(&post, &without(lost), keys, &saying);
            }
        }
    }
}

#[test]
fn any_layer_at_double_flow_is_found_whatever_its_labels() {
    let mut random = Random(15);
    for layer in [1, 2, 27, 30, 4 + random.below(23), 4 + random.below(23)] {
        let job = block_with(layer, &right(layer, 2.0));
        for job in [
            job.replace(";TYPE:", ";"),
            job.replace("FILL", "Bridge infill"),
            job,
        ] {
            assert_near(
                fails(
                    &block(),
                    &job,
                    "fills_mesh: {top: 0.8}",
                    &format!("(layer {layer})"),
                ),
                200.0,
                10.0,
            );
        }
    }
}

#[test]
fn a_thick_bridge_may_hang_into_the_infill_but_not_into_a_solid_layer() {
    let thick = walls(1.0) + &fill(1.0, 0.9, 0.0..0.0);
    holds(&block(), &block_with(27, &thick), FILLS);
    assert_near(
        fails(&block(), &block_with(28, &thick), FILLS, "the layer"),
        225.0,
        10.0,
    );
}
