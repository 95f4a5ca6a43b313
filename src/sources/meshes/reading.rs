//! Reads a mesh in mm, once for all the cases of a run.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use nalgebra::Vector3;

use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::case::robot::UpAxisKey;
use crate::mesh::{self, MAX_COORDINATE_MM, Triangle, UpAxis};
use crate::robot::collision::convex::Cuboid;
use crate::robot::collision::surface::Surface;
use crate::snapshot::hash::Hash;

/// How a file's numbers become mm.
#[derive(Clone, Copy)]
pub struct Reading {
    /// Unless the file states one.
    pub mm_per_unit: Option<f64>,
    pub scale: [f64; 3],
    pub up_axis: Option<UpAxisKey>,
}

/// What was made of a file, and what the file says of itself.
#[derive(Clone)]
pub struct Read<T> {
    pub made: T,
    pub mm_per_unit: Option<f64>,
    pub up: UpAxis,
}

type Key = (Hash, Option<u64>, [u64; 3], bool);
pub type Cache<T> = LazyLock<Mutex<HashMap<Key, Arc<OnceLock<Result<Read<T>>>>>>>;

pub static SURFACES: Cache<Arc<Surface>> = LazyLock::new(Mutex::default);
pub static EXTENTS: Cache<Cuboid> = LazyLock::new(Mutex::default);

impl Reading {
    /// A case that asks for a file while another reads it waits.
    pub fn once<T: Clone>(
        self,
        cache: &Cache<T>,
        input: &Input,
        hash: Hash,
        make: impl FnOnce(Vec<Triangle>) -> Option<T>,
    ) -> Result<Read<T>> {
        let turns = self.up_axis == Some(UpAxisKey::Apply);
        let key = (
            hash,
            self.mm_per_unit.map(f64::to_bits),
            self.scale.map(f64::to_bits),
            turns,
        );
        let slot = cache
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        let read = || {
            let mut model = mesh::read_model(input)?;
            let unit = model.mm_per_unit.or(self.mm_per_unit).ok_or_else(|| {
                Problem::new("the mesh has no unit")
                    .help("set `units: {length: mm}` on the mesh or on the case")
            })?;
            for corner in model.triangles.as_flattened_mut() {
                let upright = match (turns, model.up) {
                    (true, UpAxis::Y) => Vector3::new(corner.x, -corner.z, corner.y),
                    (true, UpAxis::X) => Vector3::new(-corner.y, -corner.z, corner.x),
                    _ => corner.coords,
                };
                *corner = (upright.component_mul(&Vector3::from(self.scale)) * unit).into();
                if !corner.iter().all(|it| it.abs() <= MAX_COORDINATE_MM) {
                    return Err(Problem::new(
                        "the mesh reaches beyond 10 km, the limit for a mesh",
                    )
                    .help("check its scale"));
                }
            }
            let made = Some(model.triangles)
                .filter(|it| !it.is_empty())
                .and_then(make);
            Ok(Read {
                made: made.ok_or_else(|| Problem::new("the mesh has no triangles"))?,
                mm_per_unit: model.mm_per_unit,
                up: model.up,
            })
        };
        slot.get_or_init(read)
            .clone()
            .map_err(|it| it.in_file(input.name()))
    }
}
