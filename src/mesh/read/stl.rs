//! STL files, binary and ASCII. Normals are not read: the order of a triangle's corners says
//! which side is out.

use nalgebra::Point3;

use super::vertex::point;
use crate::base::problem::{Problem, Result};
use crate::base::text;
use crate::mesh::Triangle;

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

/// A binary header may begin with `solid` too, so only the length tells the two forms apart.
pub fn binary_records(bytes: &[u8]) -> Result<&[[u8; TRIANGLE_BYTES]]> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        let size = text::counted(bytes.len(), "byte");
        return Err(Problem::new(format!(
            "the STL file is cut short: it has only {size}"
        )));
    };
    let declared = u32::from_le_bytes([a, b, c, d]) as usize;
    // Some exporters add a few bytes at the end.
    let (records, _) = body.as_chunks();
    if records.len() == declared {
        return Ok(records);
    }
    let cause = match records.len() < declared {
        true => "the file is cut short, or its triangle count is false",
        false => "its triangle count is false",
    };
    let (declared, held) = (text::counted(declared, "triangle"), records.len());
    let message = format!("the STL header says {declared}, but the file holds {held}: {cause}");
    Err(Problem::new(message).help("export or copy it again, as a binary file"))
}

pub fn binary(records: &[[u8; TRIANGLE_BYTES]], mm_per_unit: f64) -> Result<Vec<Triangle>> {
    let mut triangles = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        let (numbers, _) = record.as_chunks();
        let corner = |first: usize| {
            let xyz = [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis]).into());
            point(xyz, mm_per_unit).map_err(|bad| bad.context(format!("triangle {}", index + 1)))
        };
        triangles.push([corner(3)?, corner(6)?, corner(9)?]);
    }
    Ok(triangles)
}

pub fn ascii(text: &str, mm_per_unit: f64) -> Result<Vec<Triangle>> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(Problem::new("the STL file is empty"));
    }
    if start.starts_with("ISO-10303-21") {
        return Err(Problem::new("is a STEP file, not STL").help(
            "mesh it with a command: `stl: {run: [gmsh, \"{step}\", \"-2\", -format, stl, -bin, \
             -o, \"{out}\"], inputs: {step: PATH}}`",
        ));
    }
    if start.starts_with("version https://git-lfs") {
        return Err(Problem::new("is a Git LFS pointer, not STL").help("run `git lfs pull`"));
    }
    let numbered = text.lines().zip(1..).flat_map(|(text, line)| {
        let words = text.split(|c: char| c.is_whitespace() || c == '\x1a' || c == '\u{feff}');
        words
            .filter(|word| !word.is_empty())
            .map(move |word| (word, line))
    });
    let mut words = Words {
        rest: numbered.peekable(),
        line: 0,
        mm_per_unit,
    };
    words
        .solids()
        .map_err(|problem| problem.on_line(words.line))
}

struct Words<'a, I: Iterator<Item = (&'a str, u64)>> {
    rest: std::iter::Peekable<I>,
    /// Of the last word taken.
    line: u64,
    mm_per_unit: f64,
}

impl<'a, I: Iterator<Item = (&'a str, u64)>> Words<'a, I> {
    fn solids(&mut self) -> Result<Vec<Triangle>> {
        let mut triangles = Vec::new();
        if !self.take("solid") {
            let problem = self.unexpected("solid");
            return Err(problem.context("not an STL, OBJ or 3MF file"));
        }
        let (mut open, mut name_line) = (true, self.line);
        while let Some((word, line)) = self.rest.next() {
            self.line = line;
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("facet") && (line != name_line || self.take("normal")) {
                triangles.push(self.facet()?);
                (open, name_line) = (true, 0);
            } else if is("endsolid") || is("end") && self.take("solid") {
                (open, name_line) = (false, line);
            } else if line != name_line && (is("solid") || is("color")) {
                (open, name_line) = (true, line);
            } else if line != name_line {
                return Err(expected("facet", word));
            }
        }
        if open {
            Err(cut_short("endsolid"))
        } else {
            Ok(triangles)
        }
    }

    fn facet(&mut self) -> Result<Triangle> {
        // `normal` and its numbers, which may be `nan`, `-1.#IND` or absent.
        for _ in 0..4 {
            self.rest
                .next_if(|(word, _)| !word.eq_ignore_ascii_case("outer"));
        }
        self.expect("outer")?;
        self.expect("loop")?;
        let triangle = [self.vertex()?, self.vertex()?, self.vertex()?];
        self.expect("endloop")?;
        self.expect("endfacet")?;
        Ok(triangle)
    }

    fn vertex(&mut self) -> Result<Point3<f64>> {
        self.expect("vertex")?;
        point(
            [self.number()?, self.number()?, self.number()?],
            self.mm_per_unit,
        )
    }

    /// Spaces part the numbers, so a comma can only be a decimal one.
    fn number(&mut self) -> Result<f64> {
        let (word, line) = self.rest.next().ok_or_else(|| cut_short("endloop"))?;
        self.line = line;
        let number = word.parse().or_else(|_| word.replace(',', ".").parse());
        number.map_err(|_| Problem::new(format!("`{}` is not a number", text::shortened(word, 40))))
    }

    fn take(&mut self, keyword: &str) -> bool {
        let taken = self
            .rest
            .next_if(|(word, _)| word.eq_ignore_ascii_case(keyword));
        taken.map(|(_, line)| self.line = line).is_some()
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.take(keyword) {
            Ok(())
        } else {
            Err(self.unexpected(keyword))
        }
    }

    fn unexpected(&mut self, keyword: &str) -> Problem {
        match (self.rest.next(), self.rest.peek()) {
            (Some((word, line)), Some(_)) => expected(keyword, word).on_line(line),
            _ => cut_short(keyword),
        }
    }
}

fn expected(keyword: &str, found: &str) -> Problem {
    Problem::new(format!(
        "expected `{keyword}`, found `{}`",
        text::shortened(found, 40)
    ))
}

fn cut_short(keyword: &str) -> Problem {
    Problem::new(format!(
        "the STL file is cut short: it ends before `{keyword}`"
    ))
    .help("export or copy it again")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::read::parse;
    use crate::mesh::read::tests::refusal;
    use crate::mesh::shapes::{ascii_stl, binary_stl, cuboid};

    fn cube() -> Vec<Triangle> {
        cuboid([0.0, 0.5, -1.0], [2.0, 3.0, 4.0])
    }

    #[test]
    fn every_saved_form_gives_the_same_triangles() {
        let text = ascii_stl(&cube());
        let mut named_solid = binary_stl(&cube());
        named_solid[..11].copy_from_slice(b"solid part\n");
        let forms: [Vec<u8>; _] = [
            binary_stl(&cube()),
            [binary_stl(&cube()), b"\r\n".to_vec()].concat(),
            named_solid,
            text.clone().into(),
            text.to_uppercase().replace('\n', "\r\n").into(),
            format!("\u{feff}\n  {}\x1a", text.replace(' ', "\t")).into(),
            text.replace('\n', " ").into(),
            text.replace('.', ",").into(),
            text.replace("normal 0 0 0", "normal nan -1.#IND 7").into(),
            text.replace("normal 0 0 0", "").into(),
            text.replace("solid part", "solid a solid facet, vertex 1")
                .into(),
            (ascii_stl(&cube()[..5]) + &ascii_stl(&cube()[5..])).into(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for (index, bytes) in forms.into_iter().enumerate() {
            let mesh = parse(bytes, None).unwrap_or_else(|problem| panic!("{index}: {problem}"));
            let read: Vec<_> = mesh.triangles.iter().map(|&t| mesh.corners(t)).collect();
            assert_eq!(read, cube(), "form {index}");
        }
    }

    #[test]
    fn units_scale_the_mesh() {
        let mesh = parse(binary_stl(&cube()), Some(25.4)).unwrap();
        assert_eq!(mesh.bounds()[1].z, 101.6);
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        let text = ascii_stl(&cube());
        let text = text.trim_end().trim_end_matches(" part");
        for whole in [binary_stl(&cube()), text.into()] {
            for length in 0..whole.len() {
                assert!(parse(whole[..length].to_vec(), None).is_err(), "{length}");
            }
        }
    }

    #[test]
    fn a_refusal_names_the_cause() {
        let patched = |at: usize, bytes: [u8; 4]| {
            let mut file = binary_stl(&cube());
            file[at..at + 4].copy_from_slice(&bytes);
            file
        };
        let text = ascii_stl(&cube());
        for (message, cause) in [
            (
                refusal(patched(80, [255; 4])),
                "4294967295 triangles, but the file holds 12",
            ),
            (refusal(patched(80, [11, 0, 0, 0])), "count is false"),
            (
                refusal(patched(146, f32::NAN.to_le_bytes())),
                "triangle 2: a coordinate is NaN",
            ),
            (refusal(patched(96, 1e30f32.to_le_bytes())), "beyond 10 km"),
            (refusal(binary_stl(&[])), "no triangles"),
            (
                refusal(text.replacen("0.5", "O.5", 1)),
                "line 4: `O.5` is not a number",
            ),
            (
                refusal(text.replacen("endloop", "vertex 1 1 1", 1)),
                "line 7: expected `endloop`",
            ),
            (refusal("ISO-10303-21;\nHEADER;"), "STEP"),
            (
                refusal("ply\nformat ascii 1.0\n"),
                "not an STL, OBJ or 3MF file",
            ),
            (refusal(""), "empty"),
        ] {
            assert!(message.contains(cause), "{message}");
        }
    }
}
