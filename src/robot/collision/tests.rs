//! Gaps against formulas and brute force, and what the proof of a sweep rests on.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};

use super::body::{Body, Origin};
use super::capsule::Capsule;
use super::convex::{Convex, Cuboid, Cylinder, Frame};
use super::enclosure::{PRECISION, excess, protrusion};
use super::facets::Fit;
use super::pair::{Gap, Pair};
use super::search::InMotion;
use super::segment::nearest_points;
use super::solid::{Form, Solid};
use super::speed::{self, Bounds, Mover};
use super::surface::{Part, Surface};
use crate::mesh::Triangle;
use crate::mesh::shapes::cuboid;
use crate::robot::kinematics::Pose;
use crate::testing::Random;

pub fn vector(random: &mut Random, size: f64) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.between(-size, size))
}

fn solid(form: Form) -> Solid {
    Solid {
        link_from_form: Pose::identity(),
        form,
    }
}

pub fn mesh(triangles: Vec<Triangle>) -> Solid {
    let (surface, identity) = (Arc::new(Surface::new(triangles).unwrap()), String::new());
    solid(Form::Mesh { surface, identity })
}

fn ball(centre: [f64; 3], radius: f64) -> Capsule {
    Capsule {
        axis: [centre.into(); 2],
        radius,
    }
}

fn can(radius: f64, length: f64) -> Solid {
    solid(Form::Cylinder(Cylinder {
        radius,
        half_length: length / 2.0,
    }))
}

/// With needles, and corners in a line.
fn random_triangles(random: &mut Random, size: f64) -> Vec<Triangle> {
    let triangle = |_| {
        let (from, along) = (
            Point3::from(vector(random, size)),
            vector(random, size / 2.0),
        );
        let aside = vector(random, size / 2.0) * [1.0, 1.0, 1e-7, 0.0][random.below(4)];
        [from, from + along, from + along / 3.0 + aside]
    };
    (0..25).map(triangle).collect()
}

pub fn random_solid(random: &mut Random, size: f64) -> Solid {
    let half = vector(random, size).abs();
    let solid = match random.below(6) {
        0 => solid(Form::Cuboid(Cuboid::centred(half.into()))),
        1 => can(half.x, half.y),
        2 => Capsule {
            axis: [Point3::origin(), half.into()],
            radius: half.x / 4.0,
        }
        .into(),
        3 => mesh(
            [
                cuboid((-half).into(), half.into()),
                cuboid([size; 3], [size * 1.1; 3]),
            ]
            .concat(),
        ),
        _ => mesh(random_triangles(random, size)),
    };
    solid.moved(&Pose::rotation(vector(random, 2.0)))
}

fn gap(a: &Solid, b: &Solid, pose: Pose) -> Gap {
    let bodies = [(0, a), (1, b)].map(|(link, it)| Body::new("", link, it.clone(), Origin::Model));
    Pair::new(bodies.each_ref(), false).gap(&[Pose::identity(), pose])
}

/// By the nine pairs of edges, and each corner and edge against the other's face.
fn between_triangles(a: &Triangle, b: &Triangle) -> f64 {
    let edges = |&[a, b, c]: &Triangle| [[a, b], [b, c], [c, a]];
    let mut least = f64::INFINITY;
    for (face, other) in [(a, b), (b, a)] {
        let normal = (face[1] - face[0])
            .cross(&(face[2] - face[0]))
            .try_normalize(1e-9);
        for edge @ [from, to] in edges(other) {
            for [here, there] in edges(face).map(|it| nearest_points(&it, &edge)) {
                least = least.min((there - here).norm());
            }
            let Some(normal) = normal else { continue };
            let is_over = |point: Point3<f64>| {
                edges(face)
                    .iter()
                    .all(|[a, b]| (b - a).cross(&(point - a)).dot(&normal) > 0.0)
            };
            let [near, far] = [from, to].map(|it| normal.dot(&(it - face[0])));
            if near * far < 0.0 && is_over(from.lerp(&to, near / (near - far))) {
                return 0.0;
            } else if is_over(from) {
                least = least.min(near.abs());
            }
        }
    }
    least
}

#[test]
fn meshes_are_as_far_apart_as_their_nearest_triangles() {
    let (mut random, mut touching) = (Random(3), 0);
    for round in 0..400 {
        let [a, b] = [(); 2].map(|()| random_triangles(&mut random, 100.0));
        let pose = Pose::new(vector(&mut random, 180.0), vector(&mut random, 2.0));
        let moved = Vec::from_iter(b.iter().map(|it| it.map(|corner| pose * corner)));
        let all = a
            .iter()
            .flat_map(|a| moved.iter().map(|b| between_triangles(a, b)));
        let expected = all.fold(f64::INFINITY, f64::min);
        let found = gap(&mesh(a), &mesh(b), pose);
        assert!(
            (found.mm - expected).abs() < 1e-6,
            "round {round}: {} for {expected}",
            found.mm
        );
        assert!(
            ((found.points[1] - found.points[0]).norm() - expected).abs() < 1e-5,
            "round {round}"
        );
        touching += usize::from(expected == 0.0);
    }
    assert!((20..380).contains(&touching), "{touching}");
}

#[test]
fn flat_ends_rims_and_edges_have_their_gaps_in_any_frame() {
    let (plate, block) = (
        can(500.0, 20.0),
        solid(Form::Cuboid(Cuboid::centred([40.0; 3]))),
    );
    let tilt = |x, z| Pose::new(Vector3::new(x, 0.0, z), Vector3::y() * FRAC_PI_4);
    let crossed = Pose::new(Vector3::new(531.0, 0.0, 0.0), Vector3::x() * 1.0);
    let cases = [
        (can(30.0, 300.0), Pose::translation(100.0, 0.0, 220.0), 60.0),
        (
            can(30.0, 300.0),
            Pose::translation(100.0, 0.0, 160.001),
            0.001,
        ),
        (can(30.0, 300.0), Pose::translation(0.0, 533.0, 164.0), 5.0),
        (
            can(30.0, 300.0),
            tilt(0.0, 200.0),
            190.0 - 180.0 / 2f64.sqrt(),
        ),
        (can(30.0, 300.0), crossed, 1.0),
        (block.clone(), tilt(0.0, 50.0), 40.0 - 20.0 * 2f64.sqrt()),
        (
            ball([0.0; 3], 2.0).into(),
            Pose::translation(0.0, 512.0, 15.0),
            11.0,
        ),
        (
            mesh(cuboid([-5.0; 3], [5.0; 3])),
            Pose::translation(0.0, 0.0, 15.5),
            0.5,
        ),
        (block, Pose::translation(0.0, 0.0, 29.999), 0.0),
        (ball([0.0; 3], 2.0).into(), Pose::identity(), 0.0),
    ];
    let mut random = Random(8);
    for (index, (other, pose, expected)) in cases.iter().enumerate() {
        for _ in 0..50 {
            let frame = Pose::new(vector(&mut random, 2000.0), vector(&mut random, 2.0));
            let found = gap(&plate.moved(&frame), other, frame * pose).mm;
            assert!(
                (found - expected).abs() < 1e-6,
                "case {index}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn a_closed_mesh_is_solid_however_it_is_written() {
    let whole = || cuboid([-100.0; 3], [100.0; 3]);
    let turned =
        |triangles: Vec<Triangle>| Vec::from_iter(triangles.into_iter().map(|[a, b, c]| [a, c, b]));
    let mut cracked = whole();
    cracked[0][0].x += 0.01;
    let far = || cuboid([300.0; 3], [900.0; 3]);
    let inside = |triangles| {
        gap(
            &mesh(triangles),
            &ball([0.0; 3], 5.0).into(),
            Pose::identity(),
        )
        .inside
    };
    for (index, triangles) in [
        whole(),
        turned(whole()),
        [whole(), turned(whole())].concat(),
        [whole(), cuboid([-50.0; 3], [150.0; 3])].concat(),
        [turned(whole()), far()].concat(),
        cracked,
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(inside(triangles), Some(1), "mesh {index}");
    }
    // A booth with one wall open, and a closed one with thick walls.
    assert_eq!(inside(whole()[2..].to_vec()), None);
    assert_eq!(
        inside([whole(), turned(cuboid([-90.0; 3], [90.0; 3]))].concat()),
        None
    );
    let two_pieces = mesh([far(), cuboid([-1.0; 3], [1.0; 3])].concat());
    assert_eq!(
        gap(&two_pieces, &mesh(whole()), Pose::identity()).inside,
        Some(0)
    );
}

#[test]
fn a_cut_leaves_all_that_is_outside_the_ball() {
    let bar = solid(Form::Cuboid(Cuboid::centred([200.0, 20.0, 20.0])));
    let cut = bar.without_ball(Point3::origin(), 50.0).unwrap();
    let found = gap(&cut, &ball([0.0; 3], 0.0).into(), Pose::identity()).mm;
    assert!((49.0..=50.0).contains(&found), "{found}");
    assert!(bar.without_ball(Point3::origin(), 102.0).is_none());
    for (shape, radius) in [(can(30.0, 80.0), 30.0), (ball([0.0; 3], 30.0).into(), 30.0)] {
        let facets = mesh(shape.facets(Fit::Around));
        let side = gap(
            &facets,
            &ball([100.0, 0.0, 0.0], 0.0).into(),
            Pose::identity(),
        )
        .mm;
        assert!(
            facets.surface().unwrap().is_closed
                && (0.0..0.02).contains(&(100.0 - radius - side + 1e-9)),
            "{side}"
        );
    }
}

#[test]
fn a_shape_sticks_out_at_a_corner_or_between_two_capsules() {
    let bar = mesh(cuboid([0.0, -30.0, -40.0], [200.0, 30.0, 40.0]));
    let along = |radius| Capsule {
        axis: [Point3::origin(), Point3::new(200.0, 0.0, 0.0)],
        radius,
    };
    assert_eq!(protrusion(&bar, &[along(50.0)]).mm, 0.0);
    assert!((protrusion(&bar, &[along(45.0)]).mm - 5.0).abs() < 1e-9);
    // Every corner is in a ball, but the middle of a long edge is in neither.
    let found = protrusion(&bar, &[ball([0.0; 3], 60.0), ball([230.0, 0.0, 0.0], 60.0)]);
    assert!(
        (found.mm - (115f64.hypot(50.0) - 60.0)).abs() <= PRECISION,
        "{found:?}"
    );
    let axis = [-9.0, 9.0].map(|z| Point3::new(1.0, 0.0, z));
    let found = protrusion(
        &can(500.0, 10.0),
        &[Capsule {
            axis,
            radius: 500.95,
        }],
    );
    assert!((found.mm - 0.05).abs() <= PRECISION, "{found:?}");
    // A cap reaches its radius beyond the flat end.
    assert!((excess(&along(50.0), &[&bar]) - 50.0).abs() < 0.5);
}

#[test]
fn the_bounds_cover_a_slide_on_a_turntable() {
    // In polar coordinates the velocity is (r', r w) and the acceleration (-r w², 2 r' w).
    let length = 100.0;
    for angle in [0.1, 0.5, 3.0, -9.0] {
        let (sin, cos) = f64::sin_cos(angle);
        let path = [Point3::origin(), Point3::new(cos, sin, 0.0) * length];
        let movers =
            [(true, length, path), (false, angle, [path[0]; 2])].map(|(slides, travel, anchor)| {
                Mover {
                    slides,
                    travel,
                    detour: 0.5,
                    anchor,
                    axis: Vector3::z(),
                }
            });
        let bounds = speed::bounds(movers, &path.map(|it| ball(it.into(), 0.0)));
        assert!(bounds.speed >= length * angle.hypot(1.0), "{angle}");
        assert!(
            bounds.acceleration >= length * (angle * angle).hypot(2.0 * angle),
            "{angle}"
        );
        assert!(bounds.detour >= 0.5 + 0.5 * length);
        assert_eq!(bounds.off_chord_along(&Vector3::z()), 0.5);
    }
}

#[test]
fn a_ball_that_dips_as_hard_as_its_bounds_allow_is_caught() {
    // From 30 mm above a point to 10 mm and back, on a parabola; and all that at a hundredth.
    let point = [Point3::origin(); 2];
    for scale in [1.0, 0.01] {
        let motion = InMotion {
            first_from_second: [Frame::translation(0.0, 0.0, 30.0 * scale); 2],
            bounds: Bounds {
                speed: 80.0 * scale,
                acceleration: 160.0 * scale,
                ..Bounds::default()
            },
        };
        let floor = motion.floor([Part::whole(Convex::Segment(&point)); 2], f64::INFINITY);
        assert!((floor - 10.0 * scale).abs() < 1e-12, "{floor}");
    }
}
