use std::f64::consts::PI;

use nalgebra::{Point3, Vector3};

use super::*;
use crate::base::bisect::Proof;
use crate::robot::collision::capsule::Capsule;
use crate::robot::kinematics::{JointSpec, Mimic, TreeBuilder};
use crate::testing::Random;

fn capsule(from: [f64; 3], to: [f64; 3], radius: f64) -> Capsule {
    let axis = [from, to].map(Point3::from);
    Capsule { axis, radius }
}

/// An arm 2 m long and 1 mm thick swings about Z, past `obstacle`.
fn swing(obstacle: Capsule, to: f64, limit: f64) -> Least {
    let mut builder = TreeBuilder::default();
    builder.link("base", Vec::new(), None);
    builder.link("arm", Vec::new(), None);
    builder.joint(JointSpec::new("swing", JointKind::Revolute, "base", "arm"));
    let arm = capsule([0.0; 3], [2000.0, 0.0, 0.0], 0.5);
    let pairs = [[
        &Body::added("obstacle", 0, obstacle),
        &Body::added("arm", 1, arm),
    ]];
    least_clearance(&builder.build().unwrap(), &pairs, [&[0.0], &[to]], limit).unwrap()
}

#[test]
fn a_thin_post_is_found_wherever_it_stands() {
    for degrees in [0.07, 33.333, 90.0, 171.9] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let [x, y] = [cos, sin].map(|it| it * 1990.0);
        let least = swing(capsule([x, y, -500.0], [x, y, 500.0], 0.5), PI, 0.0);
        assert_eq!(least.proof, Proof::Broken);
        assert!((least.found + 1.0).abs() <= sweep::PRECISION);
        assert!((least.time * 180.0 - degrees).abs() < 1e-3);
    }
}

#[test]
fn a_hair_either_side_of_the_limit_is_decided() {
    for (excess, proof) in [(0.000_085, Proof::Holds), (-0.000_085, Proof::Broken)] {
        let gap = 11.0 + excess;
        let passed_once = capsule([0.0, 2000.0 + gap, 0.0], [0.0, 2000.0 + gap, 9.0], 0.5);
        let glided_over = capsule([-1500.0, 3.0, -gap], [1500.0, 3.0, -gap], 0.5);
        let circled = capsule([0.0, 0.0, gap], [0.0, 0.0, 900.0], 0.5);
        for obstacle in [passed_once, glided_over, circled] {
            let least = swing(obstacle, PI, 10.0);
            assert_eq!(least.proof, proof, "{obstacle:?}");
            assert!(least.floor <= 10.0 + excess + 1e-9);
            assert!((least.found - 10.0 - excess).abs() <= sweep::PRECISION);
        }
    }
}

fn vector(random: &mut Random, size: f64) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.between(-size, size))
}

/// With branches, slides, fixed joints and followers.
fn random_tree(random: &mut Random, links: usize) -> Tree {
    let mut builder = TreeBuilder::default();
    builder.link("0", Vec::new(), None);
    for link in 1..links {
        let kinds = [JointKind::Prismatic, JointKind::Fixed];
        let kind = kinds.get(random.below(6)).filter(|_| link > 1);
        let kind = kind.copied().unwrap_or(JointKind::Revolute);
        let (name, parent) = (link.to_string(), link - 1 - random.below(link.min(3)) / 2);
        let follows = link > 1 && kind == JointKind::Revolute && random.below(4) == 0;
        let terms = vec![("1".to_owned(), random.between(-3.0, 3.0))];
        builder.link(&name, Vec::new(), None);
        builder.joint(JointSpec {
            parent_from_joint: Pose::new(vector(random, 300.0), vector(random, 2.0)),
            axis: vector(random, 1.0),
            mimic: follows.then_some(Mimic { terms, offset: 0.3 }),
            ..JointSpec::new(&name, kind, &parent.to_string(), &name)
        });
    }
    builder.build().unwrap()
}

#[test]
fn dense_sampling_never_finds_less_than_was_proved() {
    let mut random = Random(20_260_430);
    let mut proofs = [0; 3];
    for round in 0..180 {
        let links = 2 + round % 6;
        let tree = random_tree(&mut random, links);
        let first = random.below(links);
        let pair = [first, (first + 1 + random.below(links - 1)) % links].map(|link| {
            let from = vector(&mut random, 300.0);
            let to = from + vector(&mut random, 400.0) * random.below(3) as f64;
            Body::added(
                "body",
                link,
                capsule(from.into(), to.into(), random.between(0.0, 20.0)),
            )
        });
        let [start, end] = [(); 2].map(|()| {
            let reach = |kind| {
                if kind == JointKind::Prismatic {
                    900.0
                } else {
                    4.0
                }
            };
            let reaches = tree.variables().iter().map(|it| reach(it.kind));
            reaches
                .map(|it| random.between(-it, it))
                .collect::<Vec<_>>()
        });
        let mut poses = Vec::new();
        let mut clearance = |time: f64| {
            tree.link_poses(&blend(&start, &end, time).collect::<Vec<_>>(), &mut poses);
            let [a, b] = pair.each_ref().map(|it| it.capsule.moved(&poses[it.link]));
            a.clearance(&b)
        };
        let samples = (0..=1000).map(|step| clearance(f64::from(step) / 1000.0));
        let sampled = samples.fold(f64::INFINITY, f64::min);
        let limit = sampled + [1e-6, -0.5, -30.0][round / 6 % 3];
        let least = least_clearance(&tree, &[pair.each_ref()], [&start, &end], limit).unwrap();
        proofs[least.proof as usize] += 1;
        assert!(least.floor <= sampled + 1e-9, "round {round}");
        assert!(least.found <= sampled + sweep::PRECISION, "round {round}");
        assert!((clearance(least.time) - least.found).abs() < 1e-9);
        assert!(sampled >= limit || least.proof == Proof::Broken);
    }
    assert!(
        proofs[0] > 90 && proofs[1] == 0 && proofs[2] >= 60,
        "{proofs:?}"
    );
}
