mod places;
mod sorts;
mod values;

use super::checks::Inputs;
use super::compare::compare;
use super::content::Content;
use super::keys::Output;
use super::read::Reader;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::yaml::Document;
use crate::findings::{Difference, Findings};
use crate::kinds::kind::Kind;

fn case(keys: &str) -> Output {
    Document::new("a.yaml", &format!("{{of: out, {keys}}}"))
        .read()
        .unwrap()
}

fn parse(text: &str, case: &Output) -> Result<Content> {
    Reader::of(case).read(&Input::from_bytes("out", text))
}

fn examined(case: &Output, text: &str, reference: Option<&str>) -> Result<Findings> {
    Kind::validate(case, &Default::default())?;
    let inputs = Inputs {
        output: &Input::from_bytes("out", text),
        content: &parse(text, case)?,
        reference: reference.map(|it| Input::from_bytes("reference", it)),
        repeats: Vec::new(),
    };
    super::checks::run(case, &inputs)
}

fn difference(keys: &str, approved: &str, new: &str) -> Option<Difference> {
    let case = case(keys);
    let [approved, new] = [approved, new].map(|it| parse(it, &case).unwrap());
    compare([&approved, &new], "approved", case.tolerance()).unwrap()
}

/// The headline, the sorts and the diff, if `new` is a change from `approved`.
fn change(keys: &str, approved: &str, new: &str) -> Option<String> {
    let difference = difference(keys, approved, new)?;
    let sorts = difference.sorts.iter().map(ToString::to_string);
    let lines = [difference.headline.clone()].into_iter().chain(sorts);
    Some(Vec::from_iter(lines.chain(difference.details.clone())).join("\n"))
}

#[test]
fn a_row_of_empty_cells_counts() {
    for new in ["x,y\n,\n1,2\n", "x,y\n1,2\n , \n"] {
        assert!(change("", "x,y\n1,2\n", new).is_some(), "{new}");
    }
}

#[test]
fn what_does_not_count() {
    for (keys, approved, new) in [
        (
            "tolerance: 0.01",
            " 9.999 b  1 X0 Y0",
            "10.001 b   1 X-0 Y1e-16",
        ),
        ("tolerance: 0.01", "(1.5,200.001)", "(1.501,200)"),
        ("format: csv", "x,y\n1,2\n", "x,y\n\n1,2\n  \n"),
        ("tolerance: 1", "(1,20) a=1;200", "(1,21) a=1;201"),
        ("", "[1.0]", "[1]"),
        ("format: csv", "-.5,a", "-0.5,a"),
        ("format: csv", "1,a", "1.0,a"),
        ("format: csv", "a,b\nc,d", "a;b\nc;d"),
        ("ignore: '^tmp'", "a,b\nx,1\ntmp,2", "a,b\nx,1\ntmp,3"),
        (
            "format: csv, ignore: took",
            "a,b\n1,2\n# took 1,5\ntook 3",
            "a,b\n1,2\n# took 2,5\ntook 4",
        ),
        (
            r#"ignore: ['*.t', '"a.b"']"#,
            r#"{"a.b":1,"c":{"t":1,"x":0}}"#,
            r#"{"a.b":2,"c":{"t":2,"x":0}}"#,
        ),
        (
            "",
            "wrote /tmp/goldpath-aB3xYz/1/dir/out.txt",
            r"wrote C:\Temp\goldpath-000000\2\dir/out.txt",
        ),
        (
            "",
            r#"{"a": 1, "b": ["\u00e9", 2.50]}"#,
            "{\"b\": [\"é\", 2.5],\n\"a\": 1.0}",
        ),
        ("tolerance: 1", "took 009 ms", "took 010 ms"),
        ("", "id,x\n1.10,2.50", "id,x\n1.10,2.5"),
        ("", "x,y\n1.50,\"a\"\n", "x;y\n1,5;a"),
        (
            "tolerance: 0.01",
            "at X1.00 y=-0.004, 3mm.",
            "at X1.01 y= 0.004, 3.005mm.",
        ),
        (
            "tolerance: {relative: 1%}",
            "[200, 1e-9]",
            "[202, 1.005e-9]",
        ),
        (
            "tolerance: {absolute: 0.1, relative: 0.01}",
            "[0, 100]",
            "[0.1, 101]",
        ),
        ("ignore: '^took'", "a\ntook 3 s\nb", "a\nb\ntook 4 s"),
        (
            "ignore: [meta.at, 'rows[].ms']",
            r#"{"meta":{"at":1},"rows":[{"ms":1,"x":2}]}"#,
            r#"{"meta":{"at":2},"rows":[{"x":2}]}"#,
        ),
        (
            "ignore: '**.t'",
            r#"{"t":1,"a":[{"b":{"t":1,"c":0}}]}"#,
            r#"{"t":2,"a":[{"b":{"t":2,"c":0}}]}"#,
        ),
        (
            "ignore: '[].t'",
            "{\"t\":1,\"x\":1}\n{\"t\":1,\"x\":2}",
            "{\"t\":5,\"x\":1}\n{\"t\":6,\"x\":2}",
        ),
        (
            "ignore: [ms, '^# made']",
            "# made 1\nx,ms\n1,17\n",
            "# made 2\nx,ms\n1,nan\n",
        ),
    ] {
        assert_eq!(change(keys, approved, new), None, "{keys}: {new}");
    }
}

#[test]
fn what_counts() {
    for (keys, approved, new) in [
        (
            "ignore: id",
            "ID,kind,x\n1,rapid,5\n2,arc,1",
            "ID,kind,x\n1,rapid,500\n2,arc,1",
        ),
        ("", "a\nb", "a\nb\nc"),
        ("", "part,x\n007,1", "part,x\n7,1"),
        (
            "",
            "Firmware version,x\n1.10,1",
            "Firmware version,x\n1.1,1",
        ),
        ("tolerance: 1", "id,x\n4,1", "id,x\n5,1"),
        ("", "x\ty\n1,05\t2", "x\ty\n1,5\t2"),
        ("", "a\nb\nc", "a\nb"),
        ("", "a: 1, b\nc, 1.0", "a: 1, b\nc, 1.00"),
        ("", "as it is said, b\nc, 1.0", "as it is said, b\nc, 1.00"),
        ("tolerance: 1", "  a 1", "    a 1.5"),
        ("tolerance: 0.01", "[1.0]", "[1.010000001]"),
        ("tolerance: 0.1", "[1e15]", "[1000000000000000.5]"),
        ("tolerance: 0.5", "[9007199254740993]", "[9007199254740992]"),
        ("ignore: '*.t'", r#"[{"t":1,"x":0}]"#, r#"[{"t":2,"x":0}]"#),
        ("tolerance: 1", "1,000 mm", "2,000 mm"),
        ("tolerance: 1", "a,b\n\"1,200\",1", "a,b\n\"2,200\",1"),
        ("", "a,b\nr1.10,1", "a,b\nr1.1,1"),
        ("tolerance: {relative: 1%}", "v12.1", "v12.2"),
        ("", "a 1.0", "a 1.00"),
        ("", "a b", "a  b"),
        ("tolerance: 1", "  a", "a"),
        ("tolerance: 0.01", "x 1.00", "x 1.011"),
        ("tolerance: 0.01", "x 1.0", "x nan"),
        ("tolerance: 0.01", "x 1.0 mm", "x 1.0 m"),
        ("tolerance: 5", "G1 X1", "G0 X1"),
        (
            "tolerance: {relative: 10%}",
            "2026-12-25 v1.2.30",
            "2027-12-25 v1.2.30",
        ),
        ("tolerance: {relative: 10%}", "v1.2.30", "v1.2.31"),
        ("tolerance: {relative: 10%}", "[1e999]", "[1]"),
        ("tolerance: 1", r#"["1.0"]"#, r#"["1.5"]"#),
        ("tolerance: 1", r#"["a: 1"]"#, r#"["a: 2"]"#),
        ("", "[9007199254740993]", "[9007199254740992]"),
        (
            "",
            &format!("[1{}1]", "0".repeat(50)),
            &format!("[1{}2]", "0".repeat(50)),
        ),
        ("", r#"{"a": 1}"#, r#"{"a": "1"}"#),
        ("", r#"{"a": 1}"#, r#"{"a": 2, "a": 1}"#),
        ("", r#"{"a": {"b": 1}}"#, r#"{"a.b": 1}"#),
        ("", r#"{"a": []}"#, r#"{"a": {}}"#),
        ("", "[1, 2]", "[2, 1]"),
        (
            "ignore: t",
            r#"{"t": 1, "a": {"t": 1}}"#,
            r#"{"t": 1, "a": {"t": 2}}"#,
        ),
        ("", "x,y\n\"1, 2\",3", "x,y\n1,\"2, 3\""),
        ("ignore: t, format: csv", "x,t\n1,2\n3,4", "x,t\n1,2\n4,4"),
    ] {
        assert!(change(keys, approved, new).is_some(), "{keys}: {new}");
    }
}

#[test]
fn a_change_says_where_and_by_how_much() {
    let told = change(
        "tolerance: 0.1",
        "{\"p\": [1,\n2,\n3]}",
        "{\"p\": [1.05,\n2.25,\n3.5]}",
    )
    .unwrap();
    insta::assert_snapshot!(told, @r"
    2 numbers changed by up to 0.5 (16.7%)
    numbers: 2 changed, by up to 0.5 (16.7%) at p[2] (line 3): 3 → 3.5
    - p[1]: 2
    + p[1]: 2.25
    - p[2]: 3
    + p[2]: 3.5
    ");
}

#[test]
fn the_diff_and_the_summary_stay_short() {
    let lines = |order: &mut dyn Iterator<Item = i32>| {
        order.map(|n| format!("line {n}\n")).collect::<String>()
    };
    let (forward, backward) = (lines(&mut (0..50_000)), lines(&mut (0..50_000).rev()));
    assert!(change("", &forward, &backward).unwrap().lines().count() < 50);
    assert_eq!(parse(&forward, &case("")).unwrap().summary().len(), 62);
    let long = |end: &str| format!("{} {end}", "a".repeat(5000));
    assert!(
        change("", &long("old"), &long("new"))
            .unwrap()
            .contains("a new")
    );
}

#[test]
fn an_output_that_shows_nothing_is_refused() {
    for (keys, text, cause) in [
        ("", " \n", "empty"),
        ("format: csv", "# log 1\nx,y\n", "no rows"),
        ("format: csv", ",,\n", "no rows"),
        ("", "x,y\n1,-nan(ind)", "holds `-nan(ind)`"),
        ("ignore: '.*'", "a\nb", "leaves nothing"),
        ("ignore: a", r#"{"a": 1}"#, "leaves nothing"),
        ("ignore: '('", "a", "not a regular expression"),
        ("", "{\"a\": [1,\nNaN]}", "out:2: the output holds `NaN`"),
        ("", "[-Infinity]", "holds `Infinity`"),
        ("", "x,y\n1,nan", "out:2: the output holds `nan`"),
        ("format: csv", "x,y\n", "no rows"),
        (
            "format: json",
            "// by us\n[1]",
            "out:1:1: not valid JSON: a comment",
        ),
        ("format: json", "{\"a\": ", "not valid JSON"),
        (
            "",
            &format!("{}{}", "[".repeat(110), "]".repeat(110)),
            "limit",
        ),
    ] {
        let problem = parse(text, &case(keys)).unwrap_err().to_string();
        assert!(problem.contains(cause), "{text}: {problem}");
    }
}

#[test]
fn the_extension_decides_the_format_before_the_content_does() {
    for (file, text, summary) in [
        ("out.json", "5", ["json, 1 value", "| .: 5"]),
        ("out.jsonl", "{\"a\": 5}", ["json, 1 value", "| [0].a: 5"]),
        ("out.CSV", "5;6", ["csv, 1 row", "| 5, 6"]),
        ("out", "5", ["text, 1 line", "| 5"]),
        ("out", "[info] 5", ["text, 1 line", "| [info] 5"]),
    ] {
        let case = Document::new("a.yaml", &format!("of: {file}")).read();
        let content = parse(text, &case.unwrap()).unwrap();
        assert_eq!(content.summary(), summary, "{file}");
    }
}

#[test]
fn what_is_ignored_is_listed_and_what_matches_nothing_is_warned_of() {
    for (item, text, count) in [
        ("ms", "a\n3 ms", "1 place"),
        ("ms", "a,ms\n1,2", "2 places"),
        ("^#", "# log\na,b\n1,2", "1 place"),
        ("ms", r#"{"a": 1, "ms": 2}"#, "1 place"),
    ] {
        let case = case(&format!("ignore: ['{item}', absent]"));
        let findings = examined(&case, text, None).unwrap();
        assert_eq!(
            findings.not_verified[1..],
            [format!("`{item}`, ignored in {count}")]
        );
        assert_eq!(findings.warnings.len(), 1);
        assert!(findings.warnings[0].starts_with("`absent`"));
    }
}
