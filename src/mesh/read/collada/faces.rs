//! The faces of one COLLADA geometry, in its own frame.

use nalgebra::Point3;
use roxmltree::Node;

use super::{File, children};
use crate::base::problem::Result;
use crate::mesh::Triangle;
use crate::mesh::read::polygon::triangulate;

const PRIMITIVES: [&str; 5] = ["triangles", "polylist", "polygons", "trifans", "tristrips"];

impl<'a> File<'a> {
    /// Lines have no faces.
    pub(super) fn faces(&self, geometry: Node<'a, 'a>) -> Result<Vec<Triangle>> {
        let Some(mesh) = children(geometry, "mesh").next() else {
            return Err(self.fault(geometry, "this geometry is no `<mesh>`, so it is not read"));
        };
        let (mut triangles, mut known) = (Vec::new(), None);
        for primitive in mesh.children() {
            let tag = primitive.tag_name().name();
            if !PRIMITIVES.contains(&tag) {
                continue;
            }
            if let Some(holed) = children(primitive, "ph").next() {
                let problem = self.fault(holed, "a face with holes is not read");
                return Err(problem.help("export it again, as triangles"));
            }
            let input = self.input(primitive, "VERTEX")?;
            let vertices = self.target(input, "source", "vertices")?;
            let points = match known.take() {
                Some((id, points)) if id == vertices.id() => points,
                _ => self.points(vertices)?,
            };
            let mut faces = 0;
            for list in children(primitive, "p") {
                let corners = self.corners(list, input, &points)?;
                let sizes = match (tag, children(primitive, "vcount").next()) {
                    ("triangles", _) => vec![3; corners.len() / 3],
                    ("polylist", Some(sizes)) => self.numbers(sizes)?,
                    ("polylist", None) => Vec::new(),
                    _ => vec![corners.len()],
                };
                let mismatch = || self.fault(list, "this list does not fit its faces");
                let mut rest = corners.as_slice();
                for &size in &sizes {
                    let face;
                    (face, rest) = rest.split_at_checked(size).ok_or_else(mismatch)?;
                    let lasts = 2..face.len();
                    match tag {
                        "trifans" => {
                            triangles.extend(lasts.map(|it| [0, it - 1, it].map(|it| face[it])))
                        }
                        "tristrips" => {
                            triangles.extend(lasts.map(|it| {
                                [it - 2 + it % 2, it - 1 - it % 2, it].map(|it| face[it])
                            }))
                        }
                        _ => triangulate(face, &mut triangles),
                    }
                }
                if !rest.is_empty() {
                    return Err(mismatch());
                }
                faces += sizes.len();
            }
            let count = self.whole_number(primitive, "count", 0)?;
            if faces < count {
                let message = format!("`<{tag}>` says {count} faces, but holds {faces}");
                return Err(self.fault(primitive, message));
            }
            known = Some((vertices.id(), points));
        }
        Ok(triangles)
    }

    /// A list has an index for each input of each corner; `input` is that of the positions.
    fn corners(&self, list: Node, input: Node, points: &[Point3<f64>]) -> Result<Vec<Point3<f64>>> {
        let mut stride = 1;
        for other in list
            .parent()
            .into_iter()
            .flat_map(|it| children(it, "input"))
        {
            stride = stride.max(self.whole_number(other, "offset", 0)? + 1);
        }
        // Some exporters write -1 for a texture that is not there.
        let indices = self.numbers::<i64>(list)?;
        let own = indices.iter().skip(self.whole_number(input, "offset", 0)?);
        let point = |&index: &i64| {
            let found = usize::try_from(index).ok().and_then(|it| points.get(it));
            found
                .copied()
                .ok_or_else(|| self.fault(list, format!("there is no vertex {index}")))
        };
        own.step_by(stride).map(point).collect()
    }

    fn points(&self, vertices: Node<'a, 'a>) -> Result<Vec<Point3<f64>>> {
        let source = self.target(self.input(vertices, "POSITION")?, "source", "source")?;
        let unreadable = || self.fault(source, "these positions are not three numbers each");
        let mut accessors =
            children(source, "technique_common").flat_map(|it| children(it, "accessor"));
        let accessor = accessors.next().ok_or_else(unreadable)?;
        let array = children(source, "float_array").next();
        let array = array.map_or_else(|| self.target(accessor, "source", "float_array"), Ok)?;
        let (numbers, stride) = (
            self.numbers(array)?,
            self.whole_number(accessor, "stride", 3)?,
        );
        let numbers = numbers.get(self.whole_number(accessor, "offset", 0)?..);
        let numbers = numbers.filter(|_| stride >= 3).ok_or_else(unreadable)?;
        Ok(Vec::from_iter(
            numbers
                .chunks_exact(stride)
                .map(|it| Point3::from_slice(&it[..3])),
        ))
    }

    fn input(&self, owner: Node<'a, 'a>, semantic: &str) -> Result<Node<'a, 'a>> {
        let found = children(owner, "input").find(|it| it.attribute("semantic") == Some(semantic));
        found.ok_or_else(|| self.fault(owner, format!("there is no `{semantic}` input")))
    }

    fn whole_number(&self, node: Node, name: &str, default: usize) -> Result<usize> {
        let Some(text) = node.attribute(name) else {
            return Ok(default);
        };
        let number = text.trim().parse::<u32>().map(|it| it as usize);
        number.map_err(|_| self.fault(node, format!("`{name}` is not a whole number")))
    }
}
