//! Scene files: an object hierarchy in JSON or YAML.

use nalgebra::Point3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pose::Pose;
use super::robot::limits;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity};
use crate::base::yaml::{Amount, At, Document, Length, NonNegative};
use crate::robot::collision::capsule::Capsule;
use crate::robot::description::scene::{self, Articulation, Object};
use crate::robot::kinematics::{self, Geometry, JointKind, Mimic, Shape, Tree};

/// A matrix that was worked out in single precision is this far off.
const LAST_ROW_SLACK: f64 = 1e-6;
const MAX_MIB: u64 = 16;

pub fn read(input: &Input) -> Result<Tree> {
    #[derive(Deserialize)]
    struct SceneKeys {
        #[serde(default)]
        up: Up,
        objects: Vec<At<ObjectKeys>>,
    }
    with_document(input, "a scene", |keys: SceneKeys| {
        let objects = keys.objects.iter().map(|it| it.object(str::to_owned));
        scene::tree(&objects.collect::<Result<Vec<_>>>()?, keys.up.into())
    })
}

pub fn with_document<Keys: serde::de::DeserializeOwned, T>(
    input: &Input,
    what: &str,
    build: impl FnOnce(Keys) -> Result<T>,
) -> Result<T> {
    let document = Document::new(input.name(), &input.read_text(what, MAX_MIB)?);
    build(document.read()?).map_err(|problem| document.place(problem))
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    #[serde(alias = "Y")]
    Y,
    #[default]
    #[serde(alias = "Z")]
    Z,
}

impl From<Up> for scene::Up {
    fn from(up: Up) -> Self {
        match up {
            Up::Y => Self::Y,
            Up::Z => Self::Z,
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct ObjectKeys {
    name: String,
    parent: Option<String>,
    pose: Option<Pose>,
    /// Row after row.
    matrix: Option<At<Vec<Numbers>>>,
    /// Column after column, as in glTF and three.js.
    matrix_by_columns: Option<At<Vec<Numbers>>>,
    joint: Option<JointKeys>,
    capsules: Option<Vec<NamedCapsule>>,
    /// What else the object collides by, such as `mesh`.
    other_shapes: Option<Vec<String>>,
}

#[derive(Debug, Deserialize)]
enum Numbers {
    Scalar(f64),
    List(Vec<f64>),
}

#[derive(Debug, Deserialize)]
struct JointKeys {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: JointType,
    axis: Option<[f64; 3]>,
    limits: Option<[Amount; 2]>,
    position: Option<Amount>,
    follows: Option<Follows>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum JointType {
    #[serde(alias = "continuous")]
    Revolute,
    Prismatic,
    Fixed,
}

#[derive(Debug, Deserialize)]
struct Follows {
    joint: String,
    multiplier: Option<f64>,
    offset: Option<Amount>,
}

#[derive(Debug, Deserialize)]
struct NamedCapsule {
    name: Option<String>,
    #[serde(rename = "$rest")]
    shape: CapsuleShape,
}

/// A capsule or a sphere, in the frame of its link.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "ShapeKeys")]
#[schemars(with = "ShapeKeys")]
pub struct CapsuleShape(pub Capsule);

#[derive(Deserialize, JsonSchema)]
struct ShapeKeys {
    /// The centre of one cap.
    from: Option<[Length; 3]>,
    /// The centre of the other.
    to: Option<[Length; 3]>,
    /// For a sphere, in place of `from` and `to`.
    center: Option<[Length; 3]>,
    radius: NonNegative<Length>,
}

impl TryFrom<ShapeKeys> for CapsuleShape {
    type Error = Problem;

    fn try_from(keys: ShapeKeys) -> Result<Self> {
        let ends = match (keys.from, keys.to, keys.center) {
            (Some(from), Some(to), None) => [from, to],
            (None, None, Some(center)) => [center; 2],
            _ => {
                return Err(Problem::new(
                    "a capsule has `from` and `to`, a sphere `center`",
                ));
            }
        };
        Ok(Self(Capsule {
            axis: ends.map(|end| Point3::from(end.map(f64::from))),
            radius: keys.radius.get(),
        }))
    }
}

impl At<ObjectKeys> {
    /// `rename` is applied to every name.
    pub fn object(&self, rename: impl Fn(&str) -> String) -> Result<Object> {
        let parent_from_object = match (self.pose, &self.matrix, &self.matrix_by_columns) {
            (pose, None, None) => pose.unwrap_or_default().0,
            (None, Some(rows), None) => matrix(rows, false)?,
            (None, None, Some(columns)) => matrix(columns, true)?,
            _ => return Err(self.problem("an object has either a `pose` or one matrix")),
        };
        let capsules = self.capsules.iter().flatten().map(|it| {
            let Capsule { axis, radius } = it.shape.0;
            scene::capsule_shape(it.name.as_deref().map(&rename), axis, radius)
        });
        let others = self.other_shapes.iter().flatten().map(|kind| Shape {
            name: None,
            link_from_shape: kinematics::Pose::identity(),
            geometry: Geometry::Other(kind.clone()),
        });
        let joint = self
            .joint
            .as_ref()
            .map(|it| it.articulation(&self.name, &rename));
        Ok(Object {
            name: rename(&self.name),
            parent: self
                .parent
                .as_deref()
                .filter(|it| !it.is_empty())
                .map(&rename),
            parent_from_object,
            joint: joint.transpose()?,
            shapes: capsules.chain(others).collect(),
        })
    }
}

impl JointKeys {
    fn articulation(&self, object: &str, rename: impl Fn(&str) -> String) -> Result<Articulation> {
        let kind = match self.kind {
            JointType::Revolute => JointKind::Revolute,
            JointType::Prismatic => JointKind::Prismatic,
            JointType::Fixed => JointKind::Fixed,
        };
        let value = |it: &Option<Amount>| {
            it.as_ref()
                .map_or(Ok(0.0), |it| it.resolve(kind.dimension()))
        };
        let follows = self.follows.as_ref().map(|it| {
            value(&it.offset).map(|offset| Mimic {
                terms: vec![(rename(&it.joint), it.multiplier.unwrap_or(1.0))],
                offset,
            })
        });
        Ok(Articulation {
            name: rename(self.name.as_deref().unwrap_or(object)),
            kind,
            axis: self.axis.unwrap_or([0.0, 0.0, 1.0]).into(),
            limits: self
                .limits
                .as_ref()
                .map(|it| limits(it, kind))
                .transpose()?,
            position: value(&self.position)?,
            follows: follows.transpose()?,
        })
    }
}

fn matrix(written: &At<Vec<Numbers>>, by_columns: bool) -> Result<kinematics::Pose> {
    let numbers = written.iter().flat_map(|part| match part {
        Numbers::Scalar(number) => std::slice::from_ref(number),
        Numbers::List(numbers) => numbers,
    });
    let numbers: Vec<f64> = numbers.copied().collect();
    if ![12, 16].contains(&numbers.len()) {
        return Err(written.problem(format!(
            "a matrix has 12 or 16 numbers, not {}",
            numbers.len()
        )));
    }
    let height = numbers.len() / 4;
    let cell = |row, column| {
        numbers[if by_columns {
            column * height + row
        } else {
            row * 4 + column
        }]
    };
    let row = |row| [0, 1, 2, 3].map(|column| cell(row, column));
    let is_last_row = |row: [f64; 4]| {
        row.iter()
            .zip([0.0, 0.0, 0.0, 1.0])
            .all(|(a, b)| (a - b).abs() < LAST_ROW_SLACK)
    };
    if height == 4 && !is_last_row(row(3)) {
        let problem = written.problem("the matrix's last row is not 0, 0, 0, 1");
        return Err(problem.help("`matrix` goes row by row, `matrix_by_columns` column by column"));
    }
    let mut rows = [0, 1, 2].map(row);
    let placed = |problem: Problem| problem.at_key(&written.key);
    for [.., shift] in &mut rows {
        let (number, unit) = (*shift, None);
        let mm = Quantity { number, unit }.resolve(Dimension::Length, written.units);
        *shift = mm.map_err(|it| placed(it.help("give the file `units: {length: m}`, or mm")))?;
    }
    scene::pose_from_rows(rows).map_err(placed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scene(object: &str) -> Result<Tree> {
        let text = format!("units: {{length: m}}\nobjects:\n- name: a\n- name: b\n  {object}");
        read(&Input::from_bytes("scene.yaml", text))
    }

    #[test]
    fn every_spelling_of_a_placement_gives_the_same_pose() {
        for placement in [
            "pose: {xyz: [1, 2, 3], rpy: [0, 0, 90 deg]}",
            "matrix: [0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3]",
            "matrix: [[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]",
            "matrix_by_columns: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]",
        ] {
            let mut poses = Vec::new();
            scene(placement).unwrap().link_poses(&[], &mut poses);
            let point = poses[2] * Point3::new(1.0, 0.0, 0.0);
            assert!((point - Point3::new(1000.0, 2001.0, 3000.0)).norm() < 1e-9);
        }
    }

    #[test]
    fn a_broken_scene_is_refused_with_its_cause() {
        for (object, cause) in [
            (
                "matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]",
                "scene.yaml:5:3: the matrix's last row",
            ),
            ("matrix: [1, 0, 0]", "12 or 16"),
            ("parent: c", "unknown parent `c`"),
            ("parent: b", "cycle"),
            ("joint: {type: revolute, limits: [-1, 1]}", "no unit"),
            ("joint: {type: revolute, follows: {joint: c}}", "`c`"),
            (
                "capsules: [{from: [0, 0, 0], radius: 1}]",
                "`from` and `to`",
            ),
            ("parent: a\n- name: b", "two objects are named `b`"),
        ] {
            let message = scene(object).unwrap_err().to_string();
            assert!(message.contains(cause), "{object}: {message}");
        }
    }
}
