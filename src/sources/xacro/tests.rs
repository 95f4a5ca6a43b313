use std::fs;
use std::path::Path;

use crate::base::problem::Result;
use crate::base::yaml::Document;
use crate::robot::kinematics::{Robot, Tree};
use crate::sources::robot::load;
use crate::sources::{Placeholders, Sources};
use crate::testing::corpus;

/// The robot, and the files that were pinned.
fn loaded(root: &Path, keys: &str) -> Result<(Robot, Vec<String>)> {
    let mut sources = Sources::new(root, None);
    let robot = load(
        &Document::new("case", keys).read()?,
        &mut sources,
        &Placeholders::new(),
    )?;
    Ok((robot, sources.fixtures().keys().cloned().collect()))
}

fn in_folder(files: &[(&str, &str)], keys: &str) -> Result<(Robot, Vec<String>)> {
    let folder = tempfile::Builder::new()
        .prefix("a [b] (ä")
        .tempdir()
        .unwrap();
    for (name, body) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let wrapped =
            format!("\u{feff}<robot xmlns:xacro='http://ros.org/wiki/xacro'>\r\n{body}</robot>");
        fs::write(
            path,
            if name.ends_with("xacro") {
                &wrapped
            } else {
                *body
            },
        )
        .unwrap();
    }
    loaded(folder.path(), keys)
}

fn assert_same(found: &Tree, expected: &Tree) {
    let names = |tree: &Tree| -> Vec<_> { tree.links().iter().map(|it| it.name.clone()).collect() };
    assert_eq!(names(found), names(expected));
    let values: Vec<_> = (1..=found.variables().len())
        .map(|it| 0.3 * it as f64)
        .collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    found.link_poses(&values, &mut ours);
    expected.link_poses(&values, &mut theirs);
    for (a, b) in ours.iter().zip(theirs) {
        assert!((a.to_homogeneous() - b.to_homogeneous()).norm() < 1e-11);
    }
    for (a, b) in found.variables().iter().zip(expected.variables()) {
        assert_eq!(a.limits, b.limits);
    }
}

#[test]
fn corpus_files_match_their_expansions() {
    let Some(root) = corpus("robots/xacro") else {
        return;
    };
    for (keys, expected, files) in [
        ("urdf: 08-macroed.urdf.xacro", "08-macroed", 1),
        (
            "{urdf: abb_irb6700_support/urdf/irb6700_200_260.xacro, packages: .}",
            "irb6700_200_260",
            4,
        ),
    ] {
        let (robot, pinned) = loaded(&root, keys).unwrap();
        let (expected, _) = loaded(&root, &format!("urdf: {expected}.expected.urdf")).unwrap();
        assert_same(&robot.tree, &expected.tree);
        assert_eq!(pinned.len(), files, "{pinned:?}");
    }
}

#[test]
fn all_that_is_read_is_pinned() {
    let main = r#"<xacro:arg name="extra" default="0"/>
        <xacro:include filename="package://parts/urdf/ar*.xacro"/>
        <xacro:include filename="absent.xacro" optional="true"/>
        <link name="a"><visual><geometry><mesh filename="$(find absent)/a.stl"/></geometry></visual></link>
        <xacro:arm file="$(find parts)/size.yaml"/>"#;
    let arm = r#"<xacro:include filename="../../../r/./shared.xacro"/>
        <xacro:macro name="arm" params="file">
          <xacro:property name="size" value="${xacro.load_yaml(file)['size']}"/>
          <link name="b"/><joint name="j" type="continuous"><parent link="a"/><child link="b"/>
          <origin xyz="${size * 2} $(arg extra) ${up['z']}"/></joint></xacro:macro>"#;
    let files = [
        ("r/main.xacro", main),
        (
            "r/shared.xacro",
            r#"<xacro:property name="up" value="${load_yaml('up.yaml')}"/>"#,
        ),
        ("r/up.yaml", "z: 3"),
        ("ws/p/package.xml", "<package><name>parts</name></package>"),
        ("ws/p/size.yaml", "size: 0.5"),
        ("ws/p/urdf/arm.xacro", arm),
    ];
    for packages in ["[ws]", "{parts: ws/p}"] {
        let keys = format!("{{urdf: r/main.xacro, packages: {packages}, args: {{extra: 2}}}}");
        let (robot, pinned) = in_folder(&files, &keys).unwrap();
        let position = robot.chain().unwrap().pose(&[0.0]).translation.vector;
        assert_eq!(position.as_slice(), [1000.0, 2000.0, 3000.0]);
        let read = files
            .iter()
            .map(|it| it.0)
            .filter(|it| !it.ends_with("xml"));
        assert_eq!(pinned, read.collect::<Vec<_>>());
    }
}

#[test]
fn a_bad_xacro_gets_its_cause() {
    let doubling = "<xacro:macro name='m' params='n'><xacro:if value='${n}'>\
        <xacro:m n='${n-1}'/><xacro:m n='${n-1}'/></xacro:if></xacro:macro><xacro:m n='40'/>";
    for (body, cause) in [
        (
            "<xacro:include filename='$(find p)/a.xacro'/>",
            "unknown package `p`",
        ),
        (
            "<xacro:include filename='none.xacro'/>",
            "needs `none.xacro`",
        ),
        (
            "<xacro:include filename='bad.xacro'/>",
            "bad.xacro:2: is not valid XML",
        ),
        ("<xacro:include filename='a.xacro'/>", "includes itself"),
        ("<xacro:nothing/>", "nothing"),
        ("<xacro:if value='$(env HOME)'/>", "depend on the machine"),
        ("<xacro:if value='$(arg side)'/>", "`args: {side"),
        (
            "<xacro:macro name='m'><xacro:m/></xacro:macro><xacro:m/>",
            "the limit for xacro",
        ),
        (doubling, "more than 20000 macro calls"),
        (
            "<xacro:if value='1'><link name='a'/><link name='a'/></xacro:if>",
            "a.xacro:2: after xacro: link `a`",
        ),
    ] {
        let files = [("a.xacro", body), ("bad.xacro", "<link>")];
        let message = in_folder(&files, "urdf: a.xacro").unwrap_err().to_string();
        assert!(message.contains(cause), "{body}: {message}");
    }
}

#[test]
fn a_relative_name_starts_at_the_file_being_expanded() {
    let files = [
        (
            "a.xacro",
            "<xacro:include filename='sub/*.xacro'/><xacro:m/>",
        ),
        (
            "sub/m.xacro",
            "<xacro:macro name='m'><xacro:include filename='link.xacro'/></xacro:macro>",
        ),
        ("sub/.hidden.xacro", "<xacro:nothing/>"),
        ("link.xacro", "<link name='a'/>"),
    ];
    let (_, pinned) = in_folder(&files, "urdf: a.xacro").unwrap();
    assert_eq!(pinned, ["a.xacro", "link.xacro", "sub/m.xacro"]);
}
