//! The bundled chain, from an STL to a robot's joints.

use std::os::unix::fs::PermissionsExt;

use super::runs;
use crate::project::{Project, bundled};
use crate::testing::program;

#[test]
fn the_slicer_runs_once_and_each_link_answers_for_its_own_fault() {
    if program("prusa-slicer").and(program("python3")).is_none() {
        return;
    }
    let project = Project::new();
    for folder in [
        "cases/chain",
        "snapshots/chain",
        "fixtures/chain",
        "fixtures/slice",
        "fixtures/ik",
    ] {
        for file in bundled(folder)
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|it| it.path().is_file())
        {
            project.copy(
                file.path(),
                &format!("{folder}/{}", file.file_name().display()),
            );
        }
    }
    project.write(
        "counted",
        "#!/bin/sh\necho >> runs\nexec prusa-slicer \"$@\"\n",
    );
    std::fs::set_permissions(project.path("counted"), PermissionsExt::from_mode(0o755)).unwrap();
    let failing = || {
        let report = project
            .goldpath(&[
                "run",
                "--format",
                "json",
                "--program",
                "prusa-slicer=./counted",
            ])
            .json();
        assert_eq!(
            (runs(&project), report["cases"].as_array().unwrap().len()),
            (1, 5)
        );
        let cases = report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["status"] != "passed");
        Vec::from_iter(cases.map(|it| {
            format!(
                "{} {}",
                it["status"].as_str().unwrap(),
                it["name"].as_str().unwrap()
            )
        }))
    };
    assert_eq!(failing(), [""; 0]);
    project
        .edit(
            "fixtures/chain/pellets.py",
            "lines.append(line)",
            "lines.append(line.replace('F1800', 'F1900'))",
        )
        .edit(
            "fixtures/ik/solver.py",
            "TORCH_MM = 150.0",
            "TORCH_MM = 151.0",
        );
    assert_eq!(failing(), ["failed chain/2-post", "failed chain/5-joints"]);
    project
        .copy(bundled("fixtures/ik/solver.py"), "fixtures/ik/solver.py")
        .copy(
            bundled("fixtures/chain/pellets.py"),
            "fixtures/chain/pellets.py",
        );
    project
        .edit("fixtures/chain/pellets.py", "layer += 1", "layer += 2")
        .edit("fixtures/chain/to_rapid.py", "/ 60", "/ 6");
    assert_eq!(
        failing(),
        ["failed chain/3-hopper", "failed chain/4-program"]
    );
}
