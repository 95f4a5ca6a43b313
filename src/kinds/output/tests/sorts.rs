//! Planted faults, and what is said of them.

use std::collections::BTreeMap;

use super::{change, difference};
use crate::testing::Random;

#[derive(Clone)]
struct Item {
    tag: String,
    point: [f64; 3],
}

fn item(random: &mut Random) -> Item {
    Item {
        tag: format!("part{}", random.below(3)),
        point: [(); 3].map(|()| random.between(10.0, 900.0).round()),
    }
}

/// One item a line, from line 2.
fn written(format: &str, items: &[Item]) -> String {
    let line = |Item {
                    tag,
                    point: [x, y, z],
                }: &Item| match format {
        "json" => format!(r#"{{"tag": "{tag}", "p": [{x}, {y}, {z}]}}"#),
        "csv" => format!("{tag},{x},{y},{z}"),
        _ => format!("{tag} is at ({x}, {y}, {z})"),
    };
    let lines = Vec::from_iter(items.iter().map(line));
    match format {
        "json" => format!("{{\"job\": [{{\"items\": [\n{}]}}]}}", lines.join(",\n")),
        _ => format!("tag,x,y,z\n{}\n", lines.join("\n")),
    }
}

#[test]
fn each_sort_names_its_worst() {
    let mut random = Random(14);
    for round in 0..600 {
        let format = ["json", "csv", "text"][round % 3];
        let old = Vec::from_iter((0..120).map(|_| item(&mut random)));
        let mut new = old.clone();
        for value in new.iter_mut().flat_map(|it| &mut it.point) {
            *value += random.between(-0.009, 0.009);
        }
        let mut sorts = vec!["numbers", "text", "added", "lost", "moved"];
        while sorts.len() > 2 + round % 2 {
            sorts.remove(random.below(sorts.len()));
        }
        // From the end backwards, so that no fault shifts the place of the next. A small fault of
        // the same sort comes before the worst.
        let (mut lines, mut by) = (BTreeMap::<_, usize>::new(), 0.0);
        for (index, &sort) in sorts.iter().enumerate() {
            let at = 100 - 35 * index + random.below(10);
            let length = new.len();
            match sort {
                "numbers" => {
                    by = random.between(5.0, 5000.0).round();
                    new[at].point[1] = old[at].point[1] + by;
                    new[at - 9].point[0] += 1.0;
                }
                "text" => {
                    new[at].tag = "something_else".to_owned();
                    new[at - 9].tag += "x";
                }
                "added" => drop(new.splice(at..at, [item(&mut random)])),
                "lost" => drop(new.remove(at)),
                _ => new[at - 12..=at].rotate_left(1),
            }
            for (_, line) in lines.iter_mut().filter(|it| *it.0 != "lost") {
                *line = *line + new.len() - length;
            }
            lines.insert(sort, at + 2);
        }
        let keys = format!("format: {format}, tolerance: 0.01");
        let found = difference(&keys, &written(format, &old), &written(format, &new)).unwrap();
        assert_eq!(found.sorts.len(), sorts.len(), "{sorts:?} {found:#?}");
        for sort in &found.sorts {
            let at = sort.at.as_deref().unwrap();
            let line = at.split("line ").nth(1).unwrap().split([',', ')']).next();
            assert_eq!(line, Some(&*lines[sort.name].to_string()), "{found:#?}");
            assert!(sort.message.contains(at));
            match sort.name {
                "numbers" => {
                    assert_eq!(sort.value, Some(by));
                    assert!(
                        found
                            .headline
                            .contains(&format!("2 numbers changed by up to {by}"))
                    );
                }
                "text" => assert!(sort.message.contains("something_else")),
                _ => assert!(sort.extent.as_ref().unwrap().starts_with("1 ")),
            }
        }
    }
}

#[test]
fn no_sort_hides_another() {
    let told = [
        ("[1000, 0.001, 0]", "[1010, 0.002, 1]"),
        ("left at X1.5 in 3 s", "now right at X900.5 in 3 s"),
        ("name,x\na,1\nb,2", "name,x\na,1\nc,200"),
        ("x,y\n1,2\n3,4", "y,t,x\n2,0,1\n4,0,30"),
        ("x,y\n1,2\n3,4", "y,x\n1,2\n3,4"),
        (
            "n,x\n1,50\n2,70\n3,20\n4,90",
            "n,x\n1,50\n2,33\n3,70\n4,20\n5,90",
        ),
        (
            r#"{"a: b": 1, "c": [1], "d": 2}"#,
            r#"{"a: b": 2, "c": null, "e": 2}"#,
        ),
        ("[1, 2, 3]", "[2, 3, 4]"),
        ("a 1.0", "a 1.00"),
        ("[1]", "one"),
    ];
    let told = told.map(|(old, new)| change("", old, new).unwrap());
    insta::assert_snapshot!(told.join("\n\n"), @r#"
    3 numbers changed by up to 10 and up to 100%, 1 from zero
    numbers: 3 changed, by up to 10 at [0] (line 1): 1000 → 1010; and by up to 100% at [1] (line 1): 0.001 → 0.002; 1 from zero
    - [0]: 1000
    + [0]: 1010
    - [1]: 0.001
    + [1]: 0.002
    - [2]: 0
    + [2]: 1

    1 number changed by 899 (59933.3%); the text of 1 line changed
    numbers: 1 changed, by 899 (59933.3%) at line 1: 1.5 → 900.5
    text: 1 line changed, at line 1: `left at X1.5 in 3 s` → `now right at X900.5 in 3 s`
    - 1 | left at X1.5 in 3 s
    + 1 | now right at X900.5 in 3 s

    1 number changed by 198 (9900%); the text of 1 place changed
    numbers: 1 changed, by 198 (9900%) at line 3, column x: 2 → 200
    text: 1 place changed, at line 3, column name: `b` → `c`
    - 3 | b, 2
    + 3 | c, 200

    columns `t` added; in another order; 1 number changed by 27 (900%)
    columns: `t` added; in another order; those that both have are compared by name
    numbers: 1 changed, by 27 (900%) at line 3, column x: 3 → 30
    - 3 | 3, 4
    + 3 | 4, 0, 30

    columns in another order; 4 numbers changed by up to 1 and up to 100%
    columns: in another order; those that both have are compared by name
    numbers: 4 changed, by up to 1 at line 2, column y: 2 → 1; and by up to 100% at line 2, column x: 1 → 2
    - 2 | 1, 2
    + 2 | 1, 2
    - 3 | 3, 4
    + 3 | 3, 4

    1 row added at line 3; 3 numbers changed by up to 1 (50%)
    added: 1 row, at line 3; 5 → 6 rows in all
    numbers: 3 changed, by up to 1 (50%) at line 4, column n: 2 → 3
    + 3 | 2, 33
    - 3 | 2, 70
    + 4 | 3, 70
    - 4 | 3, 20
    + 5 | 4, 20
    - 5 | 4, 90
    + 6 | 5, 90

    1 item added at e (line 1); 1 item lost at the approved d (line 1); 1 number changed by 1 (100%); 1 item of another type
    added: 1 item, at e (line 1); 3 values in all
    lost: 1 item, at the approved d (line 1); 3 values in all
    numbers: 1 changed, by 1 (100%) at "a: b" (line 1): 1 → 2
    type: 1 item changed, at c (line 1): [1] → null
    - "a: b": 1
    + "a: b": 2
    - c: [1]
    + c: null
    - d: 2
    + e: 2

    3 numbers changed by up to 1 (100%)
    numbers: 3 changed, by up to 1 (100%) at [0] (line 1): 1 → 2
    - [0]: 1
    + [0]: 2
    - [1]: 2
    + [1]: 3
    - [2]: 3
    + [2]: 4

    the text of 1 line changed
    text: 1 line changed, at line 1: `a 1.0` → `a 1.00`
    - 1 | a 1.0
    + 1 | a 1.00

    the output is text, and was json
    format: 1 value → 1 line, which cannot be compared one by one
    - [0]: 1
    + one
    "#);
}

#[test]
fn a_gist_is_the_whole_change_or_nothing() {
    let long = format!(r#"{{"v": "{}"}}"#, "a".repeat(200));
    for (old, new, gist) in [
        (
            r#"{"version": 1.2, "x": [1]}"#,
            r#"{"version": 1.3, "x": [1]}"#,
            Some("`version`: 1.2 → 1.3"),
        ),
        (
            r#"[{"u": "mm"}, {"u": "mm"}]"#,
            r#"[{"u": "m"}, {"u": "m"}]"#,
            Some(r#"every `[].u`: "mm" → "m""#),
        ),
        (
            r#"{"a": 1, "b": 2}"#,
            r#"{"a": 1, "c": [2]}"#,
            Some("`b`, which was 2, is lost; `c` is added: [2]"),
        ),
        ("by v1\nx", "by v2\nx", Some("the line `by v1` → `by v2`")),
        ("a\nx\na\ny", "x\ny", Some("every line `a` is lost")),
        (
            r#"[{"u": "mm"}, {"u": "mm"}]"#,
            r#"[{"u": "m"}, {"u": "mm"}]"#,
            None,
        ),
        (r#"{"v": 1, "x": [1]}"#, r#"{"v": 2, "x": [1, 1]}"#, None),
        (
            r#"{"v": 1, "x": ["a", "b"]}"#,
            r#"{"v": 2, "x": ["b", "a"]}"#,
            None,
        ),
        (r#"{"v": 1, "v": 1}"#, r#"{"v": 1, "v": 2}"#, None),
        (r#"{"v": "b"}"#, &long, None),
        ("a\nx\na", "b\nx\na", None),
        ("v1\nx", "v2\nx\ny", None),
        ("x,y\n1,2", "y,x\n1,2", None),
    ] {
        let found = difference("", old, new).unwrap();
        assert_eq!(found.gist.as_deref(), gist, "{new}");
    }
}

#[test]
fn a_number_is_measured_whatever_became_of_its_neighbours() {
    for (old, new, by) in [
        (
            "move speed 100 to A",
            "fast move speed 9000 to A now",
            8900.0,
        ),
        ("target (1,2,3)", "target (1,900,3)", 898.0),
        ("[0, 0, 90, 0, 45, 0]", "[0, 90, 0, 45, 0, 0]", 90.0),
    ] {
        let sorts = difference("", old, new).unwrap().sorts;
        assert_eq!((sorts[0].name, sorts[0].value), ("numbers", Some(by)));
    }
}
