//! Sentences with names in them. A name is marked, not escaped: each output format escapes for itself.

use std::fmt;

use askama::filters::{Escaper, Html, HtmlSafe};
use depgraph_core::Language;
use depgraph_render::internal::{Text, number, printable};

/// Opens and closes a name. No name holds one, because `printable` spells control characters out.
const MARK: char = '\u{1}';
/// Stands before, between and after the two endings of a long list: how many more there are, and those themselves.
const FOLD: char = '\u{2}';
const SHOWN_NAMES: usize = 4;

/// `name`, marked for use in a [`Prose`].
pub fn code(name: &str) -> String {
    format!("{MARK}{}{MARK}", printable(name))
}

/// "a, b and c", or the first few and how many more, which the page can unfold.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] if first.len() <= SHOWN_NAMES => format!("{} and {last}", first.join(", ")),
        [first @ .., last] => {
            let (shown, rest) = first.split_at(SHOWN_NAMES);
            let more = number(rest.len() + 1);
            format!("{}{FOLD} and {more} more{FOLD}, {} and {last}{FOLD}", shown.join(", "), rest.join(", "))
        }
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

pub fn language_name(language: Language) -> String {
    format!("{language:?}").replace("Cpp", "C++").replace("Sharp", "#").replace("Php", "PHP")
}

/// The verb that agrees with a subject of `count` things.
pub fn agree(count: usize, one: &'static str, many: &'static str) -> &'static str {
    if count == 1 { one } else { many }
}

/// Text in which [`code`] has marked the names. It displays as HTML.
#[derive(Clone, Debug, Default)]
pub struct Prose(String);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stretch {
    Always,
    /// "and 3 more".
    Folded,
    /// Those three.
    Unfolded,
}

/// Each span of `text`, and whether it is a name.
fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split(MARK).zip([false, true].into_iter().cycle())
}

impl Prose {
    fn stretches(&self) -> impl Iterator<Item = (&str, Stretch)> {
        self.0.split(FOLD).zip([Stretch::Always, Stretch::Folded, Stretch::Unfolded].into_iter().cycle())
    }

    /// With each list cut short.
    fn folded(&self) -> String {
        self.stretches().filter(|&(_, stretch)| stretch != Stretch::Unfolded).map(|(text, _)| text).collect()
    }

    pub fn plain(&self) -> String {
        self.folded().replace(MARK, "")
    }

    pub fn text(&self) -> Text {
        let add = |text: Text, (span, is_name)| if is_name { text.code(span) } else { text.plain(span) };
        spans(&self.folded()).fold(Text::new(), add)
    }
}

impl<T: Into<String>> From<T> for Prose {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (text, stretch) in self.stretches() {
            let (open, close) = match stretch {
                Stretch::Always => ("", ""),
                Stretch::Folded => (r#"<button type="button" class="more">"#, "</button>"),
                Stretch::Unfolded => (r#"<span class="rest" tabindex="-1">"#, "</span>"),
            };
            f.write_str(open)?;
            for (span, is_name) in spans(text) {
                f.write_str(if is_name { "<code>" } else { "" })?;
                Html.write_escaped_str(&mut *f, &printable(span))?;
                f.write_str(if is_name { "</code>" } else { "" })?;
            }
            f.write_str(close)?;
        }
        Ok(())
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
        let lists = [list(["a"]), list(["a", "b", "c"]), list(["a"; 7])].map(Prose::from);
        assert_eq!(lists.each_ref().map(Prose::plain), ["a", "a, b and c", "a, a, a, a and 3 more"]);
        assert!(lists[2].to_string().ends_with(">, a, a and a</span>"));
        assert_eq!([0.0, 0.0001, 0.256, 0.9999, 1.0].map(percent), ["0%", "0.1%", "26%", "99.9%", "100%"]);
    }
}
