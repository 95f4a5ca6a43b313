//! One line → words. Nothing here knows what a word does.

mod arguments;
mod block;
mod expression;
mod o_word;
mod plain;
mod scan;
mod spelling;
mod word;

use nom::Parser;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};

pub use self::arguments::{Arguments, parts};
pub use self::block::Grammar;
use self::block::{LineParser, is_in_name, is_macro};
pub use self::expression::{Locals, Parameters};
pub use self::o_word::{leading_letters, o_word};
pub use self::plain::{Numbers, bit, bits};
use self::scan::{Parsed, blanks, is_blank, number, refuse};
pub use self::spelling::{spelled, spelled_number, spelled_text, without_comments};
pub use self::word::{Name, Parameter, Value, Word, letters_in, take};
use crate::base::problem::{Problem, Result};

#[derive(Debug)]
pub struct Line<'a> {
    /// Starts with `/`.
    pub deletable: bool,
    /// The byte at which the statement starts.
    pub at: usize,
    pub statement: Statement<'a>,
    /// The last comment.
    pub comment: &'a str,
}

#[derive(Debug)]
pub enum Statement<'a> {
    /// `%`, which opens and closes a tape.
    Percent,
    /// Letters with values; none on a line that is only a comment.
    Block(Vec<Word<'a>>),
    /// A macro, a keyword, an O word, or a command that takes text. The name is in upper case.
    Named { name: String, rest: &'a str },
}

/// The 1-based column of the byte `at`.
pub fn column(line: &str, at: usize) -> u64 {
    line.char_indices()
        .take_while(|(byte, _)| *byte < at)
        .count() as u64
        + 1
}

pub fn parse<'a>(text: &'a str, grammar: &Grammar, parameters: &Parameters) -> Result<Line<'a>> {
    let parser = LineParser {
        text,
        grammar,
        parameters,
    };
    parser.line().map(|(_, line)| line).map_err(|error| {
        let (rest, cause) = match error {
            nom::Err::Error(stop) | nom::Err::Failure(stop) => (stop.rest, stop.cause),
            nom::Err::Incomplete(_) => ("", None),
        };
        let problem = cause.unwrap_or_else(|| match rest.chars().next() {
            Some(character) => Problem::new(format!(
                "`{}` has no meaning here",
                character.escape_debug()
            )),
            None => Problem::new("the line is cut off"),
        });
        problem.at_column(column(text, parser.offset(rest)))
    })
}

impl<'a> LineParser<'a, '_> {
    fn line(self) -> Parsed<'a, Line<'a>> {
        let (rest, slash) = opt((char('/'), opt(digit1))).parse(blanks(self.text))?;
        let (rest, number) =
            opt((one_of("Nn"), take_while(is_blank), digit1)).parse(blanks(rest))?;
        let (rest, late_slash) = opt(char('/')).parse(blanks(rest))?;
        let rest = blanks(rest);
        let (code, comment) = self.split_comment(rest);
        let checked = number.is_some() || rest.starts_with('G');
        let (_, sum_length) = if checked {
            self.checksum(code)?
        } else {
            (code, 0)
        };
        let (_, (statement, inner_comment)) = match sum_length {
            0 => self.statement(rest)?,
            _ => self.statement(&code[..code.len() - sum_length])?,
        };
        let comment = inner_comment.or(comment).unwrap_or_default().trim();
        let deletable = slash.is_some() || late_slash.is_some();
        Ok((
            "",
            Line {
                deletable,
                at: self.offset(rest),
                statement,
                comment,
            },
        ))
    }

    /// Cuts at the first comment sign that is not within quotes.
    fn split_comment(self, input: &'a str) -> (&'a str, Option<&'a str>) {
        let mut quoted = false;
        for (at, character) in input.char_indices() {
            let after = &input[at + character.len_utf8()..];
            if character == '"' {
                quoted = !quoted && after.contains('"');
            } else if !quoted && (character == ';' || character == self.grammar.comment) {
                return (input[..at].trim_end_matches(is_blank), Some(after));
            }
        }
        (input.trim_end_matches(is_blank), None)
    }

    /// Verifies a closing `*nn` and gives its length.
    fn checksum(self, code: &'a str) -> Parsed<'a, usize> {
        let sum = code
            .rsplit_once('*')
            .filter(|(before, _)| !before.contains(['#', '[', '(', '=']));
        let Some((_, digits)) = sum else {
            return Ok((code, 0));
        };
        let Ok(written) = digits.parse::<u16>() else {
            return Ok((code, 0));
        };
        let star = self.offset(digits) - 1;
        let bytes = blanks(&self.text[..star]).bytes();
        // RepRapFirmware takes five digits for a CRC-16/XMODEM.
        let shift = |crc: u16, _| (crc << 1) ^ if crc & 0x8000 == 0 { 0 } else { 0x1021 };
        let actual = match digits.len() {
            5 => bytes.fold(0, |crc, byte| {
                (0..8).fold(crc ^ (u16::from(byte) << 8), shift)
            }),
            _ => bytes.fold(0, |sum, byte| sum ^ u16::from(byte)),
        };
        if written != actual {
            let problem = Problem::new(format!(
                "the checksum is {written}, but the line gives {actual}"
            ));
            return refuse(
                &self.text[star..],
                problem.help("the line was changed or cut off after it was written"),
            );
        }
        Ok((code, digits.len() + 1))
    }

    fn statement(self, input: &'a str) -> Parsed<'a, (Statement<'a>, Option<&'a str>)> {
        let named = |name: &str, rest: &'a str| {
            let rest = blanks(self.split_comment(rest).0);
            Ok((
                "",
                (
                    Statement::Named {
                        name: name.to_ascii_uppercase(),
                        rest,
                    },
                    None,
                ),
            ))
        };
        let block = |input| {
            let (rest, (words, comment)) = self.words(input)?;
            Ok((rest, (Statement::Block(words), comment)))
        };
        let (after_name, name) = take_while(is_in_name).parse(input)?;
        match input.as_bytes() {
            [b'%', ..] => Ok(("", (Statement::Percent, None))),
            _ if ["<<", ">>"].iter().any(|it| input.starts_with(it)) || input == "=======" => {
                refuse(
                    input,
                    Problem::new("a merge conflict").help("resolve it, or make the file again"),
                )
            }
            [b'O' | b'o' | b':', b'0'..=b'9' | b'<' | b'[' | b' ', ..] => named("O", &input[1..]),
            // A heading that Bambu's stock code leaves outside a comment.
            [b'=', b'=', ..] if self.grammar.free_text => named("==", input.trim_matches('=')),
            [b'<', ..] => named("O", input),
            // Siemens' older controls have commands such as `@714`.
            [b'@', rest @ ..]
                if self.grammar.is_polar
                    || !matches!(rest, [a, b, c] | [a, b, c, b' ', ..] if [a, b, c].iter().all(|it| it.is_ascii_digit())) =>
            {
                block(input)
            }
            [b'$' | b'@' | b'&', ..] => {
                let (rest, name) =
                    recognize((one_of("$@&"), take_while(is_in_name))).parse(input)?;
                named(name, rest)
            }
            _ if is_macro(name, after_name) => {
                let is_it = |(keyword, _): &&(&str, f64)| keyword.eq_ignore_ascii_case(name);
                let Some(&(_, code)) = self.grammar.keywords.iter().find(is_it) else {
                    return named(name, after_name);
                };
                let (rest, (mut words, comment)) = self.words(after_name)?;
                words.insert(
                    0,
                    Word {
                        at: self.offset(input),
                        name: Name::Letter(b'G'),
                        value: Value::Number(code),
                    },
                );
                Ok((rest, (Statement::Block(words), comment)))
            }
            [letter, ..] if self.grammar.free_text && b"GMTgmt".contains(letter) => {
                let (rest, number) = opt(number).parse(&input[1..])?;
                let letter = letter.to_ascii_uppercase();
                // Bambu's M620.10 is not M620.1.
                let code = &input[..input.len() - rest.len()];
                if matches!(code.split_once('.'), Some((_, sub)) if sub.ends_with('0') && !sub.starts_with('0'))
                {
                    return named(code, rest);
                }
                match block(input) {
                    parsed
                        if !takes_text(
                            letter,
                            number,
                            parsed.as_ref().ok().map(|(_, (block, _))| block),
                        ) =>
                    {
                        parsed
                    }
                    _ => {
                        let number = number.map(spelled_number).unwrap_or_default();
                        named(&format!("{}{number}", char::from(letter)), rest)
                    }
                }
            }
            _ => block(input),
        }
    }
}

/// Whether what follows a printer's command is text, given how it reads as words, if it does.
fn takes_text(letter: u8, number: Option<f64>, as_words: Option<&Statement>) -> bool {
    /// File names and messages.
    const ALWAYS: [f64; 8] = [23.0, 28.0, 30.0, 32.0, 33.0, 117.0, 118.0, 928.0];
    /// Codes that bear on position, which must parse.
    const NEVER: [f64; 14] = [
        0.0, 1.0, 2.0, 3.0, 17.0, 18.0, 19.0, 20.0, 21.0, 28.0, 53.0, 90.0, 91.0, 92.0,
    ];
    let is_plain = |word: &Word| matches!(word.name, Name::Letter(_));
    match (letter, number, as_words) {
        (b'G', Some(code), None) => !NEVER.contains(&code),
        (b'G', ..) | (b'M', None, _) => false,
        (b'M', Some(code), _) if ALWAYS.contains(&code) => true,
        (_, _, Some(Statement::Block(words))) => !words.iter().all(is_plain),
        _ => true,
    }
}
