//! Inputs that are commands.

use super::{counting, needing, runs};
use crate::project::{GOLDPATH, Project, Ran, assert_says, check};

const STAGE: &str = "{run: [sh, gen.sh, a]}";

#[test]
fn equal_stages_run_once_in_a_run_and_again_in_the_next() {
    let project = counting();
    for name in 0..12 {
        project.write(&format!("cases/{name}.yaml"), needing(STAGE));
    }
    let nested = "{run: [cat, '{x}', '{y}'], inputs: {x: {run: [sh, gen.sh, a]}, y: {run: [sh, gen.sh, a]}}}";
    project
        .write("cases/nested.yaml", needing(nested))
        .write("cases/own.yaml", format!("output: {{of: {STAGE}}}"))
        .write("tmp/.keep", "");
    for jobs in ["8", "1"] {
        Ran::of(
            project
                .command(GOLDPATH)
                .args(["run", "-j", jobs])
                .env("TMPDIR", project.path("tmp")),
        )
        .exits(1)
        .says("14 new");
        assert_eq!(runs(&project), 1);
        assert_eq!(project.path("tmp").read_dir().unwrap().count(), 1);
    }
    assert!(
        project
            .read("snapshots/nested.snap.new")
            .contains("text, 2 lines")
    );
    project.goldpath(&["accept", "--all"]).exits(0);
    assert_eq!(runs(&project), 0);
    project.edit("gen.sh", "made", "built");
    project.goldpath(&["run"]).exits(1).says("14 changed");
}

#[test]
fn stages_that_differ_in_anything_each_run() {
    let project = counting();
    project.write("x.txt", "1").write("y.txt", "1");
    let stages = [
        "run: [sh, gen.sh, a]",
        "run: [sh, gen.sh, b]",
        "run: [sh, gen.sh, a], env: {MODE: fast}",
        "run: [sh, gen.sh, a], env: {MODE: slow}",
        "run: [sh, gen.sh, a], inputs: {i: x.txt}",
        "run: [sh, gen.sh, a], inputs: {i: y.txt}",
        "run: [sh, gen.sh, a], inputs: {i: {run: [echo, 1]}}",
        "run: [sh, gen.sh, a], inputs: {i: {run: [echo, 2]}}",
        "run: [sh, gen.sh, a], isolate_home: true",
        "run: [sh, gen.sh, a], cores: 1",
        "run: [sh, gen.sh, a], timeout: 1 min",
    ];
    for (name, stage) in stages.iter().enumerate() {
        project.write(
            &format!("cases/{name}.yaml"),
            needing(&format!("{{{stage}}}")),
        );
    }
    project.write(
        "cases/renamed.yaml",
        needing("{run: [sh, gen.sh, a], inputs: {other: x.txt}}"),
    );
    project.goldpath(&["run", "-j", "8"]).exits(1);
    assert_eq!(runs(&project), stages.len());
    assert!(project.read("snapshots/3.snap.new").contains("made a slow"));
}

#[test]
fn a_file_that_goldpath_hands_over_counts_by_its_content() {
    let project = counting();
    project.write(
        "cases/a.yaml",
        "matrix: {seed: {a: 1, b: 1, c: 2}}\ntransform:\n  points: {random: {seed: '{seed}', count: 5}}\n  result:\n    \
         run: [cat, '{p}']\n    inputs: {p: {run: [sh, -c, 'echo >> runs; cat $0', '{points}']}}\n    units: {length: mm}",
    );
    project.goldpath(&["run"]).exits(1).says("3 new");
    assert_eq!(runs(&project), 2);
}

#[test]
fn a_stages_argv_and_fixtures_are_pinned_in_every_case() {
    let project = Project::new();
    project.write("data.txt", "1\nunread\n").write(
        "stage.yaml",
        "run: [head, -n, 1, '{data}']\ninputs: {data: data.txt}",
    );
    for name in ["a", "b"] {
        project.write(
            &format!("cases/{name}.yaml"),
            needing("{extends: stage.yaml}"),
        );
    }
    project.approve().edit("data.txt", "unread", "other");
    project
        .goldpath(&["run"])
        .exits(1)
        .says("2 changed")
        .says("fixture data.txt changed");
    project.approve().edit("stage.yaml", "-n, 1", "-n1");
    project
        .goldpath(&["run"])
        .exits(1)
        .says("2 changed")
        .says("output.of.inputs.job.run");
}

#[test]
fn a_stage_that_fails_is_told_once_and_fails_every_case_that_needs_it() {
    let project = counting();
    project.write("gen.sh", "echo >> runs; echo 'no such profile' >&2; exit 3");
    for name in ["a", "b", "d"] {
        project.write(&format!("cases/{name}.yaml"), needing(STAGE));
    }
    project.write("cases/c.yaml", needing("{run: [echo, fine]}"));
    project.goldpath(&["run"]).exits(2).matches_transcript();
    assert_eq!(runs(&project), 1);
    let report = project.goldpath(&["run", "--format", "json"]).json();
    assert_eq!(report["cases"][3]["status"], "error");
    assert_says(
        &report["cases"][3]["message"],
        "cases/d.yaml:5:7: the stage `job`: `sh` failed with exit status 3",
    );
}

#[test]
fn repeatable_runs_the_stages_again() {
    let project = counting();
    project.write("cases/a.yaml", needing(STAGE) + "  checks: {repeatable: 3}");
    assert_eq!(
        check(&project.expect("new"), "repeatable")["status"],
        "passed"
    );
    assert_eq!(runs(&project), 3);
    project.write(
        "gen.sh",
        "echo >> runs; echo \"G1 X$(grep -c ^ runs) F100\"",
    );
    assert_says(
        &project.expect("failed")["message"],
        "run 2 differs from run 1",
    );
    project.edit("cases/a.yaml", "output:\n  of", "slice:\n  toolpath");
    assert_says(&project.expect("failed")["message"], "3 runs differ");
}

#[test]
fn a_reference_is_never_the_very_run_of_the_output() {
    let project = counting();
    project
        .write("gen.sh", "echo >> runs; wc -l < runs")
        .write(
            "cases/a.yaml",
            format!("output: {{of: {STAGE}, reference: {STAGE}}}"),
        )
        .write("cases/b.yaml", needing(STAGE));
    project.goldpath(&["run"]).exits(1).says("1 failed");
}

#[test]
fn no_command_can_spoil_a_result_for_another() {
    let project = counting();
    project
        .write("gen.sh", "echo made > \"$1/job.src\"; echo data > \"$1/job.dat\"")
        .write("use.sh", "cat \"$1\" \"${1%.src}.dat\"; echo spoilt | tee \"$1\" > \"${1%.src}.dat\"")
        .write(
            "cases/a.yaml",
            "matrix: {n: [1, 2, 3]}\noutput:\n  of:\n    run: [sh, use.sh, '{job}', '{n}']\n    \
             inputs: {job: {run: [sh, gen.sh, '{dir}'], output: '{dir}/*.src'}}\n  reference: right.txt",
        )
        .write("right.txt", "made\ndata\n");
    project.goldpath(&["run", "-j", "1"]).exits(1).says("3 new");
}

#[test]
fn mistakes_in_a_stage_point_at_it() {
    let project = Project::new();
    for (name, stage) in [
        ("dialect", "{run: [echo, a], dialect: marlin}"),
        ("extension", "{run: [echo, a], extension: .stl}"),
        (
            "fixture",
            "{run: [cat, '{ini}'], inputs: {ini: printer.ini}}",
        ),
        ("placeholder", "{run: [cat, '{stl}']}"),
        ("program", "{run: [no-such-slicer]}"),
    ] {
        project.write(&format!("cases/{name}.yaml"), needing(stage));
    }
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn a_stage_can_name_the_extension_of_its_result() {
    let project = Project::new();
    let stage = "{run: [sh, -c, 'echo a > \"$0\"', '{out}'], extension: stl}";
    project
        .write("cases/a.yaml", needing(stage).replace("cat", "basename"))
        .expect("new");
    assert!(project.read("snapshots/a.snap.new").contains("| out.stl"));
}

#[test]
fn each_case_names_shared_standard_output_by_its_own_extension() {
    let project = counting();
    let case = needing("{run: [sh, gen.sh, a], extension: '{type}'}").replace("cat", "basename");
    project.write(
        "cases/a.yaml",
        format!(
            "matrix: {{type: [obj, stl]}}\n{case}  checks: {{values: {{'out.(.*)': '{{type}}'}}}}"
        ),
    );
    project.goldpath(&["run"]).exits(1).says("2 new");
    assert_eq!(runs(&project), 1);
}

#[test]
fn a_source_whose_output_lies_in_a_common_folder_always_runs() {
    let project = counting();
    let command = "{run: [sh, -c, 'sh gen.sh a > job.txt'], output: job.txt}";
    project
        .write("cases/a.yaml", format!("output: {{of: {command}}}"))
        .write("cases/b.yaml", needing(command));
    project.goldpath(&["run"]).exits(1).says("2 new");
    assert_eq!(runs(&project), 2);
}

#[test]
fn a_stage_or_a_rewritten_input_may_have_the_name_of_for_each() {
    let project = Project::new();
    project.write("jobs/a.txt", "1\n");
    for command in [
        "{run: [cat, '{job}'], inputs: {job: {run: [sed, s/1/2/, '{job}']}}}",
        "{run: [sh, -c, 'echo 2 > \"$0\"', '{job}'], inputs: {job: '{job}'}, in_place: job}",
    ] {
        project.write(
            "cases/a.yaml",
            format!("for_each: {{job: jobs/*}}\noutput: {{of: {command}, reference: '{{job}}'}}"),
        );
        assert_says(
            &project.expect("failed")["message"],
            "1 number changed by 1",
        );
    }
}

#[test]
fn a_generated_part_counts_with_the_files_beside_it() {
    let project = Project::new();
    project
        .write("gen.sh", "echo solid > \"$1\"; echo \"G1 X$2 F100\" > \"$1.side\"")
        .write("a.gcode", "G1 X1 F100")
        .write(
            "cases/a.yaml",
            "matrix: {n: [1, 2]}\nslice:\n  stl: {run: [sh, gen.sh, '{out}', '{n}']}\n  reference: a.gcode\n  \
             toolpath: {run: [cat, '{job}'], inputs: {job: {run: [cat, '{stl}.side']}}}",
        );
    project.goldpath(&["run"]).exits(1).says("1 new, 1 failed");
}
