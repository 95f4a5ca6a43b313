use std::f64::consts::FRAC_PI_2;
use std::fmt::Write;
use std::fs;

use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};

use super::*;
use crate::base::problem::Result;
use crate::base::xml::Xml;
use crate::robot::description::dh::{Convention, Row};
use crate::robot::description::{dh, urdf};
use crate::testing::{Random, corpus};

fn read(text: &str) -> Result<Tree> {
    urdf::read(&Xml::new(text)?)
}

fn two_links(joint_type: &str, inside: &str) -> String {
    format!(
        "<robot><link name='a'/><link name='b'/>\n\
         <joint name='j' type='{joint_type}'><parent link='a'/><child link='b'/>\n{inside}</joint></robot>"
    )
}

/// The reference has the joints by name, then x, y, z, qw, qx, qy, qz, all in metres and radians.
fn assert_matches(robot: &Robot, reference: &str) {
    let chain = robot.chain().unwrap();
    let mut lines = reference.lines();
    let header: Vec<_> = lines.next().unwrap().split(',').collect();
    assert!(lines.clone().count() >= 10);
    for line in lines {
        let row: Vec<f64> = line.split(',').map(|it| it.parse().unwrap()).collect();
        let value = |joint: &ChainJoint| {
            let column = header
                .iter()
                .position(|it| *it == joint.variable.name)
                .unwrap();
            row[column]
                * if joint.variable.kind == JointKind::Prismatic {
                    1000.0
                } else {
                    1.0
                }
        };
        let pose = chain.pose(&chain.joints().iter().map(value).collect::<Vec<_>>());
        let [x, y, z, w, i, j, k] = *row.last_chunk().unwrap();
        let rotation = UnitQuaternion::from_quaternion(Quaternion::new(w, i, j, k));
        assert!(
            (pose.translation.vector / 1000.0 - Vector3::new(x, y, z)).norm() < 1e-12,
            "{line}"
        );
        assert!(angle_between(&pose.rotation, &rotation) < 1e-11, "{line}");
    }
}

#[test]
fn corpus_robots_match_pinocchio() {
    let Some(folder) = corpus("robots") else {
        return;
    };
    let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let manifest: serde_yaml::Value = serde_yaml::from_str(&text("manifest.yaml")).unwrap();
    let entries = manifest["robots"].as_sequence().unwrap();
    assert!(entries.len() >= 12);
    for entry in entries {
        let field = |key: &str| entry[key].as_str().unwrap();
        let mut robot = Robot::new(read(&text(field("file"))).unwrap());
        robot.base = robot.tree.find_link(field("root_link")).unwrap();
        robot.named_tip = robot.tree.link_index(field("tip_link"));
        assert_eq!(entry["independent_joints"], robot.tree.variables().len());
        assert_matches(&robot, &text(field("reference")));
    }
    let built_in = Robot::new(dh::built_in("abb-irb6700-200-260").unwrap());
    assert_matches(&built_in, &text("abb_irb6700_200_260.csv"));
    let published = Robot::new(read(&text("abb_irb6700_200_260.urdf")).unwrap());
    let limits = |robot: &Robot| -> Vec<f64> {
        let chain = robot.chain().unwrap();
        let joints = chain
            .joints()
            .iter()
            .map(|it| (it.variable.limits.unwrap(), it.speed_limit.unwrap()));
        joints
            .flat_map(|(limits, speed)| [limits.lower, limits.upper, speed])
            .collect()
    };
    assert!(
        limits(&built_in)
            .iter()
            .zip(limits(&published))
            .all(|(a, b)| (a - b).abs() < 1e-12)
    );

    let refusal = |name| read(&text(name)).unwrap_err().to_string();
    assert!(
        refusal("broken/pr2_drake.urdf").starts_with(
            "line 112: joint `world_joint_for_rbt_compat`: unknown parent link `world`"
        )
    );
    assert!(
        refusal("broken/alex_psyonic_hands.urdf").contains("unknown joint to mimic `index_q1`")
    );
}

#[test]
fn urdf_defaults_are_the_specs() {
    let robot =
        Robot::new(read(&two_links("revolute", "<limit upper='2' velocity='0'/>")).unwrap());
    let chain = robot.chain().unwrap();
    let turned = chain.pose(&[FRAC_PI_2]) * Vector3::y();
    assert!((turned - Vector3::z()).norm() < 1e-15, "the axis is X");
    assert_eq!(
        chain.joints()[0].variable.limits,
        Some(Limits {
            lower: 0.0,
            upper: 2.0
        })
    );
    assert_eq!(chain.joints()[0].speed_limit, None);
    let endless = read(&two_links("continuous", "<limit lower='0' upper='1'/>")).unwrap();
    assert_eq!(endless.variables()[0].limits, None);
}

#[test]
fn a_slide_mimics_a_hinge_in_metres() {
    let slide = "<link name='c'><collision><geometry><sphere radius='0.1'/></geometry></collision></link>\
        <joint name='k' type='prismatic'><parent link='b'/><child link='c'/>\
        <mimic joint='j' multiplier='0.02' offset='0.001'/></joint></robot>";
    let robot = Robot::new(read(&two_links("continuous", "").replace("</robot>", slide)).unwrap());
    assert!((robot.chain().unwrap().pose(&[3.0]).translation.x - 61.0).abs() < 1e-12);
    assert_eq!(
        robot.tree.links()[2].shapes[0].geometry,
        Geometry::Sphere { radius: 100.0 }
    );
}

#[test]
fn a_robot_whose_poses_could_overflow_is_refused() {
    let follower = |link: &str, leader: &str| {
        format!(
            "<link name='{link}'/><joint name='{link}' type='continuous'><parent link='b'/>\
             <child link='{link}'/><mimic joint='{leader}' multiplier='1e20'/></joint>"
        )
    };
    let followers = follower("c", "j") + &follower("d", "c") + "</robot>";
    for text in [
        two_links("continuous", "").replace("</robot>", &followers),
        two_links("continuous", "<origin xyz='1e29 0 0'/>"),
    ] {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains("too large"), "{message}");
    }
}

#[test]
fn what_ros_reads_is_read() {
    let body = two_links(
        "continuous",
        "<sensor:camera a='>'/><drake:origin xyz='1 2'/>",
    );
    read(&format!(
        "\n<!-- a -- b -->\n<?xml version='1.0'?><!DOCTYPE robot>{body}"
    ))
    .unwrap();
}

#[test]
fn a_bad_urdf_gets_its_line_and_cause() {
    let hinge = |inside| two_links("revolute", inside);
    for (text, cause) in [
        (
            hinge("<origin xyz='0,5 0 0'/>"),
            "line 3: joint `j`: `xyz=\"0,5 0 0\"` is not three",
        ),
        (hinge("<origin rpy='0 nan 0'/>"), "not three numbers"),
        (
            hinge("<origin xyz='0 0 1'/><origin xyz='0 0 2'/>"),
            "second, different",
        ),
        (
            hinge("<axis xyz='0 0 0'/>"),
            "line 2: joint `j`: its axis has no direction",
        ),
        (
            hinge("<limit lower='1' upper='-1'/>"),
            "lower limit is above",
        ),
        (hinge("<axis>"), "line 3: is not valid XML"),
        (two_links("revolut", ""), "did you mean `revolute`"),
        ("<sdf/>".to_owned(), "`<sdf>`"),
        ("<robot><link".to_owned(), "cut short"),
        ("<a>".repeat(100_000), "nested more than 100"),
        (
            "<!DOCTYPE r [<!ENTITY a 'b'>]><robot/>".to_owned(),
            "XML entity",
        ),
    ] {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn random_rows(random: &mut Random) -> Vec<Row> {
    let row = |number| Row {
        name: format!("j{number}"),
        kind: [
            JointKind::Revolute,
            JointKind::Revolute,
            JointKind::Prismatic,
        ][random.below(3)],
        theta: random.between(-3.0, 3.0),
        d: random.between(-500.0, 500.0),
        a: random.between(-500.0, 500.0),
        alpha: random.between(-3.0, 3.0),
        limits: None,
        speed_limit: None,
    };
    (0..6).map(row).collect()
}

/// The matrices as textbooks print them.
fn textbook(convention: Convention, row: &Row, value: f64) -> Matrix4<f64> {
    let (theta, d) = match row.kind {
        JointKind::Prismatic => (row.theta, row.d + value),
        _ => (row.theta + value, row.d),
    };
    let ((s, c), (sa, ca), a) = (theta.sin_cos(), row.alpha.sin_cos(), row.a);
    let rows = match convention {
        Convention::Standard => [
            [c, -s * ca, s * sa, a * c],
            [s, c * ca, -c * sa, a * s],
            [0.0, sa, ca, d],
        ],
        Convention::Modified => [
            [c, -s, 0.0, a],
            [s * ca, c * ca, -sa, -d * sa],
            [s * sa, c * sa, ca, d * ca],
        ],
    };
    Matrix4::from([rows[0], rows[1], rows[2], [0.0, 0.0, 0.0, 1.0]]).transpose()
}

fn as_urdf(convention: Convention, rows: &[Row]) -> String {
    let mut text = "<robot><link name='0'/>".to_owned();
    let mut count = 0;
    for row in rows {
        let kind = if row.kind == JointKind::Prismatic {
            "prismatic"
        } else {
            "continuous"
        };
        let about_z = (
            kind,
            format!("xyz='0 0 {}' rpy='0 0 {}'", row.d / 1000.0, row.theta),
        );
        let about_x = (
            "fixed",
            format!("xyz='{} 0 0' rpy='{} 0 0'", row.a / 1000.0, row.alpha),
        );
        for (kind, origin) in match convention {
            Convention::Standard => [about_z, about_x],
            Convention::Modified => [about_x, about_z],
        } {
            let next = count + 1;
            let links = format!("<parent link='{count}'/><child link='{next}'/>");
            write!(
                text,
                "<link name='{next}'/><joint name='{next}' type='{kind}'>"
            )
            .unwrap();
            write!(text, "{links}<origin {origin}/><axis xyz='0 0 1'/></joint>").unwrap();
            count = next;
        }
    }
    text + "</robot>"
}

#[test]
fn a_dh_table_equals_its_matrices_and_its_urdf() {
    let mut random = Random(1);
    for convention in [Convention::Standard, Convention::Modified].repeat(50) {
        let rows = random_rows(&mut random);
        let values: Vec<_> = rows.iter().map(|_| random.between(-7.0, 7.0)).collect();
        let matrices = rows
            .iter()
            .zip(&values)
            .map(|(row, &value)| textbook(convention, row, value));
        let expected: Matrix4<f64> = matrices.product();
        for tree in [
            dh::tree(convention, &rows),
            read(&as_urdf(convention, &rows)),
        ] {
            let pose = Robot::new(tree.unwrap()).chain().unwrap().pose(&values);
            assert!((pose.to_homogeneous() - expected).norm() < 1e-10);
        }
    }
}

/// Any shape, any axis, and the last joint coupled to the first.
fn random_tree(random: &mut Random) -> Tree {
    let mut builder = TreeBuilder::default();
    builder.link("0", Vec::new());
    for link in 1..9 {
        let kind = [JointKind::Revolute, JointKind::Prismatic, JointKind::Fixed][link % 3];
        let (name, parent) = (link.to_string(), random.below(link).to_string());
        let mut triple = |size: f64| [(); 3].map(|()| random.between(-size, size));
        builder.link(&name, Vec::new());
        builder.joint(JointSpec {
            parent_from_joint: pose_from_rpy(triple(500.0), triple(3.0)),
            axis: if link == 3 {
                Vector3::new(1e-9, 0.0, -1.0)
            } else {
                triple(2.0).into()
            },
            ..JointSpec::new(&name, kind, &parent, &name)
        });
    }
    let mut tree = builder.build().unwrap();
    tree.couple(&[Coupling {
        driven: 4,
        by: 0,
        factor: -0.5,
    }]);
    tree
}

#[test]
fn any_chain_agrees_with_the_whole_tree_and_with_its_own_slope() {
    let mut random = Random(2);
    let (mut poses, mut columns) = (Vec::new(), Vec::new());
    for _ in 0..200 {
        let tree = random_tree(&mut random);
        let all: Vec<_> = (0..5).map(|_| random.between(-3.0, 3.0)).collect();
        let (base, tip, tool) = (
            random.below(9),
            random.below(9),
            Pose::translation(1.0, 2.0, 30.0),
        );
        let variables = tree.variables_moving(base, &[tip]);
        let chain = tree.chain(base, tip, tool, &variables);
        let values: Vec<_> = variables.iter().map(|&it| all[it]).collect();
        tree.link_poses(&all, &mut poses);
        let pose = chain.jacobian(&values, &mut columns);
        let expected = poses[base].inverse() * poses[tip] * tool;
        assert!((pose.to_homogeneous() - expected.to_homogeneous()).norm() < 1e-10);
        for (joint, column) in columns.iter().enumerate() {
            let mut nudged = values.clone();
            nudged[joint] += 1e-6;
            let moved = chain.pose(&nudged);
            let linear = (moved.translation.vector - pose.translation.vector) / 1e-6;
            let angular = (moved.rotation / pose.rotation).scaled_axis() / 1e-6;
            assert!(
                (linear - column.xyz()).norm() < 1e-2
                    && (angular - column.fixed_rows::<3>(3)).norm() < 1e-5
            );
        }
    }
}

#[test]
fn coupling_keeps_a_forearm_level() {
    let mut tree = dh::built_in("abb-irb6700-200-260").unwrap();
    tree.couple(&[Coupling {
        driven: 2,
        by: 1,
        factor: -1.0,
    }]);
    let chain = Robot::new(tree).chain().unwrap();
    let leaning = [0.0, 0.7, 0.0, 0.0, 0.0, 0.0];
    assert!((chain.pose(&leaning) * Vector3::z() - Vector3::x()).norm() < 1e-14);
    assert_eq!(chain.joints()[2].position.value(&leaning), -0.7);
}

#[test]
fn a_free_joint_is_refused_only_on_the_chain() {
    for kind in ["floating", "planar"] {
        let text = format!(
            "<robot><link name='world'/><link name='a'/><link name='b'/>
            <joint name='free' type='{kind}'><parent link='world'/><child link='a'/><origin xyz='5 0 0'/></joint>
            <joint name='j' type='prismatic'><parent link='a'/><child link='b'/></joint></robot>"
        );
        let mut robot = Robot::new(read(&text).unwrap());
        let message = robot.chain().unwrap_err().to_string();
        assert!(
            message.contains("`free` is floating or planar"),
            "{message}"
        );
        robot.base = robot.tree.find_link("a").unwrap();
        assert!((robot.chain().unwrap().pose(&[3.0]).translation.x - 3.0).abs() < 1e-12);
    }
}
