//! Values as TOML on one line, for files that are laid out by hand.
//!
//! `toml_edit` would leave the control characters above U+007F raw, and `init` prints its file to a terminal.

use std::fmt::Write as _;

pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let _ = match character {
            '"' | '\\' => write!(quoted, "\\{character}"),
            _ if character.is_control() => write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.write_char(character),
        };
    }
    quoted + "\""
}

pub(super) fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub(super) fn list(items: &[impl AsRef<str>]) -> String {
    format!("[{}]", items.iter().map(|item| quoted(item.as_ref())).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_reads_back_and_holds_no_control_character() {
        let name = "a.b \"é\"\\\n\u{1b}\u{7f}\u{9b}";
        let line = format!("{} = {}", key(name), list(&[name]));
        assert!(!line.contains(char::is_control), "{line}");
        assert_eq!(line.parse::<toml::Table>().unwrap()[name][0].as_str(), Some(name));
    }
}
