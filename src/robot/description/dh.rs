//! Denavit–Hartenberg tables, and the robots that are built in.

use crate::base::problem::{Problem, Result};
use crate::robot::kinematics::{
    JointKind, JointSpec, Limits, Pose, Tree, TreeBuilder, pose_from_rpy,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// Rz(θ) Tz(d) Tx(a) Rx(α).
    Standard,
    /// Craig's: Rx(α) Tx(a) Rz(θ) Tz(d), with the `a` and `α` that come before the joint.
    Modified,
}

/// The joint's value adds to `theta`, or to `d` if it is prismatic.
#[derive(Debug, Clone)]
pub struct Row {
    pub name: String,
    pub kind: JointKind,
    pub theta: f64,
    pub d: f64,
    pub a: f64,
    pub alpha: f64,
    pub limits: Option<Limits>,
    pub speed_limit: Option<f64>,
}

/// The links are `base_link`, then `link_1` and so on at the table's frames, and `tool0` at the last.
pub fn tree(convention: Convention, rows: &[Row]) -> Result<Tree> {
    let mut builder = TreeBuilder::default();
    let mut parent = "base_link".to_owned();
    builder.link(&parent, Vec::new());
    let mut hang = |joint: JointSpec| {
        builder.link(&joint.child, Vec::new());
        builder.joint(joint);
    };
    let fixed = |parent: &str, child: &str, parent_from_joint: Pose| JointSpec {
        parent_from_joint,
        ..JointSpec::new(
            &format!("{parent}-{child}"),
            JointKind::Fixed,
            parent,
            child,
        )
    };
    for (row, number) in rows.iter().zip(1..) {
        let about_z = pose_from_rpy([0.0, 0.0, row.d], [0.0, 0.0, row.theta]);
        let about_x = pose_from_rpy([row.a, 0.0, 0.0], [row.alpha, 0.0, 0.0]);
        let link = format!("link_{number}");
        let moving = |child: &str, parent_from_joint| JointSpec {
            parent_from_joint,
            limits: row.limits,
            speed_limit: row.speed_limit,
            ..JointSpec::new(&row.name, row.kind, &parent, child)
        };
        match convention {
            Convention::Modified => hang(moving(&link, about_x * about_z)),
            Convention::Standard => {
                let axis = format!("axis_{number}");
                hang(moving(&axis, about_z));
                hang(fixed(&axis, &link, about_x));
            }
        }
        parent = link;
    }
    hang(fixed(&parent, "tool0", Pose::identity()));
    builder.build()
}

/// Standard DH in mm and degrees: d, a, alpha, offset, lower limit, upper limit, speed a second.
type Table = [[f64; 7]; 6];

const BUILT_IN: &[(&str, Table)] = &[(
    "abb-irb6700-200-260",
    [
        [780.0, 320.0, -90.0, 0.0, -170.0, 170.0, 110.0],
        [0.0, 1125.0, 0.0, -90.0, -65.0, 85.0, 110.0],
        [0.0, 200.0, -90.0, 0.0, -180.0, 70.0, 110.0],
        [1142.5, 0.0, 90.0, 0.0, -300.0, 300.0, 190.0],
        [0.0, 0.0, -90.0, 0.0, -130.0, 130.0, 150.0],
        [200.0, 0.0, 0.0, 180.0, -360.0, 360.0, 210.0],
    ],
)];

pub fn built_in(name: &str) -> Result<Tree> {
    let unknown = || Problem::unknown("built-in robot", name, BUILT_IN.iter().map(|it| it.0));
    let (_, table) = BUILT_IN
        .iter()
        .find(|it| it.0 == name)
        .ok_or_else(unknown)?;
    let row = |(&[d, a, alpha, offset, lower, upper, speed], number): (&[f64; 7], usize)| Row {
        name: format!("joint_{number}"),
        kind: JointKind::Revolute,
        theta: offset.to_radians(),
        d,
        a,
        alpha: alpha.to_radians(),
        limits: Some(Limits {
            lower: lower.to_radians(),
            upper: upper.to_radians(),
        }),
        speed_limit: Some(speed.to_radians()),
    };
    tree(
        Convention::Standard,
        &table.iter().zip(1..).map(row).collect::<Vec<_>>(),
    )
}
