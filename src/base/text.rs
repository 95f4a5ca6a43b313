//! Text as people read it.

use super::decimal::Places;

/// `value` with at most `decimals` places, no trailing zeros and no negative zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let mut text = Places(value, decimals).to_string();
    if decimals > 0 {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    text
}

/// A measurement for a message: six significant digits, with an exponent when tiny or huge.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 || !size.is_finite() {
        return fixed(value, 0);
    }
    if !(1e-4..1e15).contains(&size) {
        let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
        return format!("{rounded:e}");
    }
    fixed(value, (5 - size.log10().floor() as i32).max(0) as usize)
}

/// Whether `pattern`, in which only `*` stands for other characters, is all of `text`.
pub fn matches_stars(pattern: &str, text: &str) -> bool {
    let parts = Vec::from_iter(pattern.split('*').map(glob::Pattern::escape));
    glob::Pattern::new(&parts.join("*")).is_ok_and(|it| it.matches(text))
}

/// `1 layer`, `2 layers`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and 3 more`, with at most `most` of them named.
pub fn first_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut names = names.into_iter();
    let named: Vec<_> = names
        .by_ref()
        .take(most)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Both [`shortened`]; from a little before their first difference, if that would be cut off.
pub fn excerpts(texts: [&str; 2], limit: usize) -> [String; 2] {
    let [a, b] = texts.map(str::chars);
    let shared = a.zip(b).take_while(|(a, b)| a == b).count();
    let is_cut = texts.iter().any(|it| it.chars().nth(limit).is_some());
    let is_late = is_cut && shared > limit * 3 / 4 && texts[0] != texts[1];
    texts.map(
        |text| match text.char_indices().nth(shared.saturating_sub(limit / 4)) {
            Some((start, _)) if is_late => format!("…{}", shortened(&text[start..], limit)),
            _ => shortened(text, limit),
        },
    )
}

/// `text` on one line, with whatever could steer a terminal or reorder the text shown as an escape.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match is_hidden(character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}

/// A path with `/` between its parts, on every system.
pub fn slashed(path: &std::path::Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// `words` as a POSIX shell would need them typed.
pub fn shell_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: S| {
        let word = word.as_ref();
        let is_plain = |c: char| c.is_alphanumeric() || "_-./=:%+,@".contains(c);
        match !word.is_empty() && word.chars().all(is_plain) {
            true => word.to_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(fixed(-0.00001, 3), "0");
        assert_eq!(fixed(100.0, 0), "100");
        assert_eq!(number(2667.61234), "2667.61");
        assert_eq!(number(0.050000000001), "0.05");
        assert_eq!(number(1.0e-7), "1e-7");
        assert_eq!(number(f64::NAN), "NaN");
    }
}
