//! OBJ and 3MF, on boxes whose places are known.

use super::parse;
use crate::base::archive::zipped;
use crate::mesh::shapes::{binary_stl, cuboid, signed_area};
use crate::mesh::{Mesh, Part, Placement};

/// From the origin to (1, 2, 3).
const BOX_OBJ: &str = "# a box\nmtllib none.mtl\no box\nv 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nv 0 0 3 # top\n\
    v 1 0 3\nv 1 2 3\nv 0 2 3\nvn 0 0 1\nusemtl red\nf 4 3 2 1\nf 5//1 6//1 7//1 8//1\ng sides\n\
    f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf -5 -8 -4 -1\nl 1 7\n";

/// The area of the section, halfway up.
fn area(mesh: Mesh) -> f64 {
    let [min, max] = mesh.bounds();
    let section = Part::new(mesh, Placement::AsIs).section(min.z.midpoint(max.z));
    section.contours.iter().map(|it| signed_area(it)).sum()
}

#[track_caller]
fn assert_box(bytes: impl Into<Vec<u8>>, [min, max]: [[f64; 3]; 2], expected_area: f64) {
    let mesh = parse(bytes.into(), None).unwrap();
    let bounds = mesh.bounds();
    for (found, expected) in bounds.into_iter().zip([min, max]) {
        assert!(
            (found - nalgebra::Point3::from(expected)).norm() < 1e-9,
            "{bounds:?}"
        );
    }
    let area = area(mesh);
    assert!((area - expected_area).abs() < 1e-5, "{area}");
}

pub(super) fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    parse(bytes.into(), None).unwrap_err().to_string()
}

/// Boxes of 1 × 2 × 3, each so far along X.
fn mesh_xml(shifts: &[f64]) -> String {
    let boxes = shifts
        .iter()
        .flat_map(|&x| cuboid([x, 0.0, 0.0], [x + 1.0, 2.0, 3.0]));
    let corners = Vec::from_iter(boxes.flatten());
    let vertices = corners
        .iter()
        .map(|it| format!("<vertex x='{}' y='{}' z='{}'/>\n", it.x, it.y, it.z));
    let firsts = (0..corners.len()).step_by(3);
    let triangles =
        firsts.map(|it| format!("<triangle v1='{it}' v2='{}' v3='{}'/>", it + 1, it + 2));
    let [vertices, triangles] = [String::from_iter(vertices), String::from_iter(triangles)];
    format!("<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>")
}

fn model(unit: &str, objects: &str, items: &str) -> String {
    format!(
        "<model {unit} xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02' xmlns:p='p'>\
         <resources>{objects}</resources><build>{items}</build></model>"
    )
}

fn package(unit: &str, more_objects: &str, items: &str) -> Vec<u8> {
    let objects = format!("<object id='1'>{}</object>{more_objects}", mesh_xml(&[0.0]));
    zipped(&[("3D/3dmodel.model", &model(unit, &objects, items))])
}

#[test]
fn an_obj_reads_the_same_however_it_is_saved() {
    let saved = [
        BOX_OBJ.to_owned(),
        BOX_OBJ.replace('\n', "\r\n"),
        BOX_OBJ.replace('\n', "\r"),
        format!("\u{feff}{}", BOX_OBJ.replace(' ', "\t")),
    ];
    for text in saved {
        assert_box(text, [[0.0; 3], [1.0, 2.0, 3.0]], 2.0);
    }
    assert_eq!(
        parse(BOX_OBJ.into(), Some(10.0)).unwrap().bounds()[1].z,
        30.0
    );
}

#[test]
fn a_damaged_obj_is_refused() {
    assert!(refusal(BOX_OBJ.replace("v 1 2 0", "v 1,5 2 0")).contains("line 6"));
    for face in [
        "f 1 2 9",
        "f 1 2 -9",
        "f 0 1 2",
        "f 1 2 99999999999999999999",
    ] {
        assert!(
            refusal(format!("{BOX_OBJ}{face}")).contains("OBJ"),
            "{face}"
        );
    }
    assert!(refusal(BOX_OBJ.replace("v 1 2 0", "v nan 2 0")).contains("NaN"));
    assert!(refusal("v 0 0 0\nv 1 0 0\n").contains("no triangles"));
}

#[test]
fn the_unit_of_a_3mf_scales_its_meshes_and_its_transforms() {
    let item = "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 10 0 0'/>";
    let moved = [[10.0, 0.0, 0.0], [11.0, 2.0, 3.0]];
    for (unit, mm) in [
        ("", 1.0),
        ("unit='inch'", 25.4),
        ("unit='centimeter'", 10.0),
    ] {
        let scaled = moved.map(|corner| corner.map(|it| it * mm));
        assert_box(package(unit, "", item), scaled, 2.0 * mm * mm);
    }
    assert!(parse(package("", "", item), Some(1.0)).is_err());
}

#[test]
fn a_component_is_placed_before_its_item() {
    // Moved by 5 along X, then turned so that X goes to Y.
    let group = "<object id='2'><components>\
        <component objectid='1' transform='1 0 0 0 1 0 0 0 1 5 0 0'/></components></object>";
    let item = "<item objectid='2' transform='0 1 0 -1 0 0 0 0 1 0 0 7'/>";
    assert_box(
        package("", group, item),
        [[-2.0, 5.0, 7.0], [0.0, 6.0, 10.0]],
        2.0,
    );
}

#[test]
fn a_mirrored_copy_is_no_cavity() {
    let pair = "<object id='2'><components><component objectid='1'/>\
        <component objectid='1' transform='-1 0 0 0 1 0 0 0 1 0.5 0 0'/></components></object>";
    let bytes = package("", pair, "<item objectid='2'/>");
    assert_box(bytes, [[-0.5, 0.0, 0.0], [1.0, 2.0, 3.0]], 3.0);
}

#[test]
fn what_a_slicers_project_does_not_print_is_left_out() {
    let one_box = [[0.0; 3], [1.0, 2.0, 3.0]];
    let items = "<item objectid='1'/><item objectid='1' transform='1 0 0 0 1 0 0 0 1 9 0 0' printable='0'/>";
    let object = |id, shifts| format!("<object id='{id}'>{}</object>", mesh_xml(shifts));
    let prusa = |kind: &str| {
        let volume = format!(
            "<volume firstid='12' lastid='23'><metadata key='volume_type' value='{kind}'/></volume>"
        );
        zipped(&[
            (
                "3D/3dmodel.model",
                &model("", &object(1, &[0.0, 4.0]), items),
            ),
            (
                "Metadata/Slic3r_PE_model.config",
                &format!("<config><object id='1'>{volume}</object></config>"),
            ),
        ])
    };
    let bambu = |kind: &str| {
        let components =
            [1, 2].map(|id| format!("<component p:path='/3D/Objects/a.model' objectid='{id}'/>"));
        let group = format!(
            "<object id='1'><components>{}</components></object>",
            components.concat()
        );
        zipped(&[
            (
                "_rels/.rels",
                "<R><Relationship Target='/3D/root.model' Type='x/3dmodel'/></R>",
            ),
            ("3D/root.model", &model("", &group, items)),
            (
                "3D/Objects/a.model",
                &model("", &(object(1, &[0.0]) + &object(2, &[4.0])), ""),
            ),
            (
                "Metadata/model_settings.config",
                &format!(
                    "<config><object id='1'><part id='2' subtype='{kind}'/></object></config>"
                ),
            ),
        ])
    };
    for bytes in [prusa("ParameterModifier"), bambu("support_blocker")] {
        assert_box(bytes, one_box, 2.0);
    }
    for bytes in [prusa("ModelPart"), bambu("normal_part")] {
        assert_box(bytes, [[0.0; 3], [5.0, 2.0, 3.0]], 4.0);
    }
    for bytes in [prusa("NegativeVolume"), bambu("negative_part")] {
        assert!(refusal(bytes).contains("negative volumes"));
    }
}

#[test]
fn a_damaged_3mf_is_refused_by_its_cause() {
    let item = "<item objectid='2'/>";
    let object = |inside: &str| package("", &format!("<object id='2'>{inside}</object>"), item);
    let whole = package("", "", "<item objectid='1'/>");
    for (bytes, cause) in [
        (package("", "", item), "no object 2"),
        (package("", "", ""), "no triangles"),
        (package("unit='mile'", "", item), "unknown unit"),
        (
            package("", "", "<item objectid='1' transform='1 0 0'/>"),
            "12 numbers",
        ),
        (
            package(
                "",
                "",
                "<item objectid='1' transform='1e99 0 0 0 1 0 0 0 1 0 0 0'/>",
            ),
            "10 km",
        ),
        (object("<component objectid='2'/>"), "holds itself"),
        (
            object("<component objectid='1' p:path='/lost.model'/>"),
            "no `/lost.model`",
        ),
        (object("<triangle v1='0' v2='1' v3='2'/>"), "no vertex 0"),
        (
            object("<vertex x='1,5' y='0' z='0'/>"),
            "line 37: `x` is not a number",
        ),
        (object("<p:beamlattice/>"), "lattices"),
        (whole[..whole.len() / 2].to_vec(), "cannot be unpacked"),
        (
            zipped(&[("a long name for a part.stl", BOX_OBJ)]),
            "no whole 3MF",
        ),
    ] {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_binary_stl_may_begin_like_anything() {
    let mut bytes = binary_stl(&cuboid([0.0; 3], [1.0, 2.0, 3.0]));
    bytes[..4].copy_from_slice(b"PK\x03\x04");
    assert_box(bytes, [[0.0; 3], [1.0, 2.0, 3.0]], 2.0);
}
