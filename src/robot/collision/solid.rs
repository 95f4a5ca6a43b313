//! The volume of one body, in the frame of its link.

use std::sync::Arc;

use nalgebra::{Matrix3, Point3, Vector3};

use super::capsule::Capsule;
use super::convex::{Convex, Cuboid, Cylinder};
use super::surface::{Part, Surface};
use crate::robot::kinematics::{Geometry, Pose, Shape};

#[derive(Debug, Clone)]
pub struct Solid {
    pub link_from_form: Pose,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    Capsule(Capsule),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Mesh {
        surface: Arc<Surface>,
        /// Tells its triangles from others, whatever their size.
        identity: String,
    },
}

impl From<Capsule> for Solid {
    fn from(capsule: Capsule) -> Self {
        Self {
            link_from_form: Pose::identity(),
            form: Form::Capsule(capsule),
        }
    }
}

impl Solid {
    /// `None` for a mesh, which is in a file of its own, and for what is not known.
    pub fn of_shape(shape: &Shape) -> Option<Self> {
        let form = match shape.geometry {
            Geometry::Mesh { .. } | Geometry::Other(_) => return None,
            Geometry::Sphere { .. } | Geometry::Capsule { .. } => {
                return Capsule::around(shape).map(Self::from);
            }
            Geometry::Box { size } => Form::Cuboid(Cuboid::centred(size)),
            Geometry::Cylinder { radius, length } => Form::Cylinder(Cylinder {
                radius,
                half_length: length / 2.0,
            }),
        };
        let link_from_form = shape.link_from_shape;
        Some(Self {
            link_from_form,
            form,
        })
    }

    pub fn moved(&self, new_from_old: &Pose) -> Self {
        match self.capsule() {
            Some(capsule) => capsule.moved(new_from_old).into(),
            None => Self {
                link_from_form: new_from_old * self.link_from_form,
                form: self.form.clone(),
            },
        }
    }

    /// In the link's frame, since a capsule's form has no other.
    pub fn capsule(&self) -> Option<&Capsule> {
        match &self.form {
            Form::Capsule(capsule) => Some(capsule),
            _ => None,
        }
    }

    pub fn surface(&self) -> Option<&Surface> {
        match &self.form {
            Form::Mesh { surface, .. } => Some(surface),
            _ => None,
        }
    }

    /// In the form's frame. The solid is all within [`Self::margin`] of this.
    pub fn core(&self) -> Part<'_> {
        Part::whole(match &self.form {
            Form::Capsule(it) => Convex::Segment(&it.axis),
            Form::Cuboid(it) => Convex::Cuboid(it),
            Form::Cylinder(it) => Convex::Cylinder(it),
            Form::Mesh { surface, .. } => return surface.root(),
        })
    }

    pub fn margin(&self) -> f64 {
        self.capsule().map_or(0.0, |it| it.radius)
    }

    /// A capsule that holds the core, in the link's frame.
    pub fn reach(&self) -> Capsule {
        let (middle, radius) = match self.core().convex {
            Convex::Segment(&axis) => return Capsule { axis, radius: 0.0 },
            Convex::Triangle([a, b, c]) => (*a, (b - a).norm().max((c - a).norm())),
            Convex::Cuboid(it) => (it.centre, it.half.norm()),
            Convex::Cylinder(it) => (Point3::origin(), it.radius.hypot(it.half_length)),
        };
        let axis = [self.link_from_form * middle; 2];
        Capsule { axis, radius }
    }

    /// The box around it that is upright in the form's frame.
    pub fn extent(&self) -> Cuboid {
        let (core, upright) = (self.core(), Matrix3::identity());
        if let Some(surface) = self.surface() {
            return surface.extent.clone();
        }
        let axes = [Vector3::x(), Vector3::y(), Vector3::z()];
        let ends =
            axes.map(|axis| [axis, -axis].map(|it| core.convex.support(&it) + it * self.margin()));
        Cuboid::around(upright, ends.as_flattened())
    }

    /// A point of `other` that is inside this mesh. Where the surfaces do not meet, that is so of
    /// all of a piece or of none.
    pub fn swallows(&self, other: &Self, own_from_other: &Pose) -> Option<Point3<f64>> {
        let surface = self.surface()?;
        let form_from_other = self.link_from_form.inv_mul(own_from_other) * other.link_from_form;
        let middle = [other.core().convex.middle()];
        let seeds = other.surface().map_or(&middle[..], |it| &it.seeds);
        let inside = seeds
            .iter()
            .map(|it| form_from_other * it)
            .find(|it| surface.contains(it));
        inside.map(|it| self.link_from_form * it)
    }
}
