//! A tally in words: a line for each sort of difference, and then the first few.

use super::content::{Content, Entries};
use super::json::tree::path;
use super::keys::OutputFormat;
use super::tally::{Edit, Runs, Tally, Worst};
use crate::base::text::{counted, excerpts, fixed, number, shortened};
use crate::findings::{Difference, Sort, Table};

const MAX_LINE_CHARACTERS: usize = 160;
const MAX_VALUE_CHARACTERS: usize = 50;
const MAX_PATH_CHARACTERS: usize = 80;
const MAX_FIELD_ROWS: usize = 20;
/// Of each side, where nothing can be paired.
const FIRST_ENTRIES: usize = 5;

impl Content {
    /// `p[1] (line 2)`, `line 5, column x`.
    pub fn place(&self, entry: usize, column: Option<usize>) -> String {
        match &self.entries {
            Entries::Json(tree) => format!("{} (line {})", self.label(entry), tree.line(entry)),
            Entries::Lines(lines) if column.is_some() => {
                format!(
                    "line {}, column {}",
                    lines.line(entry),
                    self.field(entry, column)
                )
            }
            Entries::Lines(lines) => format!("line {}", lines.line(entry)),
        }
    }

    /// A JSON node's path, or an entry's line.
    fn label(&self, entry: usize) -> String {
        match &self.entries {
            Entries::Json(tree) => shortened(&path(&tree.labels(entry), true), MAX_PATH_CHARACTERS),
            Entries::Lines(lines) => lines.line(entry).to_string(),
        }
    }

    fn field(&self, entry: usize, column: Option<usize>) -> String {
        let name = match (&self.entries, column.unwrap_or_default()) {
            (Entries::Json(tree), _) => path(&tree.labels(entry), false),
            (Entries::Lines(lines), column) => lines.column_name(column),
        };
        shortened(&name, MAX_PATH_CHARACTERS)
    }

    /// A container may stop past what a line can show.
    fn text(&self, entry: usize) -> String {
        let mut text = String::new();
        match &self.entries {
            Entries::Json(tree) => tree.write(entry, 4 * MAX_LINE_CHARACTERS + 4, &mut text),
            Entries::Lines(lines) => text += lines.text(entry),
        }
        text
    }

    fn diff_line(&self, sign: char, entry: usize, text: &str) -> String {
        let mark = if self.format == OutputFormat::Json {
            ":"
        } else {
            " |"
        };
        format!("{sign} {}{mark} {text}", self.label(entry))
    }

    fn size(&self) -> String {
        counted(self.len(), self.format.noun())
    }
}

pub fn of_another_format([old, new]: [&Content; 2]) -> Difference {
    let headline = format!(
        "the output is {}, and was {}",
        new.format.name(),
        old.format.name()
    );
    let mut details = Vec::new();
    for (sign, content) in [('-', old), ('+', new)] {
        let first = content.texts().take(FIRST_ENTRIES);
        details.extend(first.map(|it| format!("{sign} {}", shortened(&it, MAX_LINE_CHARACTERS))));
    }
    if old.len().max(new.len()) > FIRST_ENTRIES {
        details.push("  … (the start of each is shown)".to_owned());
    }
    let (before, now) = (old.size(), new.size());
    let sort = Sort {
        name: "format",
        message: format!("{before} → {now}, which cannot be compared one by one"),
        extent: Some("all of it".to_owned()),
        ..Sort::default()
    };
    Difference {
        headline,
        sorts: vec![sort],
        details,
        ..Difference::default()
    }
}

pub struct Explanation<'a> {
    pub sides: [&'a Content; 2],
    /// Goes before a place in the first.
    pub whose: &'a str,
    pub tally: &'a Tally,
}

impl Explanation<'_> {
    pub fn difference(&self) -> Difference {
        let tally = self.tally;
        let told = [
            self.columns(),
            self.items("added", &tally.added),
            self.items("lost", &tally.lost),
            self.items("moved", &tally.moved),
            self.numbers(),
            self.types(),
            self.text(),
        ];
        let otherwise = || Difference {
            headline: "the output differs in how its entries are laid out".to_owned(),
            ..Difference::default()
        };
        Difference {
            details: self.details(),
            tables: self.fields().into_iter().collect(),
            ..Difference::of(told.into_iter().flatten()).unwrap_or_else(otherwise)
        }
    }

    /// In the new output, unless it is lost.
    fn place(&self, Worst { edit, column, .. }: &Worst) -> String {
        match (edit.old, edit.new) {
            (Some(old), None) => format!("the {} {}", self.whose, self.sides[0].place(old, None)),
            (_, new) => self.sides[1].place(new.unwrap_or_default(), *column),
        }
    }

    fn texts(&self, edit: Edit) -> [String; 2] {
        [(0, edit.old), (1, edit.new)]
            .map(|(side, entry)| entry.map_or_else(String::new, |it| self.sides[side].text(it)))
    }

    fn columns(&self) -> Option<(String, Sort)> {
        let changes = Some(self.tally.columns.join("; ")).filter(|it| !it.is_empty())?;
        let sort = Sort {
            name: "columns",
            message: format!("{changes}; those that both have are compared by name"),
            extent: Some("every row".to_owned()),
            ..Sort::default()
        };
        Some((format!("columns {changes}"), sort))
    }

    fn items(&self, fate: &'static str, runs: &Runs) -> Option<(String, Sort)> {
        let worst = Some(&runs.largest).filter(|it| it.count > 0)?;
        let (format, at) = (self.sides[1].format, self.place(worst));
        let (noun, unit) = match format {
            OutputFormat::Json => ("item", "values"),
            OutputFormat::Csv => ("row", "rows"),
            OutputFormat::Text => ("line", "lines"),
        };
        let mut extent = counted(runs.items, noun);
        if runs.values > runs.items {
            extent += &format!(" with {}", counted(runs.values, "value"));
        }
        let mut place = match (runs.runs, runs.items) {
            (1, 1) => format!("at {at}"),
            (1, _) => format!("starting at {at}"),
            (runs, _) => {
                let most = counted(worst.size as usize, format.noun());
                format!("in {runs} places, the largest ({most}) at {at}")
            }
        };
        if let Some(old) = worst.edit.old.filter(|_| worst.edit.is_move) {
            place += &format!(", which was {}", self.sides[0].place(old, None));
        }
        let [before, now] = self.sides.map(Content::size);
        let whole = match before == now {
            true => format!("{now} in all"),
            false => format!("{} → {now} in all", self.sides[0].len()),
        };
        let headline = match runs.runs {
            1 => format!("{extent} {fate} at {at}"),
            _ => format!("{extent} {fate}"),
        };
        let sort = Sort {
            name: fate,
            message: format!("{extent}, {place}; {whole}"),
            value: Some(worst.size),
            unit,
            at: Some(at),
            extent: Some(extent),
        };
        Some((headline, sort))
    }

    fn numbers(&self) -> Option<(String, Sort)> {
        let Tally {
            absolute,
            relative,
            from_zero,
            ..
        } = self.tally;
        let (count, by) = (
            Some(absolute.count).filter(|&it| it > 0)?,
            number(absolute.size),
        );
        let (at, share) = (self.place(absolute), percent(relative.size));
        let up_to = if count > 1 { "up to " } else { "" };
        let mut headline = format!("{} changed by {up_to}{by}", counted(count, "number"));
        let mut message = format!("{count} changed, by {up_to}{by}");
        let worst = format!(" at {at}: {}", arrow(&absolute.values));
        if relative.count == 0 {
            message += &worst;
        } else if (relative.edit, &relative.values) == (absolute.edit, &absolute.values) {
            headline += &format!(" ({share})");
            message += &format!(" ({share}){worst}");
        } else {
            let (at, values) = (self.place(relative), arrow(&relative.values));
            headline += &format!(" and up to {share}");
            message += &format!("{worst}; and by up to {share} at {at}: {values}");
        }
        if count > 1 && *from_zero > 0 {
            let zeros = format!("{from_zero} from zero");
            headline += &format!(", {zeros}");
            message += &format!("; {zeros}");
        }
        let sort = Sort {
            name: "numbers",
            message,
            value: Some(absolute.size),
            unit: "",
            at: Some(at),
            extent: Some(counted(count, "number")),
        };
        Some((headline, sort))
    }

    fn types(&self) -> Option<(String, Sort)> {
        let worst = Some(&self.tally.types).filter(|it| it.count > 0)?;
        let (extent, values) = (counted(worst.count, "item"), self.texts(worst.edit));
        let headline = format!("{extent} of another type");
        Some((
            headline,
            self.replaced("type", worst, extent, &values, "values"),
        ))
    }

    fn text(&self) -> Option<(String, Sort)> {
        let worst = Some(&self.tally.text).filter(|it| it.count > 0)?;
        let format = self.sides[1].format;
        let noun = if format == OutputFormat::Csv {
            "place"
        } else {
            format.noun()
        };
        let extent = counted(worst.count, noun);
        let headline = format!("the text of {extent} changed");
        Some((
            headline,
            self.replaced("text", worst, extent, &worst.values, "characters"),
        ))
    }

    fn replaced(
        &self,
        name: &'static str,
        worst: &Worst,
        extent: String,
        [old, new]: &[String; 2],
        unit: &'static str,
    ) -> Sort {
        let quote = if self.sides[1].format == OutputFormat::Json {
            ""
        } else {
            "`"
        };
        let [old, new] =
            excerpts([old, new], MAX_VALUE_CHARACTERS).map(|it| format!("{quote}{it}{quote}"));
        let (most, at) = (
            if worst.count > 1 { "most " } else { "" },
            self.place(worst),
        );
        Sort {
            name,
            message: format!("{extent} changed, {most}at {at}: {old} → {new}"),
            value: Some(worst.size),
            unit,
            at: Some(at),
            extent: Some(extent),
        }
    }

    /// Fields have units of their own, so one's large change can be less than another's small one.
    fn fields(&self) -> Option<Table> {
        let mut fields = Vec::from_iter(self.tally.fields.values());
        let order = |it: &Worst| (it.edit.new, it.column);
        fields.sort_by(|a, b| b.size.total_cmp(&a.size).then(order(a).cmp(&order(b))));
        let more = if self.tally.has_more_fields {
            "over "
        } else {
            ""
        };
        let title = match fields.len() {
            ..=1 => return None,
            2..=MAX_FIELD_ROWS => "Numbers by field".to_owned(),
            all => format!("Numbers by field, {MAX_FIELD_ROWS} of {more}{all}"),
        };
        let row = |worst: &&Worst| {
            let field = self.sides[1].field(worst.edit.new.unwrap_or_default(), worst.column);
            let at = self.place(&Worst {
                column: None,
                ..(*worst).clone()
            });
            vec![
                field,
                worst.count.to_string(),
                number(worst.size),
                arrow(&worst.values),
                at,
            ]
        };
        // The details show as much.
        (self.tally.edit_count > self.tally.edits.len()).then(|| Table {
            title,
            columns: ["field", "changed", "by up to", "worst", "at"]
                .map(String::from)
                .into(),
            rows: fields.iter().take(MAX_FIELD_ROWS).map(row).collect(),
            ..Table::default()
        })
    }

    fn details(&self) -> Vec<String> {
        let [before, now] = self.sides;
        let diff = |&edit: &Edit| {
            let [old, new] = self.texts(edit);
            let [old, new] = excerpts([&old, &new], MAX_LINE_CHARACTERS);
            let old = edit.old.map(|entry| before.diff_line('-', entry, &old));
            [old, edit.new.map(|entry| now.diff_line('+', entry, &new))]
        };
        let (first, worsts) = (&self.tally.edits, self.tally.later_worsts());
        let mut lines = Vec::from_iter(first.iter().flat_map(diff).flatten());
        let (shown, all) = (first.len(), self.tally.edit_count);
        let next = if worsts.is_empty() {
            ""
        } else {
            "; the worst follow"
        };
        let note = || format!("  … (the first {shown} of {all} differences{next})");
        lines.extend((all > shown).then(note));
        lines.extend(worsts.iter().flat_map(diff).flatten());
        lines
    }
}

fn arrow([old, new]: &[String; 2]) -> String {
    excerpts([old, new], MAX_VALUE_CHARACTERS).join(" → ")
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        percent @ 1.0..1e15 => fixed(percent, 1) + "%",
        percent => number(format!("{percent:.1e}").parse().unwrap_or(percent)) + "%",
    }
}
