//! What a link holds: its collision shapes, its visuals and its mass.

use nalgebra::Matrix3;
use roxmltree::Node;

use super::element::{Element, origin};
use crate::base::problem::Result;
use crate::base::units::MM_PER_METRE;
use crate::robot::kinematics::{Geometry, Inertial, LinkDetails, Shape};

pub fn collisions(link: Element) -> Result<Vec<Shape>> {
    link.refuse_slips(&["collision"])?;
    shapes(link, "collision")
}

pub fn details(link: Element) -> LinkDetails {
    let stated = link
        .refuse_slips(&["inertial"])
        .and_then(|()| link.only("inertial"));
    LinkDetails {
        visuals: shapes(link, "visual").unwrap_or_default(),
        inertial: stated.transpose().map(|it| inertial(it?)),
    }
}

fn inertial(element: Element) -> Result<Inertial> {
    let number = |tag, name: &str| {
        let child = element
            .only(tag)?
            .ok_or_else(|| element.fault(format!("`<inertial>` has no `<{tag}>`")))?;
        child.required(name).and_then(|_| child.number(name, 0.0))
    };
    let [xx, xy, xz, yy, yz, zz] =
        ["ixx", "ixy", "ixz", "iyy", "iyz", "izz"].map(|it| number("inertia", it));
    let (xy, xz, yz) = (xy?, xz?, yz?);
    Ok(Inertial {
        kg: number("mass", "value")?,
        kg_m2: Matrix3::new(xx?, xy, xz, xy, yy?, yz, xz, yz, zz?),
    })
}

/// URDF allows one form, and tools differ about a second. Each is taken, so that none is lost.
fn shapes(link: Element, tag: &'static str) -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    for holder in link.children(tag) {
        let nodes = holder
            .children("geometry")
            .flat_map(|it| it.node.children());
        let mut forms = nodes
            .filter(Node::is_element)
            .map(|node| Element { node, ..link });
        shapes.push(shape(holder, forms.next())?);
        for form in forms {
            shapes.push(shape(holder, Some(form))?);
        }
    }
    Ok(shapes)
}

fn shape(holder: Element, form: Option<Element>) -> Result<Shape> {
    let size = |form: Element, name| match form.numbers(name)? {
        Some([size]) if size >= 0.0 => Ok(size * MM_PER_METRE),
        _ => Err(form.fault(format!(
            "`<{}>` needs a `{name}` of zero or more",
            form.tag()
        ))),
    };
    let geometry = match form.map(|form| (form, form.tag())) {
        Some((form, "sphere")) => Geometry::Sphere {
            radius: size(form, "radius")?,
        },
        Some((form, "cylinder")) => Geometry::Cylinder {
            radius: size(form, "radius")?,
            length: size(form, "length")?,
        },
        Some((form, "capsule")) => Geometry::Capsule {
            radius: size(form, "radius")?,
            length: size(form, "length")?,
        },
        // Under `bodies: capsules` these two are not measured, and a fault in them stops nothing.
        Some((form, "box")) if let Ok(Some(size)) = form.numbers("size") => Geometry::Box {
            size: size.map(|metres| metres.abs() * MM_PER_METRE),
        },
        Some((form, "mesh")) if let Some(mesh) = mesh(form) => mesh,
        Some((_, other)) => Geometry::Other(other.to_owned()),
        None => Geometry::Other("empty".to_owned()),
    };
    let name = holder.node.attribute("name").map(str::to_owned);
    Ok(Shape {
        name,
        link_from_shape: origin(holder)?,
        geometry,
    })
}

fn mesh(form: Element) -> Option<Geometry> {
    let uri = form.required("filename").ok()?.trim().to_owned();
    let is_slip =
        |name: &str| name != "scale" && strsim::osa_distance(&name.to_lowercase(), "scale") <= 1;
    let scale = match form.node.has_attribute("scale") {
        true => form.numbers("scale").ok()??,
        false if form.node.attributes().any(|it| is_slip(it.name())) => return None,
        false => [1.0; 3],
    };
    Some(Geometry::Mesh { uri, scale })
}
