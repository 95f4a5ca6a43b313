//! Labels that name what a model lacks, or calls otherwise.

use super::*;
use crate::project::leaves_open;

const HEADER: &str = "shape,joint,slot,motor,node,variant\n";

#[test]
fn a_label_needs_a_joint_and_a_variant_that_exist() {
    let project =
        project("models: {a: {scene: a.yaml}}\nvariants: {x: [], y: []}\nlabels: labels.csv");
    for (row, code, words) in [
        (",q9,1,B,2,", 1, "no model has a joint `q9`"),
        ("fore,q2,1,B,2,z", 2, "unknown variant `z`"),
    ] {
        project
            .write("labels.csv", format!("{HEADER}upper,q1,0,A,1,\n{row}"))
            .goldpath(&["run"])
            .exits(code)
            .says(words);
    }
    let case = project
        .write("labels.csv", format!("{HEADER}upper,q1,0,A,1,x"))
        .expect("new");
    assert!(leaves_open(&case, "`labels` had nothing to measure in y"));
    assert!(
        leaves_open(&case, "joints with no label: q2 (in x)"),
        "{case:#}"
    );
}

#[test]
fn a_label_may_use_the_cases_name_or_that_of_the_leading_joint() {
    let urdf = "<robot><link name='base'/><link name='arm'/><link name='finger'/>
        <joint name='J1' type='continuous'><parent link='base'/><child link='arm'/></joint>
        <joint name='J2' type='continuous'><parent link='arm'/><child link='finger'/><mimic joint='J1'/></joint></robot>";
    let project = project("models: {a: {urdf: a.urdf, names: {J1: q1}}}\nlabels: labels.csv");
    for (row, status) in [
        ("arm,q1", "new"),
        ("arm,J1", "new"),
        ("finger,q1", "new"),
        ("finger,J2", "new"),
        ("arm,J2", "failed"),
    ] {
        project
            .write("a.urdf", urdf)
            .write("labels.csv", format!("{HEADER}{row},0,A,1,"))
            .expect(status);
    }
}
