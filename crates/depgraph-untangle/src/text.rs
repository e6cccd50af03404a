//! Small questions about source text, names and paths.

use std::ops::Range;

use depgraph_core::{identifier_words, path};

use crate::limits::SHOWN_NAMES;

pub(crate) type Span = Range<u32>;

/// Nothing if the span does not fit the text, as when a file changed after it was analysed.
pub(crate) fn slice<'t>(text: &'t str, span: &Span) -> &'t str {
    text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

pub(crate) fn before(text: &str, at: u32) -> &str {
    slice(text, &(0..at))
}

pub(crate) fn after(text: &str, at: u32) -> &str {
    text.get(at as usize..).unwrap_or_default()
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(crate) fn word_at(text: &str, at: u32) -> &str {
    after(text, at).split(|c| !is_word(c)).next().unwrap_or_default()
}

/// Each word with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (u32, &str)> + Clone {
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
    words.map(move |word| ((word.as_ptr().addr() - text.as_ptr().addr()) as u32, word))
}

pub(crate) fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|(_, other)| other == word)
}

/// Whether `part` stands in a string that has only a dotted name before it.
pub(crate) fn has_in_quotes(text: &str, part: &str) -> bool {
    let mut places = memchr::memmem::find_iter(text.as_bytes(), part.as_bytes());
    places.any(|at| text[..at].trim_end_matches(|c| is_word(c) || c == '.').ends_with(['"', '\'']))
}

/// Whether `word` is in a list that white space separates.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub(crate) fn line_start(text: &str, at: u32) -> u32 {
    before(text, at).rfind('\n').map_or(0, |newline| newline as u32 + 1)
}

/// The start of the next line, or the end of the text.
pub(crate) fn next_line(text: &str, at: u32) -> u32 {
    after(text, at).find('\n').map_or(text.len() as u32, |newline| at + newline as u32 + 1)
}

pub(crate) fn line_number(text: &str, at: u32) -> usize {
    before(text, at).matches('\n').count() + 1
}

/// The white space that the line around `at` starts with.
pub(crate) fn indent_at(text: &str, at: u32) -> &str {
    let line = after(text, line_start(text, at));
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Source as evidence, with a chain that spans lines joined at its dots.
pub(crate) fn quote(source: &str) -> String {
    let excerpt = depgraph_core::excerpt(source);
    excerpt.split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".").replace(". ", ".")
}

/// The word that `text` ends with, if any.
pub(crate) fn last_word(text: &str) -> &str {
    text.rsplit(|c| !is_word(c)).next().unwrap_or_default()
}

/// The first part of a name, in lower case.
pub(crate) fn first_part(name: &str) -> String {
    identifier_words(name).first().map(|part| part.to_lowercase()).unwrap_or_default()
}

pub(crate) fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// "`a`, `b` and 3 more".
pub(crate) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(SHOWN_NAMES).map(|name| format!("`{}`", name.as_ref())).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        rest => format!("{rest} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// The file's name without its extension, or its folder's if the file stands for that.
pub(crate) fn module_name(file: &str) -> &str {
    match path::stem(file) {
        "__init__" | "index" | "mod" if !path::folder(file).is_empty() => path::file_name(path::folder(file)),
        stem => stem,
    }
}

pub(crate) fn is_style_sheet(file: &str) -> bool {
    is_listed("css less sass scss styl", path::extension(file))
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `start` and each folder around it, up to the root.
pub(crate) fn with_outer_folders(start: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(start), |inner| (!inner.is_empty()).then(|| path::folder(inner)))
}

/// What is left of `path` under `folder`.
pub(crate) fn under<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_one_short_line() {
        assert_eq!(quote("a\n    .b(x,\n y)"), "a.b(x, y)");
        let long = quote(&format!("start({}).end()", "é, ".repeat(2000)));
        assert!(long.starts_with("start(é") && long.ends_with(").end()") && long.len() < 170, "{long}");
    }
}
