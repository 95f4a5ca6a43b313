//! Ordinary prints and plates from real slicers, with what a user would write for them.

use std::io::{Read, Write};
use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Ran, bundled, check};
use crate::testing::{Random, corpus, program};

fn case(project: &Project, keys: &str) {
    let text = format!("units: {{length: mm}}\ngolden: false\nslice: {{{keys}}}\n");
    project.write("cases/a.yaml", text);
}

fn recorded(name: &str, keys: &str) -> Project {
    let project = Project::new();
    project.copy(bundled(&format!("tests/prints/{name}.stl")), "a.stl");
    project.copy(bundled(&format!("tests/prints/{name}.gcode.gz")), "a.gcode");
    let stl = if keys.contains("parts:") {
        ""
    } else {
        "stl: a.stl,"
    };
    case(&project, &format!("{stl} gcode: a.gcode, {keys}"));
    project
}

fn message(case: &Value, name: &str) -> String {
    check(case, name)["message"].as_str().unwrap().to_owned()
}

#[test]
fn right_jobs_pass_with_the_keys_that_they_need() {
    let copies = "parts: [{stl: a.stl, placement: {xyz: [0, -15, 0]}}, {stl: a.stl, placement: {xyz: [0, 15, 0]}}],";
    for (name, part, outline, more) in [
        (
            "centred",
            "placement: {center: [100, 100]},",
            "",
            "layer_height: 0.2",
        ),
        (
            "cura-adaptive",
            "",
            "cut_at: top,",
            "layer_height: [0.1, 0.3]",
        ),
        ("cura-raft", "", "", "layer_height: 0.2"),
        ("cura-vase", "", "", "layer_height: 0.2"),
        (
            "plate",
            copies,
            "",
            "layer_height: 0.2, fills_mesh: {top: 0.4, bottom: 0.4}",
        ),
        ("prusa-vase", "", "", "layer_height: 0.2"),
        ("support-layer-count", "", "", "layer_count: {part: 20}"),
        ("thin-frame", "", "", "layer_count: 5"),
        ("two-materials", "", "", "layer_count: 5"),
        ("v-notch", "", "closing_radius: 0.049,", "layer_count: 5"),
    ] {
        let (filament, width) = if name.starts_with("cura") {
            (2.85, 0.4)
        } else {
            (1.75, 0.45)
        };
        let checks = |width| {
            format!("checks: {{follows_mesh: {{{outline}{width}}}, clear_travel: true, {more}}}")
        };
        recorded(
            name,
            &format!("{part} filament: {filament}, {}", checks(String::new())),
        )
        .expect("new");
        let status = if name == "thin-frame" {
            "failed"
        } else {
            "new"
        };
        recorded(
            name,
            &format!("{part} {}", checks(format!("bead_width: {width}"))),
        )
        .expect(status);
    }
}

#[test]
fn faults_of_the_kinds_in_public_reports_fail_their_check_alone() {
    let printing = "stl: box.stl, filament: 1.75, checks: {follows_mesh: {}, fills_mesh: {infill: [4%, 30%]}, \
        flow: 15 mm3/s, temperature: {nozzle: [150, 280]}, bed: {min: [0, 0], max: [200, 200]}}";
    let milling = "checks: {spindle: true, rapids_above: 0.5, arcs: 0.005}";
    let [print, pocket] = [("box.gcode", printing), ("pocket.nc", milling)];
    for ((file, keys), right, wrong, failing) in [
        (print, "M109 S210\n", "", "temperature"),
        (print, "G1 F1500", "G1 F18000", "flow"),
        (
            print,
            "Y10.2 E0.32",
            "Y10.2 E7.1",
            "flow follows_mesh fills_mesh",
        ),
        (print, "G1 X19.4 Y19.4 E0.41 F2400\n", "", "fills_mesh"),
        (print, "X25 Y5 ", "X25 Y-2 ", "bed"),
        (pocket, "J-2.0015", "J-2.006", "arcs"),
        (pocket, "X30.004 Y20.003", "X30 Y20", "arcs"),
        (pocket, "G1 Z-2 F200", "G0 Z-2", "rapids_above"),
    ] {
        let project = Project::new();
        project.copy(bundled("tests/prints/box.stl"), "box.stl");
        case(&project, &format!("toolpath: a.gcode, {keys}"));
        let job = std::fs::read_to_string(bundled(&format!("tests/prints/{file}"))).unwrap();
        project.write("a.gcode", &job).expect("new");
        let (before, after) = job.rsplit_once(right).unwrap();
        let case = project
            .write("a.gcode", [before, wrong, after].concat())
            .expect("failed");
        let checks = case["checks"].as_array().unwrap().iter();
        let failed = checks.filter(|it| it["status"] != "passed");
        let names = Vec::from_iter(failed.map(|it| it["name"].as_str().unwrap()));
        assert_eq!(names.join(" "), failing, "{case:#}");
    }
}

#[test]
fn a_failure_names_the_key_that_would_explain_it() {
    for (name, keys, width, hint) in [
        (
            "centred",
            "placement: centered,",
            0.45,
            "`placement: {center: [100 mm, 100 mm]}`",
        ),
        ("cura-adaptive", "", 0.4, "`cut_at: top`"),
        ("plate", "", 0.45, "list each under `parts`"),
        ("thin-frame", "", 0.45, "`filament: 1.75 mm`"),
        ("v-notch", "", 0.45, "`closing_radius: 0.049 mm`"),
    ] {
        let case = recorded(
            name,
            &format!("{keys} checks: {{follows_mesh: {{bead_width: {width}}}}}"),
        )
        .expect("failed");
        let message = message(&case, "follows_mesh");
        assert!(
            message.contains(hint) && message.contains("shifted") == (name == "centred"),
            "{message}"
        );
    }
    let case = recorded("support-layer-count", "checks: {layer_count: 20}").expect("failed");
    assert!(message(&case, "layer_count").contains("`layer_count: {part: 20}`"));
}

#[test]
fn wrong_heights_fail_in_a_vase_on_a_raft_and_in_adaptive_layers() {
    for (name, height) in [
        ("cura-vase", "0.25"),
        ("cura-vase", "0.1"),
        ("cura-raft", "0.25"),
        ("cura-adaptive", "[0.12, 0.3]"),
    ] {
        recorded(name, &format!("checks: {{layer_height: {height}}}")).expect("failed");
    }
}

fn bracket_job() -> String {
    let mut text = String::new();
    let packed = std::fs::File::open(bundled("fixtures/prints/bracket.gcode.gz")).unwrap();
    flate2::read::GzDecoder::new(packed)
        .read_to_string(&mut text)
        .unwrap();
    text
}

/// The bundled case, on this job.
fn bracket(job: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.copy(bundled("cases/prints/bracket.yaml"), "cases/a.yaml");
    project.copy(
        bundled("fixtures/prints/bracket.stl"),
        "fixtures/prints/bracket.stl",
    );
    project.write("fixtures/prints/bracket.gcode.gz", job);
    project
}

/// With the word `letter` of each bead changed, in the layers and features that `is_chosen`.
fn edited(
    job: &str,
    is_chosen: impl Fn(usize, &str) -> bool,
    letter: char,
    edit: impl Fn(f64) -> f64,
) -> String {
    let (mut layer, mut feature) = (0, "");
    let lines = job.lines().map(|line| {
        layer += usize::from(line == ";LAYER_CHANGE");
        feature = line.strip_prefix(";TYPE:").unwrap_or(feature);
        let is_bead = line.starts_with("G1 X") && line.contains(" E") && !line.contains(" E-");
        let word = |word: &str| match word
            .strip_prefix(letter)
            .filter(|_| is_bead && is_chosen(layer, feature))
        {
            Some(number) => format!("{letter}{:.5} ", edit(number.parse().unwrap())),
            None => format!("{word} "),
        };
        String::from_iter(line.split(' ').map(word))
            .trim_end()
            .to_owned()
            + "\n"
    });
    lines.collect()
}

#[test]
fn faults_planted_in_an_ordinary_print_are_found_with_no_golden() {
    let (job, mut random) = (bracket_job(), Random(15));
    bracket(&job).expect("new");
    for _ in 0..4 {
        let [any, of_foot, top] = [
            1 + random.below(50),
            5 + random.below(8),
            47 + random.below(4),
        ];
        let by = [0.2, -0.2][random.below(2)];
        for (name, layer, faulty) in [
            (
                "follows_mesh",
                any,
                edited(
                    &job,
                    |it, name| it == any && name == "External perimeter",
                    'Y',
                    |y| y + by,
                ),
            ),
            (
                "fills_mesh",
                any,
                edited(&job, |it, _| it == any, 'E', |e| 2.0 * e),
            ),
            (
                "fills_mesh",
                of_foot,
                edited(
                    &job,
                    |it, name| it == of_foot && name == "Internal infill",
                    'E',
                    |_| 0.0,
                ),
            ),
            (
                "fills_mesh",
                top,
                edited(
                    &job,
                    |it, name| it == top && name.contains("infill"),
                    'E',
                    |_| 0.0,
                ),
            ),
        ] {
            let case = bracket(faulty).expect("failed");
            assert_eq!(
                check(&case, name)["places"][0],
                format!("layer {layer}"),
                "{case:#}"
            );
        }
    }
}

#[test]
fn what_a_user_reads_of_a_bad_print() {
    let job = edited(
        &bracket_job(),
        |layer, name| layer > 47 && name.contains("infill"),
        'E',
        |_| 0.0,
    );
    let job = job
        .replace("M109 S215", "M104 S215")
        .replacen("G1 E.8 F2400", "G1 E8 F2400", 2);
    bracket(job)
        .goldpath(&["run"])
        .exits(1)
        .matches_transcript();
}

#[test]
fn a_sliced_3mf_is_read_as_its_job() {
    let zipped = |names: &[&str]| {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in names {
            writer
                .start_file(*name, zip::write::SimpleFileOptions::default())
                .unwrap();
            writer.write_all(bracket_job().as_bytes()).unwrap();
        }
        writer.finish().unwrap().into_inner()
    };
    let project = bracket(zipped(&[
        "Metadata/plate_1.gcode.md5",
        "Metadata/plate_1.gcode",
    ]));
    project
        .approve()
        .write("fixtures/prints/bracket.gcode.gz", bracket_job())
        .expect("passed");
    for (names, cause) in [
        (
            &["Metadata/plate_1.gcode", "Metadata/plate_2.gcode"][..],
            "holds 2 jobs",
        ),
        (&["3D/3dmodel.model"], "no G-code in it"),
    ] {
        bracket(zipped(names))
            .goldpath(&["run"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn prusaslicers_own_obj_and_3mf_are_the_part_that_it_slices() {
    let Some(slicer) = program("prusa-slicer") else {
        return;
    };
    let project = Project::new();
    project.copy(bundled("tests/prints/v-notch.stl"), "a.stl");
    let slice = |args: &str| {
        let mut command: Command = project.command(&slicer);
        Ran::of(command.args(args.split(' ')).env("HOME", project.root())).exits(0);
    };
    slice("--export-obj -o a.obj a.stl");
    slice("--export-3mf --rotate 30 --duplicate 2 -o a.3mf a.stl");
    for (mesh, arrangement, placement) in [
        ("a.obj", "--center 60,70", "{center: [60, 70]}"),
        ("a.3mf", "--dont-arrange", "on_bed"),
    ] {
        slice(&format!(
            "-g --layer-height 0.2 --first-layer-height 0.2 {arrangement} -o a.gcode {mesh}"
        ));
        let checks = "follows_mesh: {closing_radius: 0.049}, fills_mesh: {top: 0.6, bottom: 0.6}";
        case(
            &project,
            &format!(
                "stl: {mesh}, placement: {placement}, filament: 1.75, gcode: a.gcode, checks: {{{checks}}}"
            ),
        );
        project.expect("new");
    }
}

#[test]
fn commands_get_the_path_of_each_part() {
    let project = recorded("plate", "");
    project.copy(project.path("a.stl"), "b.stl");
    let run = |second: &str, script: &str| {
        let gcode = format!("{{run: [sh, -c, 'test {script} && cat a.gcode']}}");
        case(
            &project,
            &format!(
                "parts: [{{stl: a.stl}}, {{stl: {second}}}], gcode: {gcode}, checks: {{clear_travel: true}}"
            ),
        );
        project.run_case()["status"].clone()
    };
    assert_eq!(run("b.stl", "{stl1} -ef a.stl -a {stl2} -ef b.stl"), "new");
    assert_eq!(run("a.stl", "{stl} -ef a.stl"), "new");
    assert_eq!(run("b.stl", "{stl} -ef a.stl"), "error");
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_on_one_core_sees_one_and_a_flaky_one_is_told_so() {
    let project = Project::new();
    let of = "{run: [sh, -c, 'test $(env -i $(command -v nproc)) = 1 && echo one'], cores: 1}";
    project
        .write("cases/a.yaml", format!("output: {{of: {of}}}"))
        .expect("new");
    for (cores, is_told) in [("", true), (", cores: 1", false)] {
        let gcode = format!("{{run: [sh, -c, 'echo G1 X$$ F60']{cores}}}");
        case(
            &project,
            &format!("gcode: {gcode}, checks: {{repeatable: 2}}"),
        );
        assert_eq!(
            message(&project.expect("failed"), "repeatable").contains("`cores: 1`"),
            is_told
        );
    }
}

#[test]
fn public_jobs_suit_their_machines() {
    let Some(folder) = corpus("gcode") else {
        return;
    };
    let project = Project::new();
    let milling =
        "spindle: true, rapids_above: 0, arcs: 0.005, feed: {beads: [0.1 mm/s, 100 mm/s]}";
    let printing =
        "arcs: 0.005, clear_travel: true, flow: 30 mm3/s, temperature: {nozzle: [60, 300]}";
    for (file, checks) in [
        ("easel.gcode", milling),
        ("fanuc_g81.nc", milling),
        ("linuxcnc_cds.ngc", milling),
        ("bambu_2.04_a1mini.gcode", printing),
        ("prusa_2.8.1_arcs.gcode", printing),
        ("slic3r_1.3.1.gcode", printing),
    ] {
        project.copy(folder.join(file), "a.gcode");
        case(
            &project,
            &format!("filament: 1.75, gcode: a.gcode, checks: {{{checks}}}"),
        );
        project.expect("new");
    }
}
