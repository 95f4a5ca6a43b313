//! One line: by the fast path if it is plain, or else by the full grammar.

use super::codes::{FeedMode, Mode};
use super::state::Machine;
use crate::base::encoding::decode_line;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::comments::{self, LayerMark, Remark};
use crate::toolpath::read::gcode::source;
use crate::toolpath::read::gcode::syntax::{self, Statement, bit};
use crate::toolpath::step::Feature;

impl Machine {
    #[inline]
    pub fn read(&mut self, number: u64, line: &[u8]) -> Result<()> {
        self.line = number;
        let result = match line {
            _ if !self.has_fast_path => self.read_fully(line),
            [b'M', ..] => self.read_or_repeat(line, |machine| machine.read_fully(line)),
            _ => self
                .read_plain(line)
                .unwrap_or_else(|| self.read_fully(line)),
        };
        result.map_err(|problem| {
            let indent = line.len() - line.trim_ascii_start().len();
            problem
                .on_line(number)
                .at_column(indent as u64 + 1)
                .excerpt(source::excerpt(line))
        })
    }

    /// `None` unless the line is a comment, or one move in plain numbers.
    #[inline(always)]
    fn read_plain(&mut self, line: &[u8]) -> Option<Result<()>> {
        let comment = self.numbers.read_plain(line, self.dialect.comment as u8)?;
        // Such as a non-breaking space, which the grammar trims too.
        let may_be_blank = |byte: Option<&u8>| byte.is_some_and(|it| !it.is_ascii_graphic());
        if may_be_blank(comment.first()) || may_be_blank(comment.last()) {
            return None;
        }
        let letters = self.numbers.given;
        if letters == 0 {
            return Some(self.comment(comment));
        }
        let mode = match self.numbers.get(b'G') {
            Some(code) => Mode::of_move(code)?,
            // A printer's `P0` parks its tool, also after an arc.
            None if self.is_for_named_printer() || letters & bit(b'P') != 0 => return None,
            None => self.modes.motion?,
        };
        if letters & !(bit(b'G') | self.letters_of(mode)?) != 0 || !self.flow.is_running() {
            return None;
        }
        let lacks_speed =
            self.modes.feed_mode == FeedMode::PerRevolution && self.modes.spindle_rpm == 0.0;
        if lacks_speed || self.numbers.get(b'F').is_some_and(|feed| feed <= 0.0) {
            return None;
        }
        self.take_remark(comment);
        self.set_motion(mode);
        Some(self.travel(mode, None))
    }

    #[inline(never)]
    fn read_fully(&mut self, line: &[u8]) -> Result<()> {
        let text = decode_line(line);
        let parsed = syntax::parse(&text, &self.dialect.grammar(), &self.parameters);
        if let Ok(syntax::Line {
            statement: Statement::Block(words),
            comment,
            ..
        }) = &parsed
            && words.is_empty()
        {
            return self.comment(comment.as_bytes());
        }
        text.as_ref().clone_into(&mut self.text);
        if !self.flow.is_running() {
            self.keep_as_text(parsed.ok());
            return Ok(());
        }
        let parsed = parsed?;
        if parsed.deletable {
            self.notes.has_deletable_lines = true;
            if self.dialect.block_delete {
                self.keep_as_text(Some(parsed));
                return Ok(());
            }
            // A switch on the machine decides whether it runs, and most printers skip it.
            self.optional_line = self.line;
            self.remark_on_line("(optional)");
        }
        self.take_remark(parsed.comment.as_bytes());
        self.note_unset_parameters();
        match parsed.statement {
            Statement::Percent => self.flow.percent(self.notes.has_moves),
            Statement::Block(words) => self.run_words(words)?,
            Statement::Named { name, rest } => self.named(name, rest, parsed.at)?,
        }
        self.note_unset_parameters();
        if parsed.deletable {
            self.lose_position();
        }
        Ok(())
    }

    /// A comment on a line of its own.
    #[inline(never)]
    fn comment(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if self.dialect.layer_mark.is_none() {
            self.dialect.layer_mark = LayerMark::of(text);
        }
        if self
            .dialect
            .layer_mark
            .as_ref()
            .is_some_and(|mark| mark.matches(text))
        {
            self.layers.mark();
        } else if let Some(feature) = comments::announced_feature(text) {
            self.feature = feature;
            self.layers.set_closed(feature == Feature::Custom);
        } else if comments::may_start_end_code(text) {
            self.layers.set_closed(true);
        } else if self.dialect.flavor_in_footer
            && let Some(flavor) = text.strip_prefix(b"gcode_flavor =")
        {
            self.dialect.take_flavor(decode_line(flavor).trim())?;
        }
        Ok(())
    }

    /// The comment at the end of a line. Most lines repeat the last one.
    #[inline(always)]
    fn take_remark(&mut self, comment: &[u8]) {
        if self.remark_text.len() != comment.len()
            || !comment.is_empty() && self.remark_text != comment
        {
            self.take_new_remark(comment);
        }
    }

    #[inline(never)]
    fn take_new_remark(&mut self, comment: &[u8]) {
        self.remark = Remark::of(comment);
        comment.clone_into(&mut self.remark_text);
    }
}
