//! COLLADA: the faces of every geometry, wherever the nodes of its scene put it.
//!
//! The crate mesh-loader keeps only one instance of a geometry, and multiplies nested nodes in
//! the wrong order.

mod faces;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::str::FromStr;

use nalgebra::{Matrix4, Rotation3, Vector3};
use roxmltree::Node;

use super::model::{MAX_TRIANGLES, Model, UpAxis, too_many_triangles};
use super::vertex::point;
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;
use crate::base::units::MM_PER_METRE;
use crate::base::xml::Xml;
use crate::mesh::Triangle;

/// Nodes may name each other, and so be met without end.
const MAX_VISITS: usize = 1_000_000;

pub fn is_collada(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("<COLLADA")
}

pub fn model(text: &str) -> Result<Model> {
    let xml = Xml::new(text)?;
    let document = xml.document()?;
    let root = document.root_element();
    let mut by_id = HashMap::new();
    for node in root.descendants() {
        if let Some(id) = node.attribute("id") {
            by_id.entry((node.tag_name().name(), id)).or_insert(node);
        }
    }
    let file = File { xml: &xml, by_id };
    let stated = |tag| {
        children(root, "asset")
            .flat_map(|it| children(it, tag))
            .next()
    };
    let metres = match stated("unit").and_then(|it| Some((it, it.attribute("meter")?))) {
        None => 1.0,
        Some((unit, text)) => (text.trim().parse().ok())
            .filter(|it: &f64| *it > 0.0 && it.is_finite())
            .ok_or_else(|| file.fault(unit, "`meter` is not a number above zero"))?,
    };
    let up = match stated("up_axis").and_then(|it| it.text()).map(str::trim) {
        Some("X_UP") => UpAxis::X,
        Some("Y_UP") => UpAxis::Y,
        _ => UpAxis::Z,
    };
    Ok(Model {
        triangles: file.scene(root)?,
        mm_per_unit: Some(metres * MM_PER_METRE),
        up,
    })
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children()
        .filter(move |it| it.tag_name().name() == tag)
}

struct File<'a> {
    xml: &'a Xml,
    /// By tag too, since exporters give one id to a node and to its geometry.
    by_id: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
}

impl<'a> File<'a> {
    fn fault(&self, node: Node, message: impl Into<String>) -> Problem {
        Problem::new(message).on_line(self.xml.line(node))
    }

    /// The `<tag>` that an attribute of `node` points at.
    fn target(&self, node: Node<'a, 'a>, attribute: &str, tag: &'a str) -> Result<Node<'a, 'a>> {
        let url = node.attribute(attribute).unwrap_or_default();
        let found = self.by_id.get(&(tag, url.strip_prefix('#').unwrap_or(url)));
        found.copied().ok_or_else(|| {
            let url = shortened(url, 60);
            self.fault(node, format!("there is no `<{tag}>` `{url}` in this file"))
        })
    }

    fn numbers<T: FromStr>(&self, node: Node) -> Result<Vec<T>> {
        let parse = |word: &str| {
            word.parse().map_err(|_| {
                let (word, tag) = (shortened(word, 40), node.tag_name().name());
                self.fault(
                    node,
                    format!("`{word}` in `<{tag}>` is not a usable number"),
                )
                .help("export it again; numbers take a decimal point")
            })
        };
        let words = node.text().unwrap_or_default().split_ascii_whitespace();
        words.map(parse).collect()
    }

    fn scene(&self, root: Node<'a, 'a>) -> Result<Vec<Triangle>> {
        let mut named =
            children(root, "scene").flat_map(|it| children(it, "instance_visual_scene"));
        let scene = match named.next() {
            Some(instance) => self.target(instance, "url", "visual_scene")?,
            None => children(root, "library_visual_scenes")
                .flat_map(|it| children(it, "visual_scene"))
                .next()
                .ok_or_else(|| self.fault(root, "the COLLADA file has no `<visual_scene>`"))?,
        };
        let (mut triangles, mut geometries) = (Vec::new(), HashMap::new());
        let mut pending = vec![(scene, Matrix4::identity())];
        let mut visits = 0;
        while let Some((node, scene_from_parent)) = pending.pop() {
            visits += 1;
            if visits + pending.len() > MAX_VISITS {
                let message = format!("more than {MAX_VISITS} nodes, the limit for COLLADA");
                return Err(self.fault(node, message).help("does a node hold itself?"));
            }
            let scene_from_node = scene_from_parent * self.transform(node)?;
            for child in node.children() {
                match child.tag_name().name() {
                    "node" => pending.push((child, scene_from_node)),
                    "instance_node" => {
                        pending.push((self.target(child, "url", "node")?, scene_from_node));
                    }
                    "instance_controller" => {
                        let problem = self.fault(child, "a skinned or morphed mesh is not read");
                        return Err(problem.help("export it again, with its modifiers applied"));
                    }
                    "instance_geometry" => {
                        let geometry = self.target(child, "url", "geometry")?;
                        let faces = match geometries.entry(geometry.id()) {
                            Entry::Occupied(known) => known.into_mut(),
                            Entry::Vacant(slot) => slot.insert(self.faces(geometry)?),
                        };
                        for corners in faces {
                            let [a, b, c] = corners
                                .map(|it| point(scene_from_node.transform_point(&it).into(), 1.0));
                            triangles.push([a?, b?, c?]);
                        }
                        if triangles.len() > MAX_TRIANGLES {
                            return Err(too_many_triangles());
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(triangles)
    }

    /// From the node to its parent. The last step that it lists acts first.
    fn transform(&self, node: Node) -> Result<Matrix4<f64>> {
        let mut whole = Matrix4::identity();
        for step in node.children() {
            let tag = step.tag_name().name();
            if !["matrix", "translate", "scale", "rotate", "lookat", "skew"].contains(&tag) {
                continue;
            }
            whole *= match (tag, self.numbers::<f64>(step)?.as_slice()) {
                ("matrix", rows) if rows.len() == 16 => Matrix4::from_row_slice(rows),
                ("translate", &[x, y, z]) => Matrix4::new_translation(&[x, y, z].into()),
                ("scale", &[x, y, z]) => Matrix4::new_nonuniform_scaling(&[x, y, z].into()),
                ("rotate", &[x, y, z, degrees]) => {
                    let axis = Vector3::new(x, y, z).try_normalize(0.0).unwrap_or_default();
                    Rotation3::new(axis * degrees.to_radians()).to_homogeneous()
                }
                ("lookat", _) if children(node, "instance_camera").next().is_some() => continue,
                _ => return Err(self.fault(step, format!("this `<{tag}>` cannot be read"))),
            };
        }
        Ok(whole)
    }
}
