//! The globs with which manifests select files and folders.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet};

use crate::path;

pub(crate) struct Pattern {
    /// The components before the first wildcard.
    folder: String,
    rest: String,
    /// Compiling is slow, and few patterns need it.
    matcher: OnceLock<Option<GlobSet>>,
}

impl Pattern {
    /// A pattern with `*`, `**`, `?`, `[ab]` and `{a,b}`, from the folder `base`. `None` if it leaves the root.
    pub(crate) fn new(base: &str, pattern: &str) -> Option<Self> {
        Self::split(base, pattern, &['*', '?', '[', '{'])
    }

    /// The same where brackets and braces are plain text, as for TypeScript and C#.
    pub(crate) fn stars(base: &str, pattern: &str) -> Option<Self> {
        let mut pattern = Self::split(base, pattern, &['*', '?'])?;
        let plain = |letter: char| if "[]{}".contains(letter) { format!("[{letter}]") } else { letter.to_string() };
        pattern.rest = pattern.rest.chars().map(plain).collect();
        Some(pattern)
    }

    fn split(base: &str, pattern: &str, wildcards: &[char]) -> Option<Self> {
        let wildcard = pattern.find(wildcards);
        let fixed = wildcard.map_or(pattern.len(), |at| pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
        let (folder, rest) = (path::resolve(base, &pattern[..fixed])?, pattern[fixed..].trim_end_matches('/'));
        Some(Self { folder, rest: rest.to_owned(), matcher: OnceLock::new() })
    }

    pub(crate) fn ends_in_wildcard(&self) -> bool {
        path::name(&self.rest).contains(['*', '?'])
    }

    pub(crate) fn folder(&self) -> &str {
        &self.folder
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        let Some(inside) = path::within(&self.folder, path) else { return false };
        match self.rest.as_str() {
            "" => inside.is_empty(),
            "**" | "**/*" => !inside.is_empty(),
            "*" => !inside.is_empty() && !inside.contains('/'),
            rest => match rest.strip_prefix("**/*").filter(|suffix| !suffix.contains(['*', '?', '{', '[', '/'])) {
                Some(suffix) => inside.ends_with(suffix),
                None => self.matcher.get_or_init(|| compile(rest)).as_ref().is_some_and(|glob| glob.is_match(inside)),
            },
        }
    }

    /// Whether it matches `path` or a folder around it.
    pub(crate) fn covers(&self, path: &str) -> bool {
        path::within(&self.folder, path).is_some()
            && (self.rest.is_empty() || path::ancestors(path).any(|around| self.matches(around)))
    }
}

fn compile(pattern: &str) -> Option<GlobSet> {
    // A set gives an error where the matcher of a lone glob panics.
    GlobSet::new([GlobBuilder::new(pattern).literal_separator(true).build().ok()?]).ok()
}

/// Patterns of which those that start with `!` take away.
pub(crate) struct Selection {
    wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
}

impl Selection {
    pub(crate) fn new<'a>(base: &str, patterns: impl Iterator<Item = &'a str>) -> Self {
        let mut selection = Self { wanted: Vec::new(), unwanted: Vec::new() };
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(negated) => selection.unwanted.extend(Pattern::new(base, negated)),
                None => selection.wanted.extend(Pattern::new(base, pattern)),
            }
        }
        selection
    }

    /// Those of the sorted `paths` that it selects.
    pub(crate) fn among<'p>(&self, paths: &'p [impl AsRef<str>]) -> Vec<&'p str> {
        let mut selected = Vec::new();
        for pattern in &self.wanted {
            let first = paths.partition_point(|path| path.as_ref() < pattern.folder());
            let near = paths[first..].iter().map(AsRef::as_ref).take_while(|path| path.starts_with(pattern.folder()));
            selected.extend(near.filter(|path| pattern.matches(path)));
        }
        selected.retain(|path| !self.unwanted.iter().any(|pattern| pattern.matches(path)));
        selected.sort_unstable();
        selected.dedup();
        selected
    }
}
