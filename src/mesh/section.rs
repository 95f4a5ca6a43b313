//! A placed mesh, and its section at any height.

use std::collections::BTreeMap;

use nalgebra::{Isometry3, Point2, Point3, Vector3};

use super::loops::{self, Chain, Cut};
use super::{Mesh, Placement, Triangle, union};

/// Stretches a triangle's height, so that rounding cannot hide one that just reaches a plane.
const WITH_ROUNDING: f64 = 1.0 + 1e-9;
/// Shelves go by powers of two. Triangles under 2⁻¹² mm high, a quarter of a micrometre, share one.
const MIN_SHELF: f64 = -12.0;
/// A smaller gap in height between two bodies is rounding.
const MIN_GAP_MM: f64 = 1e-3;

/// A mesh in the build plate's frame.
#[derive(Debug)]
pub struct Part {
    mesh: Mesh,
    /// `None` for a plate of several.
    plate_from_mesh: Option<Isometry3<f64>>,
    bounds: [Point3<f64>; 2],
    shelves: Vec<Shelf>,
    spans: Vec<[f64; 2]>,
}

/// Triangles of about one height, by their lowest Z, so that a section visits few that it misses.
#[derive(Debug, Default)]
struct Shelf {
    tallest: f64,
    triangles: Vec<(f64, [u32; 3])>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Section {
    /// The outline of all bodies together, with the material on the left of each contour. The
    /// first point is not repeated at the end.
    pub contours: Vec<Chain>,
    /// Where the mesh has a gap and the cut does not close.
    pub open: Vec<Chain>,
}

impl Part {
    pub fn new(mesh: Mesh, placement: Placement) -> Self {
        let plate_from_mesh = Some(placement.plate_from_mesh(&mesh.vertices));
        Self {
            plate_from_mesh,
            ..Self::plate(mesh.placed(placement))
        }
    }

    /// Of meshes that were each placed before they were put together.
    pub fn plate(mut mesh: Mesh) -> Self {
        let mut shelves: BTreeMap<i32, Shelf> = BTreeMap::new();
        let mut spans = Vec::with_capacity(mesh.triangles.len());
        for triangle in std::mem::take(&mut mesh.triangles) {
            let [a, b, c] = mesh.corners(triangle).map(|corner| corner.z);
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if high > low {
                let shelf = shelves
                    .entry((high - low).log2().max(MIN_SHELF) as i32)
                    .or_default();
                shelf.tallest = shelf.tallest.max(high - low);
                shelf.triangles.push((low, triangle));
                spans.push([low, high]);
            }
        }
        for shelf in shelves.values_mut() {
            shelf.triangles.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, span| {
            let joins = next[0] <= span[1] + MIN_GAP_MM;
            if joins {
                span[1] = span[1].max(next[1]);
            }
            joins
        });
        spans.shrink_to_fit();
        Self {
            bounds: mesh.bounds(),
            mesh,
            plate_from_mesh: None,
            shelves: shelves.into_values().collect(),
            spans,
        }
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [Point3<f64>; 2] {
        self.bounds
    }

    /// How far the part would move under another placement. `None` if this one turns it, or
    /// there are several.
    pub fn shift_to(&self, other: Placement) -> Option<Vector3<f64>> {
        let own = self.plate_from_mesh?;
        let offset = own.translation.vector;
        let other = other.plate_from_mesh(&self.bounds.map(|corner| corner - offset));
        (own.rotation.angle() == 0.0).then(|| other.translation.vector - offset)
    }

    pub fn has_several_objects(&self) -> bool {
        self.mesh.objects > 1
    }

    /// The ranges of Z that hold material, from the bottom up.
    pub fn spans(&self) -> &[[f64; 2]] {
        &self.spans
    }

    /// A vertex exactly at `z` counts as above it, so this is the section just below.
    pub fn section(&self, z: f64) -> Section {
        let (closed, open) = loops::join(self.cuts(z));
        Section {
            contours: union::outline(closed),
            open,
        }
    }

    /// Through every face, also those between bodies.
    pub fn cuts(&self, z: f64) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for Shelf { tallest, triangles } in &self.shelves {
            let first = triangles.partition_point(|&(low, _)| low < z - tallest * WITH_ROUNDING);
            let reaching = triangles[first..].iter().take_while(|&&(low, _)| low < z);
            cuts.extend(reaching.filter_map(|&(_, corners)| cut(self.mesh.corners(corners), z)));
        }
        cuts
    }
}

impl Section {
    /// With every edge moved outwards by `mm`, or inwards if that is negative. Corners stay sharp.
    pub fn grown(mut self, mm: f64) -> Self {
        self.contours = union::offset(self.contours, mm);
        self
    }

    /// Without the gaps that a disc of this radius cannot enter.
    pub fn closed(mut self, radius_mm: f64) -> Self {
        self.contours = union::closed(self.contours, radius_mm);
        self
    }

    /// Slit along `cuts`, so that the material on each side has an outline of its own.
    pub fn parted(mut self, cuts: &[Cut]) -> Self {
        self.contours = union::slit(&self.contours, cuts);
        self
    }
}

fn cut(triangle: Triangle, z: f64) -> Option<Cut> {
    let (mut from, mut to) = (None, None);
    for side in 0..3 {
        let (a, b) = (triangle[side], triangle[(side + 1) % 3]);
        match (a.z < z, b.z < z) {
            (false, true) => from = Some(crossing(b, a, z)),
            (true, false) => to = Some(crossing(a, b, z)),
            _ => {}
        }
    }
    Some([from?, to?])
}

/// Both triangles of an edge get the same bits, and a vertex on the plane gets its own.
fn crossing(below: Point3<f64>, above: Point3<f64>, z: f64) -> Point2<f64> {
    above.xy() + (below.xy() - above.xy()) * ((above.z - z) / (above.z - below.z))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::shapes::*;
    use crate::testing::Random;

    /// The signed area of each contour, to three places, from the least up.
    fn areas(triangles: Vec<Triangle>, z: f64) -> Vec<f64> {
        let section = part(triangles).section(z);
        assert_eq!(section.open, Vec::<Chain>::new());
        let area = |contour: &Chain| (signed_area(contour) * 1000.0).round() / 1000.0;
        let mut areas: Vec<f64> = section.contours.iter().map(area).collect();
        areas.sort_by(f64::total_cmp);
        areas
    }

    fn cube(x: f64, y: f64) -> Vec<Triangle> {
        cuboid([x, y, 0.0], [x + 10.0, y + 10.0, 10.0])
    }

    fn turned(triangles: Vec<Triangle>) -> Vec<Triangle> {
        triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
    }

    #[test]
    fn a_pyramid_narrows_with_height() {
        let (base, top) = (
            rectangle([-5.0; 2], [5.0; 2]),
            rectangle([0.0; 2], [0.0; 2]),
        );
        for (z, expected) in [
            (5.0, vec![25.0]),
            (9.0, vec![1.0]),
            (10.0, vec![]),
            (-1.0, vec![]),
        ] {
            assert_eq!(areas(loft(&base, &top, [0.0, 10.0]), z), expected);
        }
    }

    #[test]
    fn vertices_on_the_plane_give_the_section_just_below() {
        let step = [cube(0.0, 0.0), cuboid([0.0, 0.0, 10.0], [5.0, 5.0, 20.0])].concat();
        assert_eq!(areas(step.clone(), 10.0), [100.0]);
        assert_eq!(areas(step.clone(), 20.0), [25.0]);
        assert_eq!(areas(step, 0.0), [0.0; 0]);
    }

    #[test]
    fn bodies_that_touch_or_overlap_are_one() {
        let with = |other| areas([cube(0.0, 0.0), other].concat(), 3.0);
        assert_eq!(with(cube(10.0, 0.0)), [200.0]);
        assert_eq!(with(cube(10.00001, 3.0)), [200.0]);
        assert_eq!(with(cube(5.0, 5.0)), [175.0]);
        assert_eq!(with(cube(0.0, 0.0)), [100.0]);
        assert_eq!(with(cube(10.1, 0.0)), [100.0, 100.0]);
        assert_eq!(with(cuboid([2.0; 3], [4.0; 3])), [100.0]);
        assert_eq!(with(turned(cuboid([2.0; 3], [4.0; 3]))), [-4.0, 100.0]);
    }

    #[test]
    fn wrong_windings_are_mended() {
        let hollow = [cube(0.0, 0.0), turned(cuboid([2.0; 3], [4.0; 3]))].concat();
        assert_eq!(areas(turned(hollow.clone()), 3.0), [-4.0, 100.0]);
        let mut random = Random(1);
        for _ in 0..50 {
            let mut triangles = hollow.clone();
            for _ in 0..5 {
                triangles[random.below(24)].swap(0, 1);
            }
            assert_eq!(areas(triangles, 3.0), [-4.0, 100.0]);
        }
    }

    #[test]
    fn cracks_and_doubled_triangles_do_not_open_a_section() {
        let mut random = Random(2);
        let mut cracked = cube(0.0, 0.0);
        cracked
            .iter_mut()
            .flatten()
            .for_each(|corner| corner.x += random.between(0.0, 1e-5));
        assert_eq!(areas(cracked, 3.0), [100.0]);
        assert_eq!(
            areas([&cube(0.0, 0.0)[..], &cube(0.0, 0.0)[..2]].concat(), 3.0),
            [100.0]
        );
    }

    #[test]
    fn a_body_that_is_listed_twice_is_not_lost_for_a_crack_or_a_hole() {
        let mut cracked = cube(0.0, 0.0);
        cracked[0].iter_mut().for_each(|corner| corner.y += 1e-4);
        for body in [&cracked, &cube(0.0, 0.0)[2..]] {
            assert_ne!(part([body, body].concat()).section(3.0), Section::default());
        }
    }

    #[test]
    fn an_open_body_leaves_the_closed_one_alone() {
        let section = part([&cube(0.0, 0.0)[..], &cube(10.0, 10.0)[2..]].concat()).section(3.0);
        assert_eq!((section.contours.len(), section.open.len()), (1, 1));
        assert_eq!(section.contours[0].len(), 4);
    }

    #[test]
    fn each_placement_puts_the_box_where_it_says() {
        let quarter_turn = Isometry3::new(Vector3::z(), Vector3::z() * 90f64.to_radians());
        for (placement, lowest) in [
            (Placement::OnBed, [1.0, 2.0, 0.0]),
            (Placement::AsIs, [1.0, 2.0, 3.0]),
            (Placement::Centered, [-1.0, -2.0, -3.0]),
            (
                Placement::Over([10.0, 20.0].into(), quarter_turn.rotation),
                [8.0, 19.0, 0.0],
            ),
            (Placement::Pose(quarter_turn), [-6.0, 1.0, 4.0]),
        ] {
            let mesh = Mesh::new(cuboid([1.0, 2.0, 3.0], [3.0, 6.0, 9.0])).unwrap();
            let [min, _] = Part::new(mesh, placement).bounds();
            assert!((min - Point3::from(lowest)).norm() < 1e-12, "{placement:?}");
        }
    }
}
