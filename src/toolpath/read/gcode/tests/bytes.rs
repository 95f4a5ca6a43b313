//! Files as they are saved.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Language, Options, drain, read, refusal};
use crate::base::input::Input;
use crate::testing::Random;
use crate::toolpath::read::gcode::source;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Gives one byte at a time, so that every line end falls between two reads.
struct Drip(std::vec::IntoIter<u8>);

impl Read for Drip {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        Ok(into
            .iter_mut()
            .zip(&mut self.0)
            .take(1)
            .map(|(place, byte)| *place = byte)
            .count())
    }
}

#[test]
fn every_saved_form_reads_alike() {
    let clean = format!(
        "M104 S200 ; 200 °C\n;{}\n;LAYER:0\nG1 X1 E1 ; é\n\nG1 Y2 E2\n",
        "x".repeat(100_000)
    );
    let utf16 = |bom: &str, unit: fn(u16) -> [u8; 2]| {
        format!("{bom}{clean}")
            .encode_utf16()
            .flat_map(unit)
            .collect::<Vec<u8>>()
    };
    let (expected, halves) = (read(&clean), clean.as_bytes().split_at(9));
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.trim_end().into(),
        format!("{clean}\u{1a}").into_bytes(),
        clean.chars().map(|character| character as u8).collect(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
        gzip(&gzip(&utf16("\u{feff}", u16::to_be_bytes))),
        [gzip(halves.0), gzip(halves.1)].concat(),
    ] {
        assert_eq!(read(&saved), expected);
        let input = Input::new("job", move || Ok(Box::new(Drip(saved.clone().into_iter()))));
        assert_eq!(
            drain(Options::default().open(&input).unwrap()).unwrap(),
            expected
        );
        assert_eq!(
            source::open(&input).unwrap().around(3, 1).unwrap()[1..],
            [(3, ";LAYER:0".to_owned()), (4, "G1 X1 E1 ; é".to_owned())]
        );
    }
}

#[test]
fn damage_and_excess_are_refused() {
    let job = "G1 X1 E1\n".repeat(100);
    let packed = gzip(job.as_bytes());
    assert!(
        refusal(&packed[..packed.len() - 3])
            .message
            .contains("cut off")
    );
    assert!(
        refusal(format!("{job};\0\0\0"))
            .message
            .contains("zero byte")
    );
    let endless = Input::new("job", || Ok(Box::new(std::io::repeat(b';'))));
    let problem = Options::default().open(&endless).err().unwrap();
    assert!(problem.message.contains("limit for a line"));
}

#[test]
fn no_mixture_of_pieces_panics() {
    const PIECES: [&str; 40] = [
        "G", "G1", "G2", "G28", "G83", "G92", "G10L2", "M", "M3", "T", "N1", "O", "o<a>", " sub",
        "IF", "X", "Y", "Z", "E", "R", "Q", "P", "1", "-", ".", "0", "#", "[", "]", "(", ")", "=",
        "*", "\"", "é", " ", "\n", "\n", ";", "{",
    ];
    let mut random = Random(9);
    for _ in 0..5000 {
        let job: String = (0..random.below(14))
            .map(|_| PIECES[random.below(PIECES.len())])
            .collect();
        if let Ok(reading) = super::read_with(format!("G1 X1\n{job}"), &Options::default()) {
            assert!(
                reading
                    .moves
                    .iter()
                    .all(|step| step.length_mm().is_finite()),
                "{job}"
            );
        }
    }
}
