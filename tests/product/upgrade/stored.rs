//! The project as each format really stored it.

use super::*;

const NOT_TOLD: &str = "goldpath now reads the stored project otherwise than when its format was \
                        new. Add a revision, as tests/stored/README.md says.";

#[test]
fn what_any_release_stored_passes_and_is_left_alone() {
    let outgrown = outgrown();
    let may_stop = ["passed", "failed", "error"];
    assert!(outgrown.values().all(|it| may_stop.contains(&it.as_str())));
    for format in 1..=current_format() {
        let teams = [stored(format), stored(format).map(without_signers)];
        for team in teams.into_iter().flatten() {
            protect(&team);
            let before = files(&team.path("snapshots"));
            let cases = before.keys().filter(|it| it.ends_with(".snap")).count();
            for args in [&[][..], &["--ci"], &["--ci", "--base", "main"]] {
                let ran = team.goldpath(&[&["run", "--format", "json"], args].concat());
                let ran = ran.json()["cases"].take();
                assert_eq!(ran.as_array().unwrap().len(), cases);
                for case in ran.as_array().unwrap() {
                    let listed = outgrown.get(case["name"].as_str().unwrap());
                    let status = listed.map_or("passed", String::as_str);
                    assert_eq!(
                        case["status"], status,
                        "format {format}. {NOT_TOLD}\n{case:#}"
                    );
                }
            }
            assert!(files(&team.path("snapshots")) == before, "format {format}");
        }
    }
}

/// A current snapshot is held to the letter, so this fails on any change of reading.
#[test]
fn the_current_format_has_stored_every_case_as_this_build_would() {
    let format = current_format();
    let folder = format!("tests/stored/format-{format}");
    assert!(
        bundled(&folder).is_dir(),
        "no {folder}: run tests/stored/store.sh"
    );
    let Some(team) = stored(format).map(without_signers) else {
        return;
    };
    let (mut cases, outgrown) = (files(&bundled("tests/stored/project/cases")), outgrown());
    cases.retain(|file, _| !outgrown.contains_key(file.trim_end_matches(".yaml")));
    assert!(files(&team.path("cases")) == cases, "{NOT_TOLD}");
    let ran = team.goldpath(&["run", "--ci"]);
    assert_eq!(ran.code, Some(0), "{NOT_TOLD}\n{ran}");
}

/// An old snapshot lets goldpath's own figures move. The bundled ones are there to hold them.
#[test]
fn no_bundled_case_leans_on_being_old() {
    let root = bundled("");
    let args = [
        "run",
        "--ci",
        "--format",
        "json",
        "--root",
        root.to_str().unwrap(),
    ];
    let cases = Project::new().goldpath(&args).json()["cases"].take();
    assert!(cases[0].is_object());
    for case in cases.as_array().unwrap() {
        let fix = "if that is meant, delete its snapshot, then run and accept it";
        assert!(
            case["upgrade"].is_null(),
            "{}: {:#}\n{fix}",
            case["name"],
            case["upgrade"]
        );
    }
}

#[test]
fn a_signed_change_of_signers_still_counts() {
    for team in (1..=current_format()).filter_map(signed) {
        let chain = format!("{SIGNERS}.approvals");
        let (list, approvals) = (team.read(SIGNERS), team.read(&chain));
        team.write(SIGNERS, list.split_inclusive('\n').next().unwrap());
        team.remove(&chain);
        protect(&team);
        team.write(SIGNERS, list);
        let gate = || team.gate_with(&["cases/output-csv.yaml"]);
        gate().exits(1);
        team.write(&chain, approvals);
        gate().exits(0);
    }
}

#[test]
fn a_real_change_is_a_change_and_its_approval_is_current() {
    let Some(team) = stored(1) else { return };
    add_signer(&team);
    protect(&team);
    let untouched = team.read("snapshots/marlin-p.snap");
    team.edit("fixtures/rrf-m83.gcode", "X40", "X41");
    team.edit("fixtures/poses.csv", "700,0,0", "700.05,0,0");
    team.edit("fixtures/joints.csv", "\n90,0", "\n450,0");
    team.edit(
        "cases/ik.yaml",
        "joint_step\n",
        "[joint_step, joint_limits]\n",
    );
    team.edit("fixtures/plan.json", "12.5", "13");
    team.edit("fixtures/arm.urdf", "</robot>", "</robot>\n");
    team.edit(
        "cases/srdf-xacro-macro.yaml",
        "expect_failure: clearance\n",
        "",
    );
    team.edit("cases/srdf-xacro-macro.yaml", "elbow: 2", "elbow: 0");
    team.edit("cases/srdf-xacro-macro.yaml", "0.01", "-1");
    let changed = [
        "rrf-m83",
        "fk-poses",
        "ik",
        "output-json",
        "srdf-xacro-macro",
    ];
    for name in changed {
        let case = run(&team, name, &[], "changed");
        assert!(case["change"]["output"].is_object(), "{case:#}");
    }
    team.accept("me").exits(0);
    team.gate().exits(0);
    let format = current_format();
    for name in changed {
        assert_eq!(
            format_of(&team.read(&format!("snapshots/{name}.snap"))),
            format
        );
    }
    assert_eq!(team.read("snapshots/marlin-p.snap"), untouched);
}

#[test]
fn an_old_pending_snapshot_can_still_be_accepted() {
    let Some(team) = unsigned(1) else { return };
    as_if_stored(&team, "output-csv", "csv, 4 rows", "csv, 3 rows");
    let snapshot = "snapshots/output-csv.snap";
    fs::rename(team.path(snapshot), team.path(&format!("{snapshot}.new"))).unwrap();
    team.goldpath(&["accept", "--all"]).exits(0);
    assert_eq!(format_of(&team.read(snapshot)), current_format());
    run(&team, "output-csv", &[], "passed");
}

#[test]
fn a_lost_golden_is_written_again_with_no_approval() {
    let Some(team) = signed(1) else { return };
    team.remove("snapshots/goldens");
    assert_eq!(
        run(&team, "output-csv", &[], "unapproved")["pending"],
        false
    );
    run(&team, "output-csv", &[], "passed");
}

#[test]
fn a_newer_snapshot_asks_for_an_upgrade_and_is_never_replaced() {
    let format = current_format();
    let Some(team) = signed(format) else { return };
    team.edit("fixtures/plan.json", "12.5", "13");
    run(&team, "output-json", &[], "changed");
    let pending = team.read("snapshots/output-json.snap.new");
    let title = |format| format!("snapshot, format {format}\n");
    let newer = title(format + 1) + "\nsomething new:\n  yes\n";
    as_if_stored(&team, "output-json", &title(format), &newer);
    let snapshot = team.read("snapshots/output-json.snap");
    let asks_for_upgrade = || {
        let case = run(&team, "output-json", &[], "unapproved");
        assert_eq!(case["pending"], false);
        let help = format!("upgrade goldpath; this one reads up to format {format}");
        assert_eq!(case["error"]["help"], help);
    };
    asks_for_upgrade();

    team.write("snapshots/output-json.snap.new", pending);
    for command in [
        &["accept", "--all"][..],
        &["sign", "--all", "--key", &team.key("me")],
        &["prune"],
    ] {
        team.goldpath(command).exits(2).says("upgrade goldpath");
    }
    team.remove(SIGNERS)
        .goldpath(&["accept", "--all"])
        .exits(2)
        .says("upgrade goldpath");
    assert_eq!(team.read("snapshots/output-json.snap"), snapshot);

    team.edit("cases/output-json.yaml", "tolerance", "a_later_key");
    asks_for_upgrade();
}

#[test]
fn a_known_reference_failure_of_format_3_needs_no_new_approval() {
    let project = Project::new();
    for (job, name) in [("three-perimeters", "a"), ("thinner-layers", "b")] {
        let file = format!("tests/product/explanations/jobs/{job}.gcode");
        project.copy(bundled(&file), name);
    }
    let case = "slice: {gcode: b, reference: a}\nexpect_failure: reference\n";
    project.write("cases/a.yaml", case).approve();
    let snapshot = project.read("snapshots/a.snap");
    let known = snapshot.lines().find(|it| it.starts_with("  reference: "));
    // As a build of format 3 stored it.
    let earlier = "  reference: 3.123852 mm; in outside the layers, layers 2-26";
    project.edit("snapshots/a.snap", known.unwrap(), earlier);
    project.goldpath(&["run", "--ci"]).exits(1);
    let title = format!("format {}", current_format());
    project.edit("snapshots/a.snap", &title, "format 3");
    project.goldpath(&["run", "--ci"]).exits(0);
}

#[test]
fn a_checkout_with_windows_line_ends_passes() {
    let Some(team) = signed(current_format()) else {
        return;
    };
    protect(&team);
    for (name, bytes) in files(team.root()) {
        // What git's `core.autocrlf` leaves alone.
        if !name.starts_with(".git") && !bytes.contains(&0) && !bytes.contains(&b'\r') {
            let lines = Vec::from_iter(bytes.split(|byte| *byte == b'\n'));
            team.write(&name, lines.join(&b"\r\n"[..]));
        }
    }
    team.gate().exits(0);
}
