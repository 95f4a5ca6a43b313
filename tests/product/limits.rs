//! Past a limit, input is refused by name, in little memory and processor time.

use std::io::Write;

use crate::project::{GOLDPATH, Project, Ran};

/// Runs the one case, on Unix with 1 GiB of data and a minute of processor time, and expects a refusal.
#[track_caller]
fn refused(case: &str, file: impl AsRef<[u8]>, cause: &str) {
    let project = Project::new();
    project
        .write("cases/a.yaml", case)
        .write("file", file)
        .write("job", "G1 X1 Z1 E1 F9\n");
    let capped = "ulimit -d 1048576; ulimit -t 60; exec \"$0\" run";
    let ran = match cfg!(unix) {
        true => Ran::of(project.command("sh").args(["-c", capped, GOLDPATH])),
        false => project.goldpath(&["run"]),
    };
    ran.exits(2).says(cause);
}

fn list(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

#[test]
fn cases() {
    refused(&"#".repeat(5 << 20), "", "4 MiB, the limit for a case");
    refused(
        &format!(
            "a: &a {}\nb: &b {}\nc: {}",
            list("x", 999),
            list("*a", 999),
            list("*b", 999)
        ),
        "",
        "limit",
    );
    refused(&"[".repeat(1 << 20), "", "64 levels, the limit for YAML");
    let values: Vec<_> = (0..1000).map(|value| value.to_string()).collect();
    refused(
        &format!("matrix: {{a: &v [{}], b: *v, c: *v}}", values.join(",")),
        "",
        "10000 cases, the limit",
    );
}

#[cfg(unix)]
#[test]
fn what_a_command_writes() {
    for then in ["exit", "sleep 600"] {
        let script = format!("dd if=/dev/zero of=\"$1\" bs=1048576 seek=17000 count=0; {then}");
        refused(
            "output: {of: {run: [sh, file, '{out}']}}",
            script,
            "16 GiB, the limit for a command",
        );
    }
}

#[test]
fn gcode() {
    let case = "slice: {gcode: file}";
    refused(
        case,
        format!("G1 X1 F9 ;{}", "a".repeat(17 << 20)),
        "16 MiB",
    );
    refused(
        case,
        format!("G1 F9 X{}1{}\n", "[".repeat(100_000), "]".repeat(100_000)),
        "deep",
    );
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member
        .write_all(format!(";{}\n", "a".repeat(1 << 20)).as_bytes())
        .unwrap();
    refused(case, member.finish().unwrap().repeat(4096), "limit");
}

#[test]
fn a_false_triangle_count() {
    let case = "slice: {stl: file, gcode: job, checks: {follows_mesh: {bead_width: 1 mm, within: 0.1 mm}}}";
    refused(
        case,
        [&[0; 80][..], &u32::MAX.to_le_bytes(), &[0; 50]].concat(),
        "triangles",
    );
}

#[test]
fn robots() {
    let case = "fk: {robot: {urdf: file}, joints: [[0]], against: {formula: {x: 0, y: 0, z: 0}}}";
    let entity = |n: u32| format!("<!ENTITY e{} \"{}\">", n + 1, format!("&e{n};").repeat(10));
    let entities: String = (0..9).map(entity).collect();
    refused(
        case,
        format!("<!DOCTYPE robot [<!ENTITY e0 \"ha\">{entities}]><robot name=\"&e9;\"/>"),
        "XML entity",
    );
    refused(case, format!("<robot>{}", "<a>".repeat(100_000)), "deep");
    let xacro =
        |body: &str| format!("<robot xmlns:xacro=\"http://www.ros.org/wiki/xacro\">{body}</robot>");
    refused(
        case,
        xacro("<xacro:macro name=\"m\"><xacro:m/><xacro:m/></xacro:macro><xacro:m/>"),
        "the limit for xacro",
    );
}

#[test]
fn tables_and_draws() {
    let case = |joints: &str| {
        let robot = "{builtin: abb-irb6700-200-260}";
        format!(
            "units: {{length: mm, angle: deg}}\nfk: {{robot: {robot}, joints: {joints}, against: {{robot: {robot}}}}}"
        )
    };
    refused(
        &case("{random: {seed: 1, count: 4000000000}}"),
        "",
        "5000000",
    );
    refused(
        &case("file"),
        format!("{}1\n", "1,".repeat(100_000)).repeat(2),
        "limit",
    );
    refused(&case("file"), "[".repeat(100_000), "limit");
    refused(
        "output: {of: file, format: json}",
        format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)),
        "limit for JSON",
    );
}

#[test]
fn a_table_takes_a_cell_of_any_width() {
    let project = Project::new();
    let case = format!("tags: {}\noutput: {{of: file}}", "a".repeat(70_000));
    project.write("cases/a.yaml", case);
    project.goldpath(&["list"]).exits(0);
}

#[test]
fn a_part_or_a_bead_too_large_to_measure() {
    let case = |placement: &str, bead: &str| {
        let checks = format!("{{follows_mesh: {{bead_width: {bead}}}}}");
        format!("slice: {{stl: file, gcode: job, placement: {placement}, checks: {checks}}}")
    };
    let part = std::fs::read(crate::project::bundled("fixtures/slice/box.stl")).unwrap();
    refused(
        &case("{xyz: [1e17 mm, 0, 0]}", "6 mm"),
        &part,
        "beyond 10 km",
    );
    refused(&case("on_bed", "1e30 mm"), &part, "at most 10 km");
}

/// Its length would overflow, and the joint would have no axis.
#[test]
fn a_plain_number_too_large_to_square() {
    refused(
        "assembly: {models: {arm: {scene: file}}}",
        "objects: [{name: a, joint: {type: revolute, axis: [0, 1e308, 0]}}]",
        "`1e308` is too large",
    );
}
