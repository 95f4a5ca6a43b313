//! Plain moves and repeated commands, and all that may come between them, against the full grammar.

use super::{Language, Options, drain, named};
use crate::base::input::Input;
use crate::testing::Random;
use crate::toolpath::read::gcode::{Code, Deposition, Description};

const HEADS: [&str; 6] = [
    ";FLAVOR:Marlin\nM83\n;LAYER:0\n",
    ";FLAVOR:Marlin\nM82\n;LAYER:0\n",
    "M83\nG90\n;LAYER:0\n",
    ";G-Code Syntax: Cincinnati\n;Printer Base Offset: 3mm\n;BEGINNING LAYER: 1\n",
    "%\nM3 S900\n(LAYER:0)\n",
    "M83\n",
];

const BETWEEN: [&str; 30] = [
    ";LAYER:1",
    ";LAYER:2",
    ";TYPE:Custom",
    ";TYPE:FILL",
    ";TIME_ELAPSED:5",
    "",
    "G91",
    "G90",
    "G20",
    "G21",
    "G92 X3 Y1",
    "G92 E0",
    "M82",
    "M83",
    "G1 F600",
    "G1 E-1",
    "G1 Z2 E1",
    "G0 X2 Y2",
    "G0 X3 Y2 E90",
    "G1 X5 A10 E90",
    "G2 I1 E90",
    "G93",
    "G94",
    "G41 D1",
    "G40",
    "M3",
    "M5",
    "M30",
    "X4 Y4",
    "G1 X2 Y3E-05",
];

/// Each may come again in other modes, with another tool, or after another speed.
const COMMANDS: [&str; 24] = [
    "M3 S100",
    "M3 S0 (PERIMETER)",
    "M4 S50",
    "M5",
    "M5 S70",
    "M8 S70",
    "M3 P1",
    "M104 S200",
    "M104 T1 S200",
    "M106 S9 ;INFILL",
    "M204 P8 T9",
    "M117 S1.0",
    "M73 P1",
    "M1",
    "M6 T1",
    "M70",
    "M72",
    "T0",
    "T1",
    "S100",
    "G95",
    "G81 Z-1 R1",
    "G80",
    "G91",
];

const COMMENTS: [&str; 6] = ["", "", " ;PERIMETER", ";INFILL", " (INSET)", " ;TRAVEL"];

fn job(random: &mut Random) -> String {
    let mut job = HEADS[random.below(HEADS.len())].to_owned();
    let (extrudes, mut filament) = (job.contains("M8") || random.below(4) == 0, 0.0);
    let (is_relative, mut comment) = (job.contains("M83"), "");
    let commands = [(); 5].map(|()| COMMANDS[random.below(COMMANDS.len())]);
    job += "G1 X1 Y1 F900\n";
    for _ in 0..30 {
        match random.below(8) {
            0 => job += &format!("{}\n", BETWEEN[random.below(BETWEEN.len())]),
            1 => comment = COMMENTS[random.below(COMMENTS.len())],
            2..=4 => job += &format!("{}\n", commands[random.below(commands.len())]),
            _ => {}
        }
        job += "G1";
        // From few values, so that some moves stay in place.
        for (letter, sixths) in [('X', 5), ('Y', 5), ('Z', 1)] {
            if random.below(6) < sixths {
                let gap = ["", "", "", " ", "  "][random.below(5)];
                job += &format!(" {letter}{gap}{}", random.below(4) as f64 * 1.25 - 1.25);
            }
        }
        if extrudes && random.below(20) > 0 {
            filament = random.between(-0.1, 1.0) + if is_relative { 0.0 } else { filament };
            let value = [filament, 0.0, -1.0][random.below(30).saturating_sub(27)];
            job += &format!(" E{value:.3}");
        }
        job += &format!("{comment}\n");
    }
    job.replace('\n', ["\n", "\r\n", "\r"][random.below(3)])
}

fn options(random: &mut Random) -> Options {
    let code = |name| vec![Code::parse(name).unwrap()];
    let dialect = Description {
        deposition: (random.below(6) == 0).then(|| Deposition::Switched {
            on: code("M3"),
            off: code("M5"),
        }),
        negate_z: (random.below(6) == 0).then_some(true),
        ..Description::default()
    };
    Options {
        dialect,
        ..Options::default()
    }
}

#[test]
fn the_fast_paths_change_nothing() {
    let (mut random, mut deposits) = (Random(11), 0);
    for _ in 0..4000 {
        let (job, options) = (job(&mut random), options(&mut random));
        let input = Input::from_bytes("job", job.as_bytes());
        let expected = drain(options.open_without_fast_path(&input).unwrap());
        assert_eq!(drain(options.open(&input).unwrap()), expected, "{job}");
        deposits += expected.map_or(0, |it| it.deposits().count());
    }
    assert!(deposits > 30_000, "{deposits}");
}

#[test]
fn the_fast_path_reads_what_the_full_grammar_reads() {
    const STARTS: [&str; 16] = [
        "G1 ", "G1 ", "G0", "G01 ", "", "N7 G1", "G2 I3 ", "G91 ", "G90", "G20", "G92 ", "M83",
        "G1.5", "G-1 ", "/G1 ", "N1.5 ",
    ];
    const ENDS: [&str; 12] = [
        "",
        "",
        "",
        " ",
        "\t",
        " ;PERIMETER",
        "(TRAVEL)",
        " (a) X1",
        ";LAYER:1",
        " (a;b)",
        "e-05",
        "*9",
    ];
    let mut random = Random(5);
    let (mut read_whole, mut refused) = (0, 0);
    for _ in 0..3000 {
        let mut job = [
            "",
            "%\n",
            ";G-Code Syntax: Cincinnati\n",
            ";FLAVOR:Marlin\n",
        ][random.below(4)]
        .to_owned()
            + "G1 X0\n";
        for _ in 0..3 {
            let common = random.below(3) > 0;
            job += STARTS[random.below(if common { 6 } else { STARTS.len() })];
            for letter in "XYZEFAWS".chars() {
                if random.below(if "AWS".contains(letter) { 30 } else { 2 }) == 0 {
                    let (size, places) = (
                        10f64.powi(random.below(if common { 4 } else { 10 }) as i32),
                        random.below(18),
                    );
                    let number = format!("{:.places$}", random.between(-size, size));
                    job += &format!(
                        "{letter}{}{}",
                        number
                            .strip_prefix('0')
                            .filter(|_| places > 0)
                            .unwrap_or(&number),
                        [" ", ""][random.below(2)]
                    );
                }
            }
            job += ENDS[random.below(if common { 7 } else { ENDS.len() })];
            job.push('\n');
        }
        let (input, options) = (Input::from_bytes("job", job.as_bytes()), Options::default());
        let fast = drain(options.open(&input).unwrap());
        *if fast.is_ok() {
            &mut read_whole
        } else {
            &mut refused
        } += 1;
        assert_eq!(
            fast,
            drain(options.open_without_fast_path(&input).unwrap()),
            "{job}"
        );
    }
    assert!(
        read_whole > 1000 && refused > 100,
        "{read_whole} read, {refused} refused"
    );
}

#[test]
fn a_line_that_only_looks_plain_keeps_all_that_it_sets_off() {
    let mut deleting = Options::default();
    deleting.dialect.block_delete = true;
    for (job, options) in [
        ("%\nG1 X1 F9\nM8\n/G1 X#100\nM8\nG1 X2\n", deleting),
        ("G1 X1 E1\nG2 I1 E2\nP0\n", Options::default()),
        (
            "M83\n;LAYER_CHANGE\nG1 X1 E1\n;\u{a0}LAYER_CHANGE\nG1 X2 E1 ;PERIMETER\u{b}\n",
            Options::default(),
        ),
        (
            "M117 S1P1T1(\"\" G1 )\n;LAYER:0\nG1 X1 E1\nM117 S1P1T1(\"\" G1 )\nG1 X2 E2\n",
            named("reprapfirmware"),
        ),
    ] {
        let input = Input::from_bytes("job", job.as_bytes());
        let expected = drain(options.open_without_fast_path(&input).unwrap());
        assert_eq!(drain(options.open(&input).unwrap()), expected, "{job}");
    }
}

#[test]
fn the_mode_of_extrusion_is_guessed_only_from_lines_as_slicers_write_them() {
    let square = "G1 X10 E.3\nG1 Y20 E.6\nG1 X0 E.3\nG1 Y0 E.6\n".repeat(3);
    assert_eq!(super::read(&square).deposits().count(), 12);
    for odd in [square.replace('E', "E "), square.replace('\n', " N1\n")] {
        let problem = super::refusal(&odd);
        assert!(problem.message.contains("look relative"), "{odd}");
    }
}

#[test]
fn no_move_is_lost_between_reads_of_the_file() {
    for end in ["\n", "\r\n"] {
        let lines = (1..=20_000).map(|x| format!("G1 X{x}.5 E.25{end}"));
        let job = format!("M83{end};LAYER:0{end}{}", lines.collect::<String>());
        let moves = super::read(job).moves;
        assert_eq!(moves.len(), 20_000);
        for (step, x) in moves.iter().zip(1u32..) {
            let expected = (u64::from(x) + 2, f64::from(x) + 0.5, 0.25, 1);
            assert_eq!((step.line, step.to.x, step.e, step.layer), expected);
        }
    }
}
