//! An object hierarchy, as a simulator holds it, made into a tree.

use std::collections::HashSet;
use std::f64::consts::FRAC_PI_2;

use nalgebra::{Matrix3, Point3, Rotation3, Vector3};

use crate::base::problem::{Problem, Result};
use crate::base::text::number;
use crate::robot::kinematics::{
    Geometry, JointKind, JointSpec, Limits, Mimic, Pose, Shape, Tree, TreeBuilder, z_onto,
};

/// The root of a scene's tree: the Z-up frame that objects with no parent hang from.
pub const WORLD: &str = "(world)";

#[derive(Debug, Clone)]
pub struct Object {
    pub name: String,
    pub parent: Option<String>,
    /// While its joint, if any, is at [`Articulation::position`].
    pub parent_from_object: Pose,
    pub joint: Option<Articulation>,
    pub shapes: Vec<Shape>,
}

/// A joint that moves its object, and with it all that hangs from the object.
#[derive(Debug, Clone)]
pub struct Articulation {
    pub name: String,
    pub kind: JointKind,
    /// In the object's frame, through its origin.
    pub axis: Vector3<f64>,
    pub limits: Option<Limits>,
    /// The joint's value when the scene was exported.
    pub position: f64,
    pub follows: Option<Mimic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Up {
    Y,
    Z,
}

pub fn tree(objects: &[Object], up: Up) -> Result<Tree> {
    if objects.is_empty() {
        return Err(Problem::new("there are no objects"));
    }
    let mut builder = TreeBuilder::default();
    builder.link(WORLD, Vec::new());
    let mut names = HashSet::new();
    if let Some(twin) = objects.iter().find(|it| !names.insert(it.name.as_str())) {
        let problem = Problem::new(format!("two objects are named `{}`", twin.name));
        return Err(problem.help("export each object's whole path as its name"));
    }
    for object in objects {
        if let Some(parent) = object.parent.as_deref().filter(|it| !names.contains(it)) {
            let problem = Problem::unknown("parent", parent, objects.iter().map(|it| &it.name));
            return Err(problem.context(format!("object `{}`", object.name)));
        }
        builder.link(&object.name, object.shapes.clone());
        builder.joint(object.joint_spec(up));
    }
    builder.build()
}

impl Object {
    fn joint_spec(&self, up: Up) -> JointSpec {
        let parent_from_object = match (&self.parent, up) {
            (None, Up::Y) => Pose::rotation(Vector3::x() * FRAC_PI_2) * self.parent_from_object,
            _ => self.parent_from_object,
        };
        let parent = self.parent.as_deref().unwrap_or(WORLD);
        let name = format!("{} (fixed)", self.name);
        let fixed = JointSpec {
            parent_from_joint: parent_from_object,
            ..JointSpec::new(&name, JointKind::Fixed, parent, &self.name)
        };
        let Some(joint) = &self.joint else {
            return fixed;
        };
        let back_to_zero = joint.axis.try_normalize(0.0).unwrap_or_default() * -joint.position;
        let object_from_joint = match joint.kind {
            JointKind::Prismatic => back_to_zero.into(),
            JointKind::Revolute | JointKind::Fixed => Pose::rotation(back_to_zero),
        };
        JointSpec {
            name: joint.name.clone(),
            kind: joint.kind,
            parent_from_joint: parent_from_object * object_from_joint,
            axis: joint.axis,
            limits: joint.limits,
            mimic: joint.follows.clone(),
            ..fixed
        }
    }
}

/// A capsule between two points of its link; a sphere if they are the same.
pub fn capsule_shape(name: Option<String>, [from, to]: [Point3<f64>; 2], radius: f64) -> Shape {
    let along = to - from;
    let rotation = z_onto(&along);
    let length = along.norm();
    Shape {
        name,
        link_from_shape: Pose::from_parts((from + along / 2.0).into(), rotation),
        geometry: Geometry::Capsule { radius, length },
    }
}

/// The pose in the upper three rows of a homogeneous matrix, whose last column is in mm.
pub fn pose_from_rows(rows: [[f64; 4]; 3]) -> Result<Pose> {
    // Enough for single precision, and for four decimals.
    const SLACK: f64 = 5e-4;
    let mut matrix = Matrix3::from_fn(|row, column| rows[row][column]);
    let excess = (matrix.transpose() * matrix - Matrix3::identity()).amax();
    if excess > SLACK {
        let lengths: Vec<_> = matrix.column_iter().map(|it| number(it.norm())).collect();
        let lengths = lengths.join(", ");
        let message = format!("the matrix scales or shears: its axes are {lengths} long");
        return Err(Problem::new(message).help("apply the scale before exporting"));
    }
    if matrix.determinant() < 0.0 {
        let problem = Problem::new("the matrix mirrors");
        return Err(problem.help("export right-handed frames"));
    }
    // Each round squares the distance to the nearest rotation.
    for _ in 0..3 {
        matrix = matrix * (Matrix3::identity() * 3.0 - matrix.transpose() * matrix) / 2.0;
    }
    let rotation = Rotation3::from_matrix_unchecked(matrix).into();
    Ok(Pose::from_parts(rows.map(|row| row[3]).into(), rotation))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn object(name: &str, parent: Option<&str>, xyz: [f64; 3]) -> Object {
        Object {
            name: name.to_owned(),
            parent: parent.map(str::to_owned),
            parent_from_object: xyz.into(),
            joint: None,
            shapes: Vec::new(),
        }
    }

    pub fn assert_at(tree: &Tree, joints: &[f64], link: &str, expected: [f64; 3]) {
        let mut poses = Vec::new();
        tree.link_poses(joints, &mut poses);
        let found = poses[tree.link_index(link).unwrap()].translation.vector;
        assert!((found - Vector3::from(expected)).norm() < 1e-9, "{found}");
    }

    fn hinge(name: &str, position: f64, follows: Option<Mimic>) -> Option<Articulation> {
        Some(Articulation {
            name: name.to_owned(),
            kind: JointKind::Revolute,
            axis: Vector3::z(),
            limits: None,
            position,
            follows,
        })
    }

    #[test]
    fn a_passive_joint_follows_and_an_exported_position_is_undone() {
        let mut arm = object("arm", None, [0.0; 3]);
        arm.parent_from_object = Pose::rotation(Vector3::z() * 0.4);
        arm.joint = hinge("swing", 0.4, None);
        let mut hand = object("hand", Some("arm"), [100.0, 0.0, 0.0]);
        let terms = vec![("swing".to_owned(), -1.0)];
        hand.joint = hinge("level", 0.0, Some(Mimic { terms, offset: 0.0 }));
        let objects = [object("tip", Some("hand"), [10.0, 0.0, 0.0]), hand, arm];
        let z_up = tree(&objects, Up::Z).unwrap();
        assert_at(&z_up, &[FRAC_PI_2], "tip", [10.0, 100.0, 0.0]);
        let y_up = tree(&objects, Up::Y).unwrap();
        assert_at(&y_up, &[FRAC_PI_2], "tip", [10.0, 0.0, 100.0]);
    }

    #[test]
    fn a_matrix_must_be_rigid() {
        let with = |x: f64| {
            [
                [0.0, -1.0, 0.0, 5.0],
                [x, 0.0, 0.0, 6.0],
                [0.0, 0.0, 1.0, 7.0],
            ]
        };
        let point = pose_from_rows(with(1.000_001)).unwrap() * Point3::new(1.0, 0.0, 0.0);
        assert!((point - Point3::new(5.0, 7.0, 7.0)).norm() < 1e-12);
        assert!(
            pose_from_rows(with(2.0))
                .unwrap_err()
                .message
                .contains("scales")
        );
        assert!(
            pose_from_rows(with(-1.0))
                .unwrap_err()
                .message
                .contains("mirrors")
        );
    }
}
