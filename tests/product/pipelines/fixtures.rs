//! `in_place`, and commands that write where they should only read.

use super::{counting, needing, runs};
use crate::project::{Project, assert_says};

fn rewriting(script: &str, keys: &str) -> Project {
    let project = Project::new();
    let case = format!(
        "output:\n  of:\n    run: [sh, post.sh, '{{job}}']\n    inputs: {{job: jobs/part.txt}}\n{keys}"
    );
    project
        .write("post.sh", script)
        .write("jobs/part.txt", "first\n")
        .write("cases/a.yaml", case);
    project
}

#[test]
fn a_program_rewrites_a_copy_which_is_the_result() {
    for script in [
        "echo done; basename \"$1\" >> \"$1\"",
        "(cat \"$1\"; basename \"$1\") > \"$1.tmp\"; mv \"$1.tmp\" \"$1\"",
    ] {
        let project = rewriting(script, "    in_place: job");
        project.approve();
        assert!(
            project
                .read("snapshots/a.snap")
                .contains("| first\n  | part.txt")
        );
        assert_eq!(project.read("jobs/part.txt"), "first\n");
        assert_eq!(project.path("jobs").read_dir().unwrap().count(), 1);
        let case = project.write("post.sh", "cat \"$1\"").expect("changed");
        assert_says(&case["warnings"], "left `job` as it was");
    }
}

#[test]
fn each_case_rewrites_its_own_copy_of_a_stage() {
    let project = counting();
    let case = needing("{run: [sh, gen.sh, a]}").replace("cat,", "sh, -c, 'echo {n} >> \"$0\"',");
    project.write(
        "cases/a.yaml",
        format!("matrix: {{n: [x, y]}}\n{case}    in_place: job"),
    );
    project.goldpath(&["run"]).exits(1);
    assert_eq!(runs(&project), 1);
    for name in ["x", "y"] {
        let snapshot = project.read(&format!("snapshots/a/{name}.snap.new"));
        assert!(
            snapshot.contains("text, 2 lines") && snapshot.contains(&format!("| {name}")),
            "{snapshot}"
        );
    }
}

#[test]
fn what_in_place_cannot_mean_is_refused() {
    for (script, keys, cause) in [
        ("", "    in_place: jobs", "did you mean `job`?"),
        (
            "",
            "    in_place: job\n    output: '{dir}/*'",
            "would not be read",
        ),
        (
            "rm \"$1\"",
            "    in_place: job",
            "wrote no output to the file of `in_place`",
        ),
    ] {
        assert_says(&rewriting(script, keys).expect("error")["message"], cause);
    }
    let project = rewriting("", "    in_place: job");
    project.edit("cases/a.yaml", "jobs/part.txt", "jobs");
    assert_says(&project.expect("error")["message"], "`jobs` is not a file");
    project.edit("cases/a.yaml", ", '{job}'", "");
    assert_says(
        &project.expect("error")["message"],
        "is not told where `job` is",
    );
}

#[test]
fn rewriting_the_fixture_itself_is_told_with_its_cure() {
    rewriting("echo M106 >> \"$1\"", "")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn any_altered_fixture_is_an_error_that_names_it() {
    for (script, file) in [
        ("echo other > \"$1\"", "jobs/part.txt"),
        (
            "cp -p \"$1\" old; echo FIRST > \"$1\"; touch -r old \"$1\"",
            "jobs/part.txt",
        ),
        ("echo other > \"$1\"; exit 1", "jobs/part.txt"),
        ("rm \"$1\"", "jobs/part.txt"),
        ("echo made > right.txt", "right.txt"),
        ("echo b > profiles/deep/a.ini", "profiles/deep/a.ini"),
        ("echo b > profiles/new.ini", "profiles/new.ini"),
    ] {
        let project = rewriting(&format!("echo made; {script}"), "  reference: right.txt");
        project
            .write("right.txt", "right\n")
            .write("profiles/deep/a.ini", "a");
        let case = project
            .edit("cases/a.yaml", "inputs: {", "inputs: {profiles: profiles, ")
            .expect("error");
        assert_says(&case["message"], &format!("the fixture `{file}`"));
        assert_eq!(case["pending"], false);
    }
    rewriting("echo first | tee \"$1\"", "").approve();
}

#[test]
fn a_fixture_that_is_found_only_after_the_command_is_guarded_too() {
    let reference = "  reference: {run: [cat, '{all}/a.txt'], inputs: {all: right}}";
    let project = rewriting("echo made | tee right/a.txt", reference);
    assert_says(
        &project.write("right/a.txt", "right\n").expect("error")["message"],
        "the fixture `right/a.txt` was altered",
    );

    let data = |x| format!("DEFDAT job\nDECL POS a={{X {x},Y 0,Z 0,A 0,B 0,C 0}}\nENDDAT\n");
    project
        .write("cases/a.yaml", "slice: {toolpath: {run: [sh, post.sh]}, reference: right/job.src}")
        .write("right/job.src", "DEF job()\nLIN a\nEND\n")
        .write("right/job.dat", data(1))
        .write("new.dat", data(2))
        .write("post.sh", "sleep 0.05; cp new.dat right/job.dat; printf 'DEF job()\\nLIN {X 2,Y 0,Z 0,A 0,B 0,C 0}\\nEND\\n'");
    assert_says(
        &project.expect("new")["warnings"],
        "`right/job.dat` was written while a command ran",
    );
    project.approve().write("new.dat", data(3));
    assert_says(
        &project.expect("error")["message"],
        "the fixture `right/job.dat` was altered",
    );
}

#[test]
fn a_file_that_belongs_to_the_rewritten_one_is_copied_with_it() {
    let project = rewriting(
        "echo more >> \"$2\"; cat \"${1%.txt}.dat\" >> \"$1\"",
        "    in_place: job",
    );
    project
        .write("jobs/part.dat", "data\n")
        .edit("cases/a.yaml", "'{job}'", "'{job}', '{dat}'")
        .edit("cases/a.yaml", "inputs: {", "inputs: {dat: jobs/part.dat, ")
        .expect("new");
    assert!(
        project
            .read("snapshots/a.snap.new")
            .contains("| first\n  | data\n  | more")
    );
    assert_eq!(project.read("jobs/part.dat"), "data\n");
}
