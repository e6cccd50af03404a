//! One line of styled text.

use crate::number;

/// What a piece of text means, which each format shows in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// Ordinary words.
    Plain,
    /// Words that matter most.
    Strong,
    /// Words that matter least.
    Dim,
    /// A path, a name or a command.
    Code,
    /// A quoted line of source.
    Source,
    /// Good news.
    Good,
    /// Something to look at.
    Warn,
    /// Something to fix.
    Bad,
}

/// One line of styled text, built from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Text {
    pub(super) spans: Vec<(Tone, String)>,
}

impl Text {
    /// No text yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends `text` in `tone`.
    pub fn toned(mut self, tone: Tone, text: impl Into<String>) -> Self {
        self.spans.push((tone, text.into()));
        self
    }

    /// Appends ordinary words.
    pub fn plain(self, text: impl Into<String>) -> Self {
        self.toned(Tone::Plain, text)
    }

    /// Appends words that matter most.
    pub fn strong(self, text: impl Into<String>) -> Self {
        self.toned(Tone::Strong, text)
    }

    /// Appends words that matter least.
    pub fn dim(self, text: impl Into<String>) -> Self {
        self.toned(Tone::Dim, text)
    }

    /// Appends a path, a name or a command.
    pub fn code(self, text: impl Into<String>) -> Self {
        self.toned(Tone::Code, text)
    }

    /// Appends `file:line` and the source there. Line 0 and empty source are left out.
    pub fn evidence(self, file: &str, line: u32, source: &str) -> Self {
        let place = if line == 0 { self.code(file) } else { self.code(format!("{file}:{line}")) };
        if source.is_empty() { place } else { place.plain("  ").toned(Tone::Source, source) }
    }

    /// Appends the first `limit` names with `separator` between them, and says how many more there are.
    pub fn names<'a>(mut self, names: impl IntoIterator<Item = &'a str>, separator: &str, limit: usize) -> Self {
        let mut names = names.into_iter();
        for (index, name) in names.by_ref().take(limit).enumerate() {
            self = if index == 0 { self } else { self.plain(separator) }.code(name);
        }
        match names.count() {
            0 => self,
            rest => self.dim(format!(" and {} more", number(rest))),
        }
    }

    /// Appends other text.
    pub fn then(mut self, text: Self) -> Self {
        self.spans.extend(text.spans);
        self
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new().plain(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new().plain(text)
    }
}

impl From<usize> for Text {
    fn from(value: usize) -> Self {
        Self::new().plain(number(value))
    }
}
