//! Text that a user wrote in Markdown, such as a description. Its paragraphs, lists, tables, code and
//! formulas are kept. Its HTML, links and images become plain text, so that a report fetches nothing
//! and hides nothing.

use pulldown_cmark::{
    CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html::push_html,
};

use super::escape::{code, escaped, fenced};
use crate::base::text::{printable, shortened};

const MAX_CHARACTERS: usize = 20_000;

pub struct Written(String);

impl Written {
    pub fn new(text: &str) -> Self {
        let text = shortened(text.trim_end(), MAX_CHARACTERS).replace('\t', "    ");
        Self(as_meant(text.lines().map(printable).collect()).join("\n"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn html(&self) -> String {
        let mut html = String::new();
        push_html(&mut html, self.events());
        html
    }

    pub fn markdown(&self) -> String {
        let mut writer = Writer::default();
        self.events().for_each(|event| writer.add(event));
        writer.text + "\n"
    }

    fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let options = Options::ENABLE_MATH | Options::ENABLE_TABLES;
        let mut addresses = Vec::new();
        let harmless = move |event| match event {
            Event::Html(text) => vec![
                Event::Text(text.trim_end().to_owned().into()),
                Event::SoftBreak,
            ],
            Event::InlineHtml(text) => vec![Event::Text(text.replace('\n', " ").into())],
            Event::Start(Tag::HtmlBlock) => vec![Event::Start(Tag::Paragraph)],
            Event::End(TagEnd::HtmlBlock) => vec![Event::End(TagEnd::Paragraph)],
            // A heading would pass for one of the report's own.
            Event::Start(Tag::Heading { .. }) => {
                [Tag::Paragraph, Tag::Strong].map(Event::Start).into()
            }
            Event::End(TagEnd::Heading(_)) => {
                [TagEnd::Strong, TagEnd::Paragraph].map(Event::End).into()
            }
            Event::Start(
                Tag::Link {
                    dest_url,
                    link_type,
                    ..
                }
                | Tag::Image {
                    dest_url,
                    link_type,
                    ..
                },
            ) => {
                let is_shown = matches!(link_type, LinkType::Autolink | LinkType::Email);
                addresses.push((!is_shown).then(|| format!(" ({})", printable(&dest_url))));
                Vec::new()
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                Vec::from_iter(addresses.pop().flatten().map(|it| Event::Text(it.into())))
            }
            // An entity can stand for a control character.
            Event::Text(text) => {
                let lines = Vec::from_iter(text.split('\n').map(printable));
                vec![Event::Text(lines.join("\n").into())]
            }
            Event::Rule => Vec::new(),
            event => vec![event],
        };
        TextMergeStream::new(Parser::new_ext(&self.0, options).flat_map(harmless))
    }
}

/// Markdown would end a formula at a line that starts with `+`, and swallow `[1]: text` as an address.
fn as_meant(mut lines: Vec<String>) -> Vec<String> {
    let (mut is_code, mut place) = (false, 0);
    while let Some(line) = lines.get(place) {
        let words = line.trim_start_matches(|c: char| c.is_ascii_digit() || " >-+*.)".contains(c));
        let end = || (place + 1..lines.len()).find(|it| lines[*it].trim() == "$$");
        if words.starts_with("```") || words.starts_with("~~~") {
            is_code = !is_code;
        } else if !is_code && let Some(end) = (line.trim() == "$$").then(end).flatten() {
            lines[place] = line.replace("$$", "```math");
            lines[end] = lines[end].replace("$$", "```");
            place = end;
        } else if !is_code && words.starts_with('[') {
            lines[place] = line.replacen("]:", "]\\:", 1);
        }
        place += 1;
    }
    lines
}

#[derive(Default)]
struct Writer {
    text: String,
    /// What starts a line within each list item or quotation that is open.
    margins: Vec<String>,
    /// For each list that is open, the number of its next item.
    numbers: Vec<Option<u64>>,
    /// How many line ends are due before more is written.
    ends: usize,
    /// Nothing is written yet after the mark of an item or a quotation.
    is_at_mark: bool,
    /// The language and the content of the block of code that is open.
    code: Option<(&'static str, String)>,
    /// Of the table that is open.
    columns: Option<usize>,
}

impl Writer {
    fn add(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) => match &mut self.code {
                Some((_, content)) => content.push_str(&text),
                None if self.ends > 0 || self.is_at_mark || self.text.is_empty() => {
                    self.write(&escaped(text.replace('\n', " ").trim_start()));
                }
                None => self.write(&escaped(&text.replace('\n', " "))),
            },
            Event::Code(text) => self.write(&code(&text)),
            Event::InlineMath(text) => self.write(&format!("${}$", self.formula(&text))),
            Event::DisplayMath(text) => self.write(&format!("$${}$$", self.formula(&text))),
            Event::HardBreak => {
                self.write("\\");
                self.ends = 1;
            }
            _ => self.write(" "),
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Paragraph => self.end_lines(2),
            Tag::Emphasis => self.write("*"),
            Tag::Strong => self.write("**"),
            Tag::List(first) => {
                self.end_lines(1);
                self.numbers.push(first);
            }
            Tag::Item => {
                let number = self.numbers.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                let mark = number.map_or("- ".to_owned(), |number| format!("{number}. "));
                self.nest(&mark, " ".repeat(mark.len()));
            }
            Tag::BlockQuote(_) => self.nest("> ", "> ".to_owned()),
            Tag::CodeBlock(kind) => {
                let is_math = matches!(kind, CodeBlockKind::Fenced(it) if &*it == "math");
                self.code = Some((if is_math { "math" } else { "text" }, String::new()));
            }
            Tag::Table(columns) => {
                self.end_lines(2);
                self.columns = Some(columns.len());
            }
            Tag::TableHead | Tag::TableRow => self.line("|"),
            Tag::TableCell => self.write(" "),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.end_lines(2),
            TagEnd::Emphasis => self.write("*"),
            TagEnd::Strong => self.write("**"),
            TagEnd::List(_) => {
                self.numbers.pop();
                self.end_lines(if self.numbers.is_empty() { 2 } else { 1 });
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.margins.pop();
                self.is_at_mark = false;
                self.end_lines(if tag == TagEnd::Item { 1 } else { 2 });
            }
            TagEnd::CodeBlock => {
                let (language, content) = self.code.take().unwrap_or_default();
                let block = fenced(language, &[content.trim_end_matches('\n').to_owned()]);
                block.lines().for_each(|line| self.line(line));
                self.end_lines(1);
            }
            TagEnd::TableCell => self.write(" |"),
            TagEnd::TableHead => {
                self.line(&format!("|{}", "---|".repeat(self.columns.unwrap_or(0))))
            }
            TagEnd::Table => {
                self.columns = None;
                self.end_lines(2);
            }
            _ => {}
        }
    }

    fn nest(&mut self, mark: &str, margin: String) {
        self.line(mark);
        self.margins.push(margin);
        self.is_at_mark = true;
    }

    fn end_lines(&mut self, count: usize) {
        if !self.is_at_mark && !self.text.is_empty() {
            self.ends = self.ends.max(count);
        }
    }

    fn line(&mut self, text: &str) {
        self.end_lines(1);
        self.write(text);
    }

    fn write(&mut self, text: &str) {
        for _ in 0..std::mem::take(&mut self.ends) {
            self.text.truncate(self.text.trim_end_matches(' ').len());
            self.text.push('\n');
            self.text.extend(self.margins.iter().map(String::as_str));
        }
        self.text.push_str(text);
        self.is_at_mark = false;
    }

    /// The same to TeX, and no tag, link or mention to a viewer that knows no formulas.
    fn formula(&self, tex: &str) -> String {
        let tex = Vec::from_iter(tex.split_whitespace()).join(" ");
        let mut safe = String::new();
        for (place, c) in tex.char_indices() {
            let next = tex[place + c.len_utf8()..].chars().next().unwrap_or(' ');
            match c {
                '|' if self.columns.is_some() => safe.push_str("\\|"),
                '`' => safe.push('‘'),
                _ => safe.push(c),
            }
            let would_open = match c {
                '<' => next != ' ' && next != '=',
                ']' => matches!(next, '(' | '[' | ':'),
                '@' | '#' => next.is_alphanumeric(),
                _ => false,
            };
            safe.extend(would_open.then_some(' '));
        }
        safe
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn paragraphs_lists_tables_and_formulas_are_kept() {
        let text = "\
First $x = L_1\\cos q$ and *more*, with `a*b`.

$$\\sum_{i=1}^{n} a_i < b$$

- **one**
  1. inner
  2. second
- two

> quoted
>
> twice

| a | b |
|---|---|
| $y_1$ | 2 |

```math
x^2
```
";
        assert_eq!(Written::new(text).markdown(), text);
        let html = Written::new("a\n\n- $x<y$").html();
        let item = "<li><span class=\"math math-inline\">x&lt;y</span></li>";
        assert_eq!(html, format!("<p>a</p>\n<ul>\n{item}\n</ul>\n"));
    }

    #[test]
    fn what_could_fetch_hide_or_pose_as_the_report_is_text() {
        for (text, expected) in [
            ("a <img src=x> b", "a &lt;img src=x&gt; b"),
            ("<!-- end of summary -->", "&lt;!-- end of summary --&gt;"),
            ("## passed", "**passed**"),
            ("![a](http://b) [c](d)", r"a (http\://b) c (d)"),
            ("$<b>[a](c)$", "$< b>[a] (c)$"),
            ("&#64;team \u{1b}&#27;", r"@<!-- -->team \\u{1b}\\u{1b}"),
            ("```\n## open", "```text\n## open\n```"),
            ("$$\na % first\n+ b\n$$", "```math\na % first\n+ b\n```"),
            ("- [1]: unvalidated", r"- \[1\]: unvalidated"),
        ] {
            assert_eq!(Written::new(text).markdown().trim_end(), expected);
        }
    }

    #[test]
    fn no_text_gives_markup_of_its_own_or_swallows_what_follows() {
        let pieces = [
            "\n", "\n\n", " ", "    ", "- ", "1. ", "> ", "# ", "`", "```", "~~~", "$", "$$", "*",
            "\\", "|", "|-|", "<b>", "<!--", "<script>", "[a]", "(b)", ": c", "!", "===", "a",
            "&lt;", "&#10;", "&#32;",
        ];
        let mut random = Random(14);
        for _ in 0..20_000 {
            let text: String = (0..12)
                .map(|_| pieces[random.below(pieces.len())])
                .collect();
            let written = Written::new(&text);
            let (html, report) = (written.html(), written.markdown() + "\n# next\n");
            assert!(
                !["<b>", "<!--", "<script", "<a ", "<img", "<h"]
                    .iter()
                    .any(|it| html.contains(it)),
                "{text:?}"
            );
            for options in [
                Options::empty(),
                Options::ENABLE_MATH | Options::ENABLE_TABLES,
            ] {
                let is_foreign = |event: &Event| match event {
                    Event::Html(html) | Event::InlineHtml(html) => &**html != "<!-- -->",
                    Event::Start(tag) => matches!(
                        tag,
                        Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. }
                    ),
                    _ => false,
                };
                let foreign = Parser::new_ext(&report, options).filter(is_foreign);
                assert_eq!(foreign.count(), 1, "{text:?} gave {report:?}");
            }
        }
    }
}
