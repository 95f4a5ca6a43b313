//! MoveIt's `joint_limits.yaml`, which is in metres, radians and seconds.

use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Document, Node};
use crate::robot::kinematics::{Limits, Tree};

pub const MAX_MIB: u64 = 16;
const RATES: [&str; 3] = ["velocity", "acceleration", "jerk"];
/// Of MoveIt, ros2_control and the Pilz planner.
const KEYS: [&str; 22] = [
    "has_position_limits",
    "min_position",
    "max_position",
    "has_velocity_limits",
    "max_velocity",
    "has_acceleration_limits",
    "max_acceleration",
    "has_jerk_limits",
    "max_jerk",
    "has_deceleration_limits",
    "max_deceleration",
    "has_effort_limits",
    "max_effort",
    "has_soft_limits",
    "k_position",
    "k_velocity",
    "soft_lower_limit",
    "soft_upper_limit",
    "angle_wraparound",
    "min_velocity",
    "min_acceleration",
    "min_jerk",
];

/// The limits that a tree has no place for.
#[derive(Debug, Clone, Default)]
pub struct Dynamics {
    /// Of acceleration and of jerk, for each variable.
    pub limits: Vec<[Option<f64>; 2]>,
    /// The file's names that are no joint of the robot.
    pub unknown: Vec<String>,
    /// The joints that it gives a limit of their own for slowing down.
    pub decelerating: Vec<String>,
}

/// Puts the file's positions and speeds in place of the tree's own.
pub fn apply(file: &str, text: &str, tree: &mut Tree) -> Result<Dynamics> {
    // Universal Robots' files have these tags of xacro's, which become part of the number.
    let document = Document::new(
        file,
        &text
            .replace("!degrees", " degrees")
            .replace("!radians", "        "),
    );
    let root = document.parse()?;
    let Some((key, joints)) = find(&root, KeyPath::default()) else {
        let problem =
            Problem::new("has no `joint_limits`").help("give MoveIt's `joint_limits.yaml`");
        return Err(problem.in_file(&document.file));
    };
    let mut dynamics = Dynamics {
        limits: vec![[None; 2]; tree.variables().len()],
        ..Dynamics::default()
    };
    for (name, node) in joints {
        let entry = Entry {
            node,
            key: key.key(name),
        };
        match tree.variable_index(name) {
            Some(variable) => entry
                .apply(variable, tree, &mut dynamics)
                .map_err(|it| document.place(it))?,
            None if tree.joint(name).is_some() => {}
            None => dynamics.unknown.push(name.clone()),
        }
    }
    Ok(dynamics)
}

/// A file of ROS 2 parameters has them further in.
fn find(node: &Node, key: KeyPath) -> Option<(KeyPath, &[(String, Node)])> {
    let Node::Map(entries) = node else {
        return None;
    };
    match node.get("joint_limits") {
        Some(Node::Map(joints)) => Some((key.key("joint_limits"), joints)),
        _ => entries
            .iter()
            .find_map(|(name, node)| find(node, key.key(name))),
    }
}

struct Entry<'a> {
    node: &'a Node,
    key: KeyPath,
}

impl Entry<'_> {
    fn apply(&self, variable: usize, tree: &mut Tree, dynamics: &mut Dynamics) -> Result<()> {
        let Node::Map(entries) = self.node else {
            return Err(Problem::new("a joint's limits are a mapping").at_key(&self.key));
        };
        if let Some((name, _)) = entries.iter().find(|it| !KEYS.contains(&it.0.as_str())) {
            return Err(Problem::unknown("key", name, KEYS).at_key(&self.key.key(name)));
        }
        let own = tree.variables()[variable].clone();
        let scale = own.kind.si_unit();
        let mut range = own.limits;
        let ends = [self.number("min_position")?, self.number("max_position")?];
        if self.flag("position")? != Some(false) && ends != [None; 2] {
            let lower = ends[0].map_or(range.map_or(f64::NEG_INFINITY, |it| it.lower), |it| {
                it * scale
            });
            let upper = ends[1].map_or(range.map_or(f64::INFINITY, |it| it.upper), |it| it * scale);
            if lower > upper {
                return Err(
                    Problem::new("its lower limit is above its upper limit").at_key(&self.key)
                );
            }
            range = Some(Limits { lower, upper });
        }
        let mut rates = [
            tree.links()[own.link]
                .joint
                .as_ref()
                .and_then(|it| it.speed_limit),
            None,
            None,
        ];
        for (limit, noun) in rates.iter_mut().zip(RATES) {
            let key = format!("max_{noun}");
            let flag = self.flag(noun)?;
            let most = if flag == Some(false) {
                None
            } else {
                self.number(&key)?
            };
            *limit = match (flag, most) {
                (Some(false), _) => None,
                (_, Some(most)) if most > 0.0 => Some(most * scale),
                (None, _) => *limit,
                (Some(true), None) if limit.is_some() => *limit,
                (Some(true), _) => {
                    let problem =
                        Problem::new(format!("`has_{noun}_limits` needs a `{key}` above zero"));
                    return Err(problem.at_key(&self.key.key(&key)));
                }
            };
        }
        tree.limit(variable, range, rates[0]);
        dynamics.limits[variable] = [rates[1], rates[2]];
        dynamics
            .decelerating
            .extend((self.flag("deceleration")? == Some(true)).then_some(own.name));
        Ok(())
    }

    fn scalar<T>(
        &self,
        key: &str,
        needed: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = match self.node.get(key) {
            None => return Ok(None),
            Some(Node::Scalar(text, _)) => parse(text),
            Some(_) => None,
        };
        value.map(Some).ok_or_else(|| {
            Problem::new(format!("`{key}` is not {needed}")).at_key(&self.key.key(key))
        })
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        self.scalar(key, "a number", |text| {
            let degrees = text.strip_prefix("degrees");
            let number = degrees
                .unwrap_or(text)
                .trim()
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())?;
            Some(if degrees.is_some() {
                number.to_radians()
            } else {
                number
            })
        })
    }

    fn flag(&self, noun: &str) -> Result<Option<bool>> {
        self.scalar(
            &format!("has_{noun}_limits"),
            "true or false",
            |it| match it.to_lowercase().as_str() {
                "true" | "yes" | "on" => Some(true),
                "false" | "no" | "off" => Some(false),
                _ => None,
            },
        )
    }
}
