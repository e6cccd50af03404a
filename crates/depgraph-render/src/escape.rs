//! Keeps text from the analysed tree from meaning anything to a terminal, Markdown, Mermaid or Graphviz.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` on one line, with control characters and those that reorder text spelled out as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '\t' => safe.push(' '),
            _ if is_unsafe(c) => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe.into()
}

/// Whether a terminal would obey `c`, or reorder the text around it.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` as running Markdown text.
pub(crate) fn markdown(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// A run of at least `shortest` backticks that `text` cannot close.
pub(crate) fn fence(text: &str, shortest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

/// `text` as a Markdown code span. In a table, a bar would end the cell even there.
pub(crate) fn markdown_code(text: &str, in_table: bool) -> String {
    let text = printable(text);
    if in_table && text.contains("\\|") {
        // No spelling of this inside a code span means the same to every parser.
        return markdown(&text);
    }
    let text = if in_table { text.replace('|', "\\|") } else { text.into_owned() };
    let fence = fence(&text, 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// `text` for the inside of a quoted Mermaid label.
pub fn mermaid(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        if c.is_alphanumeric() || " ./-_,@()+".contains(c) {
            safe.push(c);
        } else {
            let _ = write!(safe, "#{};", u32::from(c));
        }
    }
    // Mermaid looks for its `direction` statement even inside quotes.
    safe.replace("direction ", "direction#32;")
}

/// `text` for the inside of a quoted DOT string.
pub(crate) fn dot(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(printable("a\u{1b}[31m\nb\u{202e}"), r"a\u{1b}[31m\nb\u{202e}");
        assert_eq!(markdown("<b>__init__|[x]"), r"&lt;b&gt;\_\_init\_\_\|\[x\]");
        assert_eq!(markdown_code("`a|b", true), r"`` `a\|b ``");
        assert_eq!(markdown_code("a|b", false), "`a|b`");
        assert_eq!(mermaid(r#"a"]<i>#;"#), "a#34;#93;#60;i#62;#35;#59;");
        assert_eq!(dot(r#"a"\N"#), r#"a\"\\N"#);
    }
}
