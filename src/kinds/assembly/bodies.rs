//! The capsules that a model carries, and which pairs of them are checked.

use nalgebra::Point3;

use super::keys::{Assembly, PairOfNames};
use super::model::{Model, Variant};
use crate::base::problem::{Problem, Result};
use crate::robot::collision::capsule::Capsule;
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::{Geometry, Shape};

const MAX_BODIES: usize = 1000;
/// In `exclude`, every body.
pub const ANY: &str = "*";

pub struct Body {
    pub name: String,
    /// Index into the model's frames.
    pub link: usize,
    /// In the link's frame.
    pub capsule: Capsule,
    pub is_from_model: bool,
    pub is_cylinder: bool,
}

pub struct Bodies<'a> {
    pub model: &'a Model,
    pub list: Vec<Body>,
    /// The link of each shape that is no capsule, and what it is.
    pub unused: Vec<(usize, String)>,
    /// Indices into `list`: on different links, and not excluded.
    pub pairs: Vec<[usize; 2]>,
    case: &'a Assembly,
    srdf: &'a Srdf,
}

/// A body, or a link that has none, as `exclude` and `covers` see it.
#[derive(Debug, Clone, Copy)]
pub struct Party<'a> {
    pub name: &'a str,
    pub link: usize,
}

impl<'a> Bodies<'a> {
    pub fn of(
        case: &'a Assembly,
        srdf: &'a Srdf,
        variant: &'a Variant,
        index: usize,
    ) -> Result<Self> {
        let model = &variant.models[index];
        let mut bodies = Self {
            model,
            list: Vec::new(),
            unused: Vec::new(),
            pairs: Vec::new(),
            case,
            srdf,
        };
        for keys in &case.capsules {
            let is_here = match &keys.models {
                Some(names) => names.iter().any(|name| name.value == model.name),
                None => index == variant.collision_index(),
            };
            if let Some(frame) = model.frame_called(&keys.link).filter(|_| is_here) {
                let (link, link_from_frame) = model.carrier(frame);
                bodies.list.push(Body {
                    name: keys.name().to_owned(),
                    link,
                    capsule: keys.shape.0.moved(&link_from_frame),
                    is_from_model: false,
                    is_cylinder: false,
                });
            }
        }
        let links = model.mechanism.iter().flat_map(|it| it.robot.tree.links());
        for (link, shapes) in links.map(|link| &link.shapes).enumerate() {
            bodies.add_shapes(link, shapes);
        }
        if bodies.list.len() > MAX_BODIES {
            let message = format!("more than {MAX_BODIES} capsules, the limit for a model");
            return Err(Problem::new(message));
        }
        if !bodies.list.is_empty() && !model.is_oriented {
            return Err(model.lacks_orientation());
        }
        let count = bodies.list.len();
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let is_checked = |pair: &[usize; 2]| {
            let [a, b] = pair.map(|body| bodies.party(body));
            a.link != b.link && bodies.exclusion([a, b]).is_none()
        };
        bodies.pairs = all.filter(is_checked).collect();
        Ok(bodies)
    }

    fn add_shapes(&mut self, link: usize, shapes: &[Shape]) {
        let link_name = &self.model.frames[link].name;
        for (number, shape) in (1..).zip(shapes) {
            let mut name = match (&shape.name, shapes.len()) {
                (Some(name), _) => name.clone(),
                (None, 1) => link_name.clone(),
                (None, _) => format!("{link_name}#{number}"),
            };
            let (radius, length) = match &shape.geometry {
                Geometry::Other(kind) => {
                    self.unused.push((link, kind.clone()));
                    continue;
                }
                Geometry::Sphere { radius } => (*radius, 0.0),
                Geometry::Cylinder { radius, length } | Geometry::Capsule { radius, length } => {
                    (*radius, *length)
                }
            };
            let namesake = self.list.iter().find(|body| body.name == name);
            let is_replaced = namesake.is_some_and(|it| !it.is_from_model && it.link == link);
            if is_replaced || self.case.model_shapes == Some(false) {
                self.unused.push((link, format!("shape `{name}`")));
                continue;
            }
            if namesake.is_some() {
                name = format!("{link_name}#{number}");
            }
            let axis = [-0.5, 0.5].map(|half| Point3::new(0.0, 0.0, half * length));
            self.list.push(Body {
                name,
                link,
                capsule: Capsule { axis, radius }.moved(&shape.link_from_shape),
                is_from_model: true,
                is_cylinder: matches!(shape.geometry, Geometry::Cylinder { .. }),
            });
        }
    }

    pub fn party(&self, body: usize) -> Party<'_> {
        let Body { name, link, .. } = &self.list[body];
        Party { name, link: *link }
    }

    /// A capsule's name means that capsule; a link's, all that is on the link.
    pub fn answers_to(&self, party: Party, name: &str) -> bool {
        let frame = &self.model.frames[party.link];
        let is_link = || frame.name == name || frame.own_name == name;
        name == ANY || party.name == name || is_link() && self.list.iter().all(|it| it.name != name)
    }

    pub fn is_pair(&self, [a, b]: [Party; 2], [first, second]: &PairOfNames) -> bool {
        let is = |party, name: &str| self.answers_to(party, name);
        is(a, first) && is(b, second) || is(a, second) && is(b, first)
    }

    /// If the pair is not to be checked: the reason given, if any.
    pub fn exclusion(&self, pair: [Party; 2]) -> Option<Option<&'a str>> {
        let listed = self
            .case
            .exclude
            .iter()
            .filter(|it| self.is_pair(pair, it.pair()));
        let frames = pair.map(|party| &self.model.frames[party.link]);
        let spellings = [
            frames.map(|it| it.own_name.as_str()),
            frames.map(|it| it.name.as_str()),
        ];
        let in_srdf = spellings
            .into_iter()
            .filter_map(|links| self.srdf.exclusion(links));
        listed
            .map(|it| it.reason())
            .chain(in_srdf)
            .reduce(Option::or)
    }

    pub fn placed(&self, posture: usize) -> Vec<Capsule> {
        let place = |body: &Body| body.capsule.moved(self.model.pose(posture, body.link));
        self.list.iter().map(place).collect()
    }

    /// For each of `pairs`.
    pub fn clearances(&self, posture: usize) -> Vec<f64> {
        let placed = self.placed(posture);
        self.pairs
            .iter()
            .map(|&[a, b]| placed[a].clearance(&placed[b]))
            .collect()
    }

    pub fn names(&self, pair: usize) -> [&str; 2] {
        self.pairs[pair].map(|body| self.list[body].name.as_str())
    }
}
