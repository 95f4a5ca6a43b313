//! Which bodies are measured, and how near they come.

use super::*;
use crate::project::leaves_open;

#[test]
fn a_plate_has_flat_ends_only_under_exact() {
    let plate = shape("0 0 -0.1", "cylinder radius='0.5' length='0.02'");
    let urdf = arm([&plate, &shape("0.2 0 0", "sphere radius='0.03'"), ""]);
    assert_value(
        &project(&urdf, "bodies: exact\nchecks: {clearance: 10}").expect("new"),
        "clearance",
        60.0,
        1e-6,
    );
    project(&urdf, "checks: {clearance: 10}").expect("failed");
}

#[test]
fn an_overlap_fails_a_limit_of_zero_and_no_limit_is_below_that() {
    let project = project(&bars(), "bodies: exact\nchecks: {clearance: 0}");
    assert_says(
        &check(&project.expect("failed"), "clearance")["message"],
        "touch or overlap",
    );
    assert_says(
        &project
            .edit(CASE, "clearance: 0", "clearance: -5")
            .expect("error")["message"],
        "depth of an overlap",
    );
}

#[test]
fn each_sort_of_obstacle_has_its_gap_whatever_the_bodies_are() {
    let urdf = arm(["", "", &shape("0.3 0 0", "sphere radius='0.01'")]);
    for (obstacle, gap) in [
        ("box: [100, 100, 40], xyz: [700, 0, -100]", 70.0),
        (
            "box: [100, 100, 40], xyz: [700, 0, -100], rpy: [90, 0, 0]",
            40.0,
        ),
        ("sphere: 30, xyz: [700, 100, 0]", 60.0),
        (
            "cylinder: {radius: 30, length: 100}, xyz: [700, 0, -100]",
            40.0,
        ),
        (
            "capsule: {from: [0, 0, 0], to: [0, 0, 50], radius: 5}, xyz: [700, 0, -100]",
            35.0,
        ),
        ("mesh: cube.obj, xyz: [690, -10, 30]", 20.0),
        (
            "mesh: {file: cube.obj, units: {length: cm}, scale: [1, 1, -0.5]}, xyz: [600, -10, 130]",
            20.0,
        ),
    ] {
        for bodies in ["exact", "capsules"] {
            let keys = format!(
                "bodies: {bodies}\nobstacles: [{{name: it, {obstacle}}}]\nchecks: {{clearance: 1}}"
            );
            assert_value(
                &project(&urdf, &keys)
                    .write("cube.obj", cube(20.0))
                    .expect("new"),
                "clearance",
                gap,
                1e-6,
            );
        }
    }
}

#[test]
fn what_is_said_of_a_link_does_not_hold_for_an_obstacle_on_it() {
    let project = project(
        &bars(),
        "bodies: exact\nsrdf: arm.srdf\nexclude: [[base, fore], [upper, fore]]
        obstacles: [{name: post, sphere: 5, xyz: [200, 0, 0]}, {name: pin, sphere: 5, xyz: [600, 0, 0]}]\nchecks: {clearance: 0}",
    );
    project.write(
        "arm.srdf",
        "<robot><disable_collisions link1='base' link2='upper'/></robot>",
    );
    assert_eq!(
        check(&project.expect("failed"), "clearance")["places"],
        serde_json::json!(["upper – post", "fore – pin"])
    );
    assert_says(
        &project
            .edit(CASE, "name: pin", "name: upper")
            .expect("error")["message"],
        "already a body",
    );
}

#[test]
fn a_body_on_the_tool_moves_with_it() {
    let project = project(
        &arm([""; 3]),
        "models: {robot: {urdf: arm.urdf, tool: {xyz: [300, 0, 0]}}}\nposes: {bent: {elbow: 90}}\nbodies: exact
        obstacles: [{name: torch, link: tool, sphere: 10, xyz: [50, 0, 0]}, {name: wall, box: [900, 10, 900], xyz: [400, 400, 0]}]
        checks: {clearance: 1}",
    );
    assert_value(&project.expect("new"), "clearance", 35.0, 1e-6);
    assert_value(
        &project.edit(URDF, "'fore'", "'tool'").expect("new"),
        "clearance",
        35.0,
        1e-6,
    );
    assert_says(
        &project
            .edit(CASE, "link: tool", "link: fore_arm")
            .expect("error")["message"],
        "unknown link",
    );
}

#[test]
fn neighbours_are_checked_beyond_the_region_of_their_joint() {
    // The inner faces cross 20 / sin(half the angle between the bars) from the elbow: 40 mm at 120°, and 115 mm at 160°.
    for (elbow, status) in [(120, "new"), (160, "failed")] {
        let keys = format!(
            "bodies: exact\nsrdf: arm.srdf\nposes: {{bent: {{elbow: {elbow}}}}}
            exclude: [{{pair: [upper, fore], within: 100}}]\nchecks: {{clearance: 0, coverage: true}}"
        );
        let project = project(&bars(), &keys);
        let case = project
            .write(
                "arm.srdf",
                "<robot><disable_collisions link1='fore' link2='upper'/></robot>",
            )
            .expect(status);
        assert!(leaves_open(
            &case,
            "the region around the joint of: upper – fore"
        ));
        if elbow == 120 {
            // The nearest points are on the edges, 20 mm above the plane of the joint.
            let gap = |radius: f64| {
                let in_plane = (radius * radius - 400.0).sqrt();
                2.0 * in_plane * (30f64.to_radians() - (20.0 / in_plane).asin()).sin()
            };
            assert_value(
                &case,
                "clearance",
                gap(100.0).midpoint(gap(98.0)),
                (gap(100.0) - gap(98.0)) / 2.0,
            );
        }
    }
    let urdf = arm([
        &shape("0 0 0", "sphere radius='0.01'"),
        "",
        &shape("0 0 0", "sphere radius='0.01'"),
    ]);
    let far = project(
        &urdf,
        "exclude: [{pair: [base, fore], within: 5}]\nchecks: {clearance: 0}",
    );
    assert_says(&far.expect("error")["message"], "one turning joint");
    let whole = project(
        &bars(),
        "bodies: exact\nexclude: [{pair: [upper, fore], within: 90 m}]",
    );
    assert_says(
        &whole.expect("error")["message"],
        "all within this distance",
    );
    let cut = project(
        &bars(),
        "bodies: exact\nexclude: [{pair: [upper, fore], within: 90}]\nexpect: [{pair: [upper, fore], clearance: 0}]",
    );
    cut.expect("new");
}

#[test]
fn a_sweep_finds_a_wire_between_two_clear_poses() {
    let project = project(
        &bars(),
        "bodies: exact\nexclude: [[upper, fore]]\nposes: {a: {shoulder: -80}, b: {shoulder: 71}}\nmotions: in_order
        obstacles: [{name: wire, cylinder: [0.05, 900], xyz: [720, 0, 0]}]\nchecks: {clearance: 10, swept_clearance: 0}",
    );
    let case = project.expect("failed");
    assert_eq!(check(&case, "clearance")["status"], "passed");
    // The far corners sweep a circle.
    let case = project.edit(CASE, "720", "730").expect("new");
    assert_value(
        &case,
        "swept_clearance",
        730.0 - 0.05 - 720f64.hypot(20.0),
        0.001,
    );
}

#[test]
fn a_shape_that_a_command_moves_or_resizes_is_a_change() {
    let keys =
        "models: {robot: {urdf: {run: [cat, arm.urdf]}}}\nbodies: exact\nchecks: {clearance: 1}";
    let shapes = [
        shape("0 0 -1", "box size='0.1 0.2 0.3'"),
        shape("0 0 1", "cylinder radius='0.1' length='0.2'"),
        shape("0 0 0", "mesh filename='cube.obj' scale='1 1 1'"),
    ];
    for (old, new, by) in [
        ("0.2 0.3", "0.2 0.32", "10 mm"),
        ("length='0.2'", "length='0.21'", "5 mm"),
        (
            "xyz='0 0 1'",
            "xyz='0 0 1' rpy='1.5707963268 0 0'",
            "200 mm",
        ),
        ("scale='1 1 1'", "scale='1 -1 1'", "another mesh"),
        ("scale='1 1 1'", "scale='1 1 1.5'", "50 mm"),
    ] {
        let project = project(&arm(shapes.each_ref().map(String::as_str)), keys);
        project
            .write("cube.obj", cube(0.1))
            .approve()
            .edit(URDF, old, new);
        assert_says(&project.expect("changed")["message"], by);
    }
}

#[test]
fn what_has_no_body_is_named() {
    let visual = shape("0 0 0", "sphere radius='0.01'").replace("collision", "visual");
    let urdf = arm([
        &shape("0 0 1", "sphere radius='0.01'"),
        &shape("0 0 0", "sphere radius='0.01'"),
        &visual,
    ]);
    let keys = "models: {robot: {urdf: '{variant}.urdf'}}\nvariants: {a: [], b: []}\nbodies: exact
        obstacles: [{name: torch, link: fore, sphere: 1}]\nchecks: {clearance: 0}";
    let case = project("", keys)
        .write("a.urdf", &urdf)
        .write("b.urdf", urdf.replace("'fore'", "'long'"))
        .expect("new");
    assert!(leaves_open(
        &case,
        "a visual and no collision shape: long (in b)"
    ));
    assert_says(&case["warnings"], "their link is missing: torch (in b)");
}
