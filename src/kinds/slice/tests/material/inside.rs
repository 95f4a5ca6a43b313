//! Skins, infill and flow.

use super::*;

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

#[test]
fn a_layer_beside_the_part_fills_nothing_whatever_else_is_checked() {
    let beside = ring("WALL-OUTER", [[40.2, 0.2], [59.8, 19.8]], 0.4);
    let job = block_with(9, &beside);
    for keys in [FILLS.to_owned(), format!("{FOLLOWS}, {FILLS}")] {
        let found = examined_on(Some(&part(block())), &job, &keys).unwrap();
        let fills = found.checks.last().unwrap();
        assert!(fills.name == "fills_mesh" && !fills.passed, "{fills:#?}");
    }
}
