//! Mesh files, told apart by their content.

mod obj;
mod stl;
#[cfg(test)]
mod tests;
mod threemf;
mod vertex;

use super::Mesh;
use crate::base::archive::{self, Archive};
use crate::base::encoding;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};

const MAX_FILE_MIB: u64 = 1024;

/// `mm_per_unit` is what the case says, if it does.
pub fn read(input: &Input, mm_per_unit: Option<f64>) -> Result<Mesh> {
    let bytes = input.read_bytes("a mesh", MAX_FILE_MIB)?;
    parse(bytes, mm_per_unit).map_err(|problem| problem.in_file(input.name()))
}

fn parse(bytes: Vec<u8>, mm_per_unit: Option<f64>) -> Result<Mesh> {
    let scale = mm_per_unit.unwrap_or(1.0);
    let objects = match stl::binary_records(&bytes) {
        Ok(records) => {
            let triangles = stl::binary(records, scale)?;
            drop(bytes);
            vec![triangles]
        }
        Err(_) if bytes.starts_with(archive::MAGIC) => match mm_per_unit {
            None => threemf::objects(Archive::new(bytes)?)?,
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
            vec![match obj::is_obj(&text) {
                true => obj::triangles(&text, scale)?,
                false => stl::ascii(&text, scale)?,
            }]
        }
    };
    Mesh::together(objects.into_iter().filter_map(Mesh::new))
        .ok_or_else(|| Problem::new("the mesh has no triangles"))
}
