//! The check `fills_mesh`: surfaces are closed, the rest of each layer holds its share of material,
//! and nothing holds far more than it has room for. No label of skin or infill is read.

mod filling;
mod keys;
mod raster;
mod rules;
mod sections;

pub use self::filling::Filling;
pub use self::keys::FillsMesh;
