//! `{name}` in paths, argv and matrices.

/// Replaces each `{name}` for which `value_of` has a value. Other braces stay as they are, and so
/// does a shell's `${name}`.
pub fn substitute<E>(
    text: &str,
    mut value_of: impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<String, E> {
    let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{') {
        result.push_str(before);
        let (name, tail) = after.split_at(after.find(|c| !is_name(c)).unwrap_or(after.len()));
        let is_placeholder = name.starts_with(char::is_alphabetic) && !before.ends_with('$');
        let tail = tail.strip_prefix('}').filter(|_| is_placeholder);
        let value = if tail.is_some() {
            value_of(name)?
        } else {
            None
        };
        result.push_str(value.as_deref().unwrap_or("{"));
        rest = tail.filter(|_| value.is_some()).unwrap_or(after);
    }
    Ok(result + rest)
}

pub fn mentions(text: &str, name: &str) -> bool {
    substitute(text, |found| if found == name { Err(()) } else { Ok(None) }).is_err()
}

pub fn has_any(text: &str) -> bool {
    substitute(text, |_| Err(())).is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_replaced_and_only_once() {
        let value_of = |name: &str| Ok::<_, ()>((name == "a").then(|| "{a}!".to_owned()));
        let result = substitute("{a} {b} ${a} {{a}} {a {} é{a}", value_of).unwrap();
        assert_eq!(result, "{a}! {b} ${a} {{a}!} {a {} é{a}!");
        assert!(mentions("-o={out}", "out") && !mentions("{output}", "out"));
    }
}
