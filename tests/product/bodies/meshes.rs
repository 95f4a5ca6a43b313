//! Where meshes are found, how they are taken, and that they are pinned.

use super::*;
use crate::project::{bundled, leaves_open};

const EXACT: &str = "bodies: exact\nchecks: {clearance: 10}";

fn two_cubes(attributes: &str) -> String {
    let cube = shape("0 0 0", &format!("mesh {attributes}"));
    arm(["", &cube, &cube])
}

#[test]
fn a_mesh_is_found_from_the_urdf_or_its_package_at_any_scale() {
    for (attributes, size, gap) in [
        ("filename='../meshes/cube.obj'", 0.1, 300.0),
        (
            "filename='package://toy/meshes/cube.obj' scale='0.001 0.001 0.001'",
            100.0,
            300.0,
        ),
        (
            "filename='package:///toy/meshes/cube.obj' scale='-2 1 1'",
            0.1,
            200.0,
        ),
    ] {
        let project = project(
            "",
            &format!("models: {{robot: {{urdf: toy/urdf/a.urdf, packages: [.]}}}}\n{EXACT}"),
        );
        project
            .write("toy/urdf/a.urdf", two_cubes(attributes))
            .write("toy/meshes/cube.obj", cube(size));
        assert_value(&project.expect("new"), "clearance", gap, 1e-6);
    }
}

#[test]
fn a_mesh_is_pinned_and_one_that_is_lost_or_damaged_is_an_error() {
    let project = project(&two_cubes("filename='cube.obj'"), EXACT);
    project.write("cube.obj", cube(0.1)).approve();
    let case = project.write("cube.obj", cube(0.11)).expect("changed");
    assert_says(&case, "cube.obj");
    assert_says(&case, "another mesh");
    assert_says(
        &project.write("cube.obj", cube(0.0001)).expect("changed")["warnings"],
        "is 0.1 mm across",
    );
    assert_says(
        &project
            .write("cube.obj", "v 0 0 0\nf 1 2 3\n")
            .expect("error")["message"],
        "cannot be read",
    );
    std::fs::remove_file(project.path("cube.obj")).unwrap();
    assert_says(
        &project.expect("error")["message"],
        "link `upper`: there is no file `cube.obj`",
    );
    for (attributes, cause) in [
        ("filename='package://toy/a.stl'", "unknown package"),
        ("filename='a.stl' scale='2'", "cannot be measured"),
    ] {
        assert_says(
            &project.write(URDF, two_cubes(attributes)).expect("error")["message"],
            cause,
        );
    }
}

#[test]
fn under_capsules_a_mesh_is_not_read_and_the_report_says_what_would() {
    let project = project(
        &two_cubes("filename='absent.stl'"),
        "checks: {clearance: 10}",
    );
    assert_says(&project.expect("error"), "`bodies: exact`");
    let balls = "capsules: [{link: base, center: [0, 0, 0], radius: 1}, {link: fore, center: [0, 0, 0], radius: 1}]";
    let case = project
        .edit(CASE, "checks", &format!("{balls}\n  checks"))
        .expect("new");
    assert_says(
        &case["warnings"],
        "only `bodies: exact` measures: mesh on upper, mesh on fore",
    );
}

#[test]
fn a_body_inside_a_closed_mesh_collides_and_an_open_mesh_is_listed() {
    let urdf = arm([
        &shape("-1 -1 -1", "mesh filename='cube.obj'"),
        "",
        &shape("0 0 0", "sphere radius='0.01'"),
    ]);
    let project = project(&urdf, EXACT);
    let case = project.write("cube.obj", cube(2.0)).expect("failed");
    assert_says(
        &check(&case, "clearance")["message"],
        "`fore` lies inside `base`",
    );
    let case = project.edit("cube.obj", "f 1 3 4 2\n", "").expect("new");
    assert_value(&case, "clearance", 590.0, 1e-6);
    assert!(leaves_open(&case, "not closed: cube.obj"));
}

#[test]
fn a_collada_files_unit_counts_and_its_up_axis_only_if_the_case_says() {
    // The bar is 25 mm thick on each side of X at its root, and 20 mm at its far end.
    let urdf = arm([
        &shape("0 0 0", "mesh filename='bar.dae' scale='1 2 1'"),
        &shape("-0.03 0 0.2", "sphere radius='0'"),
        "",
    ]);
    let project = project(&urdf, EXACT);
    project
        .copy(bundled("fixtures/cell/arm/meshes/forearm.dae"), "bar.dae")
        .edit("bar.dae", "<translate>-0.03 0 0", "<translate>-0.03 0.05 0");
    assert_value(
        &project.expect("new"),
        "clearance",
        175f64.hypot(50.0),
        1e-6,
    );
    let case = project.edit("bar.dae", "Z_UP", "Y_UP").expect("new");
    assert_value(&case, "clearance", 175f64.hypot(50.0), 1e-6);
    assert!(leaves_open(&case, "`up_axis: apply`"));
    let case = project
        .edit(CASE, "arm.urdf", "arm.urdf, up_axis: apply")
        .expect("new");
    assert_value(&case, "clearance", 125.0, 1e-6);
    let case = project
        .edit("bar.dae", "meter=\"1\"", "meter=\"2\"")
        .expect("new");
    assert!(check(&case, "clearance")["value"].as_f64().unwrap() < 51.0);
    assert_says(&case["warnings"], "states a unit of 2000 mm");
}

#[test]
fn a_shape_that_is_far_from_its_visual_gets_a_warning() {
    let visual =
        "<visual><origin xyz='0.05 0 0'/><geometry><sphere radius='0.03'/></geometry></visual>";
    let ball = |xyz| shape(xyz, "sphere radius='0.03'");
    let warnings = |own: &str| {
        let project = project(
            &arm([&ball("0 0 1"), "", &format!("{visual}{own}")]),
            "bodies: exact\nchecks: {clearance: -0}",
        );
        project.write("cube.obj", cube(60.0)).run_case()["warnings"].take()
    };
    assert_says(&warnings(&ball("0 0.08 0")), "`fore` by 94.3398 mm");
    assert_says(
        &warnings(&shape("0 0 0", "mesh filename='cube.obj'")),
        "`fore` is 103923 mm across",
    );
    assert_eq!(warnings(&ball("0.06 0 0")), serde_json::json!([]));
}
