//! `enclosure`, `expect`, limits, inertias and the SRDF.

use serde_json::json;

use super::*;
use crate::project::leaves_open;

#[test]
fn enclosure_holds_capsules_against_shapes_another_model_or_visuals() {
    let (bar, corner) = (shape("0.2 0 0", "box size='0.4 0.06 0.08'"), 50.0);
    let [with_bar, with_visual, bare] = [
        bar.clone(),
        bar.replace("collision", "visual"),
        String::new(),
    ]
    .map(|it| arm(["", &it, ""]));
    let both = "models: {collision: {urdf: arm.urdf}, cad: {urdf: cad.urdf}}";
    for (urdf, keys) in [
        (&with_bar, ""),
        (&with_bar, "bodies: exact"),
        (&with_visual, ""),
        (&bare, both),
    ] {
        let capsule = "capsules: [{link: upper, from: [0, 0, 0], to: [400, 0, 0], radius: 45}]";
        let project = project(
            urdf,
            &format!("{keys}\n{capsule}\nchecks: {{enclosure: 0}}"),
        );
        assert_value(
            &project.write("cad.urdf", &with_bar).expect("failed"),
            "enclosure",
            corner - 45.0,
            1e-6,
        );
        let case = project.edit(CASE, "45", "50").expect("new");
        assert_says(
            &check(&case, "enclosure")["message"],
            "overstated most, by about 50 mm",
        );
    }
    assert_says(
        &project(&with_bar, "checks: {enclosure: 0}").expect("error")["message"],
        "nothing to measure",
    );
}

#[test]
fn each_sort_of_expectation_can_fail() {
    let keys = "bodies: exact\nposes: {zero: {}, bent: {elbow: 90}}\nexclude: [[upper, fore]]
        obstacles: [{name: post, sphere: 10, xyz: [500, 200, 0]}]\nexpect: [IT]";
    for (expectation, status, says) in [
        (
            "pair: [post, fore], pose: bent, clearance: 70",
            "new",
            "1 expectation met",
        ),
        (
            "pair: [post, fore], pose: zero, clearance: 170.2, within: 0.1",
            "failed",
            "are 170 mm apart",
        ),
        (
            "pair: [upper, fore], pose: zero, clearance: 0",
            "new",
            "met",
        ),
        ("nearest: [post, fore], pose: bent", "new", "met"),
        (
            "nearest: [post, fore], pose: bent, clearance: 71",
            "failed",
            "70 mm apart",
        ),
        (
            "nearest: [post, upper], pose: bent",
            "failed",
            "`fore` and `post` are 70 mm apart",
        ),
        ("nearest: [upper, fore], pose: bent", "failed", "excluded"),
        ("joint: elbow, moves: fore", "new", "met"),
        (
            "joint: elbow, moves: upper",
            "failed",
            "it hangs by `shoulder`",
        ),
        (
            "joint: shoulder, moves: fore",
            "failed",
            "it hangs by `elbow`",
        ),
        (
            "pair: [post, fore], clearance: 70",
            "error",
            "needs a `pose`",
        ),
        ("pair: [post, fore], pose: bent", "error", "its `clearance`"),
        (
            "pair: [post, fore_arm], pose: bent, clearance: 70",
            "error",
            "unknown body or link",
        ),
        (
            "pair: [base, fore], pose: bent, clearance: 70",
            "error",
            "nothing to measure",
        ),
        ("joint: elbo, moves: fore", "error", "unknown joint"),
    ] {
        assert_says(
            &project(&bars(), &keys.replace("IT", &format!("{{{expectation}}}"))).expect(status),
            says,
        );
    }
}

#[test]
fn an_excluded_shape_does_not_make_its_link_the_nearest() {
    let ball = |xyz| shape(xyz, "sphere radius='0.01'");
    let urdf = arm([
        &ball("0 0 0"),
        &(ball("0 0 0.03") + &ball("0 0 0.9")),
        &ball("0 0 0"),
    ]);
    let keys = "exclude: [[base, upper#1], [upper, fore]]\nexpect: [{nearest: [base, upper]}]";
    assert_says(
        &project(&urdf, keys).expect("failed"),
        "`base` and `fore` are 380 mm apart",
    );
}

#[test]
fn a_pose_past_a_limit_is_a_warning_and_with_the_check_a_failure() {
    let project = project(&bars(), "poses: {p: {shoulder: 90 rad}}");
    assert_says(
        &project.expect("new")["warnings"],
        "shoulder is at 5156.62 deg",
    );
    let case = project
        .edit(CASE, "poses", "checks: {joint_limits: true}\n  poses")
        .expect("failed");
    assert_value(&case, "joint_limits", 87f64.to_degrees(), 1e-9);
    project.edit(CASE, "90 rad", "3 rad").expect("new");
}

#[test]
fn the_limits_of_a_mimic_joint_are_listed_as_not_verified() {
    let finger = "<link name='finger'/><joint name='finger' type='revolute'><parent link='fore'/>\
        <child link='finger'/><limit lower='-0.1' upper='0.1' effort='1' velocity='1'/>\
        <mimic joint='shoulder'/></joint></robot>";
    let keys = "poses: {p: {shoulder: 1 rad}}\nchecks: {joint_limits: true}";
    let case = project(&bars().replace("</robot>", finger), keys).expect("new");
    assert!(leaves_open(&case, "mimic joints: finger"), "{case:#}");
}

#[test]
fn models_must_agree_on_every_limit() {
    let keys = "models: {a: {urdf: arm.urdf}, b: {urdf: b.urdf}}\nchecks: {limit_agreement: true}";
    for (old, new, places) in [
        ("upper='3'", "upper='3.0004'", json!([])),
        (
            "lower='-3'",
            "lower='-2.99'",
            json!(["lower limit of shoulder"]),
        ),
        (
            "velocity='2'",
            "velocity='2.01'",
            json!(["speed limit of shoulder"]),
        ),
        (" effort='10'", "", json!(["effort limit of shoulder"])),
        (
            "revolute",
            "continuous",
            json!(["lower limit of shoulder", "upper limit of shoulder"]),
        ),
    ] {
        let case = project(&bars(), keys)
            .write("b.urdf", bars().replacen(old, new, 1))
            .run_case();
        assert_eq!(check(&case, "limit_agreement")["places"], places);
    }
    let table = "{dh: {convention: standard, joints: [{name: shoulder, limits: [-3 rad, 3 rad]}, {name: elbow, speed: 2 rad/s}]}}";
    let case = project(&bars(), &keys.replace("{urdf: b.urdf}", table)).expect("new");
    assert!(leaves_open(
        &case,
        "only one model states: speed limit of shoulder"
    ));
}

#[test]
fn an_inertia_must_be_possible() {
    for (mass, [xx, yy, zz, xy], cause) in [
        ("1.2", [0.002, 0.003, 0.004, 0.0], "possible"),
        ("1.2", [0.001, 0.001, 0.002, 0.0], "possible"),
        ("0", [0.0; 4], "possible"),
        ("1.2", [0.002, 0.003, 4.0, 0.0], "more than the other two"),
        (
            "1.2",
            [0.003, 0.003, 0.003, 0.002],
            "more than the other two",
        ),
        ("1.2", [0.003, 0.003, 0.003, 0.004], "below zero"),
        ("-1", [0.003, 0.003, 0.003, 0.0], "its mass is -1 kg"),
        ("0", [0.003, 0.003, 0.003, 0.0], "no mass"),
        ("1,2", [0.003, 0.003, 0.003, 0.0], "cannot be read"),
    ] {
        let inertial = format!(
            "<inertial><mass value='{mass}'/><inertia ixx='{xx}' iyy='{yy}' izz='{zz}' ixy='{xy}' ixz='0' iyz='0'/></inertial>"
        );
        let project = project(&arm(["", "", &inertial]), "checks: {inertia: true}");
        let case = project.expect(if cause == "possible" { "new" } else { "failed" });
        assert_says(&check(&case, "inertia")["message"], cause);
        project.edit(CASE, "true", "false").expect("new");
    }
}

#[test]
fn an_srdf_must_be_true_of_its_robot() {
    // The forearm reaches to within 80 mm of the shoulder, when it is folded.
    let urdf = |radius| {
        bars().replace(
            "'base'></link>",
            &format!(
                "'base'>{}</link>",
                shape("0 0 0", &format!("sphere radius='{radius}'"))
            ),
        )
    };
    let srdf = "<robot><virtual_joint name='mount' child_link='base'/><group name='arm'><joint name='mount'/><joint name='elbow'/></group>
        <group_state name='home' group='arm'><joint name='mount' value='0 0 0 0 0 0 1'/><joint name='elbow' value='1'/></group_state>
        <disable_collisions link1='base' link2='upper'/><disable_collisions link1='upper' link2='fore'/>
        <disable_collisions link1='base' link2='fore' reason='Never'/></robot>";
    let project = project(
        &urdf(0.05),
        "bodies: exact\nsrdf: arm.srdf\nchecks: {srdf: true}",
    );
    let case = project.write("arm.srdf", srdf).expect("new");
    assert!(leaves_open(
        &case,
        "2000 random poses with seed 0 are a sample, and no proof"
    ));
    for (old, new, says) in [
        (
            "link2='upper'",
            "link2='old_upper'",
            "line 3 names the link `old_upper`",
        ),
        ("'elbow' value", "'knee' value", "the joint `knee`"),
        ("group='arm'", "group='leg'", "the group `leg`"),
        ("value='1'", "value='3.1'", "elbow is at 177.617 deg"),
        (
            "<disable_collisions link1='upper' link2='fore'/>",
            "",
            "in the pose `home` of `arm`, `upper` and `fore` touch",
        ),
    ] {
        let case = project
            .write("arm.srdf", srdf.replace(old, new))
            .expect("failed");
        assert_says(&check(&case, "srdf")["message"], says);
    }
    let case = project
        .write("arm.srdf", srdf)
        .write(URDF, urdf(0.2))
        .expect("failed");
    assert_eq!(check(&case, "srdf")["places"], json!(["base – fore"]));
    let bolted = urdf(0.2)
        .replace("revolute", "fixed")
        .replace("0.4 0 0", "0 0 0");
    project.write(URDF, bolted).expect("new");
    project
        .write("arm.srdf", srdf.replace("link1='upper'", "link1='old'"))
        .edit(CASE, "srdf: true", "srdf: false");
    assert_says(
        &project.expect("new")["warnings"],
        "the link `old` (line 3)",
    );
}

#[test]
fn an_srdfs_pose_says_where_the_joints_really_stand_by_either_name() {
    let keys =
        "models: {robot: {urdf: arm.urdf, coupling: {elbow: {shoulder: -1}}, names: {elbow: knee}}}
        srdf: arm.srdf\nchecks: {srdf: true}";
    for (joint, value, status) in [
        ("elbow", 2.9, "new"),
        ("elbow", -2.9, "new"),
        ("elbow", 3.1, "failed"),
        ("knee", 3.1, "failed"),
    ] {
        let joints =
            format!("<joint name='shoulder' value='2'/><joint name='{joint}' value='{value}'/>");
        let srdf = format!(
            "<robot><group name='g'/><group_state name='a' group='g'>{joints}</group_state></robot>"
        );
        project(&bars(), keys)
            .write("arm.srdf", srdf)
            .expect(status);
    }
}
