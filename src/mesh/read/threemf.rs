//! 3MF: the items of the build, with their units, components and transforms. The `threemf` crate
//! is not used, as it cannot follow a component into another file, where Bambu Studio and Orca put
//! every mesh.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use nalgebra::{Matrix4, Point3};
use roxmltree::{Document, Node};

use super::vertex::point;
use crate::base::archive::Archive;
use crate::base::encoding;
use crate::base::problem::{Problem, Result};
use crate::base::units::{MM_PER_INCH, MM_PER_METRE};
use crate::mesh::Triangle;

const MAX_XML_MIB: u64 = 256;
const MAX_DEPTH: usize = 32;
/// Triangles and components, once every copy is counted.
const MAX_PIECES: usize = 20_000_000;
const UNITS: [(&str, f64); 6] = [
    ("micron", 0.001),
    ("millimeter", 1.0),
    ("centimeter", 10.0),
    ("inch", MM_PER_INCH),
    ("foot", 12.0 * MM_PER_INCH),
    ("meter", MM_PER_METRE),
];

/// One file of the archive, in mm.
struct Model {
    objects: HashMap<String, Object>,
    build: Vec<Use>,
}

#[derive(Default)]
struct Object {
    triangles: Vec<Triangle>,
    components: Vec<Use>,
}

/// An item of the build, or a component.
struct Use {
    file: String,
    id: String,
    outer_from_object: Matrix4<f64>,
}

/// What a slicer's project has among the meshes and does not print: modifiers, support blockers.
/// Each is of the object with that id.
#[derive(Default)]
struct Unprinted {
    /// PrusaSlicer's, by the numbers of their triangles.
    ranges: Vec<(String, RangeInclusive<usize>)>,
    /// Bambu Studio's and Orca's, by the id of their component.
    components: Vec<(String, String)>,
}

struct Package {
    archive: Archive,
    root: String,
    unprinted: Unprinted,
    models: HashMap<String, Rc<Model>>,
    pieces: usize,
}

/// The triangles of each item.
pub fn objects(mut archive: Archive) -> Result<Vec<Vec<Triangle>>> {
    let root = xml(&mut archive, "_rels/.rels", |rels| {
        let is_model = |it: &Node| {
            it.attribute("Type")
                .is_some_and(|it| it.ends_with("/3dmodel"))
        };
        let target = rels.children().find(is_model);
        Ok(target.and_then(|it| it.attribute("Target").map(str::to_owned)))
    })?;
    let mut package = Package {
        unprinted: Unprinted::of(&mut archive)?,
        archive,
        root: root.flatten().unwrap_or("/3D/3dmodel.model".into()),
        models: HashMap::new(),
        pieces: 0,
    };
    let root = package.model(&package.root.clone())?;
    let triangles = |item| {
        let mut triangles = Vec::new();
        package.place(item, &Matrix4::identity(), 0, &mut triangles)?;
        Ok(triangles)
    };
    root.build.iter().map(triangles).collect()
}

impl Package {
    fn model(&mut self, file: &str) -> Result<Rc<Model>> {
        if let Some(model) = self.models.get(file) {
            return Ok(model.clone());
        }
        let unprinted = (file == self.root).then_some(&self.unprinted);
        let model = xml(&mut self.archive, file, |it| Model::of(it, file, unprinted))?;
        let missing = || {
            Problem::new(format!(
                "is a ZIP archive with no `{file}`, so no whole 3MF"
            ))
        };
        let model = Rc::new(model.ok_or_else(missing)?);
        self.models.insert(file.to_owned(), model.clone());
        Ok(model)
    }

    fn place(
        &mut self,
        used: &Use,
        plate_from_outer: &Matrix4<f64>,
        depth: usize,
        triangles: &mut Vec<Triangle>,
    ) -> Result<()> {
        let (model, id) = (self.model(&used.file)?, &used.id);
        let missing = || Problem::new(format!("its `{}` has no object {id}", used.file));
        let object = model.objects.get(id).ok_or_else(missing)?;
        self.pieces += 1 + object.triangles.len();
        if depth > MAX_DEPTH || self.pieces > MAX_PIECES {
            return Err(Problem::new(format!(
                "object {id} holds itself, or the 3MF is past its limits of {MAX_PIECES} triangles and components {MAX_DEPTH} deep"
            )));
        }
        let plate_from_object = plate_from_outer * used.outer_from_object;
        let is_mirrored = plate_from_object.determinant() < 0.0;
        for triangle in &object.triangles {
            let [a, b, c] =
                triangle.map(|it| point(plate_from_object.transform_point(&it).into(), 1.0));
            triangles.push(if is_mirrored {
                [a?, c?, b?]
            } else {
                [a?, b?, c?]
            });
        }
        let mut components = object.components.iter();
        components.try_for_each(|it| self.place(it, &plate_from_object, depth + 1, triangles))
    }
}

impl Model {
    fn of(model: Node, file: &str, unprinted: Option<&Unprinted>) -> Result<Self> {
        let unit = model.attribute("unit").unwrap_or("millimeter");
        let known = UNITS.iter().find(|it| it.0 == unit);
        let (_, mm) = known.ok_or_else(|| Problem::unknown("unit", unit, UNITS.map(|it| it.0)))?;
        let uses = |parent, name| {
            let printed = named(parent, name)
                .filter(|it| !matches!(it.attribute("printable"), Some("0" | "false")));
            printed
                .map(|it| Use::of(it, file, *mm))
                .collect::<Result<Vec<_>>>()
        };
        let mut objects = HashMap::new();
        for node in named(model, "object") {
            let id = attribute(node, "id")?;
            let mut object = Object {
                triangles: triangles(node, *mm)?,
                components: uses(node, "component")?,
            };
            if matches!(node.attribute("type"), Some("support" | "solidsupport")) {
                object = Object::default();
            }
            unprinted.inspect(|it| it.take_from(&mut object, id));
            objects.insert(id.to_owned(), object);
        }
        let build = uses(model, "item")?;
        Ok(Self { objects, build })
    }
}

fn triangles(object: Node, mm_per_unit: f64) -> Result<Vec<Triangle>> {
    if let Some(lattice) = named(object, "beamlattice").next() {
        return Err(at(lattice, "beam lattices are not read".into()).help("export it as a mesh"));
    }
    let vertex = |node| {
        point(
            [parsed(node, "x")?, parsed(node, "y")?, parsed(node, "z")?],
            mm_per_unit,
        )
    };
    let vertices: Vec<Point3<f64>> = named(object, "vertex").map(vertex).collect::<Result<_>>()?;
    let corner = |node, name| {
        let index: usize = parsed(node, name)?;
        let vertex = vertices.get(index).copied();
        vertex.ok_or_else(|| at(node, format!("there is no vertex {index}")))
    };
    let triangle = |it| Ok([corner(it, "v1")?, corner(it, "v2")?, corner(it, "v3")?]);
    named(object, "triangle").map(triangle).collect()
}

impl Use {
    fn of(node: Node, file: &str, mm_per_unit: f64) -> Result<Self> {
        let text = node
            .attribute("transform")
            .unwrap_or("1 0 0 0 1 0 0 0 1 0 0 0");
        let numbers = text.split_whitespace().map(|it| it.parse().ok());
        let numbers: Option<Vec<f64>> = numbers.collect();
        let numbers = numbers.filter(|it| it.len() == 12);
        let numbers = numbers.ok_or_else(|| at(node, "a `transform` is not 12 numbers".into()))?;
        // The file has where each axis goes, and then the origin.
        let entry = |row: usize, column: usize| match (row, column) {
            (3, _) => f64::from(column == 3),
            (_, 3) => numbers[9 + row] * mm_per_unit,
            _ => numbers[3 * column + row],
        };
        let path = node.attributes().find(|it| it.name() == "path");
        Ok(Self {
            file: path.map_or(file, |it| it.value()).to_owned(),
            id: attribute(node, "objectid")?.to_owned(),
            outer_from_object: Matrix4::from_fn(entry),
        })
    }
}

impl Unprinted {
    fn of(archive: &mut Archive) -> Result<Self> {
        let is_unprinted = |node: Node, kind: Option<&str>| match kind {
            None | Some("ModelPart" | "normal_part") => Ok(false),
            Some("NegativeVolume" | "negative_part") => {
                Err(at(node, "negative volumes are not read".into())
                    .help("export the plate as STL"))
            }
            Some(_) => Ok(true),
        };
        let mut found = Self::default();
        for file in ["Slic3r_PE_model", "model_settings"] {
            xml(archive, &format!("Metadata/{file}.config"), |config| {
                for object in named(config, "object") {
                    let id = attribute(object, "id")?;
                    for volume in named(object, "volume") {
                        let mut settings = volume.children();
                        let kind = settings.find(|it| it.attribute("key") == Some("volume_type"));
                        if is_unprinted(volume, kind.and_then(|it| it.attribute("value")))? {
                            let range = parsed(volume, "firstid")?..=parsed(volume, "lastid")?;
                            found.ranges.push((id.into(), range));
                        }
                    }
                    for part in named(object, "part") {
                        if is_unprinted(part, part.attribute("subtype"))? {
                            found
                                .components
                                .push((id.into(), attribute(part, "id")?.into()));
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(found)
    }

    fn take_from(&self, object: &mut Object, id: &str) {
        let ranges = Vec::from_iter(self.ranges.iter().filter(|it| it.0 == id));
        let mut indices = 0..;
        let is_printed = |index| !ranges.iter().any(|it| it.1.contains(&index));
        (object.triangles).retain(|_| indices.next().is_some_and(is_printed));
        let is_listed = |used: &Use| self.components.contains(&(id.into(), used.id.clone()));
        object.components.retain(|it| !is_listed(it));
    }
}

/// `None` if there is no such file.
fn xml<T>(
    archive: &mut Archive,
    file: &str,
    read: impl FnOnce(Node) -> Result<T>,
) -> Result<Option<T>> {
    let Some(bytes) = archive.read(file, MAX_XML_MIB)? else {
        return Ok(None);
    };
    let value = encoding::decode(bytes).and_then(|text| {
        let document = Document::parse(&text).map_err(|error| Problem::new(error.to_string()))?;
        read(document.root_element())
    });
    (value.map(Some)).map_err(|problem| problem.context(format!("in its `{file}`")))
}

fn named<'a, 'x>(parent: Node<'a, 'x>, name: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    parent
        .descendants()
        .filter(move |it| it.tag_name().name() == name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    let missing = || {
        at(
            node,
            format!("`{}` has no `{name}`", node.tag_name().name()),
        )
    };
    node.attribute(name).ok_or_else(missing)
}

fn parsed<T: std::str::FromStr>(node: Node, name: &str) -> Result<T> {
    let number = attribute(node, name)?.trim().parse();
    number.map_err(|_| at(node, format!("`{name}` is not a number")))
}

fn at(node: Node, message: String) -> Problem {
    let line = node.document().text_pos_at(node.range().start).row;
    Problem::new(format!("line {line}: {message}"))
}
