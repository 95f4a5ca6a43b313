use std::f64::consts::PI;

use nalgebra::Point3;

use super::*;
use crate::mesh::shapes::cuboid;
use crate::robot::collision::body::{Body, Origin};
use crate::robot::collision::solid::Solid;
use crate::robot::collision::tests::{mesh, random_solid, vector};
use crate::robot::kinematics::{Configurations, JointSpec, Mimic, TreeBuilder, z_onto};
use crate::robot::trajectory::Interpolation;
use crate::testing::Random;

const PRECISION: f64 = 0.001;

fn pair(bodies: [(usize, Solid); 2], signs: bool) -> Pair {
    let bodies = bodies.map(|(link, solid)| Body::new("", link, solid, Origin::Model));
    Pair::new(bodies.each_ref(), signs)
}

fn capsule(from: [f64; 3], to: [f64; 3], radius: f64) -> Capsule {
    let axis = [from, to].map(Point3::from);
    Capsule { axis, radius }
}

/// An arm 2 m long and 1 mm thick swings about Z, past `obstacle`.
fn swing(obstacle: Capsule, to: f64, limit: f64) -> Least {
    let mut builder = TreeBuilder::default();
    builder.link("base", Vec::new());
    builder.link("arm", Vec::new());
    builder.joint(JointSpec::new("swing", JointKind::Revolute, "base", "arm"));
    let arm = capsule([0.0; 3], [2000.0, 0.0, 0.0], 0.5);
    let pairs = [pair([(0, obstacle.into()), (1, arm.into())], true)];
    least_clearance(
        &builder.build().unwrap(),
        &pairs,
        &Trajectory::line(&[0.0], &[to]),
        limit,
        PRECISION,
    )
    .unwrap()
    .least
}

#[test]
fn a_thin_post_is_found_wherever_it_stands() {
    for degrees in [0.07, 33.333, 90.0, 171.9] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let [x, y] = [cos, sin].map(|it| it * 1990.0);
        let least = swing(capsule([x, y, -500.0], [x, y, 500.0], 0.5), PI, 0.0);
        assert_eq!(least.proof, Proof::Broken);
        assert!((least.found + 1.0).abs() <= PRECISION);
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
            assert!((least.found - 10.0 - excess).abs() <= PRECISION);
        }
    }
}

/// With branches, slides, fixed joints and followers.
fn random_tree(random: &mut Random, links: usize) -> Tree {
    let mut builder = TreeBuilder::default();
    builder.link("0", Vec::new());
    for link in 1..links {
        let kinds = [JointKind::Prismatic, JointKind::Fixed];
        let kind = kinds.get(random.below(6)).filter(|_| link > 1);
        let kind = kind.copied().unwrap_or(JointKind::Revolute);
        let (name, parent) = (link.to_string(), link - 1 - random.below(link.min(3)) / 2);
        let follows = link > 1 && kind == JointKind::Revolute && random.below(4) == 0;
        let terms = vec![("1".to_owned(), random.between(-3.0, 3.0))];
        builder.link(&name, Vec::new());
        builder.joint(JointSpec {
            parent_from_joint: Pose::new(vector(random, 300.0), vector(random, 2.0)),
            axis: vector(random, 1.0),
            mimic: follows.then_some(Mimic { terms, offset: 0.3 }),
            ..JointSpec::new(&name, kind, &parent.to_string(), &name)
        });
    }
    builder.build().unwrap()
}

/// Through a few points, of which each states any velocity and acceleration.
fn random_trajectory(
    random: &mut Random,
    tree: &Tree,
    points: usize,
    interpolation: Interpolation,
) -> Trajectory {
    let reaches = Vec::from_iter(tree.variables().iter().map(|it| {
        if it.kind == JointKind::Prismatic {
            900.0
        } else {
            4.0
        }
    }));
    let mut rows = || {
        let values = reaches
            .repeat(points)
            .into_iter()
            .map(|it| random.between(-it, it) / (points - 1) as f64);
        Configurations {
            values: values.collect(),
            joints: reaches.len(),
        }
    };
    Trajectory {
        velocities: Some(rows()),
        accelerations: Some(rows()),
        interpolation,
        ..Trajectory::straight((0..points).map(|it| it as f64 * 1.5).collect(), rows())
    }
}

/// How often the limit held, was undecided and was broken.
fn hold_against_sampling(seed: u64, rounds: usize, is_exact: bool) -> [usize; 3] {
    const SAMPLES: usize = 600;
    let (mut random, mut proofs) = (Random(seed), [0; 3]);
    for round in 0..rounds {
        let links = 2 + round % 6;
        let tree = random_tree(&mut random, links);
        let first = random.below(links);
        let mut bodies = [first, (first + 1 + random.below(links - 1)) % links].map(|link| {
            let from = vector(&mut random, 300.0);
            let to = from + vector(&mut random, 400.0) * random.below(3) as f64;
            match is_exact {
                true => (
                    link,
                    random_solid(&mut random, 120.0).moved(&Pose::from(from)),
                ),
                false => (
                    link,
                    capsule(from.into(), to.into(), random.between(0.0, 20.0)).into(),
                ),
            }
        });
        if is_exact && round % 4 == 0 {
            // A table that the first joint turns over, whose height that joint does not change.
            let joint = tree.links()[1].joint.as_ref().unwrap();
            let root_from_table = joint.parent_from_joint * z_onto(&joint.axis);
            let table = mesh(cuboid([-9e3, -9e3, -2100.0], [9e3, 9e3, -2000.0]));
            bodies = [
                (0, table.moved(&root_from_table)),
                (links - 1, bodies[1].1.clone()),
            ];
        }
        let pair = pair(bodies, !is_exact);
        let interpolation = [
            Interpolation::Straight,
            Interpolation::Cubic,
            Interpolation::Quintic,
        ][random.below(3)];
        let steps = [1, 1, 2, 5][random.below(4)];
        let trajectory = random_trajectory(&mut random, &tree, steps + 1, interpolation);
        let mut poses = Vec::new();
        let mut clearance = |time: f64| {
            let step = (time as usize).min(steps - 1);
            tree.link_poses(&trajectory.at(step, time - step as f64), &mut poses);
            pair.gap(&poses).mm
        };
        let samples = (0..=SAMPLES).map(|it| clearance((it * steps) as f64 / SAMPLES as f64));
        let sampled = samples.fold(f64::INFINITY, f64::min);
        let limit = sampled + [1e-4, -0.5, -30.0][round / 6 % 3];
        let swept = least_clearance(
            &tree,
            std::slice::from_ref(&pair),
            &trajectory,
            limit,
            PRECISION,
        )
        .unwrap();
        let least = swept.least;
        proofs[least.proof as usize] += 1;
        assert!(least.floor <= sampled + 1e-6, "round {round}");
        assert!(least.found <= sampled + PRECISION, "round {round}");
        assert!(
            (clearance(least.time) - least.found).abs() < 1e-6,
            "round {round}"
        );
        assert!(
            sampled >= pair.least_allowed(limit) || least.proof == Proof::Broken,
            "round {round}"
        );
        assert_eq!(swept.failing.is_empty(), least.proof == Proof::Holds);
    }
    proofs
}

#[test]
fn dense_sampling_never_finds_less_than_was_proved_of_capsules() {
    let proofs = hold_against_sampling(20_260_430, 180, false);
    assert!(
        proofs[0] > 90 && proofs[1] == 0 && proofs[2] >= 60,
        "{proofs:?}"
    );
}

#[test]
fn dense_sampling_never_finds_less_than_was_proved_of_meshes_boxes_and_cylinders() {
    let proofs = hold_against_sampling(17, 240, true);
    assert!(
        proofs[0] > 60 && proofs[1] == 0 && proofs[2] >= 80,
        "{proofs:?}"
    );
}

#[test]
fn a_plate_that_glides_a_hair_over_a_table_is_decided_and_each_step_that_fails_is_named() {
    let mut builder = TreeBuilder::default();
    builder.link("base", Vec::new());
    builder.link("arm", Vec::new());
    builder.joint(JointSpec::new("swing", JointKind::Revolute, "base", "arm"));
    let tree = builder.build().unwrap();
    let arm = mesh(cuboid([900.0, -1.0, 10.0], [1000.0, 1.0, 20.0]));
    let angles = Vec::from_iter((0..=1000).map(|it| f64::from(it) * PI / 1000.0));
    let trajectory = Trajectory::straight(
        angles.clone(),
        Configurations {
            values: angles,
            joints: 1,
        },
    );
    let sweep = |obstacle, limit| {
        let pairs = [pair([(0, mesh(obstacle)), (1, arm.clone())], false)];
        least_clearance(&tree, &pairs, &trajectory, limit, PRECISION).unwrap()
    };
    for (limit, proof) in [(9.9999, Proof::Holds), (10.0001, Proof::Broken)] {
        assert_eq!(
            sweep(cuboid([-2e3, -2e3, -50.0], [2e3, 2e3, 0.0]), limit)
                .least
                .proof,
            proof
        );
    }
    // The arm enters at acos(500 / 900), less its half width, and is wholly inside at a right angle.
    let failing = sweep(cuboid([-500.0, 0.1, 0.0], [500.0, 2e3, 30.0]), 0.0).failing;
    let first = ((500.0f64 / 900.0).acos() - 1.0 / 900.0) / PI * 1000.0;
    assert_eq!(
        failing,
        Vec::from_iter(first as usize..1000 - first as usize)
    );
}
