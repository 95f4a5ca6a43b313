//! Wavefront OBJ: its faces, as one object. Materials, textures and normals are not read.

use std::io::Cursor;

use tobj::{LoadError, LoadOptions};

use super::polygon::triangulate;
use super::vertex::point;
use crate::base::problem::{Problem, Result};
use crate::mesh::Triangle;

pub fn is_obj(text: &str) -> bool {
    let words = text
        .split(['\n', '\r'])
        .filter_map(|it| it.split_whitespace().next());
    let mut telling = words.filter(|word| *word == "v" || word.eq_ignore_ascii_case("solid"));
    telling.next() == Some("v")
}

pub fn triangles(text: &str, mm_per_unit: f64) -> Result<Vec<Triangle>> {
    // The library takes a comment at the end of a line for more numbers, and is fussy about materials.
    fn geometry(line: &str) -> &str {
        let line = line.split('#').next().unwrap_or(line);
        if line.trim_start().starts_with(['v', 'f']) {
            line
        } else {
            ""
        }
    }
    let lines = text.lines().flat_map(|it| it.split('\r'));
    let lines = lines.flat_map(|it| [geometry(it), "\n"]);
    let mut reader = Cursor::new(String::from_iter(lines));
    let options = LoadOptions {
        ignore_points: true,
        ignore_lines: true,
        ..LoadOptions::default()
    };
    let loaded = tobj::load_obj_buf(&mut reader, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
        let line = reader.get_ref()[..reader.position() as usize]
            .lines()
            .count();
        let problem = Problem::new(format!("the OBJ file cannot be read: {error}"));
        let problem = problem.help("export it again; numbers take a decimal point");
        match error {
            LoadError::FaceVertexOutOfBounds => problem,
            _ => problem.on_line(line as u64),
        }
    })?;
    let mut triangles = Vec::new();
    for mesh in models.into_iter().map(|model| model.mesh) {
        let positions = mesh.positions.as_chunks().0;
        let corner = |&index: &u32| point(positions[index as usize], mm_per_unit);
        let corners: Vec<_> = mesh.indices.iter().map(corner).collect::<Result<_>>()?;
        // There are no sizes if every face is a triangle.
        let mut sizes = mesh.face_arities.iter().map(|&it| it as usize);
        let mut rest = corners.as_slice();
        while let Some((face, after)) = rest.split_at_checked(sizes.next().unwrap_or(3)) {
            triangulate(face, &mut triangles);
            rest = after;
        }
    }
    Ok(triangles)
}
