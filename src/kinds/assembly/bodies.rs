//! The bodies that a model carries, and which pairs of them are checked.

use super::keys::Assembly;
use super::model::{Model, Variant};
use crate::base::problem::{Problem, Result};
use crate::base::yaml::At;
use crate::case::bodies::{ANY, Cuts, Obstacle, PairOfNames, Ruling};
use crate::robot::collision::body::{self, Body, MAX_BODIES, Origin};
use crate::robot::collision::capsule::Capsule;
use crate::robot::collision::pair::{Gap, Pair};
use crate::robot::collision::solid::Solid;
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::{Geometry, Pose, Shape, Tree};

/// A shape of the model's file that is not a body.
pub struct UnusedShape {
    pub link: usize,
    pub name: String,
    pub what: String,
    /// A capsule of the case stands for it.
    pub is_stood_for: bool,
    /// Only `bodies: exact` would measure it.
    pub needs_exact: bool,
    /// If it was read.
    pub solid: Option<Solid>,
}

pub struct Bodies<'a> {
    pub model: &'a Model,
    pub list: Vec<Body>,
    pub unused: Vec<UnusedShape>,
    /// Capsules of the case that are only held against the shapes whose names they have.
    pub stand_ins: Vec<Body>,
    /// Indices into `list`: on different links, and not excluded.
    pub pairs: Vec<[usize; 2]>,
    /// What is measured of each of `pairs`.
    pub measured: Vec<Pair>,
    pub case: &'a Assembly,
    srdf: &'a Srdf,
}

/// A body, an unused shape or a link with no body, as `exclude` and `covers` see it.
#[derive(Debug, Clone, Copy)]
pub struct Party<'a> {
    pub name: &'a str,
    pub link: usize,
    is_obstacle: bool,
}

impl<'a> Bodies<'a> {
    pub fn of(case: &'a Assembly, variant: &'a Variant, index: usize) -> Result<Self> {
        let model = &variant.models[index];
        let mut bodies = Self {
            model,
            list: Vec::new(),
            unused: Vec::new(),
            stand_ins: Vec::new(),
            pairs: Vec::new(),
            measured: Vec::new(),
            case,
            srdf: &variant.srdf,
        };
        let is_judged = index == variant.collision_index();
        for keys in &case.capsules {
            let is_here = match &keys.models {
                Some(names) => names.iter().any(|name| name.value == model.name),
                None => is_judged,
            };
            if let Some(frame) = model.frame_called(&keys.link).filter(|_| is_here) {
                let (link, link_from_frame) = model.carrier(frame);
                let capsule = keys.shape.0.moved(&link_from_frame);
                bodies
                    .list
                    .push(Body::new(keys.name(), link, capsule, Origin::Capsule));
            }
        }
        for (link, own) in bodies
            .tree()
            .map_or(&[][..], Tree::links)
            .iter()
            .enumerate()
        {
            bodies.add_shapes(link, &own.shapes)?;
        }
        for (keys, solid) in case
            .obstacles
            .iter()
            .zip(&variant.obstacles)
            .filter(|_| is_judged)
        {
            keys.demand_own_name(&bodies.list, |link| &model.frames[link].name)?;
            if let Some((link, link_from_frame)) = bodies.carrier_of(keys)? {
                bodies.list.push(Body::new(
                    &keys.name,
                    link,
                    solid.moved(&link_from_frame),
                    Origin::Obstacle,
                ));
            }
        }
        if bodies.list.len() > MAX_BODIES {
            let noun = if case.is_exact() {
                "bodies"
            } else {
                "capsules"
            };
            return Err(Problem::new(format!(
                "more than {MAX_BODIES} {noun}, the limit for a model"
            )));
        }
        if !bodies.list.is_empty() && !model.is_oriented {
            return Err(model.lacks_orientation());
        }
        let (mut pairs, mut measured, mut cuts) = (Vec::new(), Vec::new(), Cuts::default());
        for pair in body::pairs(&bodies.list) {
            let ruling = bodies.ruling(pair.map(|body| bodies.party(body)));
            if let Some(own) = ruling.apply(|| bodies.whole(pair), bodies.tree(), &mut cuts)? {
                pairs.push(pair);
                measured.push(own);
            }
        }
        cuts.demand_remainders()?;
        Ok(Self {
            pairs,
            measured,
            ..bodies
        })
    }

    pub fn tree(&self) -> Option<&'a Tree> {
        self.model.mechanism.as_ref().map(|it| &it.robot.tree)
    }

    /// Two of `list`, whatever is excluded.
    pub fn whole(&self, pair: [usize; 2]) -> Pair {
        Pair::new(pair.map(|body| &self.list[body]), !self.case.is_exact())
    }

    /// `None` if this variant lacks its link.
    fn carrier_of(&self, keys: &At<Obstacle>) -> Result<Option<(usize, Pose)>> {
        let placed = self
            .model
            .mechanism
            .as_ref()
            .map(|it| keys.on_base_or_tool(&it.robot));
        match (placed.transpose()?.flatten(), &keys.link) {
            (None, Some(name)) => Ok(self
                .model
                .frame_called(name)
                .map(|it| self.model.carrier(it))),
            (None, None) => {
                Err(keys.problem("a table of link poses has no base, so this needs a `link`"))
            }
            (placed, _) => Ok(placed),
        }
    }

    fn add_shapes(&mut self, link: usize, shapes: &[Shape]) -> Result<()> {
        let (case, link_name) = (self.case, &self.model.frames[link].name);
        let names = body::shape_names(link_name, shapes);
        let is_off = case.model_shapes == Some(false);
        for (index, (shape, name)) in shapes.iter().zip(&names).enumerate() {
            let is_added = |it: &Body| it.origin == Origin::Capsule && it.link == link;
            if case.is_exact() && !is_off && case.checks.enclosure.is_some() {
                self.stand_ins.extend(
                    self.list
                        .extract_if(.., |it| is_added(it) && it.name == *name),
                );
            }
            let added = || self.list.iter().filter(|it| is_added(it));
            let is_replaced = !case.is_exact() && added().any(|it| it.name == *name);
            let is_taken = self.list.iter().any(|it| it.name == *name);
            let own_name = match is_taken && !is_replaced {
                true => format!("{link_name}#{}", index + 1),
                false => name.clone(),
            };
            let noun = shape.geometry.noun();
            let solid = self
                .model
                .mechanism
                .as_ref()
                .and_then(|it| it.volumes.solid(link, index, shape));
            let (body, origin) = match shape.geometry {
                _ if case.is_exact() => (solid.clone(), Origin::Model),
                Geometry::Cylinder { .. } => {
                    (Capsule::around(shape).map(Solid::from), Origin::Capped)
                }
                _ => (Capsule::around(shape).map(Solid::from), Origin::Model),
            };
            let needs_exact = body.is_none() && !is_off;
            let what = match body {
                None if case.is_exact() && !is_off => {
                    return Err(Problem::new(format!(
                        "link `{link_name}`: its shape `{noun}` cannot be measured"
                    )));
                }
                None => noun.to_owned(),
                Some(_) if is_replaced || is_off => format!("shape `{name}`"),
                Some(body) => {
                    self.list.push(Body::new(&own_name, link, body, origin));
                    continue;
                }
            };
            // A capsule that is named after one shape stands for no other.
            let stands_in =
                |it: &Body| is_off || !names.contains(&it.name) && may_stand_for(it, shape);
            let is_stood_for = is_replaced || added().any(stands_in);
            self.unused.push(UnusedShape {
                link,
                name: own_name,
                what,
                is_stood_for,
                needs_exact,
                solid,
            });
        }
        Ok(())
    }

    /// What has a volume that no body stands for. A link with no body at all is one party.
    pub fn unmeasured(&self) -> Vec<Party<'_>> {
        let mut parties: Vec<Party> = Vec::new();
        for shape in self.unused.iter().filter(|it| !it.is_stood_for) {
            let link = shape.link;
            let name = match self
                .list
                .iter()
                .any(|it| it.link == link && it.origin != Origin::Obstacle)
            {
                true => &shape.name,
                false => &self.model.frames[link].name,
            };
            if !parties.iter().any(|it| it.link == link && it.name == name) {
                parties.push(Party {
                    name,
                    link,
                    is_obstacle: false,
                });
            }
        }
        parties
    }

    pub fn party(&self, body: usize) -> Party<'_> {
        let Body {
            name, link, origin, ..
        } = &self.list[body];
        Party {
            name,
            link: *link,
            is_obstacle: *origin == Origin::Obstacle,
        }
    }

    /// A body's name means that body; a link's, all that is on the link but obstacles.
    pub fn answers_to(&self, party: Party, name: &str) -> bool {
        let frame = &self.model.frames[party.link];
        let is_link = || !party.is_obstacle && (frame.name == name || frame.own_name == name);
        name == ANY || party.name == name || is_link() && self.list.iter().all(|it| it.name != name)
    }

    pub fn is_pair(&self, [a, b]: [Party; 2], [first, second]: &PairOfNames) -> bool {
        let is = |party, name: &str| self.answers_to(party, name);
        is(a, first) && is(b, second) || is(a, second) && is(b, first)
    }

    pub fn ruling(&self, pair: [Party; 2]) -> Ruling<'a> {
        let listed = Vec::from_iter(
            self.case
                .exclude
                .iter()
                .filter(|it| self.is_pair(pair, it.pair())),
        );
        let frames = pair.map(|party| &self.model.frames[party.link]);
        let spellings = [
            frames.map(|it| it.own_name.as_str()),
            frames.map(|it| it.name.as_str()),
        ];
        let has_obstacle = pair.iter().any(|it| it.is_obstacle);
        let in_srdf = spellings
            .into_iter()
            .filter_map(|links| self.srdf.exclusion(links));
        let by_srdf = in_srdf.reduce(Option::or).filter(|_| !has_obstacle);
        // Capsules on rigid links are checked, since a case may have put them there to be.
        let tree = self.tree().filter(|_| has_obstacle || self.case.is_exact());
        Ruling::of(
            &listed,
            by_srdf,
            tree.is_some_and(|it| body::are_rigid(it, pair.map(|it| it.link))),
        )
    }

    pub fn gap(&self, pose: usize, pair: usize) -> Gap {
        self.measured[pair].gap(self.model.link_poses(pose))
    }

    /// For each of `pairs`.
    pub fn clearances(&self, pose: usize) -> Vec<f64> {
        (0..self.pairs.len())
            .map(|pair| self.gap(pose, pair).mm)
            .collect()
    }

    pub fn names(&self, pair: usize) -> [&str; 2] {
        self.pairs[pair].map(|body| self.list[body].name.as_str())
    }
}

/// False if a capsule does not even touch `shape`, of the same link. Of a mesh that is not known.
fn may_stand_for(capsule: &Body, shape: &Shape) -> bool {
    let cuboid = Solid::of_shape(shape).filter(|_| matches!(shape.geometry, Geometry::Box { .. }));
    cuboid.is_none_or(|it| {
        let pair = Pair::new(
            [capsule, &Body::new("", capsule.link, it, Origin::Model)],
            false,
        );
        pair.gap(&vec![Pose::identity(); capsule.link + 1]).mm == 0.0
    })
}
