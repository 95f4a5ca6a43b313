use super::*;
use crate::testing::Random;

fn in_mm() -> Layout {
    let mut layout = Layout::default();
    layout.outer_units.length = Unit::named("mm");
    layout
}

fn at(path: &str) -> Layout {
    Layout {
        at: Some(path.to_owned()),
        ..in_mm()
    }
}

fn mapped(pairs: &[(&str, &str)]) -> Layout {
    let pairs = pairs.iter().map(|&(field, column)| Mapping {
        field: field.to_owned(),
        column: column.to_owned(),
    });
    Layout {
        columns: Columns::Mapped(pairs.collect()),
        ..in_mm()
    }
}

fn points(text: &str, layout: &Layout) -> Result<Vec<f64>> {
    read(&Input::from_bytes("t", text), layout, |table| {
        layout.expect_fields(&["x", "y", "z", "position"])?;
        let columns = match table.find_vector(&["x", "y", "z"], &["position"])? {
            Some(columns) => columns,
            None if !table.is_named() && table.width() == 3 => table.columns().collect(),
            None => return Err(table.missing("x")),
        };
        let columns: Vec<_> = columns.iter().map(|&it| (it, Dimension::Length)).collect();
        table.quantities(&columns)
    })
}

const POINTS: [f64; 6] = [1.5, -2.0, 3.0, 4.0, 5.25, 6.0];

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    for text in [
        "x,y,z\n1.5,-2,3\n4,5.25,6\n",
        "1.5,-2,3\n4,5.25,6",
        "\u{feff}Z; X ;y\r\n3;1,5;−2\r\n;;\r\n\r\n6;4;5,25\r\n",
        "sep=;\nx;y;z\n1,5;-2;3\n4;5,25;6\n",
        "Export of cell 3, 2026-04-30\n\nx,y,z\n1.5,-2,3\n4,5.25,6\n",
        "Path;;\nspeed;50;\nx;y;z\n1,5;-2;3\n4;5,25;6\n",
        "[robot log]\n1.5,-2,3\n4,5.25,6\n",
        "x\ty\tz\n1,5\t-2\t3\n4\t5,25\t6\n",
        "# made by numpy\n# z y x\n3.0e0  -2 1.5\n 6 5.25 4\n# end\n",
        "# made with numpy\n1.5 -2 3\n4 5.25 6\n",
        "x, y, z,\n1.5, -2, 3,\n4, 5.25, 6,\n",
        "\"x\",\"y\",\"z\",note\n\"1,5\",-2,3,\"a, \"\"b\"\"\nc\"\n4,\"5,25\",6\n",
        ",x,y,z\n0,1.5,-2,3\n1,4,5.25,6\n",
        "X (cm),y_mm,z [m]\n0.15,-2,0.003\n0.4,5.25,0.006\n",
        "x,y,z\ncm,mm,[mm]\n0.15,-2,3\n0.4,5.25,6\n",
        "[[1.5,-2,3],[4,5.25,6]]",
        "[1.5,-2,3]\n\n[4,5.25,6]\n",
        "{\"x\":1.5,\"y\":-2,\"z\":3}\n{\"z\":6,\"y\":5.25,\"x\":4,\"e\":NaN}\n",
        r#"{"x":[1.5,4],"y":[-2,5.25],"z":[3,6]}"#,
        r#"{"columns":["z","y","x"],"data":[[3,-2,1.5],[6,5.25,4]]}"#,
        r#"{"tcp":[0,0,1],"w":[{"position":[1.5,-2,3]},{"position":[4,5.25,6]}]}"#,
        r#"{"s":[{"v":1,"p":[[1.5,-2,3]]},{"p":[]},{"p":[[4,5.25,6]]}]}"#,
        r#"[{"a":{"n":{"x":0,"y":0,"z":1},"position":{"x":1.5,"y":-2,"z":3}}},
            {"a":{"n":{"x":0,"y":0,"z":1},"position":{"x":4,"y":5.25,"z":6}}}]"#,
    ] {
        let found = points(text, &in_mm()).unwrap_or_else(|problem| panic!("{text}\n{problem}"));
        assert_eq!(found, POINTS, "{text}");
    }
}

#[test]
fn a_case_can_say_where_things_are() {
    let listed = Layout {
        columns: Columns::Listed(["t", "x", "y", "z"].map(String::from).into()),
        ..in_mm()
    };
    let tcp = r#"[{"tcp":[1.5,-2,3]},{"tcp":[4,5.25,6]}]"#;
    for (text, layout) in [
        ("9,1.5,-2,3\n9,4,5.25,6", listed),
        (
            "x,y,z\n1.5,3,-2\n4,6,5.25",
            mapped(&[("y", "z"), ("z", "[1]")]),
        ),
        ("z,y,007\n3,-2,1.5\n6,5.25,4", mapped(&[("x", "007")])),
        (tcp, mapped(&[("position", "tcp")])),
        (
            tcp,
            mapped(&[("x", "tcp[0]"), ("y", "tcp[1]"), ("z", "tcp[2]")]),
        ),
        (tcp, at("[].tcp")),
        (
            r#"{"r":[[[0,0,0]],[[1.5,-2,3],[4,5.25,6]],[]]}"#,
            at("r[1]"),
        ),
    ] {
        assert_eq!(points(text, &layout).unwrap(), POINTS, "{text}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_cause() {
    let deep = "[".repeat(100_000);
    let wide = "1,".repeat(10_000);
    let mut in_m = in_mm();
    in_m.units.length = Unit::named("m");
    for (text, layout, cause) in [
        ("", in_mm(), "no rows"),
        ("x,y,z\n", in_mm(), "no rows"),
        ("[]", in_mm(), "no rows"),
        ("x,y,z\n1,2,3", Layout::default(), "has no unit"),
        ("x_mm,y,z\n1,2,3", in_m, "says mm, but"),
        ("x_deg,y,z\n1,2,3", in_mm(), "says deg"),
        ("x,y\n1,2", in_mm(), "no column `z`"),
        (
            "x,y,z,X\n1,2,3,4\n",
            mapped(&[("tme", "x")]),
            "unknown field `tme`",
        ),
        ("x,y,z,x\n1,2,3,4\n", in_mm(), "could both be `x`"),
        (
            "a,y,z,a\n1,2,3,4\n",
            mapped(&[("x", "a")]),
            "could both be `a`",
        ),
        (
            "x,y,z\n1,2,3\n\n4,nan,6",
            in_mm(),
            "t:4: `NaN` in column `y`",
        ),
        ("x,y,z\nnan,nan,nan\n1,2,3\n1,2,3", in_mm(), "t:2: `NaN`"),
        ("x,y,z\n1,2,3\n4,5", in_mm(), "t:3: column `z` has no value"),
        (
            "1,2\n1,2,3\n4,5,6",
            in_mm(),
            "t:1: column `[2]` has no value",
        ),
        ("x,y,z\n1,5,2,5,3,5", in_mm(), "decimal commas"),
        ("x;y;z\n1,250;2.5;3", in_mm(), "group thousands"),
        ("x;y;z\n1.250,5;2;3", in_mm(), "no digit groups"),
        ("1,2,3,4\n", in_mm(), "4 columns and no header"),
        ("0,1,2\n0.5,1.5,2.5", in_mm(), "may be a header"),
        (
            "[[1,2,3],null]",
            in_mm(),
            "row 2: column `[0]` has no value",
        ),
        ("[[1,2,3],4]", in_mm(), "both rows and plain values"),
        ("[[1,2,3],\n[4,", in_mm(), "t:2:3: the JSON is cut short"),
        (r#"[{"x":1,"x":2}]"#, in_mm(), "comes twice"),
        (r#"{"a":[[1,2,3]],"b":[[1,2,3]]}"#, in_mm(), "at `a` or `b`"),
        (
            r#"{"points":[[1,2,3]]}"#,
            at("point"),
            "did you mean `points`",
        ),
        ("1,2,3", at("a"), "not JSON"),
        (&deep, in_mm(), "recursion limit"),
        (&wide, in_mm(), "more than 4096 columns"),
    ] {
        let message = points(text, &layout).unwrap_err().to_string();
        assert!(
            message.contains(cause),
            "{}: {message}",
            shortened(text, 50)
        );
    }
}

#[test]
fn text_and_flags_are_kept() {
    let text = "Wiring\nshape,motor,slot,ok\n/a,UNIT 3 PITCH,9,TRUE\n/b,,13,0\n";
    let cells = read(&Input::from_bytes("t", text), &in_mm(), |table| {
        let (motor, slot) = (table.require(&["motor"])?, table.require(&["slot"])?);
        assert_eq!(table.flags(table.require(&["ok"])?)?, [true, false]);
        assert!(table.flags(slot).is_err());
        Ok([
            table.text(motor, 0),
            table.text(motor, 1),
            table.text(slot, 1),
        ])
    });
    assert_eq!(cells.unwrap(), ["UNIT 3 PITCH", "", "13"]);
}

#[test]
fn no_text_makes_a_panic() {
    let pieces: Vec<_> = "x|y|z|1|2.5|,|,|;|\n|\n|\"|#| |\t|[|]|{|}|:|null|−|é|(mm)|\"x\""
        .split('|')
        .collect();
    let mut random = Random(3);
    for _ in 0..5000 {
        let text: String = (0..random.below(24))
            .map(|_| pieces[random.below(pieces.len())])
            .collect();
        if let Ok(values) = points(&text, &in_mm()) {
            assert!(
                !values.is_empty() && values.iter().all(|it| it.is_finite()),
                "{text}"
            );
        }
    }
}

#[test]
fn plain_rows_among_others_keep_their_values_lines_and_marks() {
    let text = "x;y;z\n1;2;3\n4; 5;-6\n\n7;8;9e0\n1;2;3\n1;2;3 \n# note\n4;5;6\n7;8;9";
    let found = read(&Input::from_bytes("t", text), &in_mm(), |table| {
        let lines: Vec<_> = (0..table.rows()).flat_map(|row| table.line(row)).collect();
        Ok((lines, table.numbers(table.require(&["z"])?)?.to_vec()))
    });
    let z = vec![3.0, -6.0, 9.0, 3.0, 3.0, 6.0, 9.0];
    assert_eq!(found.unwrap(), (vec![2, 3, 5, 6, 7, 9, 10], z));
    for (text, cause) in [
        ("x;y;z\n1;2;1,250\n1;2;3.5\n", "may group thousands"),
        ("x;y;z\n1;2;3\n1;2;3\n1;2;3;4\n", "4 cells"),
        ("x;y;z\n1;2;3\n1;2;3\n1;2\n", "no value"),
    ] {
        let message = points(text, &in_mm()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
