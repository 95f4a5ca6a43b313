//! `extends` and `for_each`.

use crate::project::{Project, assert_says};
use crate::square::{self, CASE, gcode};

fn names(project: &Project) -> Vec<String> {
    let report = project.goldpath(&["run", "--format", "json"]).json();
    let cases = report["cases"].as_array().unwrap().iter();
    cases
        .map(|it| {
            format!(
                "{} {}",
                it["status"].as_str().unwrap(),
                it["name"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn moving_keys_into_shared_files_asks_for_no_approval_and_editing_them_does() {
    let project = square::approved();
    project
        .write("shared/base.yaml", "slice: {compare: path, tolerance: 5 mm, checks: {layer_count: 9}}")
        .write("shared/printer.yaml", "extends: shared/base.yaml\nslice: {compare: shape, tolerance: 0.01 mm}")
        .write("shared/strict.yaml", "slice: {compare: moves}")
        .write("shared/checks.yml", "layer_height: 2 mm")
        .write(
            CASE,
            "extends: [shared/printer.yaml, shared/strict.yaml]\nslice:\n  stl: fixtures/box.stl\n  gcode: build/square.gcode\n  \
             checks: {extends: shared/checks.yml, layer_count: 3}",
        )
        .expect("passed");

    project.edit("shared/printer.yaml", "0.01 mm", "1 mm");
    assert_says(
        &project.expect("changed")["message"],
        "setting slice.tolerance changed",
    );
}

#[test]
fn errors_point_into_the_file_that_has_the_key() {
    let project = square::project();
    let own = "slice:\n  gcode: build/square.gcode\n";
    for (name, case, shared) in [
        ("cycle", own, "extends: cases/cycle.yaml"),
        ("empty", own, "# nothing yet"),
        ("fixture", own, "slice:\n  stl: fixtures/bux.stl"),
        ("key", own, "slice:\n  checks:\n    layer_cuont: 3"),
        (
            "own",
            "slice:\n  gcode: build/square.gcode\n  checks: {layer_count: x}",
            "slice: {checks: {layer_count: 3}}",
        ),
        ("syntax", own, "tags: [a]\nslice: {compare: path"),
        (
            "units",
            "units: {length: mm}\nslice: {gcode: build/square.gcode}",
            "units: {length: m}\nslice: {tolerance: 0.001}",
        ),
    ] {
        project
            .write(
                &format!("cases/{name}.yaml"),
                format!("extends: shared/{name}.yaml\n{case}"),
            )
            .write(&format!("shared/{name}.yaml"), shared);
    }
    project
        .write(
            "cases/key-too.yaml",
            format!("extends: shared/key.yaml\n{own}"),
        )
        .write("cases/missing.yaml", "tags: a\nextends: shared/keys.yaml")
        .write(
            "cases/nested.yaml",
            "slice:\n  gcode:\n    extends: shared/nested.yaml",
        )
        .write(
            "shared/nested.yaml",
            "file: build/square.gcode\ndialect: marlon",
        )
        .write("cases/base.yaml", "tags: a")
        .write(CASE, format!("extends: cases/base.yaml\n{own}"));
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn other_units_are_no_error_where_no_number_would_change_its_meaning() {
    let project = square::project();
    project
        .write("shared.yaml", "units: {length: mm, angle: deg}\nslice: {tolerance: 0.01, checks: {layer_count: 3}}")
        .write(CASE, "extends: shared.yaml\nunits: {angle: rad}\nslice: {gcode: build/square.gcode, checks: {layer_height: 2}}")
        .expect("new");
}

#[test]
fn a_name_of_the_users_own_may_be_extends() {
    let project = Project::new();
    project
        .write("a.yaml", "x: 1")
        .write(
            "cases/a.yaml",
            "output: {of: {run: [cat, '{extends}'], inputs: {extends: a.yaml}, env: {extends: a.yaml}}}",
        )
        .expect("new");
}

#[test]
fn files_that_extend_each_other_without_end_are_refused() {
    let project = Project::new();
    for (ways, last, cause) in [(1, 40, "more than 32 files"), (40, 8, "more than 64 MiB")] {
        for level in 0..last {
            let next = (0..ways).map(|way| format!("k{way}: {{extends: {}.yaml}}\n", level + 1));
            project.write(&format!("{level}.yaml"), String::from_iter(next));
        }
        project.write(
            &format!("{last}.yaml"),
            format!("description: {}", "a".repeat(100_000)),
        );
        assert_says(
            &project
                .write("cases/a.yaml", "extends: 0.yaml")
                .expect("error")["message"],
            cause,
        );
    }
}

#[test]
fn a_common_base_does_not_undo_what_one_of_its_files_sets() {
    let project = Project::new();
    project
        .write("a.txt", "1")
        .write("b.txt", "2")
        .write(
            "base.yaml",
            "output: {of: a.txt, reference: b.txt, tolerance: 5}",
        )
        .write("strict.yaml", "extends: base.yaml\noutput: {tolerance: 0}")
        .write("tags.yaml", "extends: base.yaml\ntags: a")
        .write("cases/a.yaml", "extends: [strict.yaml, tags.yaml]")
        .expect("failed");
}

#[test]
fn no_way_of_merging_gives_a_number_another_unit() {
    let project = square::project();
    project
        .write("mm.yaml", "units: {length: mm}")
        .write("in_m.yaml", "{units: {length: m}, file: b.gcode}")
        .write("axis.yaml", "units: {length: mm}\nmatrix: {tol: {a: 0.01}}")
        .write(
            "limit.yaml",
            "units: {length: mm}\nslice: {tolerance: 0.01}",
        )
        .write("value.yaml", "units: {length: mm}\nlimit: 0.01");
    for case in [
        "extends: mm.yaml\nslice: {gcode: a.gcode, reference: {extends: in_m.yaml, tolerance: 0.01}}",
        "extends: axis.yaml\nunits: {length: m}\nslice: {gcode: a.gcode, tolerance: '{tol}'}",
        "extends: axis.yaml\nunits: {length: m}\nmatrix: {tol: {b: 1 mm}}\nslice: {gcode: a.gcode, tolerance: '{tol}'}",
        "extends: limit.yaml\nmatrix: {u: [m]}\nunits: {length: '{u}'}\nslice: {gcode: a.gcode}",
        "units: {length: m}\nmatrix: {v: {a: {extends: value.yaml}}}\nslice: {gcode: a.gcode, tolerance: '{v.limit}'}",
    ] {
        project
            .write(CASE, case)
            .goldpath(&["run"])
            .exits(2)
            .says("say mm where another file's say m");
    }
    let own = "matrix: {t: {a: {units: {length: m}, position: 0.001}}}\nslice: {gcode: build/square.gcode, tolerance: '{t}'}";
    project
        .write(CASE, format!("extends: mm.yaml\n{own}"))
        .expect("new");
}

#[test]
fn two_hundred_cases_take_three_lines_and_a_new_file_is_a_new_case() {
    let project = Project::new();
    for part in 0..200 {
        project.write(&format!("jobs/p{part}.gcode"), gcode("", f64::from(part)));
    }
    project
        .write(
            "printer.yaml",
            "units: {length: mm}\nslice: {checks: {layer_count: 3, layer_height: 2}}",
        )
        .write(
            "cases/jobs.yaml",
            "extends: printer.yaml\nfor_each: {job: 'jobs/*.gcode'}\nslice: {toolpath: '{job}'}",
        )
        .approve();
    project
        .write("jobs/My Part.GCODE", gcode("", 0.5))
        .write("jobs/._p1.gcode", "")
        .write("jobs/notes.txt", "");
    std::fs::remove_file(project.path("jobs/p7.gcode")).unwrap();
    let mut names = names(&project);
    assert_eq!(names.len(), 201);
    names.retain(|it| !it.starts_with("passed"));
    assert_eq!(names, ["new jobs/MyPart", "unapproved jobs/p7"]);
}

#[test]
fn files_combine_with_a_matrix_whose_values_may_choose_a_shared_file() {
    let project = Project::new();
    project
        .write("parts/box/in.txt", "1")
        .write("parts/box/right.txt", "1")
        .write("parts/cup/in.txt", "2")
        .write("parts/cup/right.txt", "2.5")
        .write("rules/loose.yaml", "output: {tolerance: 1, reference: '{rules.right}'}")
        .write("rules/tight.yaml", "output: {reference: '{part.folder}/right.txt'}")
        .write(
            "cases/a.yaml",
            "matrix: {rules: {loose: {right: '{part.folder}/right.txt'}, tight: {}}}\nfor_each: {part: parts/*/in.txt}\nextends: 'rules/{rules}.yaml'\noutput: {of: '{part.folder}/{part.stem}.txt'}",
        );
    assert_eq!(
        names(&project),
        [
            "new a/box-loose",
            "new a/box-tight",
            "new a/cup-loose",
            "failed a/cup-tight"
        ]
    );
}

#[test]
fn mistakes_in_for_each_are_named() {
    let project = Project::new();
    project
        .write("parts/a/box.txt", "1")
        .write("parts/b/box.txt", "1");
    for (name, keys) in [
        ("both", "for_each: {part: parts/a/*}\nmatrix: {part: [a]}"),
        ("clash", "for_each: {part: parts/**/*.txt}"),
        ("folder", "for_each: {part: part/*.txt}"),
        ("none", "for_each: {part: [parts/a/*, parts/*.stl]}"),
        ("shape", "for_each: parts/*.txt"),
        ("unused", "for_each: {stl: parts/a/*}"),
    ] {
        project.write(
            &format!("cases/{name}.yaml"),
            format!("output: {{of: '{{part}}'}}\n{keys}"),
        );
    }
    project.goldpath(&["run"]).exits(2).matches_transcript();
}
