//! What a failure suggests, and what it must not.

use super::*;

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
