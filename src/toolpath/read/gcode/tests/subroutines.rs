//! Files that jump. `linuxcnc.rs` holds their moves against LinuxCNC's; here is what cannot be run.

use super::{Options, ends, read, read_with, refusal, waiving};

fn job(lines: &str) -> String {
    format!("G21 G90\nG0 X0 Y0 Z0\n{}\n", lines.replace('|', "\n"))
}

#[test]
fn a_loop_is_the_same_as_its_rounds_written_out() {
    let reading = read(job(
        "#1=1|o1 while [#1 LE 3]|G1 X#1 F9|#1=[#1+1]|o1 endwhile|M2",
    ));
    let written_out = read(job("G1 X1 F9|X2|X3|M2"));
    assert_eq!(
        (ends(&reading), reading.compared()),
        (ends(&written_out), written_out.compared())
    );
    assert_eq!(reading.moves[3].line, 5);
}

#[test]
fn a_loop_that_linuxcnc_would_cut_short_gets_a_warning() {
    let rounds = "#1=0|o2 do|#1=[#1+1]|G1 X#1 F9|o2 while [#1 LT 3]";
    let warnings = ["", "o1 while [1]|o1 break|o1 endwhile"]
        .map(|it| read(job(&format!("{it}|{rounds}"))).warnings);
    assert!(
        warnings[0].is_empty() && warnings[1][0].contains("`break`"),
        "{warnings:?}"
    );
}

#[test]
fn a_comment_may_stand_anywhere_after_an_o_and_words_may_not() {
    let reading = read(job(
        "o1 sub(a)|G1 X#1 Y#2 F9|o1 (b) endsub|o1 call [5] (y) [10]|O7 G1 X9",
    ));
    assert_eq!(
        (ends(&reading)[1], reading.compared()),
        ([5.0, 10.0, 0.0], vec!["O 7 G1 X9".to_owned()])
    );
}

#[test]
fn lines_that_never_ran_are_compared_as_text() {
    let reading = read(job(
        "o1 if [#500 GT 0]|G1 X5|o1 endif|M98 P7|M30|O7|G1 X1 F9|M99|O8|G1 X2 (spare)|M99",
    ));
    assert_eq!(
        reading.compared(),
        [
            "(unset) #500",
            "M30",
            "(not run) G1 X5",
            "(not run) G1 X2",
            "(not run) M99"
        ]
    );
}

#[test]
fn a_case_that_waives_them_reads_a_loop_once_and_a_subroutine_not_at_all() {
    for (waiver, lines, x) in [
        (
            "loop",
            "G91|o1 repeat [3]|G1 X1 F9|o1 endrepeat",
            [3.0, 1.0],
        ),
        (
            "subroutine",
            "o1 sub|G1 X5 F9|o1 endsub|o1 call",
            [5.0, 0.0],
        ),
        ("M98", "M98 P7|M30|O7|G1 X5 F9|M99", [5.0, 0.0]),
    ] {
        let waived = waiving(waiver);
        let readings = [&Options::default(), &waived].map(|it| read_with(job(lines), it).unwrap());
        assert_eq!(
            readings.each_ref().map(|it| it.moves.last().unwrap().to.x),
            x,
            "{waiver}"
        );
        assert_eq!(readings[1].fact("waived"), waiver);
    }
}

#[test]
fn what_cannot_be_run_is_refused_with_its_cause() {
    for (lines, cause) in [
        ("o<elsewhere> call", "waive: [subroutine]"),
        ("M98 P7|M30|O8|M99", "waive: [subroutine]"),
        ("M99", "waive: [subroutine]"),
        ("o1 if [#<_machine> GT 0]|o1 endif", "waive: [branch]"),
        ("o1 while [1]|G1 X1", "waive: [loop]"),
        (
            "o1 sub|o1 call|o1 endsub|o1 call",
            "nests more than 100 calls",
        ),
        (
            "o1 while [1]|G83 Z-9 R0 Q0.001 F9|o1 endwhile",
            "repeats more than",
        ),
        ("M98 P7|M30|O7|G1 X1 F9", "ends within the subroutine"),
        ("o1 repeat [1/0]|o1 endrepeat", "no value"),
        ("G1 X1 @5", "polar"),
        ("G92 @5", "polar"),
    ] {
        let problem = refusal(job(lines));
        assert!(
            problem.to_string().contains(cause) && problem.line.is_some(),
            "{lines}: {problem}"
        );
    }
}
