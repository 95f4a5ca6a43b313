//! How well some capsules stand for the shapes of their link. All are in the link's frame.

use nalgebra::Point3;

use super::capsule::Capsule;
use super::convex::{Convex, Frame};
use super::facets::{Fit, bisected};
use super::search;
use super::segment::nearest_points;
use super::solid::Solid;
use super::surface::Part;

/// How closely it is found how far a shape sticks out, in mm.
pub const PRECISION: f64 = 0.001;
const CLIMBS: usize = 4;
/// Of a capsule's facets, every this many gives a point at which its excess is sampled.
const SAMPLED: usize = 7;
/// Points along the straight part of a capsule, for each of those.
const ALONG: usize = 32;

/// A point, and how far it is outside something.
#[derive(Debug, Clone, Copy)]
pub struct Furthest {
    pub mm: f64,
    pub point: Point3<f64>,
}

fn outside(capsule: &Capsule, point: Point3<f64>) -> f64 {
    capsule.clearance(&Capsule {
        axis: [point; 2],
        radius: 0.0,
    })
}

/// The point of `shape`'s surface that is furthest outside all of `capsules`. Zero if none is.
///
/// The distance from one capsule is convex, so on a triangle it is greatest at a corner. A
/// triangle that no one capsule vouches for is halved.
pub fn protrusion(shape: &Solid, capsules: &[Capsule]) -> Furthest {
    let least =
        |of: &dyn Fn(&Capsule) -> f64| capsules.iter().map(of).fold(f64::INFINITY, f64::min);
    let mut worst = Furthest {
        mm: 0.0,
        point: shape.reach().axis[0],
    };
    let offer = |point: Point3<f64>, worst: &mut Furthest| {
        let mm = least(&|it| outside(it, point));
        if mm > worst.mm {
            *worst = Furthest { mm, point };
        }
    };
    let mut pending = shape.facets(Fit::Within);
    pending
        .iter()
        .flatten()
        .for_each(|&corner| offer(corner, &mut worst));
    // A curved shape bulges between the corners of its facets, so each is moved on outwards.
    let curved = pending
        .iter()
        .filter(|_| shape.surface().is_none())
        .map(|it| it[1]);
    for (mut point, capsule) in curved.flat_map(|point| capsules.iter().map(move |it| (point, it)))
    {
        for _ in 0..CLIMBS {
            let [on_axis, _] = nearest_points(&capsule.axis, &[point; 2]);
            let away = shape
                .link_from_form
                .inverse_transform_vector(&(point - on_axis));
            let away = away.try_normalize(0.0).unwrap_or_default();
            point =
                shape.link_from_form * (shape.core().convex.support(&away) + away * shape.margin());
            offer(point, &mut worst);
        }
    }
    while let Some(triangle) = pending.pop() {
        let ceiling = |it: &Capsule| {
            triangle
                .map(|corner| outside(it, corner))
                .into_iter()
                .fold(f64::MIN, f64::max)
        };
        if least(&ceiling) > worst.mm + PRECISION {
            let (_, halves) = bisected(&triangle);
            offer(halves[0][1], &mut worst);
            pending.extend(halves);
        }
    }
    worst
}

/// How far `capsule` reaches beyond all of `shapes`, by samples of its surface.
pub fn excess(capsule: &Capsule, shapes: &[&Solid]) -> f64 {
    let ball = Solid::from(Capsule {
        axis: [capsule.axis[0]; 2],
        ..*capsule
    })
    .facets(Fit::Within);
    let along = capsule.axis[1] - capsule.axis[0];
    let mut points = Vec::new();
    for (index, [corner, ..]) in ball.iter().step_by(SAMPLED).enumerate() {
        let normal = (corner - capsule.axis[0])
            .try_normalize(0.0)
            .unwrap_or_default();
        let end = capsule.axis[usize::from(normal.dot(&along) > 0.0)];
        let sideways = normal.cross(&along).try_normalize(0.0);
        let share = (index % (ALONG + 1)) as f64 / ALONG as f64;
        points.push(end + normal * capsule.radius);
        points.extend(sideways.map(|it| capsule.axis[0] + along * share + it * capsule.radius));
    }
    let mut worst = 0.0;
    for point in points {
        let distance = |shape: &&Solid| {
            let own = [shape.link_from_form.inverse_transform_point(&point); 2];
            let parts = [shape.core(), Part::whole(Convex::Segment(&own))];
            let found = search::nearest(parts, &Frame::identity(), f64::INFINITY);
            let distance = found.map_or(0.0, |it| it.distance) - shape.margin();
            let is_inside = || shape.surface().is_some_and(|it| it.contains(&own[0]));
            if distance > worst && is_inside() {
                0.0
            } else {
                distance
            }
        };
        worst = shapes
            .iter()
            .map(distance)
            .fold(f64::INFINITY, f64::min)
            .max(worst);
    }
    worst
}
