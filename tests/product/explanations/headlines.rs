//! The headline of a changed toolpath, where a small fault could stand in for a large one.

use crate::project::Project;

/// A square of 20 mm in each of five layers, with a retraction before it.
fn squares() -> String {
    let layer = |n: u32| {
        format!(
            ";LAYER:{n}\nG1 E-2 F1800\nG0 X5 Y5 Z{n} F6000\nG0 X0 Y0\nG1 E2 F1800\n;in {n}\n\
             G1 X20 E1\nG1 Y20 E1\nG1 X0 E1\nG1 Y0 E1\n"
        )
    };
    let layers = String::from_iter((1..=5).map(layer));
    format!("G21\nG90\nM83\nG0 X0 Y0 Z0.5 F6000\n;start\n{layers};end\nM104 S0\n")
}

/// Three passes around a square, each 1 mm deeper.
fn pocket() -> String {
    let pass = |n: u32| format!("G0 Z5\nG1 Z-{n} F100\nG1 X20 F800\nG1 Y20 ;{n}\nG1 X0\nG1 Y0\n");
    let passes = String::from_iter((1..=3).map(pass));
    format!("G21 G90 G17\nM3 S9000\nG0 X0 Y0\n{passes}G0 Z5\nM30\n")
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

#[track_caller]
fn is_told([old, new]: [&str; 2], says: &[&str], sorts: &[&str]) {
    let project = Project::new();
    project.write("old", old).write("new", new);
    let ran = project.goldpath(&["diff", "old", "new", "--format", "json"]);
    let json = ran.exits(1).json();
    let headline = json["message"].as_str().unwrap();
    assert!(says.iter().all(|it| headline.contains(it)), "{headline}");
    let names = json["sorts"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(names.map(|it| &it["name"])),
        sorts,
        "{headline}"
    );
}

#[test]
fn the_largest_command_is_named_and_so_is_one_that_turns_something_off() {
    let with = |[early, late]: [&str; 2]| edited(&squares(), &[(";in 2", early), (";in 4", late)]);
    for (old, new, says) in [
        (["", ""], ["M104 S201", "M104 S300"], "`M104 S300` is added"),
        (["", ""], ["M104 S201", "M104 S0"], "`M104 S0` is added"),
        (["G4 P1", "G4 P600000"], ["", ""], "`G4 P600000` is gone"),
        (
            ["M106 S0", "M106 S255"],
            ["M106 S2", "M106 S10"],
            "`M106 S10` instead of `M106 S255`",
        ),
        (
            ["M104 S200", "M104 S200 T0"],
            ["M104 S205", "M104 S200 T1"],
            "`M104 S200 T1` instead",
        ),
    ] {
        is_told([&with(old), &with(new)], &[says], &["commands"]);
    }
}

#[test]
fn of_many_added_commands_the_largest_comes_first_and_none_loses_its_value() {
    let added = "M140 S60\nM141 S40\nM104 S300\nM220 S101\nM109 S0";
    let new = edited(&squares(), &[(";in 2", added)]);
    let says = ["differ; `M104 S300` is added", "`M109 S0` is added"];
    is_told([&squares(), &new], &says, &["commands"]);
}

#[test]
fn an_added_layer_is_held_against_all_of_the_other_job() {
    let layer = ";LAYER:6\nG1 E-2 F1800\nG0 X5 Y5 Z6 F6000\nG0 X0 Y0\nG1 E2 F1800\n\
                 G1 X20 E1\nG1 Y20 E1\nG1 X0 E1\nG1 Y0 E1\n";
    for (edit, says, sort) in [
        (("E2", "E2"), "1 layer added", None),
        (
            ("G0 X5", "G0 X900"),
            "travel up to 880 mm off",
            Some("travel"),
        ),
        (
            ("G0 X0", "G0 Z2\nG0 Z6\nG0 X0"),
            "travel up to 3 mm off",
            Some("travel"),
        ),
        (
            ("G1 E2", "G1 E82"),
            "on the spot is 80, not 0",
            Some("flow"),
        ),
        (
            (
                "G1 X20 E1\nG1 Y20 E1\nG1 X0 E1",
                "G1 X60 E3\nG1 Y20 E1\nG1 X0 E3",
            ),
            "beads up to 40 mm off",
            Some("geometry"),
        ),
    ] {
        let new = edited(&squares(), &[(";end\n", &edited(layer, &[edit]))]);
        let sorts = Vec::from_iter(["layers"].into_iter().chain(sort));
        is_told([&squares(), &new], &[says], &sorts);
    }
}

#[test]
fn a_little_travel_hides_no_blob_and_no_loss_of_retractions() {
    let aside = ("X5 Y5 Z3", "X5.1 Y5 Z3");
    let with_blob = edited(&squares(), &[("G1 Y20", "G1 E5\nG1 Y20")]);
    for (old, edits, says) in [
        (&squares(), [aside, (";start", "G1 E50")], "is 50, not 0"),
        (
            &squares(),
            [aside, (";end", "G1 E50\nG1 E-60")],
            "is 50, not 0",
        ),
        (
            &with_blob,
            [aside, ("G1 Y0", "G1 E5\nG1 Y0")],
            "is 10, not 5",
        ),
    ] {
        is_told([old, &edited(old, &edits)], &[says], &["flow", "travel"]);
    }
    let new = edited(&squares(), &[aside, ("E-2 ", ""), ("E2 ", "")]);
    is_told(
        [&squares(), &new],
        &["no retraction, where there were 5"],
        &["travel"],
    );
}

#[test]
fn a_raft_lifts_the_part_by_its_whole_height() {
    let layer = |size: u32, z: f64| {
        format!(";LAYER:{z:.0}\nG0 X0 Y0 Z{z:.1} F900\nG1 X{size} E{size}\nG1 Y{size} E{size}\n")
    };
    let job = |raft: u32, first: u32, lift: f64| {
        let raft = (1..=raft).map(|n| layer(50, n.into()));
        let part = (1..=8).map(|n| layer(if n == 1 { first } else { 20 }, f64::from(n) + lift));
        format!("G21\nG90\nM83\n{}", String::from_iter(raft.chain(part)))
    };
    let says = [
        "2 layers added (layers 1-2",
        "8 layers moved by 2.3 mm in Z",
    ];
    is_told(
        [&job(0, 21, 0.0), &job(2, 20, 2.3)],
        &says,
        &["layers", "geometry", "travel"],
    );
}

#[test]
fn a_milled_job_is_told_by_what_changed_in_it() {
    let deeper = edited(&pocket(), &[("Z-3", "Z-13")]);
    is_told(
        [&pocket(), &deeper],
        &["moved by -10 mm in Z"],
        &["layers", "travel"],
    );
    let rapid = edited(&pocket(), &[("G1 Y20 ;3", "G0 Y20")]);
    let says = ["a rapid move instead of a feed move"];
    is_told([&pocket(), &rapid], &says, &["geometry", "feed", "travel"]);
    let holes = |shift: f64| {
        let hole = |n: u32| format!("G81 X{} Y0 Z-5 R2 F100\n", f64::from(10 * n) + shift);
        let holes = String::from_iter((0..4).map(hole));
        format!("G21 G90 G17\nM3 S9000\nG0 X0 Y0 Z5\n{holes}G80\nM30\n")
    };
    let says = ["beads up to 0.1 mm off", "travel up to 0.1 mm off"];
    is_told([&holes(0.0), &holes(0.1)], &says, &["geometry", "travel"]);
}

#[test]
fn lines_that_lie_on_others_by_chance_are_in_no_other_order() {
    let job = |shift: u32| {
        let line = |x: u32| format!("G0 X{} Y0\nG1 X{} E1\n", x + shift, x + shift + 10);
        let lines = String::from_iter([24, 0, 36, 12].map(line));
        format!("G21\nG90\nM83\n;LAYER:0\nG0 Z1 F900\n{lines}")
    };
    is_told([&job(0), &job(3)], &["3 mm off"], &["geometry", "travel"]);
}

#[test]
fn a_move_from_an_unknown_position_is_told_beside_another_change() {
    let old = edited(&pocket(), &[("G1 Z-3", "G55\nG0 X0 Y0\nG1 Z-3")]);
    let new = edited(&old, &[("G55\nG0 X0 Y0", "G55"), ("F800", "F880")]);
    is_told([&old, &new], &["+10.0%", "X and Y"], &["feed", "travel"]);
}
