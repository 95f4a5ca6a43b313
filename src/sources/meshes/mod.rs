//! The meshes of robots and obstacles. Each is pinned by every case, and read once for all.

mod notes;
mod reading;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::{Matrix3, Point3};

pub use self::notes::MeshNotes;
use self::reading::{EXTENTS, Reading, SURFACES};
use super::{Placeholders, Sources, not_found, packages};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::number;
use crate::base::units::MM_PER_METRE;
use crate::base::yaml::At;
use crate::case::bodies::{Obstacle, ObstacleForm, Scale};
use crate::case::robot::{Robot, UpAxisKey};
use crate::mesh::{Triangle, UpAxis};
use crate::robot::collision::convex::Cuboid;
use crate::robot::collision::solid::{Form, Solid};
use crate::robot::collision::surface::Surface;
use crate::robot::kinematics::{Geometry, Link, Pose, Shape};
use crate::snapshot::hash::Hash;

/// A mesh of another size is likely to be in the wrong unit.
const LIKELY_OBSTACLE_MM: Range<f64> = 25.0..25_000.0;
const LIKELY_LINK_MM: Range<f64> = 2.0..25_000.0;

impl Sources<'_> {
    fn mesh(
        &mut self,
        input: &Input,
        reading: Reading,
        likely_mm: Range<f64>,
    ) -> Result<(Form, Option<f64>)> {
        let file = input.name().to_owned();
        let hash = self
            .fixtures
            .get(&file)
            .copied()
            .map_or_else(|| Hash::of(input), Ok)?;
        let read = reading.once(&SURFACES, input, hash, |it| Surface::new(it).map(Arc::new))?;
        let size = 2.0 * read.made.extent.half.max();
        if !likely_mm.contains(&size) {
            self.meshes.warnings.insert(format!(
                "`{file}` is {} mm across: check its unit and its scale",
                number(size)
            ));
        }
        if !read.made.is_closed {
            self.meshes.open.insert(input.file_name().to_owned());
        }
        if read.up != UpAxis::Z && reading.up_axis.is_none() {
            self.meshes.lying.insert(input.file_name().to_owned());
        }
        let mirrored = reading
            .scale
            .iter()
            .zip(["x", "y", "z"])
            .filter(|it| *it.0 < 0.0)
            .map(|it| it.1);
        let turned =
            (reading.up_axis == Some(UpAxisKey::Apply) && read.up != UpAxis::Z).then_some("up");
        let identity = Vec::from_iter(
            [&hash.hex()[..16]]
                .into_iter()
                .chain(mirrored)
                .chain(turned),
        )
        .join("-");
        Ok((
            Form::Mesh {
                surface: read.made,
                identity,
            },
            read.mm_per_unit,
        ))
    }

    /// In the frame of its `link`.
    pub fn obstacle(&mut self, keys: &At<Obstacle>, with: &Placeholders) -> Result<Solid> {
        let unplaced = |form| Solid {
            link_from_form: Pose::identity(),
            form,
        };
        let solid = match keys.form()? {
            ObstacleForm::Given(form) => unplaced(form),
            ObstacleForm::Mesh(source) => {
                let reading = Reading {
                    mm_per_unit: source.units.length.map(|it| it.factor),
                    scale: match source.options.scale.unwrap_or(Scale::Scalar(1.0)) {
                        Scale::Scalar(all) => [all; 3],
                        Scale::List(each) => each,
                    },
                    up_axis: source.options.up_axis,
                };
                let input = self.fixture(source, "stl", with)?.input;
                unplaced(
                    self.mesh(&input, reading, LIKELY_OBSTACLE_MM)
                        .map_err(|it| it.at_key(&source.key))?
                        .0,
                )
            }
        };
        Ok(solid.moved(&keys.pose()?.0))
    }
}

/// Finds the files that one robot's shapes name.
pub struct MeshFinder<'a> {
    keys: &'a At<Robot>,
    packages: BTreeMap<String, PathBuf>,
    /// That of the URDF; the project's root if a command makes it.
    folder: PathBuf,
}

impl<'a> MeshFinder<'a> {
    pub fn new(keys: &'a At<Robot>, sources: &mut Sources, with: &Placeholders) -> Result<Self> {
        let mut folder = sources.root().to_owned();
        if let Some(source) = keys.urdf.as_ref().filter(|it| !it.is_command()) {
            let file = sources.fixture(source, "urdf", with)?.path;
            folder.extend(Path::new(&file).parent());
        }
        let packages = packages::find(sources.root(), keys.packages.as_ref())?;
        Ok(Self {
            keys,
            packages,
            folder,
        })
    }

    fn reading(&self, scale: [f64; 3]) -> Reading {
        Reading {
            mm_per_unit: Some(MM_PER_METRE),
            scale,
            up_axis: self.keys.up_axis,
        }
    }

    /// Each of `shapes`, which are `link`'s.
    pub fn solids(
        &self,
        link: &Link,
        shapes: &[Shape],
        sources: &mut Sources,
    ) -> Result<Vec<Solid>> {
        let solids = shapes.iter().map(|shape| self.solid(shape, sources));
        let solids: Result<_> = solids.collect();
        solids.map_err(|it| {
            it.context(format!("link `{}`", link.name))
                .at_key(&self.keys.key)
        })
    }

    fn solid(&self, shape: &Shape, sources: &mut Sources) -> Result<Solid> {
        let Geometry::Mesh { uri, scale } = &shape.geometry else {
            return Solid::of_shape(shape).ok_or_else(|| {
                Problem::new(format!("its shape `{}` cannot be measured", shape.geometry.noun()))
                    .help("a shape is a box with a `size`, a cylinder, a sphere, a capsule, or a mesh with a `filename` and three numbers for any `scale`")
            });
        };
        let path = packages::locate(sources.root(), &self.packages, uri, &self.folder)?;
        if !path.exists() {
            let hint = format!(
                "the robot names it as `{uri}`; a path there starts at its package, or else at the URDF's folder"
            );
            return Err(not_found(&sources.name_of(&path), &path, &hint));
        }
        let input = sources.pin(path)?.input;
        let (form, mm_per_unit) = sources.mesh(&input, self.reading(*scale), LIKELY_LINK_MM)?;
        if let Some(mm) = mm_per_unit.filter(|&it| it != MM_PER_METRE) {
            let (file, mm) = (input.name(), number(mm));
            sources.meshes.warnings.insert(format!("`{file}` states a unit of {mm} mm, which is applied; MoveIt and Pinocchio take its numbers for metres"));
        }
        Ok(Solid {
            link_from_form: shape.link_from_shape,
            form,
        })
    }

    /// The box around a mesh that only a warning rests on, so it is not pinned and may be missing.
    pub fn extent(&self, shape: &Shape, sources: &Sources) -> Option<Cuboid> {
        let Geometry::Mesh { uri, scale } = &shape.geometry else {
            return None;
        };
        let path = packages::locate(sources.root(), &self.packages, uri, &self.folder).ok()?;
        let input = sources.open(&path).ok()?.input;
        let around = |triangles: Vec<Triangle>| {
            let corners: &[Point3<f64>] = triangles.as_flattened();
            Some(Cuboid::around(Matrix3::identity(), corners))
        };
        let read = self
            .reading(*scale)
            .once(&EXTENTS, &input, Hash::of(&input).ok()?, around);
        read.ok().map(|it| it.made)
    }
}
