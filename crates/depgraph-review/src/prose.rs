//! Sentences with names in them. A name is marked, not escaped: each output format escapes for itself.

use std::fmt;

use askama::filters::{Escaper, Html, HtmlSafe};
use depgraph_render::internal::{Text, number, printable};

/// Opens and closes a name. No name holds one, because `printable` spells control characters out.
const MARK: char = '\u{1}';
const SHOWN_NAMES: usize = 4;

/// `name`, marked for use in a [`Prose`].
pub fn code(name: &str) -> String {
    format!("{MARK}{}{MARK}", printable(name))
}

/// "a, b and c", or the first few and how many more.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    if items.len() > SHOWN_NAMES + 1 {
        let rest = items.drain(SHOWN_NAMES..).count();
        items.push(format!("{} more", number(rest)));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A [`list`] of marked names.
pub fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    list(names.into_iter().map(code))
}

/// `part / whole`, or 0 of nothing.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A share in whole percent, which never rounds to none or to all.
pub fn percent(share: f64) -> String {
    let digits = usize::from((share > 0.0 && share < 0.01) || (share > 0.99 && share < 1.0));
    let value = if digits == 1 { (share * 100.0).clamp(0.1, 99.9) } else { share * 100.0 };
    format!("{value:.digits$}%")
}

/// The verb that agrees with a subject of `count` things.
pub fn agree(count: usize, one: &'static str, many: &'static str) -> &'static str {
    if count == 1 { one } else { many }
}

/// Text in which [`code`] has marked the names. It displays as HTML.
#[derive(Clone, Debug, Default)]
pub struct Prose(String);

impl Prose {
    /// Each stretch of text, and whether it is a name.
    fn spans(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.split(MARK).zip([false, true].into_iter().cycle())
    }

    pub fn plain(&self) -> String {
        self.0.replace(MARK, "")
    }

    pub fn text(&self) -> Text {
        self.spans().fold(Text::new(), |text, (span, is_name)| if is_name { text.code(span) } else { text.plain(span) })
    }
}

impl<T: Into<String>> From<T> for Prose {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spans().try_for_each(|(span, is_name)| {
            let (open, close) = if is_name { ("<code>", "</code>") } else { ("", "") };
            f.write_str(open)?;
            Html.write_escaped_str(&mut *f, &printable(span))?;
            f.write_str(close)
        })
    }
}

impl HtmlSafe for Prose {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_close_its_mark_or_open_a_tag() {
        let prose = Prose::from(format!("{} & co", code("<b>\u{1}")));
        assert_eq!(prose.to_string(), r"<code>&#60;b&#62;\u{1}</code> &#38; co");
    }

    #[test]
    fn lists_and_shares_read_well() {
        assert_eq!([list(["a"]), list(["a", "b", "c"]), list(["a"; 7])], ["a", "a, b and c", "a, a, a, a and 3 more"]);
        assert_eq!([0.0, 0.0001, 0.256, 0.9999, 1.0].map(percent), ["0%", "0.1%", "26%", "99.9%", "100%"]);
    }
}
