use super::*;
use crate::testing::Random;

const ARM: &str = r#"<?xml version="1.0"?>
<!DOCTYPE robot>
<robot name="toy" xmlns:xacro="http://ros.org/wiki/xacro">
  <!-- measured in 2024 -->
  <xacro:property name="reach" value="${2*half}"/>
  <link name="base"/>
  <link name="upper">
    <inertial><mass value="2"/><origin xyz="0.1 0 0"/></inertial>
    <collision><geometry><box size="0.1 0.2 0.3"/></geometry></collision>
    <collision><geometry><sphere radius="0.05"/></geometry></collision>
  </link>
  <joint name="hinge" type="revolute">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 0.4"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" velocity="3"/>
  </joint>
  <joint name="slide" type="prismatic"><limit upper="0.5"/></joint>
  <disable_collisions link1="base" link2="upper" reason="Adjacent"/>
  <gazebo reference="upper"><mu>0.25</mu><sensor:ray/></gazebo>
</robot>"#;

#[test]
fn each_edit_has_its_subject_and_its_size() {
    use Fate::*;
    use Measure::*;
    let radian = 180.0 / std::f64::consts::PI;
    for (old, new, noun, fate, size) in [
        (
            r#"upper="2""#,
            r#"upper="2.5""#,
            "limit",
            ChangedBy(Degrees),
            radian / 2.0,
        ),
        (r#""0.5""#, r#""0.7""#, "limit", ChangedBy(Mm), 200.0),
        (r#""3""#, r#""0.03""#, "limit", ChangedBy(Ratio), 99.0),
        (r#""3""#, r#""0""#, "limit", ChangedBy(Amount), 3.0),
        (r#""3""#, r#""3.0""#, "limit", Respelled, 0.0),
        ("0 0 0.4", "0.003 0 0.404", "origin", ChangedBy(Mm), 5.0),
        (
            r#"0.4""#,
            r#"0.4" rpy="0 1 0""#,
            "origin",
            ChangedBy(Degrees),
            radian,
        ),
        ("0 0 1", "0 0 -1", "axis", ChangedBy(Degrees), 180.0),
        ("0.1 0 0", "0.2 0 0", "inertia", ChangedBy(Mm), 100.0),
        (
            r#"value="2""#,
            r#"value="3""#,
            "inertia",
            ChangedBy(Ratio),
            0.5,
        ),
        (
            "0.2 0.3",
            "0.21 0.35",
            "collision shape",
            ChangedBy(Mm),
            50.0,
        ),
        (
            "</inertial>",
            "</inertial><collision/>",
            "collision shape",
            Added,
            0.0,
        ),
        (
            r#"<child link="upper"/>"#,
            r#"<child link="base"/>"#,
            "joint",
            Changed,
            0.0,
        ),
        (r#"<link name="base"/>"#, "", "link", Lost, 0.0),
        ("Adjacent", "Never", "disabled pair", Changed, 0.0),
        ("2*half", "3*half", "property", Changed, 0.0),
        ("0.25", "0.5", "control setting", ChangedBy(Ratio), 1.0),
        ("<!-- measured in 2024 -->", "", "comment", Lost, 0.0),
        (
            r#"<parent link="base"/><child link="upper"/>"#,
            r#"<child link="upper"/><parent link="base"/>"#,
            "list of elements",
            Reordered,
            0.0,
        ),
    ] {
        let edits = between(ARM, &ARM.replace(old, new)).unwrap();
        let found = Vec::from_iter(edits.iter().map(|it| (it.subject.1[0], it.fate)));
        assert_eq!(found, [(noun, fate)], "{new}");
        assert!((edits[0].size - size).abs() < 1e-9, "{edits:?}");
    }
}

#[test]
fn no_character_but_a_space_changes_unseen() {
    let (mut random, mut told) = (Random(14), 0);
    for (at, old) in ARM.char_indices().filter(|it| !it.1.is_whitespace()) {
        let new = ["7", "q", "", "-"][random.below(4)];
        let mut text = ARM.to_owned();
        text.replace_range(at..=at, new);
        // What is no longer XML is compared as text.
        if let Some(edits) = between(ARM, &text).filter(|_| text != ARM) {
            assert!(!edits.is_empty(), "`{old}` at {at} is now `{new}`");
            told += 1;
        }
    }
    assert!(told > 300, "{told}");
}

#[test]
fn layout_is_no_edit_and_other_xml_is_no_robot() {
    let laid_out = ARM.replace("><", ">\n\t<").replace('"', "'");
    let laid_out = laid_out.replace("version='1.0'", r#"version="1.0""#);
    assert!(between(ARM, &laid_out).unwrap().is_empty());
    assert!(between(ARM, "<launch/>").is_none());
}

#[test]
fn a_lost_origin_moves_its_frame_to_the_parents() {
    let edits = between(ARM, &ARM.replace(r#"<origin xyz="0 0 0.4"/>"#, "")).unwrap();
    let told = Vec::from_iter(edits.iter().map(|it| (it.fate, it.size)));
    assert_eq!(
        told,
        [(Fate::Lost, 0.0), (Fate::ChangedBy(Measure::Mm), 400.0)]
    );
}
