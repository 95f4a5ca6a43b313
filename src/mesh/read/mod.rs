//! Mesh files, told apart by their content.

mod collada;
mod model;
mod obj;
mod polygon;
mod stl;
#[cfg(test)]
mod tests;
mod threemf;
mod vertex;

pub use self::model::UpAxis;
use self::model::{MAX_TRIANGLES, Model, too_many_triangles};
use super::{Mesh, Triangle};
use crate::base::archive::{self, Archive};
use crate::base::encoding;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};

const MAX_FILE_MIB: u64 = 1024;

/// The shape of a robot's link, or of an obstacle.
pub fn read_model(input: &Input) -> Result<Model> {
    let bytes = input.read_bytes("a mesh", MAX_FILE_MIB)?;
    let model = content(bytes, None).and_then(|content| {
        let model = match content {
            Content::Collada(text) => collada::model(&text)?,
            Content::Objects { objects, is_in_mm } => Model {
                triangles: objects.concat(),
                mm_per_unit: is_in_mm.then_some(1.0),
                up: UpAxis::Z,
            },
        };
        match model.triangles.len() {
            ..=MAX_TRIANGLES => Ok(model),
            _ => Err(too_many_triangles()),
        }
    });
    model.map_err(|problem| problem.in_file(input.name()))
}

enum Content {
    Objects {
        objects: Vec<Vec<Triangle>>,
        is_in_mm: bool,
    },
    Collada(String),
}

/// `mm_per_unit` is what the case says, if it does.
pub fn read(input: &Input, mm_per_unit: Option<f64>) -> Result<Mesh> {
    let bytes = input.read_bytes("a mesh", MAX_FILE_MIB)?;
    parse(bytes, mm_per_unit).map_err(|problem| problem.in_file(input.name()))
}

fn parse(bytes: Vec<u8>, mm_per_unit: Option<f64>) -> Result<Mesh> {
    match content(bytes, mm_per_unit)? {
        Content::Collada(_) => Err(
            Problem::new("is a COLLADA file, which is not read as a part")
                .help("export the part as STL, OBJ or 3MF"),
        ),
        Content::Objects { objects, .. } => {
            Mesh::together(objects.into_iter().filter_map(Mesh::new))
                .ok_or_else(|| Problem::new("the mesh has no triangles"))
        }
    }
}

fn content(bytes: Vec<u8>, mm_per_unit: Option<f64>) -> Result<Content> {
    let (scale, mut is_in_mm) = (mm_per_unit.unwrap_or(1.0), false);
    let objects = match stl::binary_records(&bytes) {
        Ok(records) => {
            let triangles = stl::binary(records, scale)?;
            drop(bytes);
            vec![triangles]
        }
        Err(_) if bytes.starts_with(archive::MAGIC) => match mm_per_unit {
            None => {
                is_in_mm = true;
                threemf::objects(Archive::new(bytes)?)?
            }
            Some(_) => {
                return Err(
                    Problem::new("a 3MF states its own unit").help("remove `units` from `stl`")
                );
            }
        },
        Err(_) if bytes.starts_with(b"\x1f\x8b") => {
            return Err(Problem::new("is a gzip file, not a mesh")
                .help("unpack it, or give `stl` a command that does"));
        }
        Err(not_binary) => {
            let text = encoding::decode(bytes).map_err(|_| not_binary)?;
            if collada::is_collada(&text) {
                return Ok(Content::Collada(text));
            }
            vec![match obj::is_obj(&text) {
                true => obj::triangles(&text, scale)?,
                false => stl::ascii(&text, scale)?,
            }]
        }
    };
    Ok(Content::Objects { objects, is_in_mm })
}
