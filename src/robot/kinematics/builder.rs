//! From named links and joints in any order to a valid [`Tree`], or the reason why there is none.

use std::collections::{HashMap, HashSet};

use nalgebra::{Unit, Vector3};

use super::{Drive, Joint, JointKind, Limits, Link, LinkDetails, Pose, Shape, Tree, Variable};
use crate::base::problem::{Problem, Result};
use crate::base::units::MAX_MAGNITUDE;

/// A shorter axis is all rounding, and points nowhere.
const MIN_AXIS_LENGTH: f64 = 1e-12;
const MAX_LINKS: usize = 10_000;

#[derive(Debug, Default)]
pub struct TreeBuilder {
    links: Vec<LinkSpec>,
    joints: Vec<JointSpec>,
}

#[derive(Debug)]
struct LinkSpec {
    name: String,
    shapes: Vec<Shape>,
    details: LinkDetails,
    line: Option<u64>,
}

/// A [`Joint`] that refers to others by name.
#[derive(Debug, Clone)]
pub struct JointSpec {
    pub name: String,
    pub kind: JointKind,
    pub is_free: bool,
    pub parent: String,
    pub child: String,
    pub parent_from_joint: Pose,
    /// Of any length but zero.
    pub axis: Vector3<f64>,
    pub limits: Option<Limits>,
    pub speed_limit: Option<f64>,
    pub effort_limit: Option<f64>,
    /// With this, the joint is no variable.
    pub mimic: Option<Mimic>,
    /// For messages.
    pub line: Option<u64>,
}

/// The sum of `offset` and each named joint's value times its factor, all in mm and radians.
#[derive(Debug, Clone, PartialEq)]
pub struct Mimic {
    pub terms: Vec<(String, f64)>,
    pub offset: f64,
}

impl JointSpec {
    /// A joint about or along Z at the parent's origin, with no limits.
    pub fn new(name: &str, kind: JointKind, parent: &str, child: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            is_free: false,
            parent: parent.to_owned(),
            child: child.to_owned(),
            parent_from_joint: Pose::identity(),
            axis: Vector3::z(),
            limits: None,
            speed_limit: None,
            effort_limit: None,
            mimic: None,
            line: None,
        }
    }

    fn fault(&self, problem: Problem) -> Problem {
        located(problem.context(format!("joint `{}`", self.name)), self.line)
    }

    fn checked(&self, parent: usize, drive: Drive) -> Result<Joint> {
        let refuse = |cause: &str| Err(self.fault(Problem::new(cause)));
        let origin = &self.parent_from_joint;
        let numbers = origin.translation.vector.iter();
        let numbers = numbers.chain(&origin.rotation.coords).chain(&self.axis);
        let factors = drive.terms.iter().map(|term| &term.1);
        // A pose that overflowed would be NaN, which checks take for a row with nothing to measure.
        let mut all = numbers.chain(factors).chain(std::iter::once(&drive.offset));
        if !all.all(|number| number.abs() <= MAX_MAGNITUDE) {
            return refuse("it holds a number that is not finite, or too large for any machine");
        }
        let moves = self.kind != JointKind::Fixed;
        let axis = match Unit::try_new(self.axis, MIN_AXIS_LENGTH) {
            Some(axis) => axis,
            None if moves => return refuse("its axis has no direction"),
            None => Vector3::z_axis(),
        };
        let limits = self.limits.filter(|_| moves);
        if limits.is_some_and(|it| it.lower.partial_cmp(&it.upper).is_none_or(|it| it.is_gt())) {
            return refuse("its lower limit is above its upper limit");
        }
        Ok(Joint {
            name: self.name.clone(),
            kind: self.kind,
            is_free: self.is_free,
            parent,
            parent_from_joint: self.parent_from_joint,
            axis,
            speed_limit: self.speed_limit.filter(|_| moves),
            effort_limit: self.effort_limit,
            limits,
            drive,
        })
    }
}

/// The joint that a link hangs by, and the link above that, as indices.
#[derive(Clone, Copy)]
struct Hanging {
    joint: usize,
    parent: usize,
}

fn located(problem: Problem, line: Option<u64>) -> Problem {
    match line {
        Some(line) => problem.on_line(line),
        None => problem,
    }
}

impl TreeBuilder {
    pub fn link(&mut self, name: &str, shapes: Vec<Shape>) {
        self.detailed_link(name, shapes, LinkDetails::default(), None);
    }

    pub fn detailed_link(
        &mut self,
        name: &str,
        shapes: Vec<Shape>,
        details: LinkDetails,
        line: Option<u64>,
    ) {
        let name = name.to_owned();
        self.links.push(LinkSpec {
            name,
            shapes,
            details,
            line,
        });
    }

    pub fn joint(&mut self, joint: JointSpec) {
        self.joints.push(joint);
    }

    /// A problem has the line, where one was given; the caller adds the file.
    pub fn build(self) -> Result<Tree> {
        if self.links.len().max(self.joints.len()) > MAX_LINKS {
            let message = format!("more than {MAX_LINKS} links or joints, the limit for a robot");
            return Err(Problem::new(message));
        }
        let hangs_by = self.parents()?;
        let order = self.depth_first(&hangs_by)?;
        let mut position = vec![0; order.len()];
        let mut drives = vec![None; self.joints.len()];
        let mut variables = Vec::new();
        for (index, &link) in order.iter().enumerate() {
            position[link] = index;
            let Some(Hanging { joint, .. }) = hangs_by[link] else {
                continue;
            };
            let spec = &self.joints[joint];
            if spec.kind == JointKind::Fixed {
                drives[joint] = Some(Drive::default());
            } else if spec.mimic.is_none() {
                let terms = vec![(variables.len(), 1.0)];
                drives[joint] = Some(Drive { terms, offset: 0.0 });
                variables.push(Variable {
                    name: spec.name.clone(),
                    kind: spec.kind,
                    limits: spec.limits,
                    link: index,
                });
            }
        }
        self.resolve_mimics(&mut drives)?;
        let link = |&link: &usize| {
            let joint = hangs_by[link].map(|Hanging { joint, parent }| {
                let drive = drives[joint].take().unwrap_or_default();
                self.joints[joint].checked(position[parent], drive)
            });
            Ok(Link {
                name: self.links[link].name.clone(),
                joint: joint.transpose()?,
                shapes: self.links[link].shapes.clone(),
                details: self.links[link].details.clone(),
            })
        };
        let links = order.iter().map(link).collect::<Result<_>>()?;
        Ok(Tree { links, variables })
    }

    /// One for each link; `None` for a root.
    fn parents(&self) -> Result<Vec<Option<Hanging>>> {
        let mut index = HashMap::new();
        for (position, link) in self.links.iter().enumerate() {
            if index.insert(link.name.as_str(), position).is_some() {
                let message = format!("link `{}` is defined twice", link.name);
                return Err(located(Problem::new(message), link.line));
            }
        }
        let mut names = HashSet::new();
        let mut hangs_by = vec![None; self.links.len()];
        for (position, joint) in self.joints.iter().enumerate() {
            if !names.insert(&joint.name) {
                return Err(joint.fault(Problem::new("it is defined twice")));
            }
            let find = |what, name: &str| {
                let known = self.links.iter().map(|link| &link.name);
                let unknown = || joint.fault(Problem::unknown(what, name, known));
                index.get(name).copied().ok_or_else(unknown)
            };
            let parent = find("parent link", &joint.parent)?;
            let child = find("child link", &joint.child)?;
            let hanging = Hanging {
                joint: position,
                parent,
            };
            if let Some(other) = hangs_by[child].replace(hanging) {
                let (child, other) = (&joint.child, &self.joints[other.joint].name);
                let message = format!("link `{child}` already hangs by joint `{other}`");
                let help =
                    "a link has one parent; open a closed loop, and let a joint mimic another";
                return Err(joint.fault(Problem::new(message).help(help)));
            }
        }
        Ok(hangs_by)
    }

    fn depth_first(&self, hangs_by: &[Option<Hanging>]) -> Result<Vec<usize>> {
        let mut children = vec![Vec::new(); hangs_by.len()];
        let mut roots = Vec::new();
        for (link, hanging) in hangs_by.iter().enumerate() {
            match *hanging {
                Some(Hanging { joint, parent }) => children[parent].push((joint, link)),
                None => roots.push(link),
            }
        }
        let (mut order, mut stack) = (Vec::new(), roots.clone());
        let mut reached = vec![false; hangs_by.len()];
        while let Some(link) = stack.pop() {
            order.push(link);
            reached[link] = true;
            children[link].sort_unstable();
            stack.extend(children[link].iter().rev().map(|child| child.1));
        }
        if let Some(lost) = reached.iter().position(|reached| !reached) {
            return Err(self.cycle_above(lost, hangs_by));
        }
        match roots[..] {
            [] => Err(Problem::new("the robot has no links")),
            [_] => Ok(order),
            [first, second, ..] => {
                let (first, second) = (&self.links[first].name, &self.links[second]);
                let message = format!("links `{first}` and `{}` are not connected", second.name);
                let problem = Problem::new(message).help("join them, by a fixed joint if need be");
                Err(located(problem, second.line))
            }
        }
    }

    fn cycle_above(&self, lost: usize, hangs_by: &[Option<Hanging>]) -> Problem {
        let parent = |link: &usize| hangs_by[*link].map(|hanging| hanging.parent);
        let above = |link| std::iter::successors(Some(link), parent);
        let start = above(lost).nth(hangs_by.len()).unwrap_or(lost);
        let others = above(start).skip(1).take_while(|&link| link != start);
        let cycle = [start].into_iter().chain(others).chain([start]);
        let names: Vec<_> = cycle.map(|link| self.links[link].name.as_str()).collect();
        let names = crate::base::text::shortened(&names.join(" → "), 200);
        let line = hangs_by[start].and_then(|it| self.joints[it.joint].line);
        let message = format!("the links form a cycle, each hanging from the next: {names}");
        located(Problem::new(message), line)
    }

    /// Fills the gaps in `drives`. It keeps its own stack, since a chain of mimics may be long.
    fn resolve_mimics(&self, drives: &mut [Option<Drive>]) -> Result<()> {
        let names = || self.joints.iter().map(|joint| joint.name.as_str());
        let index: HashMap<_, _> = names().zip(0..).collect();
        let mut entered = vec![false; drives.len()];
        let mut stack: Vec<usize> = (0..drives.len()).rev().collect();
        'joints: while let Some(&joint) = stack.last() {
            let spec = &self.joints[joint];
            if let (None, Some(mimic)) = (&drives[joint], &spec.mimic) {
                entered[joint] = true;
                let mut drive = Drive::default();
                drive.offset += mimic.offset;
                for (name, factor) in &mimic.terms {
                    let unknown = || spec.fault(Problem::unknown("joint to mimic", name, names()));
                    let leader: usize = *index.get(name.as_str()).ok_or_else(unknown)?;
                    let Some(leading) = &drives[leader] else {
                        if entered[leader] {
                            let cause = format!("it mimics `{name}`, which leads back to itself");
                            return Err(spec.fault(Problem::new(cause)));
                        }
                        stack.push(leader);
                        continue 'joints;
                    };
                    drive.offset += factor * leading.offset;
                    for &(variable, share) in &leading.terms {
                        drive.add(variable, factor * share);
                    }
                }
                drives[joint] = Some(drive);
            }
            stack.pop();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Revolute joints `(name, parent, child, mimicked)`, each 100 mm along X.
    fn build(links: &str, joints: &[(&str, &str, &str, &str)]) -> Result<Tree> {
        let mut builder = TreeBuilder::default();
        for link in links.split_whitespace() {
            builder.link(link, Vec::new());
        }
        for &(name, parent, child, leader) in joints {
            builder.joint(JointSpec {
                parent_from_joint: Pose::translation(100.0, 0.0, 0.0),
                mimic: (!leader.is_empty()).then(|| Mimic {
                    terms: vec![(leader.to_owned(), 2.0)],
                    offset: 0.1,
                }),
                ..JointSpec::new(name, JointKind::Revolute, parent, child)
            });
        }
        builder.build()
    }

    #[test]
    fn chained_mimics_multiply_out() {
        let joints = [
            ("k", "c", "d", "j"),
            ("j", "b", "c", "i"),
            ("i", "a", "b", ""),
        ];
        let tree = build("d c b a", &joints).unwrap();
        let mut poses = Vec::new();
        tree.link_poses(&[0.2], &mut poses);
        let tip = poses[tree.link_index("d").unwrap()];
        let (i, j, k) = (0.2_f64, 0.5, 1.1);
        assert!((tip.translation.y - 100.0 * (i.sin() + (i + j).sin())).abs() < 1e-12);
        assert!((tip.rotation.angle() - (i + j + k)).abs() < 1e-12);
    }

    #[test]
    fn a_broken_tree_gets_its_cause() {
        let (ab, ba) = (("i", "a", "b", ""), ("j", "b", "a", ""));
        for (links, joints, cause) in [
            ("", &[][..], "no links"),
            ("a a", &[], "defined twice"),
            ("a b", &[], "not connected"),
            ("a", &[ab], "unknown child link `b`"),
            ("a b", &[ab, ab], "defined twice"),
            ("r a b", &[ab, ba], "cycle"),
            ("a b c", &[ab, ("j", "c", "b", "")], "already hangs"),
            ("a b", &[("i", "a", "b", "x")], "unknown joint to mimic"),
            ("a b", &[("i", "a", "b", "i")], "back to itself"),
        ] {
            let message = build(links, joints).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
