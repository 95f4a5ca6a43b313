//! A mesh as the surface of a body: its separate pieces, and whether they are closed.

use nalgebra::Point3;
use rustc_hash::FxHashMap;

use super::{Mesh, Triangle, winding};

pub struct Shells {
    pub triangles: Vec<Triangle>,
    /// Of each piece, its corner that is furthest from the origin.
    pub seeds: Vec<Point3<f64>>,
    /// No edge is a rim.
    pub is_closed: bool,
}

impl Mesh {
    pub fn shells(mut self) -> Shells {
        let shell_of = self.shell_of_each_vertex();
        self.drop_back_faces(&shell_of);
        let mut seeds = FxHashMap::default();
        for (point, shell) in self.vertices.iter().zip(&shell_of) {
            let seed: &mut Point3<f64> = seeds.entry(shell).or_insert(*point);
            if point.coords.norm_squared() > seed.coords.norm_squared() {
                *seed = *point;
            }
        }
        let sides = self
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges = Vec::from_iter(sides.map(|[a, b]| (a.min(b), a.max(b))));
        edges.sort_unstable();
        Shells {
            triangles: self.triangles.iter().map(|&it| self.corners(it)).collect(),
            seeds: seeds.into_values().collect(),
            is_closed: edges.chunk_by(PartialEq::eq).all(|it| it.len() % 2 == 0),
        }
    }

    /// A shell goes by one of its vertices.
    fn shell_of_each_vertex(&self) -> Vec<usize> {
        fn root(leaders: &mut [usize], mut vertex: usize) -> usize {
            while leaders[vertex] != vertex {
                leaders[vertex] = leaders[leaders[vertex]];
                vertex = leaders[vertex];
            }
            vertex
        }
        let mut leaders = Vec::from_iter(0..self.vertices.len());
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|it| root(&mut leaders, it as usize));
            (leaders[b], leaders[c]) = (a, a);
        }
        (0..leaders.len())
            .map(|it| root(&mut leaders, it))
            .collect()
    }

    /// SketchUp writes each face from both sides, and such a shell would enclose nothing.
    fn drop_back_faces(&mut self, shell_of: &[usize]) {
        let sorted = |mut corners: [u32; 3]| {
            corners.sort_unstable();
            corners
        };
        self.triangles.sort_by_cached_key(|&it| sorted(it));
        let twins = || self.triangles.chunk_by(|&a, &b| sorted(a) == sorted(b));
        let shell = |twins: &[[u32; 3]]| shell_of[twins[0][0] as usize];
        let mut is_doubled = vec![true; shell_of.len()];
        twins().for_each(|it| is_doubled[shell(it)] &= it.len() > 1);
        let kept = twins().flat_map(|it| if is_doubled[shell(it)] { &it[..1] } else { it });
        let kept = Vec::from_iter(kept.copied());
        if kept.len() < self.triangles.len() {
            self.triangles = kept;
            winding::mend(&self.vertices, &mut self.triangles);
        }
    }
}
