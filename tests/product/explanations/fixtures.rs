//! What changed in a fixture, from the approved version in git.

use super::*;
use crate::signing::team::Team;

fn drawn() -> Project {
    let joints = "{random: {seed: 1, count: 50}}";
    arm(
        "fk",
        &format!("robot: {{urdf: arm.urdf}}, joints: {joints}, against: {FORMULA}"),
    )
}

/// A case whose output stays the same, whatever becomes of the fixture `name`.
fn pinning(name: &str, content: &str) -> Option<Team> {
    let keys = format!("of: {{run: [git, config, user.name], inputs: {{it: {name}}}}}");
    let team = Team::around(arm("output", &keys))?;
    team.git(&["config", "user.name", "test"]);
    team.write(name, content).approve();
    team.commit();
    Some(team)
}

fn message(project: &Project) -> String {
    project.expect("changed")["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_limit_that_moves_the_drawn_poses_is_named() {
    let Some(team) = Team::around(drawn()) else {
        return;
    };
    team.approve();
    team.commit()
        .edit("arm.urdf", r#"upper="2""#, r#"upper="2.5""#);
    let reports = [
        "run",
        "--markdown",
        "run.md",
        "--html",
        "run.html",
        "--junit",
        "run.xml",
    ];
    team.goldpath(&reports).exits(1).matches_transcript();
    team.review(&[], "s\n").exits(0).matches_transcript();
    let json = team.expect("changed")["change"]["lines"].to_string();
    for report in [
        json,
        team.read("run.md"),
        team.read("run.html"),
        team.read("run.xml"),
    ] {
        assert!(
            report.contains("joint elbow, limit: upper 2 → 2.5"),
            "{report}"
        );
    }
}

#[test]
fn each_sort_of_edit_is_told_and_the_largest_is_not_lost_among_many() {
    let spheres = |radius: &dyn Fn(usize) -> f64| {
        let sphere = |it| {
            format!(
                "<collision><geometry><sphere radius='{}'/></geometry></collision>\n",
                radius(it)
            )
        };
        let link = format!(
            "<link name='hand'>\n{}</link>",
            String::from_iter((0..60).map(sphere))
        );
        ARM.replace(r#"<link name="hand"/>"#, &link)
    };
    let Some(team) = pinning("arm.urdf", &spheres(&|_| 0.01)) else {
        return;
    };
    team.write(
        "arm.urdf",
        spheres(&|it| if it == 47 { 0.5 } else { 0.011 }),
    )
    .edit("arm.urdf", r#"value="2""#, r#"value="20""#)
    .edit(
        "arm.urdf",
        r#""0.4 0 0""#,
        r#""0.403 0.004 0" rpy="0 0 0.1""#,
    )
    .edit("arm.urdf", r#""0.3 0 0""#, r#""0.30 0 0""#)
    .edit(
        "arm.urdf",
        r#""wrist" type="revolute""#,
        r#""wrist" type="continuous""#,
    )
    .edit("arm.urdf", r#"<link name="fore"/>"#, "<!-- no forearm -->");
    team.goldpath(&["run"]).exits(1).matches_transcript();
}

#[test]
fn an_srdf_tells_its_pairs_and_other_text_its_lines() {
    let pair = |a, b| format!("<disable_collisions link1='{a}' link2='{b}' reason='Never'/>\n");
    let srdf = |pairs: [String; 2]| format!("<robot>\n{}</robot>\n", pairs.concat());
    let Some(team) = pinning("arm.srdf", &srdf([pair("a", "b"), pair("a", "c")])) else {
        return;
    };
    team.write("arm.srdf", srdf([pair("a", "b"), pair("b", "d")]));
    team.goldpath(&["run"]).exits(1).matches_transcript();
    team.write(
        "arm.srdf",
        srdf([pair("a", "b"), pair("a", "c")]).replace('\'', "\""),
    );
    assert_eq!(
        message(&team),
        "fixture arm.srdf changed: only the layout of its XML"
    );

    let settings = |value: &dyn Fn(usize) -> usize| {
        String::from_iter((0..40).map(|it| format!("speed_{it} = {}\n", value(it))))
    };
    let Some(team) = pinning("print.ini", &settings(&|_| 100)) else {
        return;
    };
    team.write(
        "print.ini",
        settings(&|it| if it == 33 { 6000 } else { 101 }) + "brim = on\n",
    );
    team.goldpath(&["run"]).exits(1).matches_transcript();
}

#[test]
fn the_approved_version_is_the_one_with_the_hash_wherever_git_has_it() {
    let Some(team) = pinning("a.txt", "gap 1\n") else {
        return;
    };
    let is_by = |by: u32| {
        let message = message(&team);
        assert!(
            message.contains(&format!("1 number changed by {by} ")),
            "{message}"
        );
    };
    // In the history, under many later versions.
    for gap in 2..40 {
        team.write("a.txt", format!("gap {gap}\r\n"));
        team.commit();
    }
    is_by(38);
    // Only in the index.
    team.write("a.txt", "gap 100\n").approve();
    team.git(&["add", "a.txt"]);
    team.write("a.txt", "gap 107\n");
    is_by(7);
    // Under the name that it had.
    team.git(&["commit", "-qm", "stage"]);
    team.git(&["mv", "a.txt", "b.txt"]);
    team.edit(CASE, "a.txt", "b.txt");
    is_by(7);
    // In a repository of its own, as a submodule is.
    team.git(&["init", "-q", "parts"]);
    team.write("parts/c.txt", "gap 200\n")
        .edit(CASE, "b.txt", "parts/c.txt")
        .approve();
    team.git(&["-C", "parts", "add", "c.txt"]);
    team.write("parts/c.txt", "gap 203\n");
    is_by(3);
}

#[test]
fn where_git_lacks_the_approved_version_no_other_stands_in() {
    let Some(team) = pinning("a.txt", "gap 1\n") else {
        return;
    };
    team.write("a.txt", "gap 500\n").approve();
    team.write("a.txt", "gap 2\n");
    team.goldpath(&["run"]).exits(1).matches_transcript();
    let project = drawn();
    project.approve().edit("arm.urdf", "toy", "arm");
    project
        .goldpath(&["run"])
        .exits(1)
        .says("the approved version was not found in git");
}

#[test]
fn a_folder_tells_each_of_its_files() {
    let Some(team) = pinning("parts/arm.urdf", ARM) else {
        return;
    };
    team.write("parts/old.txt", "a")
        .write("parts/a b/gap.txt", "gap 1\n");
    team.edit(CASE, "parts/arm.urdf", "parts").approve();
    team.commit().git(&["mv", "parts/old.txt", "parts/new.txt"]);
    team.commit();
    team.edit("parts/arm.urdf", "0.03", "0.05")
        .write("parts/a b/gap.txt", "gap 4\n");
    team.goldpath(&["run"]).exits(1).matches_transcript();
    // With a file that git never had.
    team.write("parts/untracked.txt", "b").approve();
    team.write("parts/untracked.txt", "c");
    team.goldpath(&["run"])
        .exits(1)
        .says("the approved version was not found in git");
}

#[test]
fn the_command_that_is_offered_shows_the_change() {
    let Some(team) = pinning("parts/a.txt", &"old\n".repeat(50)) else {
        return;
    };
    team.write("parts/a.txt", "new\n".repeat(50));
    let ran = team.goldpath(&["run"]);
    let command = ran.stdout.split("(`git ").nth(1).unwrap().split('`').next();
    let diff = team.git(&Vec::from_iter(command.unwrap().split(' ')));
    assert_eq!(
        ["\n-old", "\n+new"].map(|it| diff.matches(it).count()),
        [50; 2]
    );
}

#[test]
fn a_json_fixture_is_aligned_like_an_output() {
    let old = r#"{"points": [[1, 2], [3, 4], [5, 6]], "speed": 100}"#;
    let Some(team) = pinning("job.json", old) else {
        return;
    };
    team.write(
        "job.json",
        old.replace("[[", "[[0, 9], [").replace("100", "9000"),
    );
    let message = message(&team);
    let says = [
        "1 item with 2 values added at points[0]",
        "1 number changed by 8900",
    ];
    assert!(says.iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn no_file_of_a_folder_is_left_out() {
    let keys = "of: {run: [git, config, user.name], inputs: {it: parts}}";
    let Some(team) = Team::around(arm("output", keys)) else {
        return;
    };
    team.git(&["config", "user.name", "test"]);
    let write = |size: &dyn Fn(u32) -> u32| {
        for n in 10..35 {
            team.write(&format!("parts/{n}.txt"), format!("size {}\n", size(n)));
        }
    };
    write(&|_| 100);
    team.approve();
    team.commit();
    write(&|n| if n == 34 { 2800 } else { 101 });
    assert_eq!(message(&team), "fixture parts changed: 25 of its files");
    let lines = team.expect("changed")["change"]["lines"].to_string();
    assert!(
        lines.contains("34.txt (1 number changed by 2700"),
        "{lines}"
    );
}
