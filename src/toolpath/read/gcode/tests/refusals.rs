//! What is never guessed.

use super::{ends, read, read_with, refusal, waiving};

#[test]
fn a_bad_line_is_named_with_its_place() {
    for (line, column, cause) in [
        ("G1 Xnan Y1", 4, "`Xnan` is not a number"),
        ("G1 X1 Y-inf", 7, "not a number"),
        ("G1 Xabc", 4, "not followed by a number"),
        ("G1 X1 Y", 7, "cut off"),
        ("G1 X-", 4, "cut off"),
        ("G", 1, "cut off"),
        ("G1 X1 (half", 7, "cut off"),
        ("G1 X1,5", 4, "decimal comma"),
        ("G1 X1e-05", 4, "exponent"),
        ("G1 X1 X2", 7, "run together"),
        ("G1 X1G0 Y2", 6, "run together"),
        (
            "G1 X340282346638528859811704183484516925440",
            4,
            "too large",
        ),
        ("G1 X[1/0]", 7, "no value"),
        ("G2 X20 I1 J0", 1, "impossible arc"),
        ("G2 X20 R1", 1, "impossible arc"),
        ("G2 X20", 1, "impossible arc"),
        ("0.25 Y3", 1, "no meaning"),
        ("<<<<<<< HEAD", 1, "merge conflict"),
        (&format!("G1 X{}", "[".repeat(9999)), 70, "limit"),
    ] {
        let problem = refusal(format!("G1 X0 E1\n{line}\nG1 X5 E2\n"));
        assert!(problem.to_string().contains(cause), "{line}: {problem}");
        assert_eq!(
            (problem.line, problem.column),
            (Some(2), Some(column)),
            "{line}"
        );
        assert!(problem.excerpt.is_some() && problem.file.is_some());
    }
}

#[test]
fn what_is_not_gcode_is_named() {
    let binary_stl = [&[b' '; 80][..], &[1, 0, 0, 0], &[0; 50]].concat();
    for (bytes, cause) in [
        (&b"solid box\n facet normal 0 0 1\n"[..], "an STL mesh"),
        (&binary_stl, "a binary STL mesh"),
        (b"&ACCESS RVP\nDEF part()\n", "KUKA KRL"),
        (b"PK\x03\x04", "ZIP"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"Dear reader\n", "no moves"),
        (b"M104 S200\n", "no moves"),
        (b"", "empty"),
        (
            b";G-Code Syntax: Novel\nG1 X1 ;PERIMETER\n",
            "does not declare its units",
        ),
    ] {
        let problem = refusal(bytes);
        assert!(problem.message.contains(cause), "{cause}: {problem}");
    }
}

const UNMODELLED: [(&str, &str); 10] = [
    ("M98 P100", "subroutine"),
    ("o<hole> call [1]", "subroutine"),
    ("o1 while [#5400 LT 2]\no1 endwhile", "loop"),
    ("IF [#1 EQ 0] GOTO 10", "branch"),
    ("G41 D1\nG40", "cutter_compensation"),
    ("G68 X0 Y0 R45\nG69", "rotation"),
    ("G51 X0 Y0 P2\nG50", "transform"),
    ("G0 Z#5023", "variable"),
    ("G1 W5", "extra_axis"),
    ("G5 X1 Y1 I1 J1 P1 Q1", "unknown_motion"),
];

#[test]
fn unmodelled_motion_is_an_error_in_a_layer_until_it_is_waived() {
    for (code, kind) in UNMODELLED {
        for job in [
            format!(";LAYER:0\nG1 X1 E1\n  {code}\nG1 X2 E2\n"),
            format!("G54\nG1 X1\n  {code}\nM2\n"),
        ] {
            let problem = refusal(&job);
            assert!(
                problem.to_string().contains(&format!("waive: [{kind}]")),
                "{code}: {problem}"
            );
            assert!(
                problem.line == Some(3) && problem.column >= Some(3),
                "{code}: {problem}"
            );

            let options = waiving(kind);
            assert_eq!(read_with(&job, &options).unwrap().fact("waived"), kind);
        }
    }
}

#[test]
fn outside_the_layers_it_is_a_warning_and_its_text_is_compared() {
    let body = ";LAYER:0\nG1 X1 E1\n";
    for (code, _) in UNMODELLED {
        let reading = read(format!("{code}\n{body}{code}\n"));
        assert_eq!(
            reading
                .warnings
                .iter()
                .filter(|warning| warning.contains("does not model"))
                .count(),
            2,
            "{code}"
        );
        let last_digit = code
            .lines()
            .next()
            .unwrap()
            .rfind(|c: char| c.is_ascii_digit())
            .unwrap();
        let mut edited = code.to_owned();
        edited.replace_range(last_digit..=last_digit, "7");
        assert_ne!(
            read(format!("{edited}\n{body}{code}\n")).compared(),
            reading.compared(),
            "{code}"
        );
    }
}

#[test]
fn what_the_start_code_leaves_on_is_an_error() {
    for code in [
        "G68 X0 Y0 R45",
        "G41 D1",
        "o1 repeat [3]",
        "G10 L2 P1 R30",
        "TRANS X5",
    ] {
        assert_eq!(
            refusal(format!("{code}\n;LAYER:0\nG1 X1 E1\n")).line,
            Some(1),
            "{code}"
        );
    }
}

#[test]
fn lines_that_do_not_run_are_compared_as_text() {
    let reading = read("G0 X1\nM30\nO2\nG1 X5 (hole)\n");
    assert_eq!(ends(&reading), [[1.0, 0.0, 0.0]]);
    assert_eq!(
        reading.compared(),
        ["M30", "(not run) O2", "(not run) G1 X5"]
    );
}

#[test]
fn a_generators_known_habits_win_with_a_warning_and_stay_compared() {
    let reading = read(
        "(G-Code Syntax: Meltio)\nG20 G91\n(BEGINNING LAYER: 1)\nG1 X7 (PERIMETER)\nG1 X-7 (PERIMETER)\n",
    );
    assert_eq!(ends(&reading), [[7.0, 0.0, 0.0], [-7.0, 0.0, 0.0]]);
    assert_eq!(
        (reading.compared(), reading.warnings.len()),
        (vec!["G20".to_owned(), "G91".to_owned()], 2)
    );
}

#[test]
fn a_word_that_bends_a_move_needs_a_waiver() {
    let options = waiving("unknown_motion");
    for (start, line) in [
        ("%", "G1 X5 ,R1."),
        ("%", "G1 X5 ,C1."),
        ("%", "G1 X5 R1"),
        ("%", "G1 X5 RND=2"),
        ("%", "G2 I5 TURN=2"),
        ("M83", "G1 H1 X-240"),
        ("M83", "G1 R0 X0 Y0"),
    ] {
        let job = format!("{start}\nG1 X1 E1\n{line}\n{line}\nG1 X9 E1");
        let job = if start == "%" {
            job.replace(" E1", "")
        } else {
            job
        };
        let problem = refusal(&job).to_string();
        assert!(problem.contains("a path of its own"), "{line}: {problem}");
        let compared = read_with(&job, &options).unwrap().compared();
        assert_eq!(compared.len(), 2, "{line}: {compared:?}");
    }
    let by_radius = |word| read(format!("%\nG2 X10 {word}")).moves;
    assert_eq!(by_radius("CR=7"), by_radius("R7"));
}

#[test]
fn the_words_of_a_cycle_that_no_move_shows_are_compared() {
    for (lines, compared) in [
        ("G83 X1 Z-9 R1 Q1 P5", vec!["G83 P5"]),
        ("G84 X1 Z-9 R1 Q2", vec!["G84 Q2"]),
        ("G83 X1 Z-9 R1 Q1\nQ2\nX2", vec!["G83 Q2"]),
        ("G2 X10 I5 J0 K0", vec![]),
    ] {
        assert_eq!(read(format!("%\n{lines}")).compared(), compared);
    }
}
