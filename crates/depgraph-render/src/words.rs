//! Numbers and lists in running text.

use std::borrow::Cow;

/// `12,345`.
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 file`, `2 files`, `3 dependencies`.
pub fn count(value: usize, noun: &str) -> String {
    let number = number(value);
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        _ if value == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{number} {noun}es"),
        None => format!("{number} {noun}s"),
    }
}

/// `word` as one argument of a suggested command, so that pasting it runs nothing else.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:@+=,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_english() {
        assert_eq!(count(1, "dependency"), "1 dependency");
        assert_eq!(count(1_234_567, "dependency"), "1,234,567 dependencies");
        assert_eq!([count(0, "day"), count(100, "class")], ["0 days", "100 classes"]);
    }

    #[test]
    fn a_name_stays_one_shell_word() {
        assert_eq!(shell_word("@acme/ui"), "@acme/ui");
        assert_eq!(shell_word("it's $(here)"), r"'it'\''s $(here)'");
    }
}
