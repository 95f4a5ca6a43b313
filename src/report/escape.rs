//! Text that stays text in Markdown.

/// In a fence longer than any run of backticks inside it.
pub fn fenced(language: &str, lines: &[String]) -> String {
    let content = lines.join("\n");
    let longest = content.split(|c| c != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{content}\n{fence}\n")
}

/// One printable line as plain text, at the start of a paragraph or in a table's cell.
pub fn inline(text: &str) -> String {
    let piece = |(is_quoted, piece): (bool, &str)| match is_quoted {
        true => code(piece),
        false => escaped(piece),
    };
    let pieces = quotations(text.trim()).into_iter();
    pieces.map(piece).collect()
}

pub fn code(text: &str) -> String {
    let span = format!("`{text}`");
    // A table is cut into cells before its code spans are found.
    match text.contains(['|', '<', '`']) {
        true => escaped(&span),
        false => span,
    }
}

pub fn escaped(text: &str) -> String {
    // GitHub finds mentions, issue numbers and emoji after it has removed the backslashes.
    const BREAK: &str = "<!-- -->";
    let mut out = String::with_capacity(text.len());
    for (place, c) in text.char_indices() {
        let (before, after) = (&text[..place], &text[place + c.len_utf8()..]);
        let in_word = before.ends_with(char::is_alphanumeric);
        let word_follows = after.starts_with(char::is_alphanumeric);
        let follows_number = || !before.is_empty() && before.bytes().all(|it| it.is_ascii_digit());
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' => true,
            '_' => !(in_word && word_follows),
            ':' => after.starts_with("//"),
            '.' if before.to_lowercase().ends_with("www") => true,
            '.' | ')' => follows_number() && (after.is_empty() || after.starts_with(' ')),
            '-' | '+' | '=' => before.is_empty() && !word_follows,
            _ => false,
        };
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if is_markup => out.extend(['\\', c]),
            _ => out.push(c),
        }
        if word_follows && (matches!(c, '@' | '#') || (c == ':' && !in_word)) {
            out.push_str(BREAK);
        }
    }
    out
}

/// Splits `text` at the words that our messages put in backticks; `true` marks those.
pub fn quotations(mut text: &str) -> Vec<(bool, &str)> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('`')
        && let Some((quoted, after)) = rest.split_once('`')
        && !quoted.trim().is_empty()
        && !after.starts_with('`')
    {
        pieces.extend([(false, before), (true, quoted)]);
        text = after;
    }
    pieces.push((false, text));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_users_text_stays_text() {
        for (text, expected) in [
            (
                "layer_count: -0.5 mm (limit 2)",
                "layer_count: -0.5 mm (limit 2)",
            ),
            ("use `a*b`, not a*b", r"use `a*b`, not a\*b"),
            ("`a|b` | c", r"\`a\|b\` \| c"),
            ("(no `a`).", "(no `a`)."),
            ("`open", r"\`open"),
            ("<img src=x> &amp;", "&lt;img src=x&gt; &amp;amp;"),
            ("![a](http://b) www.c", r"!\[a\](http\://b) www\.c"),
            ("    # title", r"\# title"),
            ("- item", r"\- item"),
            ("12. item", r"12\. item"),
            ("_a_ ~b~ $c$", r"\_a\_ \~b\~ \$c\$"),
            ("@team #12", r"@<!-- -->team \#<!-- -->12"),
        ] {
            assert_eq!(inline(text), expected);
        }
    }

    #[test]
    fn a_fence_cannot_be_closed_from_inside() {
        let lines = ["````".to_owned(), "# out".to_owned()];
        assert_eq!(fenced("text", &lines), "`````text\n````\n# out\n`````\n");
    }
}
