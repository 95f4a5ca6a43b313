use serde::Deserialize;

use super::*;

#[derive(Debug, Deserialize)]
struct Top {
    argv: Option<Vec<String>>,
    inner: Option<Inner>,
    choice: Option<Choice>,
    sizes: Option<[Length; 2]>,
}

#[derive(Debug, Deserialize)]
struct Inner {
    height: Length,
    #[serde(rename = "$rest")]
    rest: Rest,
}

#[derive(Debug, Deserialize)]
struct Rest {
    turn: Option<Angle>,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Choice {
    Scalar(Length),
    #[serde(rename = "Map:seed")]
    Seeded(Named<u32>),
}

fn read(text: &str) -> Result<Top> {
    let document = Document::new("a.yaml", text);
    let top = Reading::new(Nulls::Refused).read(&document.parse()?);
    top.map_err(|problem| document.place(problem))
}

#[test]
fn scalars_keep_their_spelling() {
    let top = read("argv: [0.10, 010, 1e3, True, 0x1F, '5']").unwrap();
    assert_eq!(
        top.argv.unwrap(),
        ["0.10", "010", "1e3", "True", "0x1F", "5"]
    );
}

#[test]
fn bare_numbers_take_the_nearest_units() {
    let text = "units: {length: m, angle: rad}\nsizes: [2, 1 in]\nchoice: 3\n\
        inner: {height: 4, turn: 0.5, units: {length: cm}}";
    let top = read(text).unwrap();
    assert_eq!(top.sizes, Some([Length(2000.0), Length(25.4)]));
    assert_eq!(top.choice, Some(Choice::Scalar(Length(3000.0))));
    let inner = top.inner.unwrap();
    assert_eq!(
        (inner.height, inner.rest.turn),
        (Length(40.0), Some(Angle(0.5)))
    );
}

#[test]
fn merge_keys_apply_and_own_keys_win() {
    let top = read("choice: {<<: {seed: 1, count: 2}, count: 3}").unwrap();
    let expected = vec![("count".to_owned(), 3), ("seed".to_owned(), 1)];
    assert_eq!(top.choice, Some(Choice::Seeded(Named(expected))));
}

#[test]
fn each_mistake_has_its_line_and_cause() {
    for (text, expected) in [
        (
            "inner:\n  height: 1 mm\n  tunr: 1 deg",
            "3:3: unknown key `tunr`\nhelp: did you mean `turn`",
        ),
        (
            "inner:\n  heigth: 1 mm",
            "2:3: unknown key `heigth`\nhelp: did you mean `height`",
        ),
        (
            "argv: []\ninner:\n  turn: 0",
            "2:1: the key `height` is missing",
        ),
        (
            "sizes:\n- 1 mm\n- 2",
            "3:3: `2` is a length with no unit\nhelp: write its unit",
        ),
        ("sizes: [0, 0, 0]", "1:1: expected 2 values, found 3"),
        ("sizes: [0, .nan]", "1:12: `.nan` is not a number"),
        ("argv: []\nargv: []", "2:1: duplicate key `argv`"),
        ("argv: []\nchoice:", "2:1: `choice` has no value"),
        (
            "argv: [a, {out}]",
            "1:11: expected a single value, found a mapping\nhelp: a placeholder needs quotes",
        ),
        ("units: {lenght: mm}", "1:9: unknown key `lenght`"),
        ("units: {length: deg}", "1:9: unknown unit `deg`"),
        ("inner:\n\theight: 1", "help: indent with spaces"),
        ("argv: []\n---\nargv: []", "more than one YAML document"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}\n{message}");
    }
}

#[test]
fn expansion_and_nesting_are_limited() {
    let row = |item: &str| format!("[{}]", vec![item; 1100].join(","));
    let bomb = format!("a: &a {}\nb: {}", row("x"), row("*a"));
    for text in [bomb, "[".repeat(100_000), "- ".repeat(100)] {
        assert!(read(&text).unwrap_err().message.contains("limit"));
    }
}
