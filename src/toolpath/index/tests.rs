//! The tree and the grid against trying everything.

use std::ops::ControlFlow;

use nalgebra::Point3;

use super::*;
use crate::testing::Random;
use crate::toolpath::segment::Segment;

impl Path for &[Segment] {
    fn places(&self) -> usize {
        self.len()
    }

    fn segment(&self, number: usize) -> Option<Segment> {
        self.get(number).copied()
    }
}

fn random_segment(random: &mut Random, sizes: [f64; 3], share: f64) -> Segment {
    let mut point = || sizes.map(|size| random.between(-size, size));
    let (from, towards) = (Point3::from(point()), Point3::from(point()));
    Segment::new(from, from + (towards - from) * share)
}

#[test]
fn both_agree_with_trying_everything() {
    let mut random = Random(1);
    let flat = [50.0, 50.0, 1.0];
    let shapes = [
        (flat, 0.2),
        (flat, 1.0),
        (flat, 0.0),
        ([0.0, 9.0, 50.0], 0.1),
        ([50.0; 3], 0.1),
    ];
    for (sizes, share) in shapes {
        let mut segments =
            Vec::from_iter((0..200).map(|_| random_segment(&mut random, sizes, share)));
        segments.push(Segment::new(
            [70.0, 0.0, 0.0].into(),
            [9e3, 5e3, 0.0].into(),
        ));
        let tree = SpatialIndex::numbered(segments.iter().copied());
        let grid = Grid::new(segments.as_slice());
        let mut search = Search::new(&grid);
        for round in 0..30 {
            let around = sizes.map(|size| size * if round % 3 == 0 { 3.0 } else { 1.0 });
            let query = random_segment(&mut random, around, 0.2);
            let (mut in_tree, mut in_grid) = (Vec::new(), Vec::new());
            tree.near(&query, 1.0, |_, &number| in_tree.push(number));
            let _ = grid.near(&query.from, 4.0, 100, |number, _| {
                in_grid.push(number);
                ControlFlow::Continue(())
            });
            let mut sampled: f64 = 0.0;
            for point in (0..=500).map(|n| query.at(f64::from(n) / 500.0)) {
                let distances = segments.iter().map(|segment| segment.distance_to(&point));
                for (number, distance) in distances.clone().enumerate() {
                    assert!(distance > 1.0 || in_tree.contains(&number));
                    assert!(point != query.from || (distance <= 4.0) == in_grid.contains(&number));
                }
                sampled = sampled.max(distances.fold(f64::INFINITY, f64::min));
            }
            for found in [tree.farthest(&query, 0.0), search.farthest(&query, 0.0)] {
                let found = found.unwrap().distance_mm;
                assert!(found >= sampled * 0.999 && found <= sampled + query.length_mm() / 1000.0);
            }
            assert_eq!(search.farthest(&query, sampled + 0.2), None);
        }
    }
}
