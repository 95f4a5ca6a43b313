//! A vertex from a file's numbers.

use nalgebra::Point3;

use crate::base::problem::{Problem, Result};
use crate::base::text;
use crate::mesh::MAX_COORDINATE_MM;

pub fn point(xyz: [f64; 3], mm_per_unit: f64) -> Result<Point3<f64>> {
    let xyz = xyz.map(|value| value * mm_per_unit);
    match xyz
        .iter()
        .find(|value| value.is_nan() || value.abs() > MAX_COORDINATE_MM)
    {
        None => Ok(xyz.into()),
        Some(value) if value.is_nan() => Err(Problem::new("a coordinate is NaN")),
        Some(&value) => Err(Problem::new(format!(
            "a coordinate of {} mm is beyond 10 km, the limit for a mesh",
            text::number(value)
        ))),
    }
}
