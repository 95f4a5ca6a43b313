//! `frame_position` and `frame_orientation`: each model's links against the first model's.

use nalgebra::Vector3;

use super::model::{Model, Variant};
use super::parting;
use super::tally::{Limit, Measured};
use super::wording::{amount, listed, table};
use crate::base::problem::{Problem, Result};
use crate::base::text::fixed;
use crate::findings::Table;
use crate::robot::kinematics::{Pose, angle_between};

/// How far two frames are apart.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gap {
    pub mm: f64,
    pub degrees: f64,
}

impl Gap {
    pub fn between(a: &Pose, b: &Pose) -> Self {
        Self {
            mm: (b.translation.vector - a.translation.vector).norm(),
            degrees: angle_between(&a.rotation, &b.rotation).to_degrees(),
        }
    }

    pub fn exceeds(self, limit: Self) -> bool {
        self.mm > limit.mm || self.degrees > limit.degrees
    }
}

/// One model against the first, in one variant.
pub struct Comparison<'a> {
    pub variant: &'a Variant,
    pub first: &'a Model,
    pub other: &'a Model,
    /// The index in each of every frame that both have, from the base outwards.
    pub shared: Vec<[usize; 2]>,
    /// Infinite for what is not checked.
    pub limit: Gap,
    aligns_bases: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(
        variant: &'a Variant,
        other: &'a Model,
        limit: Gap,
        aligns_bases: bool,
    ) -> Result<Self> {
        let first = &variant.models[0];
        let both = first
            .named_frames()
            .filter_map(|(index, frame)| Some([index, other.frame_index(&frame.name)?]));
        let mut shared: Vec<_> = both.collect();
        if first.mechanism.is_none() && other.mechanism.is_some() {
            shared.sort_by_key(|pair| pair[1]);
        }
        let comparison = Self {
            variant,
            first,
            other,
            shared,
            limit,
            aligns_bases,
        };
        comparison
            .checked()
            .map_err(|problem| match variant.name.as_str() {
                "" => problem,
                name => problem.context(format!("variant `{name}`")),
            })
    }

    fn checked(self) -> Result<Self> {
        let models = [self.first, self.other];
        // A shared base alone would agree whatever the arms do.
        let shares_too_little = |side: usize| match &models[side].mechanism {
            Some(it) if it.moving_joints().next().is_some() => {
                let moves = |pair: &[usize; 2]| it.parent_joint(models[side].carrier(pair[side]).0);
                !self.shared.iter().any(|pair| moves(pair).is_some())
            }
            _ => self.shared.len() <= usize::from(self.aligns_bases),
        };
        if shares_too_little(0) || shares_too_little(1) {
            let [a, b] = models.map(|model| &model.name);
            let message = format!("`{a}` and `{b}` have no moving link of the same name");
            return Err(Problem::new(message).help("map one's names to the other's with `names`"));
        }
        // Nor may a shared shoulder answer for two arms whose names do not meet.
        let unshared = self.unshared();
        let is_adrift = |side: usize| match models[side].mechanism {
            Some(_) => !self.unseen_joints(side).is_empty(),
            None => unshared[side].1.len() > self.shared.len(),
        };
        if is_adrift(0) && is_adrift(1) {
            let [a, b] = models.map(|model| &model.name);
            let [only_a, only_b] = unshared.map(|it| listed(it.1));
            let message = format!("`{a}` and `{b}` each have a moving part that is not compared");
            return Err(Problem::new(message)
                .note(format!("only `{a}` has {only_a}; only `{b}` has {only_b}"))
                .help("map one's names to the other's with `names`"));
        }
        let needs_orientation = self.limit.degrees.is_finite() || self.aligns_bases;
        match models
            .iter()
            .find(|model| needs_orientation && !model.is_oriented)
        {
            Some(model) => Err(model.lacks_orientation()),
            None => Ok(self),
        }
    }

    /// The joints of the first model (0) or the other (1) that move no shared frame.
    pub fn unseen_joints(&self, side: usize) -> Vec<&'a str> {
        let model = [self.first, self.other][side];
        let carriers = self.shared.iter().map(|pair| model.carrier(pair[side]).0);
        let mechanism = model.mechanism.as_ref();
        mechanism.map_or(Vec::new(), |it| it.joints_moving_none(carriers))
    }

    pub fn is_oriented(&self) -> bool {
        self.first.is_oriented && self.other.is_oriented
    }

    pub fn name(&self, link: usize) -> &str {
        &self.first.frames[self.shared[link][0]].name
    }

    /// From the other model's world to the first's.
    pub fn alignment(&self, posture: usize) -> Pose {
        let [a, b] = self.shared[0];
        match self.aligns_bases {
            true => self.first.pose(posture, a) * self.other.pose(posture, b).inverse(),
            false => Pose::identity(),
        }
    }

    /// Where each of the two models has one of `shared`.
    pub fn poses(&self, posture: usize, link: usize) -> [Pose; 2] {
        let [a, b] = self.shared[link];
        [
            *self.first.pose(posture, a),
            self.alignment(posture) * self.other.pose(posture, b),
        ]
    }

    pub fn gap(&self, posture: usize, link: usize) -> Gap {
        let [a, b] = self.poses(posture, link);
        Gap::between(&a, &b)
    }

    pub fn postures(&self) -> std::ops::Range<usize> {
        0..self.variant.postures.len()
    }

    /// The first link that is beyond the limit, and the first posture in which it is.
    pub fn parting(&self) -> Option<(usize, usize)> {
        (0..self.shared.len()).find_map(|link| {
            let is_apart = |&posture: &usize| self.gap(posture, link).exceeds(self.limit);
            Some((link, self.postures().find(is_apart)?))
        })
    }

    /// `part` picks what the check measures.
    pub fn measure(&self, part: fn(Gap) -> f64, unit: &'static str) -> Measured {
        let (mut value, mut shown, mut at) = (0.0, 0.0, (0, 0));
        for link in 0..self.shared.len() {
            for posture in self.postures() {
                let gap = part(self.gap(posture, link));
                value = gap.max(value);
                // Of places that differ only by rounding, the first is named.
                if gap > shown + 1e-9 {
                    (shown, at) = (gap, (link, posture));
                }
            }
        }
        let (link, posture) = (self.name(at.0), &self.variant.postures[at.1].name);
        let (first, other, size) = (&self.first.name, &self.other.name, amount(value, unit));
        let passed = value <= part(self.limit);
        let message = match passed {
            true => format!("`{other}` is within {size} of `{first}`"),
            false => format!(
                "`{other}` has `{link}` {size} from where `{first}` has it, in pose `{posture}`\n{}",
                parting::explain(self)
            ),
        };
        Measured {
            passed,
            value,
            unit,
            at: format!("{link} in pose {posture}"),
            message,
            places: Vec::new(),
        }
    }

    /// For each of the two models, the frames that the other lacks.
    pub fn unshared(&self) -> [(&'a Model, Vec<&'a str>); 2] {
        [(self.first, self.other), (self.other, self.first)].map(|(model, rival)| {
            let names = model.named_frames().map(|(_, frame)| frame.name.as_str());
            (
                model,
                names.filter(|it| rival.frame_index(it).is_none()).collect(),
            )
        })
    }

    pub fn table(&self) -> Table {
        let posture = self.parting().map_or(0, |parting| parting.1);
        let angle = |degrees: Option<f64>| match degrees.filter(|_| self.is_oriented()) {
            Some(degrees) => fixed(degrees, 4),
            None => "–".to_owned(),
        };
        let row = |link: usize| {
            let gaps = || self.postures().map(|posture| self.gap(posture, link));
            vec![
                self.name(link).to_owned(),
                fixed(gaps().map(|gap| gap.mm).fold(0.0, f64::max), 4),
                angle(gaps().map(|gap| gap.degrees).reduce(f64::max)),
                angle(Some(bearing_difference(&self.poses(posture, link)))),
            ]
        };
        let mut rows = folded(&(0..self.shared.len()).map(row).collect::<Vec<_>>());
        for (model, names) in self.unshared() {
            let only = format!("only in {}", model.name);
            rows.extend(
                names
                    .iter()
                    .map(|name| [name, only.as_str(), "", ""].map(str::to_owned).into()),
            );
        }
        let title = format!("`{}` minus `{}`", self.other.name, self.first.name);
        let bearing = format!("bearing in {} (deg)", self.variant.postures[posture].name);
        let columns = [
            "link",
            "worst position (mm)",
            "worst orientation (deg)",
            &bearing,
        ];
        table(&self.variant.place(&title), &columns, rows)
    }
}

/// Makes one row of each run of links that show no difference.
fn folded(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let is_blank = |row: &Vec<String>| row[1..].iter().all(|it| it == "0" || it == "–");
    let fold = |run: &[Vec<String>]| match run {
        [first, _, .., last] => {
            let mut row = first.clone();
            row[0] = format!("{} … {} ({} links)", first[0], last[0], run.len());
            vec![row]
        }
        few => few.to_vec(),
    };
    let runs = rows.chunk_by(|a, b| is_blank(a) && is_blank(b));
    runs.flat_map(fold).collect()
}

/// The worst of a variant's comparisons.
pub fn worst(
    comparisons: &[Comparison],
    part: fn(Gap) -> f64,
    unit: &'static str,
) -> Option<Measured> {
    let limit = Limit::AtMost(part(comparisons.first()?.limit));
    limit.worst(comparisons.iter().map(|it| it.measure(part, unit)))
}

/// From the first frame's heading to the second's, anticlockwise from above, in degrees.
///
/// The heading is that of the X axis; of Y, then Z, where it is within about 6° of upright.
pub fn bearing_difference(poses: &[Pose; 2]) -> f64 {
    let from_above = |axis: Vector3<f64>| poses.map(|pose| (pose.rotation * axis).xy());
    let is_level =
        |headings: &[nalgebra::Vector2<f64>; 2]| headings.iter().all(|it| it.norm() > 0.1);
    let mut axes = [Vector3::x(), Vector3::y()].into_iter().map(from_above);
    let [a, b] = axes
        .find(is_level)
        .unwrap_or_else(|| from_above(Vector3::z()));
    a.perp(&b).atan2(a.dot(&b)).to_degrees()
}
