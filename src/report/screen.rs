//! Fits what a reviewer reads to their terminal. What matters least is cut first, every cut is
//! said, and what decides an approval is never cut.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::terminal::Page;
use crate::base::text::counted;
use crate::findings::Check;
use crate::runner::outcome::Outcome;

/// For one line, so that a long one cannot crowd out the rest.
const MAX_ROWS_OF_A_LINE: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    /// Where there is no terminal to ask.
    pub const USUAL: Self = Self {
        columns: 80,
        rows: 40,
    };

    /// How many rows `line` takes once it has wrapped.
    pub fn rows_of(self, line: &str) -> usize {
        self.places(line).last().map_or(1, |(_, row, _)| row + 1)
    }

    /// The byte, row and column of each character that takes room.
    fn places(self, line: &str) -> impl Iterator<Item = (usize, usize, usize)> {
        let (mut row, mut column, mut in_colour_code) = (0, 0, false);
        line.char_indices().filter_map(move |(byte, character)| {
            if in_colour_code || character == '\x1b' {
                in_colour_code = character != 'm';
                return None;
            }
            let width = character.width().unwrap_or(0);
            if column + width > self.columns {
                (row, column) = (row + 1, 0);
            }
            column += width;
            Some((byte, row, column))
        })
    }

    /// `line` in no more than `rows`.
    fn clipped(self, line: &str, rows: usize) -> String {
        const MARK: &str = "… (cut)";
        let last = (rows - 1, self.columns.saturating_sub(MARK.chars().count()));
        let mut places = self.places(line);
        match places.find(|&(_, row, column)| (row, column) > last) {
            Some((end, ..)) if self.rows_of(line) > rows => {
                format!("{}{}{MARK}", &line[..end], anstyle::Reset)
            }
            _ => line.to_owned(),
        }
    }
}

/// What a line is about, from what matters most to what matters least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Title,
    Alarms,
    Headlines,
    Sorts,
    /// The checks that do not simply hold, or were not worked out.
    Failures,
    Changes,
    Checks,
    NotVerified,
    Names,
    Totals,
    About,
    Diagnoses,
    Summary,
    Settings,
    Details,
}

impl Part {
    /// For the verdict of `check`.
    pub fn of(outcome: &Outcome, check: &Check) -> Self {
        match check.passed && !outcome.expects_to_fail(check) {
            true => Self::Checks,
            false => Self::Failures,
        }
    }

    fn notice(self, lines: usize) -> String {
        let (noun, about) = match self {
            Self::Changes => ("line", " of changed settings, fixtures or known failures"),
            Self::Checks => ("check", ", all holding"),
            Self::NotVerified => ("line", " of warnings or of what is not verified"),
            Self::Names => ("line", " of names"),
            Self::Totals => ("line", " of totals"),
            Self::About => ("line", " of description or provenance"),
            Self::Diagnoses => ("line", " on the checks that fail"),
            Self::Summary => ("line", " of summary"),
            Self::Settings => ("line", " of the snapshot"),
            _ => ("line", " of details"),
        };
        let mut page = Page::indented();
        page.aside(&format!(
            "… {}{about}",
            counted(lines, &format!("more {noun}"))
        ));
        page.text.trim_end().to_owned()
    }

    /// The rows that it gets before the parts below it get any.
    fn first_share(self) -> usize {
        match self {
            Self::Names | Self::About => 4,
            Self::Diagnoses | Self::Summary | Self::Settings | Self::Details => 8,
            Self::Changes | Self::Totals => 12,
            _ => usize::MAX,
        }
    }

    /// Shown whole, whatever room there is.
    fn is_essential(self) -> bool {
        self <= Self::Failures
    }
}

/// Lines in the order in which they are read.
#[derive(Default)]
pub struct Screen {
    lines: Vec<(Part, String)>,
}

/// The lines of one part, and how many of them there is room for.
struct Allotment {
    part: Part,
    lines: Vec<String>,
    shown: usize,
}

impl Allotment {
    /// With the notice of what is cut.
    fn rows(&self, shown: usize, size: Size) -> usize {
        let cut = self.lines.len() - shown;
        let notice = (cut > 0).then(|| self.part.notice(cut));
        let lines = self.lines[..shown].iter().chain(&notice);
        lines.map(|line| size.rows_of(line)).sum()
    }

    /// Shows as many more lines as keep it within `rows`.
    fn grow(&mut self, rows: usize, size: Size) {
        let mut counts = (self.shown..=self.lines.len().min(rows)).rev();
        let most = counts.find(|&shown| self.rows(shown, size) <= rows);
        self.shown = most.unwrap_or(self.shown);
    }
}

impl Screen {
    pub fn add(&mut self, part: Part, write: impl FnOnce(&mut Page)) {
        let mut page = match part {
            Part::Title => Page::default(),
            _ => Page::indented(),
        };
        write(&mut page);
        let lines = page.text.lines();
        self.lines.extend(lines.map(|line| (part, line.to_owned())));
    }

    pub fn whole(&self) -> String {
        let lines = self.lines.iter();
        lines.map(|(_, line)| format!("{line}\n")).collect()
    }

    /// To say again what a question is about.
    pub fn title(&self) -> String {
        let lines = self.lines.iter().filter(|(part, _)| *part == Part::Title);
        lines.map(|(_, line)| format!("{line}\n")).collect()
    }

    /// `None` if the whole fits. Where what is essential does not, the title follows it again.
    pub fn cut_to(&self, size: Size) -> Option<String> {
        let fits = |text: &str| text.lines().map(|it| size.rows_of(it)).sum::<usize>() <= size.rows;
        if fits(&self.whole()) {
            return None;
        }
        let mut allotments = self.allot(size);
        let (mut text, mut seen) = (String::new(), vec![0; allotments.len()]);
        for (part, _) in &self.lines {
            let place = allotments.partition_point(|it| it.part < *part);
            let (Allotment { lines, shown, .. }, seen) = (&mut allotments[place], &mut seen[place]);
            *seen += 1;
            if *seen <= *shown {
                let _ = writeln!(text, "{}", lines[*seen - 1]);
            } else if *seen == lines.len() {
                let _ = writeln!(text, "{}", part.notice(lines.len() - *shown));
            }
        }
        if !fits(&text) {
            text += &self.title();
        }
        Some(text)
    }

    fn allot(&self, size: Size) -> Vec<Allotment> {
        let mut lines: Vec<_> = self.lines.iter().collect();
        lines.sort_by_key(|(part, _)| *part);
        let allotment = |lines: &[&(Part, String)]| {
            let part = lines[0].0;
            let (most, shown) = match part.is_essential() {
                true => (usize::MAX, lines.len()),
                false => (MAX_ROWS_OF_A_LINE, 0),
            };
            let lines = lines.iter().map(|it| size.clipped(&it.1, most)).collect();
            Allotment { part, lines, shown }
        };
        let mut all: Vec<_> = lines.chunk_by(|a, b| a.0 == b.0).map(allotment).collect();
        for is_first_round in [true, false] {
            for place in 0..all.len() {
                let rows = |it: &Allotment| it.rows(it.shown, size);
                let of_others = all.iter().map(rows).sum::<usize>() - rows(&all[place]);
                let (own, mut room) = (&mut all[place], size.rows.saturating_sub(of_others));
                if is_first_round {
                    room = room.min(own.part.first_share());
                }
                own.grow(room, size);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;
    use crate::testing::Random;

    const OTHERS: [Part; 5] = [
        Part::Changes,
        Part::Checks,
        Part::NotVerified,
        Part::Totals,
        Part::Details,
    ];

    #[test]
    fn wide_characters_wrap_early_and_colour_takes_no_room() {
        let size = Size {
            columns: 5,
            rows: 9,
        };
        let lines = ["", "abcde", "abcdef", "\x1b[1mabcde\x1b[0m", "壁壁壁壁壁"];
        assert_eq!(lines.map(|it| size.rows_of(it)), [1, 1, 2, 1, 3]);
    }

    #[test]
    fn any_case_fits_with_all_its_sorts_and_failures_and_every_other_line_is_shown_or_counted() {
        let mut random = Random(14);
        for _ in 0..300 {
            let size = Size {
                columns: 80 + random.below(41),
                rows: 30 + random.below(20),
            };
            let mut screen = Screen::default();
            screen.add(Part::Title, |page| page.title("name"));
            let counts = OTHERS.map(|_| [0, 1, 3, 8, 70][random.below(5)]);
            for (part, count) in OTHERS.into_iter().zip(counts) {
                for _ in 0..count {
                    let filler = "x".repeat([5, 60, 150, 3000][random.below(4)]);
                    screen.add(part, |page| page.line(&format!("{part:?} {filler}")));
                }
            }
            let mut essentials = Vec::new();
            for index in 0..random.below(12) {
                let line = format!("{index} {} end", "y".repeat(random.below(140)));
                let part = [Part::Sorts, Part::Failures][random.below(2)];
                screen.add(part, |page| page.line(&line));
                essentials.push(line);
            }
            let text = screen.cut_to(size).unwrap_or_else(|| screen.whole());
            let text = strip_str(&text).to_string();
            let rows = text
                .lines()
                .map(|it| it.chars().count().div_ceil(size.columns));
            assert!(rows.sum::<usize>() <= size.rows, "{text}");
            assert!(text.starts_with("name\n"));
            assert!(essentials.iter().all(|line| text.contains(line)), "{text}");
            for (part, count) in OTHERS.into_iter().zip(counts) {
                let cut = count - text.matches(&format!("{part:?} x")).count();
                let notice = strip_str(&part.notice(cut)).to_string();
                assert_eq!(text.contains(&notice), cut > 0, "{notice} in {text}");
            }
        }
    }

    #[test]
    fn a_terminal_too_small_for_the_sorts_and_failures_gets_them_all_and_the_name_again() {
        let mut screen = Screen::default();
        for (part, count) in [
            (Part::Title, 1),
            (Part::Details, 50),
            (Part::Sorts, 2),
            (Part::Checks, 2),
            (Part::Failures, 1),
        ] {
            (0..count)
                .for_each(|index| screen.add(part, |it| it.line(&format!("{part:?}{index}"))));
        }
        let cut = |rows| {
            let text = screen.cut_to(Size { columns: 80, rows }).unwrap();
            let text = strip_str(&text).to_string();
            text.lines().map(str::trim).collect::<Vec<_>>().join("|")
        };
        assert_eq!(
            cut(8),
            "Title0|Details0|… 49 more lines of details|Sorts0|Sorts1|Checks0|Checks1|Failures0"
        );
        assert_eq!(
            cut(3),
            "Title0|… 50 more lines of details|Sorts0|Sorts1|\
             … 2 more checks, all holding|Failures0|Title0"
        );
    }
}
