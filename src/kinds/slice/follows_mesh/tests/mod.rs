//! Jobs are laid out by formula here, so that no expected number comes from the oracle.

mod excuses;
mod heights;
mod mutation;
mod walls;

use nalgebra::Point3;

use super::FollowsMesh;
use super::keys::CutAt;
use crate::base::problem::Result;
use crate::base::yaml::{Length, NonNegative};
use crate::findings::{Check, Findings};
use crate::kinds::slice::material::Material;
use crate::kinds::slice::printed::survey::Survey;
use crate::mesh::shapes::{Ring, cuboid, part, rectangle};
use crate::mesh::{Part, Triangle};
use crate::toolpath::step::{Feature, Motion, Move, Step};

const KEYS: FollowsMesh = FollowsMesh {
    bead_width: Some(Length(6.0)),
    closing_radius: None,
    elephant_foot: None,
    xy_compensation: None,
    cut_at: CutAt::Middle,
    within: Some(NonNegative(Length(0.05))),
    seam_gap: Some(NonNegative(Length(3.0))),
    first_layer_bead_width: None,
    first_layer_height: None,
    max_layer_height: None,
    unnamed_support: false,
};

const FIVE_LAYERS: [f64; 5] = [2.0, 4.0, 6.0, 8.0, 10.0];

#[derive(Clone, Default)]
struct Job {
    moves: Vec<Move>,
    layer: u32,
    z: f64,
    flow: f64,
}

impl Job {
    /// A layer at each of `tops`, with a flow that fits its thickness.
    fn layers(tops: &[f64], lay: impl Fn(&mut Self)) -> Self {
        let mut job = Self::default();
        for &z in tops {
            (job.layer, job.flow, job.z) = (job.layer + 1, (z - job.z).abs(), z);
            lay(&mut job);
        }
        job
    }

    fn walls(rings: &[Ring]) -> Self {
        Self::layers(&FIVE_LAYERS, |job| {
            rings.iter().for_each(|it| job.ring(Feature::OuterWall, it))
        })
    }

    fn ring(&mut self, feature: Feature, ring: &Ring) {
        self.stroke(feature, &[&ring[..], &ring[..1]].concat());
    }

    fn stroke(&mut self, feature: Feature, points: &[[f64; 2]]) {
        for pair in points.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|[x, y]| Point3::new(x, y, self.z));
            self.moves.push(Move {
                posture: None,
                line: self.moves.len() as u64 + 1,
                motion: Motion::Linear,
                from,
                to,
                rotary_deg: [0.0; 3],
                e: (to - from).norm() * self.flow,
                feed_mm_min: 3000.0,
                layer: self.layer,
                feature,
                deposit: true,
                plunges: false,
                named: Default::default(),
            });
        }
    }

    fn edited(mut self, edit: impl FnMut(&mut Move)) -> Self {
        self.moves.iter_mut().for_each(edit);
        self
    }

    fn unnamed(self) -> Self {
        self.edited(|step| step.feature = Feature::Unknown)
    }

    fn without_layer(self, layer: u32) -> Self {
        self.edited(|step| step.deposit &= step.layer != layer)
    }

    fn examine(&self, mesh: &[Triangle], keys: FollowsMesh) -> Result<Findings> {
        examine(&self.moves, &part(mesh.to_vec()), keys)
    }

    fn check(&self, mesh: &[Triangle], keys: FollowsMesh) -> Check {
        self.examine(mesh, keys).unwrap().checks.remove(0)
    }

    #[track_caller]
    fn passes(&self, mesh: &[Triangle]) {
        let check = self.check(mesh, KEYS);
        assert!(check.passed && check.value.unwrap() < 0.002, "{check:#?}");
    }

    /// Gives the value.
    #[track_caller]
    fn fails(&self, mesh: &[Triangle], saying: &str) -> f64 {
        let check = self.check(mesh, KEYS);
        assert!(
            !check.passed && check.message.contains(saying),
            "{check:#?}"
        );
        check.value.unwrap()
    }
}

fn examine(moves: &[Move], part: &Part, keys: FollowsMesh) -> Result<Findings> {
    let replay = |observe: &mut dyn FnMut(&Step)| {
        moves
            .iter()
            .for_each(|step| observe(&Step::Move(step.clone())));
        Ok(())
    };
    let (mut survey, mut findings) = (Survey::default(), Findings::default());
    replay(&mut |step| survey.observe(step))?;
    let material = Material {
        part,
        follows: Some(keys),
        fills: None,
        mm3_per_e: None,
    };
    material.judge(survey, &replay, &mut findings)?;
    Ok(findings)
}

fn square(half: f64) -> Ring {
    rectangle([-half; 2], [half; 2])
}

/// 60 × 60 × 10 mm; its wall is `square(27.0)`.
fn block() -> Vec<Triangle> {
    cuboid([-30.0, -30.0, 0.0], [30.0, 30.0, 10.0])
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!(
        (value - expected).abs() <= 0.002 + expected * 0.01,
        "{value} is not {expected}"
    );
}
