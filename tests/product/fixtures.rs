//! What a case's fixtures cost, and how its snapshot names them.

use crate::project::Project;
use crate::square::{self, CASE, shift};

#[test]
fn a_fixtures_command_runs_once_though_a_picture_needs_it_again() {
    let project = square::project();
    let command = "{run: [sh, -c, 'echo >> runs; cat fixtures/box.stl']}";
    project.edit(CASE, "fixtures/box.stl", command).approve();
    shift(&project, 0.05);
    project.write("runs", "");
    project.goldpath(&["run", "--html", "page.html"]).exits(1);
    assert_eq!(project.read("runs"), "\n");
}

#[test]
fn a_xacro_include_outside_the_project_is_pinned_by_its_relative_path() {
    let folder = Project::new();
    let robot =
        |body: &str| format!("<robot xmlns:xacro='http://ros.org/wiki/xacro'>{body}</robot>");
    let links = "<link name='a'/><link name='b'/>\
        <joint name='j' type='continuous'><parent link='a'/><child link='b'/></joint>";
    folder
        .write(
            "ws/urdf/arm.xacro",
            robot("<xacro:include filename='../links.xacro'/>"),
        )
        .write("ws/links.xacro", robot(links))
        .write(
            "tests/cases/a.yaml",
            "assembly: {models: {arm: {urdf: ../ws/urdf/arm.xacro}}}",
        );
    folder.goldpath(&["run", "--root", "tests"]).exits(1);
    let snapshot = folder.read("tests/snapshots/a.snap.new");
    assert!(
        snapshot.contains("\n  ../ws/links.xacro sha256:"),
        "{snapshot}"
    );
}
