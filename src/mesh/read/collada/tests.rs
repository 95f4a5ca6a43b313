use super::*;

const GEOMETRY: &str = r##"<geometry id="g"><mesh>
  <source id="p"><float_array id="a">0 0 0  1 0 0  1 1 0  0 1 0</float_array>
    <technique_common><accessor source="#a" count="4" stride="3"/></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  FACES</mesh></geometry>"##;
const INPUTS: &str = r##"<input semantic="NORMAL" source="#n" offset="0"/>
  <input semantic="VERTEX" source="#v" offset="1"/>"##;
const INSTANCE: &str = r##"<instance_geometry url="#g"/>"##;

fn file(faces: &str, nodes: &str) -> String {
    let geometry = GEOMETRY.replace("FACES", &faces.replace("INPUTS", INPUTS));
    format!(
        r##"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">
  <asset><unit meter="0.0254"/><up_axis>Y_UP</up_axis></asset>
  <library_geometries>{geometry}</library_geometries>
  <library_nodes><node id="part"><scale>2 2 2</scale>{INSTANCE}</node></library_nodes>
  <library_visual_scenes><visual_scene id="other"><node>{INSTANCE}</node></visual_scene>
    <visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#s"/></scene></COLLADA>"##
    )
}

const ONE: &str = r#"<triangles count="1">INPUTS<p>9 0 9 1 9 2</p></triangles>"#;

#[test]
fn every_sort_of_face_gives_the_unit_square() {
    for faces in [
        r#"<triangles count="2">INPUTS<p>9 0 9 1 9 2 9 0 9 2 9 3</p></triangles>"#,
        r#"<polylist count="1">INPUTS<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist>"#,
        r#"<polygons count="2">INPUTS<p>9 0 9 1 9 2</p><p>9 0 9 2 9 3</p></polygons>"#,
        r#"<trifans count="1">INPUTS<p>9 0 9 1 9 2 9 3</p></trifans>"#,
        r#"<tristrips count="1">INPUTS<p>9 0 9 1 9 3 9 2</p></tristrips><lines>INPUTS<p>9 0 9 1</p></lines>"#,
    ] {
        let model = model(&file(faces, &format!("<node>{INSTANCE}</node>"))).unwrap();
        let areas = model
            .triangles
            .iter()
            .map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0);
        assert_eq!(Vec::from_iter(areas), [0.5, 0.5], "{faces}");
        assert_eq!((model.mm_per_unit, model.up), (Some(25.4), UpAxis::Y));
    }
}

#[test]
fn each_instance_is_placed_from_its_own_node_outwards() {
    let nodes = format!(
        r##"<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate>
              <node><matrix>1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1</matrix><instance_node url="#part"/></node>
            </node><node><translate>0 0 -3</translate>{INSTANCE}</node>"##
    );
    let triangles = model(&file(ONE, &nodes)).unwrap().triangles;
    // (1, 1, 0) is doubled, moved to (7, 2, 0), turned to (-2, 7, 0) and moved again.
    let expected = [[1.0, 1.0, -3.0], [8.0, 7.0, 0.0]];
    assert_eq!(triangles.len(), 2);
    for (triangle, expected) in triangles.iter().zip(expected) {
        assert!(
            (triangle[2].coords - Vector3::from(expected)).norm() < 1e-12,
            "{triangle:?}"
        );
    }
}

#[test]
fn what_would_lose_faces_is_refused() {
    let plain = format!("<node>{INSTANCE}</node>");
    for (faces, nodes, cause) in [
        (ONE.replace("9 2", "9 4"), plain.as_str(), "no vertex 4"),
        (ONE.replace("9 2", "9 2 9 3"), &plain, "does not fit"),
        (ONE.replace("\"1\"", "\"2\""), &plain, "says 2 faces"),
        (ONE.replace("9 2", "9 2,0"), &plain, "not a usable number"),
        (
            "<polygons>INPUTS<ph/></polygons>".to_owned(),
            &plain,
            "holes",
        ),
        (
            ONE.to_owned(),
            r#"<node><instance_geometry url="b.dae#g"/></node>"#,
            "no `<geometry>`",
        ),
        (
            ONE.to_owned(),
            "<node><instance_controller/></node>",
            "skinned",
        ),
        (ONE.to_owned(), "<node><skew>1</skew></node>", "`<skew>`"),
        (
            ONE.to_owned(),
            r##"<node id="n"><instance_node url="#n"/></node>"##,
            "limit",
        ),
    ] {
        let problem = model(&file(&faces, nodes)).err().unwrap();
        assert!(
            problem.message.contains(cause) && problem.line.is_some(),
            "{problem}"
        );
    }
}
